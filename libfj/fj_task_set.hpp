// Part of fj.hpp: how closures and their exceptions pass through the library's C interface.
#ifndef FJ_TASK_SET_HPP
#define FJ_TASK_SET_HPP

#include "fj.h"

#include <cerrno>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <system_error>
#include <type_traits>
#include <utility>

#define FJ_HOT_ __attribute__((always_inline)) inline
#define FJ_SLOW_ __attribute__((noinline))
#define FJ_USUALLY_(condition) __builtin_expect(static_cast<bool>(condition), 1)

namespace fj
{

// Thrown where a result is missing because its task was cancelled.
struct cancelled : std::exception {
    const char *what() const noexcept override
    {
        return "fj: the task was cancelled";
    }
};

// Stands for a void result among others.
struct none {
};

namespace detail
{

template <class F> using result_t = std::decay_t<std::invoke_result_t<F &>>;
template <class R> using value_t = std::conditional_t<std::is_void_v<R>, none, R>;

template <class F> FJ_HOT_ value_t<result_t<F>> call(F &function)
{
    if constexpr (std::is_void_v<result_t<F>>) {
        function();
        return {};
    } else {
        return function();
    }
}

// For a mistake that a destructor finds, and after which there is no way to go on.
[[noreturn]] inline void give_up(const char *why) noexcept
{
    try {
        throw std::logic_error(why);
    } catch (...) {
        std::terminate();
    }
}

// Tasks that are awaited together, and the first exception of any, which cancels the others.
class task_set
{
  public:
    FJ_HOT_ task_set() noexcept
    {
        set_.state = 0;
        set_.lock = 0;
    }
    task_set(const task_set &) = delete;
    task_set &operator=(const task_set &) = delete;
    FJ_HOT_ ~task_set()
    {
    } // NOLINT(modernize-use-equals-default): the union has none

    // No task has been queued, has failed, or has been cancelled.
    FJ_HOT_ bool is_clean() const noexcept
    {
        return state() == 0;
    }

    bool is_cancelled() const noexcept
    {
        return state() & FJ_ABI_SET_CANCELLED;
    }

    // Queues FUNCTION, or runs it at once.
    template <class F> void add(F function)
    {
        if constexpr (std::is_nothrow_move_constructible_v<F> && alignof(F) <= FJ_ABI_ALIGNMENT)
            start(fj_abi_set_add, function);
        else
            add([boxed = std::make_unique<F>(std::move(function))] { (*boxed)(); });
    }

    template <class F> void run_now(F function) noexcept
    {
        start(fj_abi_set_call, function);
    }

    // In a catch block.
    FJ_SLOW_ void fail() noexcept
    {
        note_use();
        try {
            throw;
        } catch (const cancelled &) {
            mark(INCOMPLETE);
        } catch (...) {
            if (!(mark(THROWN) & THROWN))
                new (&exception_) std::exception_ptr(std::current_exception());
        }
        fj_abi_set_cancel(&set_);
    }

    void cancel() noexcept
    {
        note_use();
        mark(ABORTED);
        fj_abi_set_cancel(&set_);
    }

    // Leaves the set clean. Returns false after cancel().
    FJ_SLOW_ bool wait()
    {
        if (fj_abi_set_wait(&set_) != 0)
            throw std::system_error(EPERM, std::generic_category(), FOREIGN_WAIT);
        unsigned outcome = reset();
        if (outcome & THROWN)
            std::rethrow_exception(take_exception());
        if ((outcome & (INCOMPLETE | ABORTED)) == INCOMPLETE)
            throw cancelled();
        return !(outcome & ABORTED);
    }

    // For when an exception is already on its way.
    FJ_SLOW_ void abandon() noexcept
    {
        fj_abi_set_cancel(&set_);
        if (fj_abi_set_wait(&set_) != 0)
            give_up(FOREIGN_WAIT);
        if (reset() & THROWN)
            take_exception();
    }

    // For a destructor, if it is not clean.
    FJ_SLOW_ void end()
    {
        if (std::uncaught_exceptions() > __atomic_load_n(&uncaught_, __ATOMIC_ACQUIRE))
            return abandon();
        if (fj_abi_set_wait(&set_) != 0)
            give_up(FOREIGN_WAIT);
        wait();
    }

  private:
    enum : unsigned { USED = 4, THROWN = 8, INCOMPLETE = 16, ABORTED = 32 };

    static constexpr const char *FOREIGN_WAIT = "fj: only the task that forked may wait";

    template <class F> struct member {
        task_set *set;
        F function;

        static void move(void *to, void *from) noexcept
        {
            new (to) member(std::move(*static_cast<member *>(from)));
        }

        static void run(void *closure, bool is_cancelled) noexcept
        {
            member &self = *static_cast<member *>(closure);
            try {
                if (is_cancelled)
                    self.set->mark(INCOMPLETE);
                else
                    self.function();
            } catch (...) {
                self.set->fail();
            }
        }

        static void destroy(void *closure) noexcept
        {
            static_cast<member *>(closure)->~member();
        }

        static constexpr fj_abi_closure kind = {move, run, destroy, sizeof(member)};
    };

    template <class F> void start(decltype(fj_abi_set_add) &how, F &function) noexcept
    {
        note_use();
        member<F> model{this, std::move(function)};
        how(&set_, &member<F>::kind, &model);
    }

    FJ_HOT_ unsigned state() const noexcept
    {
        return __atomic_load_n(&set_.state, __ATOMIC_RELAXED);
    }

    unsigned mark(unsigned bit) noexcept
    {
        return __atomic_fetch_or(&set_.state, bit, __ATOMIC_ACQ_REL);
    }

    unsigned reset() noexcept
    {
        return __atomic_fetch_and(&set_.state, FJ_ABI_SET_OPEN, __ATOMIC_ACQUIRE);
    }

    void note_use() noexcept
    {
        if (!(state() & USED) && !(mark(USED) & USED))
            __atomic_store_n(&uncaught_, std::uncaught_exceptions(), __ATOMIC_RELEASE);
    }

    std::exception_ptr take_exception() noexcept
    {
        std::exception_ptr taken = std::move(exception_);
        exception_.~exception_ptr();
        return taken;
    }

    fj_abi_set set_;
    int uncaught_; // once USED
    union {
        std::exception_ptr exception_; // once THROWN
    };
};

} // namespace detail
} // namespace fj

#endif
