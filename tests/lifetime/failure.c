/* What happens when the system refuses something. Each case restricts only its own process. */
// test-needs: native
#include "tests/harness/sandbox.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define REFUSE(call, error) SKIP_IF(!refuse(call, error), "no seccomp filters here")

static void cap_memory(void)
{
    CHECK_EQ(setrlimit(RLIMIT_AS, &(struct rlimit){200 << 20, 200 << 20}), 0);
}

static struct tap_child expect_fatal(void (*body)(void), const char *settings, const char *cause)
{
    struct tap_child child = tap_run_child(body, settings);
    CHECK_EQ(child.status, 1);
    CHECK_HAS(child.err, "libfj: ");
    CHECK_HAS(child.err, cause);
    return child;
}

static void open_team_under_cap(void)
{
    cap_memory();
    check_runtime_works(omp_get_max_threads());
}

TEST(too_many_threads_name_the_cause_and_the_setting)
{
    struct tap_child child =
        expect_fatal(open_team_under_cap, "OMP_NUM_THREADS=60000", "OMP_NUM_THREADS");
    CHECK(strstr(child.err, strerror(EAGAIN)) || strstr(child.err, "memory"));
}

TEST(too_large_a_stack_names_the_setting)
{
    expect_fatal(open_team_under_cap, "OMP_NUM_THREADS=2;OMP_STACKSIZE=1G", "OMP_STACKSIZE");
}

TEST(absurd_values_are_named)
{
    CHECK_HAS(tap_run_child(open_team_under_cap, "OMP_NUM_THREADS=2000000000").err,
              "OMP_NUM_THREADS");
    CHECK_HAS(tap_run_child(open_team_under_cap, "OMP_NUM_THREADS=2;OMP_STACKSIZE=900000G").err,
              "OMP_STACKSIZE");
}

static void ask_for_absurd_team(void)
{
    cap_memory();
    count_team(2000000000);
}

TEST(an_absurd_clause_stops_the_program)
{
    expect_fatal(ask_for_absurd_team, "", "thread");
}

TEST_ALONE(a_dynamic_team_shrinks_instead, "OMP_DYNAMIC=true;OMP_STACKSIZE=1G")
{
    cap_memory();
    for (int round = 0; round < 3; round++) {
        int sum = 0;
#pragma omp parallel num_threads(4)
        {
            CHECK_EQ(omp_get_num_threads(), 1);
#pragma omp for schedule(runtime) reduction(task, + : sum)
            for (int i = 0; i < 10; i++)
                sum += (int)fibonacci(i);
        }
        CHECK_EQ(sum, 88);
    }
}

TEST_ALONE(existing_workers_serve_when_no_more_can_start, "")
{
    check_runtime_works(4);
    REFUSE(SYS_clone3, EAGAIN);
    REFUSE(SYS_clone, EAGAIN);
    check_runtime_works(2);
    check_runtime_works(4);
}

static void queue_without_end(void)
{
    cap_memory();
#pragma omp parallel num_threads(1)
    for (;;) {
        omp_event_handle_t event = 0;
        char ballast[4000] = {0};
#pragma omp task detach(event) firstprivate(ballast)
        CHECK(!ballast[0]);
        CHECK(event);
    }
}

TEST(running_out_of_memory_says_so)
{
    expect_fatal(queue_without_end, "", "out of memory");
}

static void wake_sleepers(void)
{
    int ran = 0;
    check_runtime_works(8);
#pragma omp parallel num_threads(3)
#pragma omp master
    for (int round = 0; round < 200; round++) {
        compute_for(round * 2e-6);
#pragma omp task
        RAISE(ran);
        if (!AWAIT(PEEK(ran) > round))
            break;
    }
}

TEST_ALONE(membarrier_is_refused, "")
{
    REFUSE(SYS_membarrier, ENOSYS);
    wake_sleepers();
}

TEST_ALONE(membarrier_is_refused_later, "OMP_WAIT_POLICY=passive")
{
    wake_sleepers();
    REFUSE(SYS_membarrier, EPERM);
    wake_sleepers();
}

static void pass_on(int left)
{
#pragma omp task
    if (left)
        pass_on(left - 1);
}

/* glibc needs /proc to tell where the main thread's stack ends. */
TEST_ALONE(no_file_can_be_read, "OMP_PROC_BIND=spread")
{
    REFUSE(SYS_openat, EACCES);
    CHECK(omp_get_max_threads() >= 1 && omp_get_max_threads() <= omp_get_num_procs());
    check_runtime_works(3);
#pragma omp parallel num_threads(1)
    for (int i = 0; i < 200; i++)
        pass_on(i == 199 ? 500000 : 0);
}
