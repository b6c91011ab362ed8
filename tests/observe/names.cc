// Regions in functions whose full names run to hundreds of characters.
#include <map>
#include <string>
#include <vector>

static volatile int sink;

namespace outer
{
namespace
{
template <typename T> struct Solver {
    template <typename U> std::vector<U> __attribute__((noinline)) step(const T &, U) const
    {
#pragma omp parallel
        sink = 1;
        return {};
    }

    bool __attribute__((noinline)) operator<(const T &) const
    {
#pragma omp parallel
        sink = 2;
        return true;
    }
};
} // namespace
} // namespace outer

// GCC mangles some nested lambdas in a way that its own demangler refuses.
#define TEN "SD_SD_SD_SD_SD_SD_SD_SD_SD_SD_"
void refused() asm("_ZN5outer7refusedI" TEN TEN TEN);
void refused()
{
#pragma omp parallel
    sink = 4;
}

int main()
{
    refused();
    using Table = std::map<std::string, std::vector<std::string>>;
    outer::Solver<Table> solver;
    solver.step(Table(), Table());
    [](const Table &) __attribute__((noinline))
    {
#pragma omp parallel
        sink = 3;
    }
    (Table());
    return !(solver < Table());
}
