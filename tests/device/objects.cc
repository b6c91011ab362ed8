// Target and teams constructs over C++ objects.
#include "tests/harness/tap.h"

#include <array>
#include <numeric>
#include <omp.h>
#include <vector>

namespace
{
class Series
{
    std::vector<long> terms;

  public:
    explicit Series(size_t count) : terms(count)
    {
        std::iota(terms.begin(), terms.end(), 1);
    }

    template <typename Function> long sum(Function function) const
    {
        const long *data = terms.data();
        size_t count = terms.size();
        long total = 0;
#pragma omp target teams distribute parallel for num_teams(3) map(to : data[0 : count]) reduction(+ : total)
        for (size_t i = 0; i < count; i++)
            total += function(data[i]);
        return total;
    }
};
} // namespace

TEST(members_and_lambdas_work_in_a_region)
{
    long factor = 3;
    CHECK_EQ(Series(100).sum([&](long term) { return term * factor; }), 3 * 5050);
}

TEST_TEAMS(a_firstprivate_reference_gets_its_own_object)
{
    std::array<int, 3> original{1, 2, 3};
    auto &reference = original;
    int sum = 0;
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 10; i++) {
#pragma omp target nowait firstprivate(reference) map(tofrom : sum) depend(inout : sum)
        sum += reference[2]++;
    }
    CHECK_EQ(sum, 30);
    CHECK_EQ(original[2], 3);
}

TEST(an_exception_may_be_caught_inside_a_region)
{
    int caught = 0;
#pragma omp target map(tofrom : caught)
    try {
        caught = static_cast<int>(std::vector<int>().at(1));
    } catch (const std::exception &) {
        caught = -1;
    }
    CHECK_EQ(caught, -1);
}
