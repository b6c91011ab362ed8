// fj::pool and fj::future.
#include "tests/native/native.hh"

#include <fj.hpp>

using namespace std::chrono_literals;

TEST_TEAMS(futures_give_results_and_exceptions)
{
    {
        fj::pool pool(tap_threads);
        auto value = pool.submit([own = counted(20)] { return counted(fib(own.value)); });
        auto failure = pool.submit([] { throw mishap(); });
        auto code = pool.submit([] { fj_fail(EIO); });
        auto next =
            pool.submit_after(std::move(value), [](auto done) { return done.get().value + 1; });
        auto rescue = fj::common_pool().submit_after(
            std::move(failure), [](auto done) { return throws<mishap>([&] { done.get(); }); });
        CHECK(next.get() == 6766 && rescue.get());
        CHECK(throws<std::system_error>([&] { code.get(); }));
        CHECK(!next.valid() && throws<std::logic_error>([&] { next.get(); }));
    }
    AWAIT(counted::live == 0);
}

TEST_TEAMS(invoke_runs_in_its_pool_and_keeps_the_callers_code)
{
    fj::pool pool(tap_threads);
    fj_fail(1001);
    CHECK(pool.invoke(fj::current_pool).native_handle() == pool.native_handle());
    CHECK(throws<mishap>([&] { pool.invoke([&] { pool.invoke([] { throw mishap(); }); }); }));
    pool.shutdown();
    CHECK(throws<std::system_error>([&] { pool.invoke([] {}); }));
    CHECK(throws<std::system_error>([&] { pool.execute([own = counted()] {}); }));
    CHECK(pool.await_termination() && counted::live == 0);
    CHECK_EQ(fj_catch(), 1001);
    CHECK(throws<std::system_error>([] { fj::pool(-1); }));
}

static void hear(int error, void *, void *heard)
{
    __atomic_store_n(static_cast<int *>(heard), error, __ATOMIC_RELAXED);
}

TEST(closures_that_never_run_are_destroyed)
{
    int started = 0, heard = 0;
    fj::future<void> running;
    {
        fj::pool pool(1);
        fj_pool_on_error(pool.native_handle(), hear, &heard);
        running = pool.submit([&] {
            RAISE(started);
            endless();
        });
        AWAIT(PEEK(started));
        auto queued = pool.submit([own = counted()] {});
        pool.execute([own = counted()] {});
        CHECK(!queued.wait_for(1ms) && !pool.await_quiescence(0s));
        CHECK(queued.cancel() && throws<fj::cancelled>([&] { queued.get(); }));
        pool.shutdown_now();
    }
    CHECK(throws<fj::cancelled>([&] { running.get(); }));
    CHECK(counted::live == 0 && heard == ECANCELED);
}

TEST(an_exception_that_nobody_takes_reaches_the_handler)
{
    int heard = 0;
    fj::pool first(2);
    fj::pool pool = std::move(first);
    fj_pool_on_error(pool.native_handle(), hear, &heard);
    pool.execute([] { throw counted(); });
    pool = fj::pool(1);
    CHECK(heard == fj::exception_error && counted::live == 0);
}

TEST(a_blocked_task_has_a_stand_in)
{
    int released = 0;
    fj::pool pool(1);
    pool.execute([&] {
        fj::blocking waits;
        AWAIT(PEEK(released));
    });
    pool.invoke([&] { RAISE(released); });
}

static void destroy_own_pool()
{
    auto *pool = new fj::pool(1);
    pool->invoke([=] { delete pool; });
}

TEST(a_task_that_destroys_its_pool_ends_the_program_and_says_why)
{
    CHECK_HAS(tap_run_child(destroy_own_pool, "").err, "cannot destroy its own pool");
}
