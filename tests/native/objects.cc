// The native API from C++.
#include "tests/harness/tap.h"

#include <algorithm>
#include <fj.h>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace
{

FJ_TASK(size_t, count_spaces, std::string_view, text)
{
    if (text.size() < 10)
        return std::count(text.begin(), text.end(), ' ');
    auto left = fj_fork(count_spaces, text.substr(0, text.size() / 2));
    size_t right = count_spaces(text.substr(text.size() / 2));
    return fj_join(count_spaces, left) + right;
}

FJ_ACTION(append, std::string &, text, char, letter)
{
    text += letter;
}

FJ_ACTION(throw_up)
{
    throw 1;
}

} // namespace

TEST_TEAMS(views_and_references_are_arguments)
{
    fj_pool_options options = {};
    options.threads = tap_threads;
    fj_pool *pool;
    CHECK_EQ(fj_pool_create(&pool, &options), 0);
    std::string text(100000, ' ');
    fj_invoke(pool, append, text, 'x');
    CHECK_EQ(text.back(), 'x');
    CHECK_EQ(fj_invoke(pool, count_spaces, text), 100000);
    fj_pool_destroy(pool);
}

TEST(handles_live_in_containers)
{
    std::vector<fj_handle(count_spaces)> handles(1000);
    for (auto &handle : handles)
        handle = fj_fork(count_spaces, "one two three four");
    for (auto &handle : handles)
        CHECK_EQ(fj_join(count_spaces, handle), 3);
}

TEST(lambdas_are_loop_bodies)
{
    std::vector<size_t> got(5000), expected(5000);
    std::iota(expected.begin(), expected.end(), 0);
    auto number = [](size_t first, size_t end, void *items) {
        std::iota(static_cast<size_t *>(items) + first, static_cast<size_t *>(items) + end, first);
    };
    CHECK_EQ(fj_for(0, got.size(), number, got.data()), 0);
    CHECK(got == expected);
}

static void let_an_exception_escape()
{
    try {
        auto handle = fj_fork(throw_up);
        fj_join(throw_up, handle);
    } catch (int) {
        return;
    }
}

TEST(an_exception_that_leaves_a_task_ends_the_program)
{
    CHECK_HAS(tap_run_child(let_an_exception_escape, "").err, "terminate called");
}
