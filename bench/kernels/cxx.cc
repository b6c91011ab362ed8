// Tasks whose captures have constructors, which the runtime must call.
#define GROUP "cxx"
#include "bench/kernels/openmp.h"

#include <array>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

namespace
{

// Gives each task a copy of `object`, which `use` turns into a number.
template <typename Object, typename Use> void capture(long count, Object object, Use use)
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < count; i++) {
#pragma omp task firstprivate(object)
        tally(use(object, i));
    }
}

// Counts the ways to go on choosing numbers below `limit`, no two of them neighbours.
uint64_t count_subsets(std::vector<int> chosen, int latest, int limit)
{
    chosen.push_back(latest);
    std::vector<uint64_t> counts(limit);
    for (int next = chosen.back() + 2; next < limit; next++) {
#pragma omp task firstprivate(chosen) shared(counts)
        counts[next] = count_subsets(chosen, next, limit);
    }
#pragma omp taskwait
    return std::accumulate(counts.begin(), counts.end(), uint64_t{1});
}

} // namespace

KERNEL(string, 250000, "tasks that copy a std::string")
{
    capture(size, std::string(100, 'x'), [](auto &text, long i) { return text[i % 100] + i; });
}

KERNEL(vector, 60000, "tasks that copy a std::vector of 2 kB")
{
    capture(size, std::vector<long>(256, 3),
            [](auto &items, long i) { return std::accumulate(items.begin(), items.end(), i); });
}

KERNEL(shared_ptr, 200000, "tasks that copy a std::shared_ptr")
{
    capture(size, std::make_shared<long>(7), [](auto &shared, long i) { return *shared * i; });
}

KERNEL(function, 250000, "tasks that copy a std::function")
{
    std::array<long, 8> weights{3, 1, 4, 1, 5, 9, 2, 6};
    std::function<long(long)> weigh = [weights](long i) { return weights[i % 8] * i; };
    capture(size, weigh, [](auto &function, long i) { return function(i); });
}

KERNEL(large, 80000, "tasks that copy a std::array of 16 kB")
{
    std::array<long, 2048> table{};
    std::iota(table.begin(), table.end(), 0);
    capture(size, table, [](auto &items, long i) { return items[i % 2048]; });
}

KERNEL(taskloop, 3000, "taskloops over iterators whose 32 tasks each copy a std::string")
{
    std::vector<long> items(256);
    std::iota(items.begin(), items.end(), 0);
    std::string text(100, 'x');
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp taskloop num_tasks(32) firstprivate(text)
        for (auto item = items.begin(); item < items.end(); ++item)
            work(20, text[*item % 100] + *item + i);
    }
}

KERNEL(backtracking, 1, "a recursive search whose tasks each copy their path")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++)
        tally(count_subsets({}, 0, 26));
}
