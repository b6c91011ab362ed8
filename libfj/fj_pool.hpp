// Part of fj.hpp: pools and futures.
#ifndef FJ_POOL_HPP
#define FJ_POOL_HPP

#include "fj_tasks.hpp"

#include <chrono>

namespace fj
{

// The code with which a pool's handler hears of an exception that nobody took.
inline constexpr int exception_error = -1;

namespace detail
{

// Turns a code from fj.h into an exception.
inline void check(int error)
{
    if (error == ECANCELED)
        throw cancelled();
    if (error)
        throw std::system_error(error, std::generic_category(), "fj");
}

// In a catch block: keeps the exception, unless it only tells of a cancellation. Returns its code.
inline int keep_exception(std::exception_ptr &kept) noexcept
{
    try {
        throw;
    } catch (const cancelled &) {
        return ECANCELED;
    } catch (...) {
        kept = std::current_exception();
        return exception_error;
    }
}

// How a call in another thread ended.
template <class R> struct outcome {
    std::optional<value_t<R>> value;
    std::exception_ptr exception;

    template <class F> void compute(F &function) noexcept
    {
        try {
            value.emplace(call(function));
        } catch (...) {
            fj_fail(keep_exception(exception));
        }
    }

    R take(int error)
    {
        if (exception)
            std::rethrow_exception(std::exchange(exception, nullptr));
        check(error);
        if constexpr (!std::is_void_v<R>)
            return std::move(*value);
    }
};

template <class F> struct submission : outcome<result_t<F>> {
    std::optional<F> function;

    static void *run(void *, int, void *argument) noexcept
    {
        auto &self = *static_cast<submission *>(argument);
        self.compute(*self.function);
        self.function.reset();
        return nullptr;
    }

    static void dispose(void *argument) noexcept
    {
        delete static_cast<submission *>(argument);
    }
};

// Returns false if ERROR says that the time has passed.
inline bool in_time(int error)
{
    check(error == ETIMEDOUT ? 0 : error);
    return !error;
}

struct future_releaser {
    void operator()(fj_future *future) const noexcept
    {
        fj_future_release(future);
    }
};

} // namespace detail

using seconds = std::chrono::duration<double>;

// The result of a submission, to be taken once. Destroying it neither waits nor cancels.
template <class R> class future
{
  public:
    bool valid() const noexcept
    {
        return future_ != nullptr;
    }

    void wait() const
    {
        wait_for(seconds(FJ_UNTIMED));
    }

    // Returns whether it is done.
    bool wait_for(seconds time) const
    {
        return detail::in_time(fj_future_wait(checked(), time.count()));
    }

    R get()
    {
        wait();
        auto taken = std::move(future_);
        return outcome_->take(fj_future_get(taken.get(), nullptr));
    }

    // Returns whether that kept it from starting. A running one has its forks cancelled.
    bool cancel()
    {
        return fj_future_cancel(checked()) == 0;
    }

  private:
    friend class pool_ref;

    fj_future *checked() const
    {
        if (!future_)
            throw std::logic_error("fj: the future is empty, or its result has been taken");
        return future_.get();
    }

    std::unique_ptr<fj_future, detail::future_releaser> future_;
    detail::outcome<R> *outcome_ = nullptr; // lasts as long as the other
};

// A pool that belongs to somebody else.
class pool_ref
{
  public:
    explicit pool_ref(fj_pool *handle) noexcept : pool_(handle)
    {
    }

    fj_pool *native_handle() const noexcept
    {
        return pool_;
    }

    // Makes the call in the pool, and waits for it. A cancellation of the caller reaches it.
    template <class F> detail::result_t<F> invoke(F &&function) const
    {
        detail::outcome<detail::result_t<F>> outcome;
        auto job = [&] { outcome.compute(function); };
        static constexpr fj_abi_kind kind = {
            [](void *closure, void *) { (*static_cast<decltype(job) *>(closure))(); }, 0, 0};
        int earlier = fj_catch();
        fj_abi_invoke(pool_, &kind, &job, nullptr);
        int error = fj_catch();
        fj_fail(earlier);
        return outcome.take(error);
    }

    template <class F> [[nodiscard]] future<detail::result_t<F>> submit(F function) const
    {
        return start(nullptr, std::move(function));
    }

    // Calls FUNCTION with EARLIER, once that is done.
    template <class T, class F> [[nodiscard]] auto submit_after(future<T> earlier, F function) const
    {
        fj_future *awaited = earlier.checked();
        return start(awaited, [done = std::move(earlier), next = std::move(function)]() mutable {
            return next(std::move(done));
        });
    }

    // An exception goes to the pool's handler, as exception_error.
    template <class F> void execute(F function) const
    {
        start(nullptr, std::move(function));
    }

    fj_pool_stats stats() const
    {
        fj_pool_stats now;
        detail::check(fj_pool_get_stats(pool_, &now));
        return now;
    }

    void shutdown() const
    {
        detail::check(fj_pool_shutdown(pool_));
    }

    void shutdown_now() const
    {
        detail::check(fj_pool_shutdown_now(pool_));
    }

    // These two return false if the time passes first.
    bool await_quiescence(seconds time = seconds(FJ_UNTIMED)) const
    {
        return detail::in_time(fj_pool_await_quiescence(pool_, time.count()));
    }

    bool await_termination(seconds time = seconds(FJ_UNTIMED)) const
    {
        return detail::in_time(fj_pool_await_termination(pool_, time.count()));
    }

  protected:
    fj_pool *pool_;

  private:
    template <class F> future<detail::result_t<F>> start(fj_future *earlier, F function) const
    {
        using submission = detail::submission<F>;
        auto made = std::make_unique<submission>();
        made->function.emplace(std::move(function));
        fj_future *accepted;
        detail::check(fj_abi_submit(pool_, earlier, submission::run, submission::dispose,
                                    made.get(), &accepted));
        future<detail::result_t<F>> result;
        result.future_.reset(accepted);
        result.outcome_ = made.release();
        return result;
    }
};

inline pool_ref common_pool() noexcept
{
    return pool_ref(fj_common_pool());
}

// Where the caller's forks go.
inline pool_ref current_pool() noexcept
{
    return pool_ref(fj_current_pool());
}

// A private pool. Its destructor lets it finish what it has accepted.
class pool : public pool_ref
{
  public:
    explicit pool(const fj_pool_options &options) : pool_ref(nullptr)
    {
        detail::check(fj_pool_create(&pool_, &options));
    }

    explicit pool(int threads = 0) : pool(with_threads(threads))
    {
    }

    pool(pool &&other) noexcept : pool_ref(std::exchange(other.pool_, nullptr))
    {
    }

    pool &operator=(pool other) noexcept
    {
        std::swap(pool_, other.pool_);
        return *this;
    }

    ~pool()
    {
        if (pool_ && fj_pool_destroy(pool_) == EDEADLK)
            detail::give_up("fj: a task cannot destroy its own pool");
    }

  private:
    static fj_pool_options with_threads(int threads) noexcept
    {
        fj_pool_options options = {};
        options.threads = threads;
        return options;
    }
};

} // namespace fj

#endif
