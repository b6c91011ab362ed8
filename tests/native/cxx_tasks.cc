// fj::invoke, fj::fork and fj::task_group.
#include "tests/native/native.hh"

#include <fj.hpp>
#include <malloc.h>
#include <string>
#include <thread>
#include <vector>

TEST_IN_POOLS(invoke_gives_each_result)
{
    CHECK_EQ(fib(25), 75025);
    int ticks = 0;
    auto tick = [&] { RAISE(ticks); };
    fj::invoke(tick);
    fj::invoke(tick, tick, tick, tick);
    auto [owner, nothing, text] =
        fj::invoke([] { return counted(7); }, tick,
                   [own = counted(3)] { return std::string(own.value, 'x'); });
    static_assert(std::is_same_v<decltype(nothing), fj::none>);
    CHECK(owner.value == 7 && text == "xxx");
    CHECK_EQ(ticks, 6);
}

static counted forking_fib(counted n)
{
    if (n.value < 2)
        return n;
    auto left =
        fj::fork([less = counted(n.value - 1)]() mutable { return forking_fib(std::move(less)); });
    counted right = forking_fib(counted(n.value - 2));
    return counted(left.join().value + right.value);
}

TEST_IN_POOLS(closures_and_results_may_be_move_only)
{
    CHECK_EQ(forking_fib(counted(20)).value, 6765);
}

struct alignas(256) awkward {
    char bytes[9000] = {5};
    awkward() = default;
    awkward(const awkward &other) noexcept(false)
    {
        CHECK_EQ(reinterpret_cast<uintptr_t>(this) % alignof(awkward), 0);
        bytes[0] = other.bytes[0];
    }
};

TEST_IN_POOLS(closures_and_results_may_be_large_and_overaligned)
{
    auto copy = fj::fork([given = awkward()] { return given; });
    CHECK_EQ(copy.join().bytes[0], 5);
}

TEST_IN_POOLS(handles_join_in_any_order_and_once)
{
    std::vector<fj::handle<counted>> handles;
    handles.reserve(8); // so that they are moved too
    for (int i = 0; i < 5000; i++)
        handles.push_back(fj::fork([i] { return counted(i); }));
    fj_group_begin(FJ_RUN_ALL);
    for (int i = 0; i < 4990; i++)
        CHECK_EQ(handles[i * 1237 % 5000].join().value, i * 1237 % 5000);
    CHECK_EQ(fj_group_end(), 0);
    CHECK(!handles[0].joinable() && throws<std::logic_error>([&] { handles[0].join(); }));
}

TEST_IN_POOLS(a_handle_may_outlive_its_task_and_its_pool)
{
    auto late = fj::pool(2).invoke([] { return fj::fork([] { return counted(fib(15)); }); });
    CHECK_EQ(late.join().value, 610);
}

TEST_IN_POOLS(destructors_join)
{
    int ticks = 0;
    {
        auto forgotten = fj::fork([&] { RAISE(ticks); });
        fj::task_group group;
        group.run([&] { RAISE(ticks); });
    }
    CHECK_EQ(ticks, 2);
    CHECK(throws<mishap>([] { auto forgotten = fj::fork([] { throw mishap(); }); }));
    CHECK(throws<mishap>([] { fj::task_group().run([] { throw mishap(); }); }));
}

// Throws once its sibling has started elsewhere, if it can.
static void throw_beside(const int &started)
{
    AWAIT(fj::current_pool().stats().parallelism == 1 || PEEK(started));
    throw mishap();
}

TEST_IN_POOLS(an_exception_cancels_running_siblings)
{
    int started = 0;
    auto sibling = [&] {
        RAISE(started);
        endless();
    };
    CHECK(throws<mishap>([&] { fj::invoke([&] { throw_beside(started); }, sibling, sibling); }));
    started = 0;
    CHECK(throws<mishap>([&] {
        auto other = fj::fork(sibling);
        throw_beside(started);
    }));
    started = 0;
    CHECK(throws<mishap>([&] {
        fj::task_group group;
        group.run(sibling);
        group.run([&] { throw_beside(started); });
        group.wait();
    }));
    CHECK(!fj_cancelled() && fj_error() == 0 && fib(15) == 610);
}

TEST(a_stolen_tasks_exception_cancels_the_forkers_own_share)
{
    fj::pool pool(2);
    CHECK(
        throws<mishap>([&] { pool.invoke([] { fj::invoke(endless, [] { throw mishap(); }); }); }));
}

// Leaves whose number is a multiple of 7 throw it. Returns how many did.
static int count_mishaps(int first, int end)
{
    if (end - first == 1 && first % 7 == 0)
        throw mishap{first};
    if (end - first == 1)
        return 0;
    int middle = (first + end) / 2, total = 0;
    fj::handle<int> halves[] = {fj::fork([=] { return count_mishaps(first, middle); }),
                                fj::fork([=] { return count_mishaps(middle, end); })};
    for (auto &half : halves)
        try {
            total += half.join();
        } catch (const mishap &caught) {
            total += caught.number == (&half == halves ? first : middle);
        }
    return total;
}

TEST_IN_POOLS(each_exception_reaches_its_own_join)
{
    CHECK_EQ(count_mishaps(0, 7000), 1000);
}

TEST_IN_POOLS(a_cancelled_group_starts_nothing_and_can_be_used_again)
{
    int ticks = 0;
    fj::task_group group;
    group.run(endless);
    std::thread([&] { group.cancel(); }).join();
    CHECK(group.is_cancelled());
    group.run([&, own = counted()] { RAISE(ticks); });
    CHECK(!group.wait() && !group.is_cancelled() && ticks == 0);
    group.run([&] { RAISE(ticks); });
    CHECK(group.wait() && ticks == 1);
}

static void visit(fj::task_group &group, int &visits, int depth, int ways)
{
    RAISE(visits);
    for (int i = 0; i < ways && depth > 0; i++)
        group.run([&, depth, ways] { visit(group, visits, depth - 1, ways); });
}

TEST_IN_POOLS(tasks_and_loops_add_to_a_group)
{
    int visits = 0;
    fj::task_group group;
    visit(group, visits, 12, 2);
    fj::for_each(0, 100, [&](int) { visit(group, visits, 3, 2); });
    std::thread([&] { visit(group, visits, 3, 2); }).join();
    group.wait();
    CHECK_EQ(visits, 8191 + 101 * 15);
}

static void next_level(fj::task_group &group, int &visits, int left)
{
    RAISE(visits);
    fj::for_each(0, left > 0 ? 1 : 0,
                 [&](int) { group.run([&, left] { next_level(group, visits, left - 1); }); });
}

TEST_TEAMS(a_chain_of_a_groups_tasks_fits_a_small_stack)
{
    fj_pool_options options = {};
    options.threads = tap_threads;
    options.stack_size = 1 << 20;
    int visits = 0;
    fj::task_group group;
    fj::pool(options).invoke([&] {
        visit(group, visits, 50000, 1);
        group.run([&] { next_level(group, visits, 20000); });
        group.wait();
    });
    CHECK_EQ(visits, 70002);
}

TEST(only_the_task_that_forked_may_wait)
{
    fj::pool(1).invoke([] {
        fj::task_group group;
        group.run([] {});
        std::thread([&] { CHECK(throws<std::system_error>([&] { group.wait(); })); }).join();
        CHECK(group.wait());
    });
}

FJ_ACTION(fail_with, int, error)
{
    fj_fail(error);
}

TEST_IN_POOLS(codes_and_groups_of_the_c_api_pass_through)
{
    fj::invoke([] {}, [] { fj_fail(1001); });
    CHECK_EQ(fj_catch(), 1001);
    fj_group_begin(FJ_RUN_ALL);
    fj::invoke([] {}, [] { fj_spawn(fail_with, 1002); });
    CHECK(fj_error() == 0 && fj_group_end() == 1002);
    fj_group_begin(FJ_RUN_ALL);
    CHECK(throws<fj::cancelled>([] { fj::invoke([] { fj_cancel(); }, endless); }));
    CHECK(throws<fj::cancelled>([] { fj::fork([] { return 1; }).join(); }));
    CHECK_EQ(fj_group_end(), ECANCELED);
}

static void meet_in_halves(int &arrived, int leaves)
{
    if (leaves > 1)
        return fj::invoke([&] { meet_in_halves(arrived, leaves / 2); },
                          [&] { meet_in_halves(arrived, leaves - leaves / 2); });
    RAISE(arrived);
    AWAIT(PEEK(arrived) >= fj::current_pool().stats().parallelism);
}

// A long path, with a leaf that does not fork on one side of each step.
static void comb(int (&leaves)[2], pthread_t root, int depth, bool leftwards)
{
    auto path = [&] { comb(leaves, root, depth - 1, leftwards); };
    auto leaf = [&] {
        nap(1);
        RAISE(leaves[pthread_equal(root, pthread_self()) != 0]);
    };
    if (depth > 0)
        leftwards ? fj::invoke(path, leaf) : fj::invoke(leaf, path);
}

TEST_IN_POOLS(coarse_forks_reach_every_thread)
{
    int arrived = 0;
    CHECK_EQ(fib(22), 17711);
    meet_in_halves(arrived, fj::current_pool().stats().parallelism);
}

TEST(a_lopsided_tree_is_shared_out)
{
    for (bool leftwards : {false, true}) {
        int leaves[2] = {};
        fj::pool(2).invoke([&] {
            // The first call's tiny forks must not make the comb's look like surplus for good.
            fj::invoke(
                [&] {
                    CHECK_EQ(fib(20), 6765);
                    comb(leaves, pthread_self(), 400, leftwards);
                },
                [] { nap(5); }, [] {});
        });
        CHECK(leaves[0] + leaves[1] == 400 && leaves[0] > 40 && leaves[1] > 40);
    }
}

static thread_local long allocations;

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
extern "C" void *__libc_malloc(size_t size);
extern "C" void *__libc_memalign(size_t alignment, size_t size);

extern "C" void *malloc(size_t size) noexcept
{
    allocations++;
    return __libc_malloc(size);
}

extern "C" int posix_memalign(void **memory, size_t alignment, size_t size) noexcept
{
    allocations++;
    return (*memory = __libc_memalign(alignment, size)) ? 0 : ENOMEM;
}
#endif

TEST(a_recursive_lambda_allocates_nothing)
{
    SKIP_IF(tap_sanitized(), "the sanitizer has malloc");
    fj::recursive lambda([](const auto &self, int n) -> long {
        if (n < 2)
            return n;
        auto left = fj::fork([&self, n] { return self(n - 1); });
        long right = 0;
        fj::task_group group;
        group.run([&] { fj::invoke([] {}, [&] { right = self(n - 2); }); });
        group.wait();
        return left.join() + right;
    });
    fj::pool(1).invoke([&] {
        CHECK_EQ(lambda(20), 6765); // which fills the thread's stores
        CHECK(allocations > 0);
        allocations = 0;
        CHECK_EQ(lambda(20), 6765);
        CHECK_EQ(allocations, 0);
    });
}
