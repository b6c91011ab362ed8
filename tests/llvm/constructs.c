/* Where code from clang relies on libomp's behaviour, which differs from libgomp's. */
// test-needs: llvm
// test-ways: preloaded
// test-flags: -fnoopenmp-use-tls
#include "tests/harness/helpers.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

static double sum_with_delays(int round)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 3 * MAX_TEAM; i++) {
        if (i % 3 == 0)
            usleep(mix(round * 1000 + i) % 20);
        sum += ldexp((double)(int64_t)mix(i), (int)(mix(i) % 30));
    }
    return sum;
}

TEST_TEAMS(a_reduction_has_the_same_bits_each_time)
{
    double first = sum_with_delays(0);
    for (int round = 1; round < 20; round++)
        CHECK(sum_with_delays(round) == first);
}

// Nested, a team has fewer CPUs, and its root then combines for the other parents.
TEST_ALONE(a_reduction_has_the_same_bits_however_few_the_cpus, "OMP_MAX_ACTIVE_LEVELS=2")
{
    for (int size = 5; size <= 37; size += 16) {
        double terms[37], sum = 0;
        for (int i = 0; i < size; i++)
            terms[i] = ldexp((double)(int64_t)mix(i), (int)(mix(i) % 30));
#pragma omp parallel num_threads(2)
#pragma omp master
#pragma omp parallel num_threads(size) reduction(+ : sum)
        sum += terms[omp_get_thread_num()];
        for (int span = 1; span < size; span *= 4)
            for (int i = span; i < size; i += span)
                if (i % (4 * span))
                    terms[i - i % (4 * span)] += terms[i];
        CHECK(sum == terms[0]);
    }
}

static int is_combining, has_forked;

static int add_after_the_fork(int total, int part)
{
    RAISE(is_combining);
    AWAIT(PEEK(has_forked));
    return total + part;
}

#pragma omp declare reduction(late:int : omp_out = add_after_the_fork(omp_out, omp_in))

static void *count_members(void *count)
{
    int members = 0;
#pragma omp parallel num_threads(2) reduction(late : members)
    members++;
    *(int *)count = members;
    return NULL;
}

TEST_ALONE(a_child_reduces_although_another_thread_was_at_the_fork, "")
{
    int members = 0, status = -1;
    pthread_t thread;
    pthread_create(&thread, NULL, count_members, &members);
    CHECK(AWAIT(PEEK(is_combining)));
    pid_t child = fork();
    RAISE(has_forked);
    if (child == 0) {
        alarm(20);
        count_members(&members);
        _exit(members);
    }
    pthread_join(thread, NULL);
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK(members == 2 && WIFEXITED(status) && WEXITSTATUS(status) == 2);
}

TEST_TEAMS(a_long_taskloop_lets_its_creator_go_on)
{
    enum { CHUNKS = 30000 };
    SKIP_IF(tap_threads == 1, "a team of one runs tasks at once");
    int released = 0, sum = 0, last = 0, begun = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        int weight = 3;
        omp_set_num_threads(7);
#pragma omp taskloop nogroup grainsize(1) firstprivate(weight) lastprivate(last) shared(sum)
        for (int i = 0; i < CHUNKS; i++) {
            CHECK(AWAIT(PEEK(released)) && omp_get_max_threads() == 7);
            if (i == 1)
                RAISE(begun);
            if (i == 0)
                CHECK(AWAIT(PEEK(begun)));
#pragma omp atomic
            sum += weight++;
            last = i;
        }
        omp_set_num_threads(5);
        RAISE(released);
#pragma omp taskwait
        CHECK_EQ(sum, 3 * CHUNKS);
        CHECK_EQ(last, CHUNKS - 1);
    }
}

TEST_TEAMS(members_that_wait_to_reduce_run_tasks)
{
    int members = 0, arrived = 0;
#pragma omp parallel reduction(+ : members)
    {
        members++;
#pragma omp master
        {
            for (int i = 0; i < tap_threads; i++) {
#pragma omp task
                RAISE(arrived), AWAIT(PEEK(arrived) == tap_threads);
            }
#pragma omp taskwait
        }
    }
    CHECK_EQ(members, tap_threads);
}

TEST(a_small_teams_nowait_reduction_lets_members_go_first)
{
    for (int size = 2; size <= 4; size++) {
        int sum = 0, done = 0;
#pragma omp parallel num_threads(size)
        {
#pragma omp master
            CHECK(AWAIT(PEEK(done) == size - 1));
#pragma omp for schedule(dynamic) reduction(+ : sum) nowait
            for (int i = 0; i < 100; i++)
                sum += i;
            RAISE(done);
        }
        CHECK_EQ(sum, 4950);
    }
}

TEST_TEAMS(nowait_reductions_follow_each_other)
{
    long sums[50] = {0};
#pragma omp parallel
    for (int round = 0; round < COUNT_OF(sums); round++) {
        long *sum = &sums[round];
#pragma omp for reduction(+ : sum[:1]) nowait
        for (int i = 0; i < 100; i++)
            sum[0] += i + round;
    }
    for (int round = 0; round < COUNT_OF(sums); round++)
        CHECK_EQ(sums[round], 4950 + 100 * round);
}

TEST_ALONE(nested_teams_may_reduce_into_one_variable, "OMP_MAX_ACTIVE_LEVELS=2")
{
    long sum = 0;
#pragma omp parallel num_threads(3)
    for (int round = 0; round < 300; round++) {
#pragma omp parallel num_threads(2) reduction(+ : sum)
        sum++;
    }
    CHECK_EQ(sum, 1800);
}

TEST_TEAMS_ALONE(a_cancelled_member_holds_up_no_reduction, "OMP_CANCELLATION=true")
{
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < tap_threads; i++) {
        sum++;
        if (i == tap_threads / 2) {
            nap(5);
#pragma omp cancel for
        }
    }
    CHECK(sum <= tap_threads);
}

TEST(teams_run_at_the_same_time_and_reduce)
{
    for (int teams = 1; teams < 200; teams = 3 * teams + 1) {
        int arrived = 0, sum = 0;
#pragma omp teams distribute parallel for num_teams(teams) thread_limit(2) reduction(+ : sum)
        for (int i = 0; i < teams; i++) {
            RAISE(arrived);
            if (teams <= MAX_TEAM)
                AWAIT(PEEK(arrived) == teams);
            CHECK(omp_get_team_num() == i && omp_get_level() == 1);
            sum += i;
        }
        CHECK_EQ(sum, teams * (teams - 1) / 2);
    }
}

#ifdef __x86_64__
TEST_TEAMS(workers_take_the_rounding_mode)
{
    fesetround(FE_UPWARD);
#pragma omp parallel
    CHECK_EQ(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
#pragma omp parallel
    CHECK_EQ(fegetround(), FE_TONEAREST);
}

TEST_TEAMS(a_regions_rounding_mode_ends_with_it)
{
#pragma omp parallel if (tap_threads > 2)
    fesetround(FE_UPWARD);
    CHECK_EQ(fegetround(), FE_TONEAREST);
}
#endif

TEST_TEAMS(the_runtime_schedule_is_static_at_first)
{
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 4 * tap_threads; i++)
        CHECK_EQ(omp_get_thread_num(), i / 4);
}

TEST_ALONE(a_static_schedule_reads_back_as_it_was_typed, "OMP_SCHEDULE=static,3")
{
    omp_sched_t kind;
    int chunk;
    omp_get_schedule(&kind, &chunk);
    CHECK(kind == omp_sched_static && chunk == 3);
}

TEST(an_ordered_region_lets_the_next_in_at_its_end)
{
    int entered = 0;
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
#pragma omp ordered
        RAISE(entered);
        AWAIT(PEEK(entered) == 2);
    }
}

TEST_TEAMS(doacross_loops_may_be_collapsed_and_look_beyond_an_edge)
{
    uint64_t got[14][9] = {{1}}, want[14][9] = {{1}};
    for (int i = 1; i < 14; i++)
        for (int j = 0; j < 8; j++)
            want[i][j] = mix(want[i - 1][j] + want[i - 1][j + 1]);
#pragma omp parallel for ordered(2) collapse(2) schedule(static, 3)
    for (int i = 1; i < 14; i++)
        for (int j = 0; j < 8; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i - 1, j + 1)
            got[i][j] = mix(got[i - 1][j] + got[i - 1][j + 1]);
#pragma omp ordered depend(source)
        }
    CHECK(!memcmp(got, want, sizeof got));
}

static int own = 7;
#pragma omp threadprivate(own)

TEST_TEAMS(threadprivate_variables_without_thread_local_storage)
{
    own = 100;
#pragma omp parallel copyin(own)
    own += omp_get_thread_num();
#pragma omp parallel
    CHECK_EQ(own, 100 + omp_get_thread_num());
}

TEST_ALONE(and_they_outlast_a_soft_pause, "OMP_NUM_THREADS=3")
{
#pragma omp parallel
    own = omp_get_thread_num();
    CHECK_EQ(omp_pause_resource_all(omp_pause_soft), 0);
    CHECK_EQ(omp_pause_resource(omp_pause_soft, omp_get_initial_device()), 0);
#pragma omp parallel
    CHECK(own == omp_get_thread_num() && omp_pause_resource_all(omp_pause_soft) != 0);
}

TEST(a_team_of_one_runs_each_task_as_it_comes)
{
    int done = 0;
#pragma omp parallel num_threads(1)
    for (int i = 1; i < 5; i++) {
#pragma omp task shared(done)
        done++;
        CHECK_EQ(done, i);
    }
}

static void follow_an_event(void)
{
    omp_event_handle_t event;
    int value = 0;
#pragma omp task detach(event) depend(out : value)
    CHECK(true);
#pragma omp task depend(in : value) shared(value)
    CHECK_EQ(value++, 1);
    value = 1;
    omp_fulfill_event(event);
#pragma omp taskwait
    CHECK_EQ(value, 2);
}

TEST_TEAMS(a_task_that_follows_an_event_holds_up_nobody)
{
    follow_an_event();
    ON_ONE_THREAD_OF_A_TEAM
    follow_an_event();
}

static void defer_blocked_tasks(int count)
{
    int created = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
    {
        for (int i = 0; i < count; i++) {
#pragma omp task
            AWAIT(PEEK(created));
        }
        RAISE(created);
    }
}

TEST(a_thread_can_queue_256_tasks)
{
    defer_blocked_tasks(256);
}

TEST_ALONE(or_any_number_without_throttling, "KMP_ENABLE_TASK_THROTTLING=0")
{
    defer_blocked_tasks(5000);
}

static long untied_fibonacci(int n)
{
    if (n < 2)
        return n;
    long result;
#pragma omp task untied shared(result) if (n % 3)
    {
        long a, b;
#pragma omp task untied shared(a)
        a = untied_fibonacci(n - 1);
#pragma omp taskyield
        b = untied_fibonacci(n - 2);
#pragma omp taskwait
        result = a + b;
    }
#pragma omp taskwait
    return result;
}

TEST_TEAMS(untied_tasks_run_all_their_parts)
{
    ON_ONE_THREAD_OF_A_TEAM
    CHECK_EQ(untied_fibonacci(16), 987);
}

TEST(an_untied_poller_soon_runs_its_sibling)
{
    int sent = 0, ended = 0;
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 1)
            AWAIT(PEEK(ended));
#pragma omp master
        {
#pragma omp task
            RAISE(sent);
#pragma omp task untied
            {
                for (int polls = 0; polls < 12 && !PEEK(sent); polls++) {
#pragma omp taskyield
                }
                CHECK(PEEK(sent));
            }
#pragma omp taskwait
            RAISE(ended);
        }
    }
}

TEST_TEAMS(task_reductions_over_an_array_of_variable_length)
{
    int length = 3 + tap_threads, bins[length];
    memset(bins, 0, sizeof bins);
    ON_ONE_THREAD_OF_A_TEAM
#pragma omp taskloop reduction(+ : bins[:length]) grainsize(1)
    for (int i = 0; i < 10 * length; i++)
        bins[i % length]++;
    for (int i = 0; i < length; i++)
        CHECK_EQ(bins[i], 10);
}

TEST_ALONE(free_threads_share_one_place_that_pinning_does_not_change, "")
{
    /* clang would merge direct calls. */
    int (*volatile processors)(void) = omp_get_num_procs;
    int count = processors(), place = -1, ids[CPU_SETSIZE];
    cpu_set_t cpus;
    CHECK(!sched_getaffinity(0, sizeof cpus, &cpus) && CPU_COUNT(&cpus) == count);
    CHECK(omp_get_num_places() == 1 && omp_get_partition_num_places() == 1);
    CHECK(omp_get_place_num_procs(0) == count && omp_get_place_num_procs(1) == 0);
    omp_get_partition_place_nums(&place);
    CHECK(place == 0 && omp_get_place_num() == 0);
    omp_get_place_proc_ids(0, ids);
    CHECK(CPU_ISSET(ids[0], &cpus) && CPU_ISSET(ids[count - 1], &cpus));
    CPU_ZERO(&cpus);
    CPU_SET(ids[0], &cpus);
    CHECK(!sched_setaffinity(0, sizeof cpus, &cpus) && processors() == count);
}

TEST(allocators_take_llvms_numbers)
{
    omp_alloctrait_t traits[] = {{omp_atk_access, omp_atv_all}, {omp_atk_alignment, 512}};
    omp_allocator_handle_t aligned = omp_init_allocator(omp_default_mem_space, 2, traits);
    int copy = 3;
    CHECK(aligned != omp_null_allocator);
    SKIP_IF(__clang_major__ < 15, "this clang cuts the clause's handle to 32 bits");
#pragma omp parallel firstprivate(copy) allocate(aligned : copy)
    {
        int *volatile address = &copy;
        CHECK(copy == 3 && (uintptr_t)address % 512 == 0);
    }
    omp_destroy_allocator(aligned);
}

static void describe_a_thread(void)
{
    omp_display_affinity("thread %n has %{no_such_field}");
}

TEST(affinity_goes_to_standard_output)
{
    CHECK_HAS(tap_run_child(describe_a_thread, "").out, "thread 0 has undefined\n");
}

#if __clang_major__ >= 16
static void report_errors(void){
#pragma omp error at(execution) severity(warning) message("mind")
#pragma omp error at(execution) message("stop")
}

TEST(the_error_directive_names_its_place)
{
    struct tap_child child = tap_run_child(report_errors, "");
    CHECK_HAS(child.err, "constructs.c:");
    CHECK_HAS(child.err, "user-directed warning: mind.\n");
    CHECK_HAS(child.err, "user-directed error: stop.\n");
    CHECK_EQ(child.status, 128 + SIGABRT);
}
#endif
