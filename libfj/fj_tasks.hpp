// Part of fj.hpp: invoke, fork and task_group.
//
// Each tests the guard of fj.h, and usually just calls its function. The rest is kept out of line
// and takes small closures by value, so that the common case keeps them in registers.
#ifndef FJ_TASKS_HPP
#define FJ_TASKS_HPP

#include "fj_task_set.hpp"

#include <optional>
#include <tuple>

namespace fj
{
namespace detail
{

// A closure that is a temporary of a few words goes by value, and any other by reference.
template <class F>
using passed_t = std::conditional_t<std::is_trivially_copyable_v<F> &&
                                        std::is_trivially_copy_constructible_v<F> &&
                                        sizeof(std::decay_t<F>) <= 4 * sizeof(void *),
                                    F, F &>;

// Through a copy, a small closure is put together in memory only on the way to the slow path.
template <class F> FJ_HOT_ passed_t<F> pass(std::remove_reference_t<F> &function)
{
    return function;
}

template <class... F> using results_t = std::tuple<value_t<result_t<F>>...>;

// As with a fork, what would have been queued runs first. Otherwise a long path down the left of a
// lopsided tree would hide all that hangs on its right, where no thief could ever get it.
template <class F, class... G> FJ_HOT_ results_t<F, G...> call_all(F &first, G &...others)
{
    if constexpr (sizeof...(G) == 0) {
        return results_t<F>(call(first));
    } else {
        results_t<G...> later = call_all(others...);
        return std::tuple_cat(results_t<F>(call(first)), std::move(later));
    }
}

template <class... F, size_t... I>
results_t<F...> invoke_in_set(std::index_sequence<I...>, F &...functions)
{
    std::tuple<std::optional<value_t<result_t<F>>>...> results;
    std::tuple jobs{[&result = std::get<I>(results), &function = functions] {
        result.emplace(call(function));
    }...};
    task_set set;
    // Last first, so that those which nobody steals run from left to right.
    constexpr size_t last = sizeof...(F) - 1;
    ((I < last ? set.add(std::get<last - I>(jobs)) : set.run_now(std::get<0>(jobs))), ...);
    set.wait();
    return {std::move(*std::get<I>(results))...};
}

template <class... F> FJ_SLOW_ results_t<F...> invoke_slowly(passed_t<F>... functions)
{
    if (fj_abi_should_inline())
        return call_all(functions...);
    return invoke_in_set(std::index_sequence_for<F...>(), functions...);
}

// A fork that was not a plain call, or that threw.
template <class T> struct fork_record {
    task_set set;
    std::optional<T> result;

    static constexpr bool is_overaligned = alignof(T) > FJ_ABI_ALIGNMENT;

    static void *operator new(size_t size)
    {
        return is_overaligned ? ::operator new(size, std::align_val_t(alignof(T)))
                              : fj_abi_allocate(size);
    }

    static void operator delete(void *memory) noexcept
    {
        if (is_overaligned)
            ::operator delete(memory, std::align_val_t(alignof(T)));
        else
            fj_abi_free(memory, sizeof(fork_record));
    }

    // Null, and FUNCTION is as it was, if the caller should make the call itself.
    template <class F> FJ_SLOW_ static fork_record *defer(passed_t<F> function)
    {
        if (fj_abi_should_inline())
            return nullptr;
        std::unique_ptr<fork_record> record(new fork_record);
        record->set.add([&result = record->result, own = std::move(function)]() mutable {
            result.emplace(call(own));
        });
        return record.release();
    }

    // In a catch block.
    FJ_SLOW_ static fork_record *failed() noexcept
    {
        auto *record = new fork_record; // NOLINT(bugprone-unhandled-exception-at-new)
        record->set.fail();
        return record;
    }

    // If the caller may not join it, it is left to the task that may, which awaits it as it ends.
    FJ_SLOW_ static T join(fork_record *record)
    {
        if (!record)
            throw std::logic_error("fj: the handle is empty, or has been joined");
        auto release = [](fork_record *ended) {
            if (ended->set.is_clean())
                delete ended;
        };
        std::unique_ptr<fork_record, decltype(release)> owner(record, release);
        record->set.wait();
        return std::move(*record->result);
    }

    FJ_SLOW_ static void end(fork_record *record)
    {
        std::unique_ptr<fork_record>(record)->set.end();
    }
};

} // namespace detail

// Calls each function, in any order or in parallel. Returns void if they all do, and otherwise a
// tuple.
template <class... F> FJ_HOT_ auto invoke(F &&...functions)
{
    static_assert(sizeof...(F) > 0, "fj::invoke needs a function");
    if constexpr ((std::is_void_v<detail::result_t<F>> && ...)) {
        if (FJ_USUALLY_(fj_abi_may_inline()))
            detail::call_all(functions...);
        else
            detail::invoke_slowly<F...>(detail::pass<F>(functions)...);
    } else {
        if (FJ_USUALLY_(fj_abi_may_inline()))
            return detail::call_all(functions...);
        return detail::invoke_slowly<F...>(detail::pass<F>(functions)...);
    }
}

// The result of a fork, to be taken once. The destructor joins, or cancels during an exception.
template <class R> class [[nodiscard]] handle
{
    using value = detail::value_t<R>;
    using record = detail::fork_record<value>;

  public:
    FJ_HOT_ handle() noexcept
    {
    } // NOLINT(modernize-use-equals-default): the union has none

    FJ_HOT_ handle(handle &&other) noexcept(std::is_nothrow_move_constructible_v<value>)
    {
        take(other);
    }

    // NOLINTNEXTLINE(performance-noexcept-move-constructor): it joins what this held
    FJ_HOT_ handle &operator=(handle &&other)
    {
        if (this != &other) {
            end();
            take(other);
        }
        return *this;
    }

    FJ_HOT_ ~handle() noexcept(false) // NOLINT(bugprone-exception-escape): it joins
    {
        end();
    }

    FJ_HOT_ bool joinable() const noexcept
    {
        return has_value_ || record_;
    }

    FJ_HOT_ R join()
    {
        if (!FJ_USUALLY_(has_value_))
            return static_cast<R>(record::join(std::exchange(record_, nullptr)));
        value taken = std::move(value_);
        drop_value();
        if constexpr (!std::is_void_v<R>)
            return taken;
    }

  private:
    template <class F> friend handle<detail::result_t<F>> fork(F function);

    template <class F> FJ_HOT_ handle(std::in_place_t, F &function)
    {
        if (!FJ_USUALLY_(fj_abi_may_inline()) &&
            (record_ = record::template defer<F>(detail::pass<F>(function))))
            return;
        try {
            new (&value_) value(detail::call(function));
            has_value_ = true;
        } catch (...) {
            record_ = record::failed();
        }
    }

    FJ_HOT_ void drop_value() noexcept
    {
        value_.~value();
        has_value_ = false;
    }

    FJ_HOT_ void take(handle &other)
    {
        if (other.has_value_) {
            new (&value_) value(std::move(other.value_));
            has_value_ = true;
            other.drop_value();
        }
        record_ = std::exchange(other.record_, nullptr);
    }

    FJ_HOT_ void end()
    {
        if (has_value_)
            drop_value();
        else if (!FJ_USUALLY_(!record_))
            record::end(std::exchange(record_, nullptr));
    }

    record *record_ = nullptr;
    bool has_value_ = false;
    union {
        value value_;
    };
};

// Starts a call, which may run at once.
template <class F> FJ_HOT_ handle<detail::result_t<F>> fork(F function)
{
    return {std::in_place, function};
}

// Any number of tasks, which may add more. The destructor waits, or cancels during an exception.
class task_group
{
  public:
    FJ_HOT_ task_group() noexcept
    {
    } // NOLINT(modernize-use-equals-default): zeroes nothing

    FJ_HOT_ ~task_group() noexcept(false) // NOLINT(bugprone-exception-escape): it waits
    {
        if (!FJ_USUALLY_(set_.is_clean()))
            set_.end();
    }

    // Starts a call, which may run at once.
    template <class F> FJ_HOT_ void run(F function)
    {
        if (!FJ_USUALLY_(set_.is_clean() && fj_abi_may_inline()) &&
            add<F>(detail::pass<F>(function)))
            return;
        try {
            function();
        } catch (...) {
            set_.fail();
        }
    }

    // Returns false after cancel(). The group can then be used again.
    FJ_HOT_ bool wait()
    {
        return FJ_USUALLY_(set_.is_clean()) || set_.wait();
    }

    // Any thread may call these two.
    void cancel() noexcept
    {
        set_.cancel();
    }

    bool is_cancelled() const noexcept
    {
        return set_.is_cancelled();
    }

  private:
    template <class F> FJ_SLOW_ bool add(detail::passed_t<F> function)
    {
        if (set_.is_clean() && fj_abi_should_inline())
            return false;
        set_.add(std::move(function));
        return true;
    }

    detail::task_set set_;
};

// Lets a lambda call itself, through its first parameter. It must state its return type.
template <class F> class recursive
{
  public:
    explicit recursive(F function) : function_(std::move(function))
    {
    }

    template <class... A> FJ_HOT_ decltype(auto) operator()(A &&...arguments) const
    {
        return function_(*this, std::forward<A>(arguments)...);
    }

  private:
    F function_;
};

// While this lives the running task may block, and a spare thread takes its place.
struct blocking {
    blocking() noexcept
    {
        fj_blocking_begin();
    }
    blocking(const blocking &) = delete;
    blocking &operator=(const blocking &) = delete;
    ~blocking()
    {
        fj_blocking_end();
    }
};

} // namespace fj

#endif
