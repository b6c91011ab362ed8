// fj::for_each, fj::reduce and fj::sort.
#include "tests/native/native.hh"

#include <climits>
#include <deque>
#include <fj.hpp>
#include <forward_list>
#include <numeric>
#include <string>
#include <vector>

template <class Items> static void check_loops(int count)
{
    Items items(count, 1);
    fj::for_each(items.begin(), items.end(), [](int &item) { item++; });
    CHECK_EQ(std::count(items.begin(), items.end(), 2), count);
    std::iota(items.begin(), items.end(), 0);
    CHECK_EQ(fj::reduce(items.cbegin(), items.cend(), 5L), 5 + (count - 1L) * count / 2);
    auto spell = [](int item) { return std::to_string(item % 100); };
    std::string expected = "from ";
    for (int item : items)
        expected += spell(item);
    CHECK(fj::transform_reduce(items.begin(), items.end(), std::string("from "), std::plus<>(),
                               spell) == expected);
}

TEST_IN_POOLS(loops_cover_any_forward_range_in_order)
{
    for (int count : {0, 1, 2, 1000, 4097, 70001}) {
        check_loops<std::vector<int>>(count);
        check_loops<std::deque<int>>(count);
        check_loops<std::forward_list<int>>(count);
    }
}

TEST_IN_POOLS(integers_stand_for_themselves)
{
    CHECK_EQ(fj::reduce(-1000, 1002, 0), 1001);
    CHECK_EQ(fj::reduce(5, -5, 9), 9);
    long covered = 0;
    fj::for_pieces(INT_MIN, INT_MAX, [&](int first, int last) {
        __atomic_add_fetch(&covered, static_cast<long>(last) - first, __ATOMIC_RELAXED);
    });
    CHECK_EQ(covered, UINT_MAX);
}

TEST_IN_POOLS(the_ends_of_a_range_may_differ_in_type)
{
    std::vector<long> items(1000);
    fj::for_each(0, items.size(), [&](size_t i) { items[i] = 2; });
    CHECK_EQ(fj::reduce(items.begin(), items.cend(), 0L), 2000);
    CHECK_EQ(fj::reduce(INT_MAX, INT_MAX + 2L, 0L), 2L * INT_MAX + 1);
}

static long add_up_or_throw(int unlucky)
{
    auto add = [](counted a, counted b) { return counted(a.value + b.value); };
    return fj::transform_reduce(0, 10000, counted(), add,
                                [=](int i) { return i == unlucky ? throw mishap() : counted(i); })
        .value;
}

TEST_IN_POOLS(an_exception_ends_a_loop_and_leaks_nothing)
{
    CHECK_EQ(add_up_or_throw(-1), 49995000);
    CHECK(throws<mishap>([] { add_up_or_throw(7777); }));
    CHECK(throws<mishap>(
        [] { fj::for_each(0, 1000, [](int i) { i ? endless() : throw mishap(); }); }));
    CHECK(throws<fj::cancelled>([] { fj::for_each(0, 1000, [](int) { fj_cancel(); }); }));
    CHECK(throws<std::system_error>([] { fj::for_each(0, 1000, [](int) { fj_fail(EIO); }); }));
    CHECK_EQ(fj_error(), 0);
}

static long shaped(int shape, long i, long count)
{
    const long choices[] = {static_cast<long>(mix(i) >> 1),
                            i,
                            -i,
                            0,
                            static_cast<long>(mix(i) % 3),
                            std::min(i, count - i),
                            i % 1000,
                            i + 1 < count ? i : -1};
    return choices[shape];
}

TEST_IN_POOLS(sort_agrees_with_the_standard_one)
{
    for (int shape = 0; shape < 8; shape++)
        for (long count : {0, 1, 2, 17, 257, 5000, shape % 4 ? 9000 : 140000}) {
            std::vector<long> items(count);
            for (long i = 0; i < count; i++)
                items[i] = shaped(shape, i, count);
            std::vector<long> expected = items;
            std::sort(expected.begin(), expected.end());
            fj::sort(items.begin(), items.end());
            CHECK(items == expected);
        }
}

TEST_IN_POOLS(sort_moves_owners_and_passes_exceptions_on)
{
    std::deque<counted> items;
    for (int i = 0; i < 20011; i++)
        items.emplace_back(i * 7919L % 20011);
    fj::sort(items.begin(), items.end(), [](auto &a, auto &b) { return a.value > b.value; });
    CHECK(std::all_of(items.begin(), items.end(),
                      [next = 20011](counted &item) mutable { return item.value == --next; }));
    int calls = 0;
    CHECK(throws<mishap>([&] {
        fj::sort(items.begin(), items.end(), [&](auto &a, auto &b) {
            return BUMP(calls) == 99999 ? throw mishap() : a.value < b.value;
        });
    }));
    std::vector<bool> bits = {true, false, true, false};
    fj::sort(bits.begin(), bits.end());
    CHECK(bits == std::vector<bool>({false, false, true, true}));
}

// The comparison fixes each value as late and as low as it can, so that every pivot is a bad one
// (McIlroy, A Killer Adversary for Quicksort).
TEST(sort_is_never_quadratic)
{
    enum { COUNT = 20000, UNFIXED = COUNT };
    std::vector<int> items(COUNT), values(COUNT, UNFIXED);
    std::iota(items.begin(), items.end(), 0);
    values[0] = 1, values[1] = 0;
    int fixed = 2, suspect = 0;
    long calls = 0;
    fj::pool(1).invoke([&] {
        fj::sort(items.begin(), items.end(), [&](int a, int b) {
            calls++;
            if (values[a] == UNFIXED && values[b] == UNFIXED)
                values[a == suspect ? a : b] = fixed++;
            suspect = values[a] == UNFIXED ? a : values[b] == UNFIXED ? b : suspect;
            return values[a] < values[b];
        });
    });
    CHECK(calls < 100L * COUNT);
    CHECK(std::is_sorted(items.begin(), items.end(),
                         [&](int a, int b) { return values[a] < values[b]; }));
}
