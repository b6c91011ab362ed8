// What the tests of fj.hpp share.
#ifndef TESTS_NATIVE_HH
#define TESTS_NATIVE_HH

#include "tests/harness/helpers.h"

#include <atomic>
#include <fj.hpp>

// Its body runs on the common pool's external thread, and then in pools of each of the team sizes.
#define TEST_IN_POOLS(name)                        \
    static void name##_body();                     \
    TEST_TEAMS(name)                               \
    {                                              \
        if (tap_threads == 1)                      \
            name##_body();                         \
        fj::pool(tap_threads).invoke(name##_body); \
        CHECK_EQ(counted::live.load(), 0);         \
    }                                              \
    static void name##_body()

// Can only be moved, and shows whether each one that was made has been destroyed.
struct counted {
    static inline std::atomic<long> live;
    long value;

    explicit counted(long given = 0) : value(given)
    {
        live.fetch_add(1, std::memory_order_relaxed);
    }
    counted(counted &&other) noexcept : counted(std::exchange(other.value, -1))
    {
    }
    counted &operator=(counted &&other) noexcept
    {
        value = std::exchange(other.value, -1);
        return *this;
    }
    ~counted()
    {
        live.fetch_sub(1, std::memory_order_relaxed);
    }
};

struct mishap {
    int number;
};

template <class E, class F> bool throws(F function)
{
    try {
        function();
    } catch (const E &) {
        return true;
    }
    return false;
}

inline long fib(int n)
{
    if (n < 2)
        return n;
    auto [a, b] = fj::invoke([=] { return fib(n - 1); }, [=] { return fib(n - 2); });
    return a + b;
}

// Ends only if it is cancelled.
inline void endless()
{
    fib(90);
    CHECK(!"it was cancelled");
}

#endif
