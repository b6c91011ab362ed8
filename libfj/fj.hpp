// libfj's fork/join API, for C++17. fj(3) has the details.
//
//     inline long fib(int n)
//     {
//         if (n < 2)
//             return n;
//         auto [a, b] = fj::invoke([=] { return fib(n - 1); }, [=] { return fib(n - 2); });
//         return a + b;
//     }
#ifndef FJ_HPP
#define FJ_HPP

#if __cplusplus < 201703L || !defined(__cpp_exceptions)
#error "fj.hpp needs C++17 and exceptions; fj.h needs neither"
#endif

#include "fj_algorithms.hpp"
#include "fj_pool.hpp"
#include "fj_tasks.hpp"

#endif
