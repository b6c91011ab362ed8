// Seeded random trees on fj.hpp, in which some subtrees throw and their parents catch. Each must
// give the value of its serial twin, or be cancelled, and must destroy all that it made.
//
// test-env: FJ_THREADS=3
// test-env: FJ_THREADS=1;OMP_WAIT_POLICY=passive
#include "tests/native/native.hh"
#include "tests/native/torture.h"

#include <array>
#include <fj.hpp>
#include <vector>

namespace
{

enum way { INVOKE, FORKS, GROUP, NESTED_GROUP, LOOP, FUTURES, BLOCKS, WAYS };
enum { CHILDREN = 4, JOBS = 12 };

struct node {
    uint64_t seed;
    int budget; // about how many nodes lie below

    node child(int i) const
    {
        return {mix(seed + i), (budget - 1) / (i ? +CHILDREN : 2)};
    }

    bool throws() const
    {
        return seed % 61 == 0;
    }

    bool catches() const
    {
        return seed % 3 != 0;
    }
};

using values = std::array<counted, CHILDREN>;

template <bool is_serial> counted evaluate(node at);

void run_in_group(node at, values &got, bool nests)
{
    fj::task_group group;
    auto start = [&](int i) {
        group.run([&, i, own = counted()] { got[i] = evaluate<false>(at.child(i)); });
    };
    if (nests)
        group.run([start] { fj::invoke([=] { start(0); }, [=] { start(1); }); });
    for (int i = nests ? 2 : 0; i < CHILDREN; i++)
        start(i);
    group.wait();
}

template <class Start, class Finish>
void start_then_finish(node at, values &got, Start start, Finish finish)
{
    std::vector<decltype(start(at))> started;
    started.reserve(CHILDREN);
    for (int i = 0; i < CHILDREN; i++)
        started.push_back(start(at.child(i)));
    for (int turn = 0; turn < CHILDREN; turn++) {
        int i = (at.seed / 7 + turn * 3) % CHILDREN;
        got[i] = finish(started[i]);
    }
}

void run_children(node at, values &got)
{
    auto job = [](node child) { return [child] { return evaluate<false>(child); }; };
    switch (at.seed / 3 % 2 ? INVOKE : at.seed / 6 % WAYS) {
    case BLOCKS: {
        fj::blocking waits;
        sched_yield();
    }
        [[fallthrough]];
    case INVOKE:
        std::tie(got[0], got[1], got[2], got[3]) =
            fj::invoke(job(at.child(0)), job(at.child(1)), job(at.child(2)), job(at.child(3)));
        break;
    case FORKS:
        start_then_finish(
            at, got, [&](node child) { return fj::fork(job(child)); },
            [](auto &handle) { return handle.join(); });
        break;
    case FUTURES:
        start_then_finish(
            at, got, [&](node child) { return fj::current_pool().submit(job(child)); },
            [](auto &future) { return future.get(); });
        break;
    case LOOP:
        fj::for_each(0, +CHILDREN, [&](int i) { got[i] = evaluate<false>(at.child(i)); });
        break;
    default:
        run_in_group(at, got, at.seed / 6 % WAYS == NESTED_GROUP);
    }
}

template <bool is_serial> counted evaluate(node at)
{
    values got;
    uint64_t value = at.seed;
    try {
        for (int i = 0; is_serial && at.budget > 1 && i < CHILDREN; i++)
            got[i] = evaluate<true>(at.child(i));
        if (!is_serial && at.budget > 1)
            run_children(at, got);
        for (const counted &child : got)
            value = mix(value) + child.value;
    } catch (const mishap &) {
        if (!at.catches())
            throw;
    }
    return at.throws() ? throw mishap() : counted(static_cast<long>(value));
}

template <class F> long value_or_mishap(F function)
{
    try {
        return function().value;
    } catch (const mishap &) {
        return -2;
    }
}

void ignore_error(int, void *, void *)
{
}

void run_jobs(uint64_t dice)
{
    static const int sizes[] = {1, 2, 2, 3, 3, 8, 64};
    fj_pool_options options = {};
    options.threads = sizes[random_below(&dice, COUNT_OF(sizes))];
    options.fifo = random_below(&dice, 3) == 0;
    fj::pool pool(options);
    fj_pool_on_error(pool.native_handle(), ignore_error, nullptr);
    node roots[JOBS];
    fj::future<counted> futures[JOBS];
    for (int i = 0; i < JOBS; i++) {
        roots[i] = {mix(++dice), 1 << random_below(&dice, 10)};
        futures[i] = pool.submit([root = roots[i]] { return evaluate<false>(root); });
    }
    for (int i = 0; i < JOBS; i++) {
        bool cancels = random_below(&dice, 5) == 0;
        if (cancels)
            futures[i].cancel();
        long expected = value_or_mishap([&] { return evaluate<true>(roots[i]); });
        if (i == 0)
            CHECK_EQ(value_or_mishap([&] { return evaluate<false>(roots[i]); }), expected);
        if (throws<fj::cancelled>(
                [&] { CHECK_EQ(value_or_mishap([&] { return futures[i].get(); }), expected); }))
            CHECK(cancels);
    }
    pool.await_quiescence(); // for the futures that an exception left behind
}

void run_program(uint64_t seed)
{
    fj_pool_on_error(fj_common_pool(), ignore_error, nullptr);
    run_jobs(mix(seed));
    fj::common_pool().await_quiescence();
    CHECK_EQ(counted::live.load(), 0);
    CHECK_EQ(fj_error(), 0);
}

} // namespace

TEST(random_programs_give_their_serial_results)
{
    torture(run_program);
}
