/* Teams leave the process as they found it: its CPU masks, its heap and errno. */
// test-needs: native
#include "tests/harness/helpers.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

TEST_TEAMS_ALONE(a_sandbox_may_forbid_setting_masks, "OMP_MAX_ACTIVE_LEVELS=2")
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_setaffinity, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    SKIP_IF(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                      &(struct sock_fprog){COUNT_OF(rules), rules}),
            "no seccomp");
    for (int round = 0; round < 20; round++)
        check_runtime_works(tap_threads);
#pragma omp parallel num_threads(2)
    check_runtime_works(3);
}

/* A launcher's wrapper, which takes the threads in the order of the calls. */
static struct {
    bool pins, is_raced;
    int calls, cpus[CPU_SETSIZE], cpu_count;
    pthread_t threads[MAX_TEAM];
    int failing_call; /* from 1 */
} launcher;

static void pin(pthread_t thread, int number)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(launcher.cpus[number % launcher.cpu_count], &one);
    CHECK_EQ(pthread_setaffinity_np(thread, sizeof one, &one), 0);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument)
{
    int number = RAISE(launcher.calls);
    if (launcher.failing_call && number >= launcher.failing_call)
        return EAGAIN;
    if (gettid() != getpid())
        __atomic_store_n(&launcher.is_raced, true, __ATOMIC_RELAXED);
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    int error = real(thread, attributes, body, argument);
    if (!error && launcher.pins) {
        pin(pthread_self(), 0);
        pin(*thread, number);
        launcher.threads[number] = *thread;
    }
    return error;
}

static void find_cpus(void)
{
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &mask))
            launcher.cpus[launcher.cpu_count++] = cpu;
}

static void check_pinned(int number)
{
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    CHECK(CPU_COUNT(&mask) == 1 && CPU_ISSET(launcher.cpus[number % launcher.cpu_count], &mask));
}

TEST_TEAMS_ALONE(a_launcher_pins_threads_in_order, "")
{
    find_cpus();
    launcher.pins = true;
    for (int round = 0; round < 50; round++) {
#pragma omp parallel
        if (omp_get_thread_num() > 0) {
            CHECK(pthread_equal(pthread_self(), launcher.threads[omp_get_thread_num()]));
            check_pinned(omp_get_thread_num());
        }
    }
    CHECK(!launcher.is_raced);
}

TEST_ALONE(nested_threads_have_their_primary_threads_mask, "OMP_MAX_ACTIVE_LEVELS=2")
{
    find_cpus();
#pragma omp parallel num_threads(2)
    {
        int outer = omp_get_thread_num();
        pin(pthread_self(), outer);
        for (int turn = 0; turn < 10; turn++) {
            if (turn % 2 == outer) {
#pragma omp parallel num_threads(3)
                check_pinned(outer);
            }
#pragma omp barrier
        }
    }
    AWAIT(live_threads() == 4);
}

TEST_ALONE(only_the_caller_creates_threads_under_an_address_limit, "")
{
    setrlimit(RLIMIT_AS, &(struct rlimit){64UL << 30, 64UL << 30});
    check_runtime_works(MAX_TEAM);
    CHECK(!launcher.is_raced);
}

TEST_ALONE(a_large_team_makes_do_with_the_threads_that_it_gets, "OMP_DYNAMIC=true")
{
    int cpus = omp_get_max_threads();
    launcher.failing_call = (cpus + 1) / 2;
    CHECK_EQ(count_team(cpus), launcher.failing_call);
    launcher.failing_call = 0;
    check_runtime_works(cpus);
}

static int held, let_go;

static void hold(__attribute__((unused)) int signal)
{
    RAISE(held);
    while (!PEEK(let_go))
        nap(1);
}

/* A wait takes a task from the middle of a queue, and the gap outlasts the region, since the only
 * teammate has finished and is kept from looking. */
static void leave_a_gap_in_a_queue(void)
{
    pid_t teammate = 0;
    int ran = 0;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = hold}, NULL);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        __atomic_store_n(&teammate, gettid(), __ATOMIC_RELEASE);
    } else {
        AWAIT(PEEK(teammate) && is_asleep(teammate));
        tgkill(getpid(), teammate, SIGUSR1);
        AWAIT(PEEK(held));
#pragma omp task
        BUMP(ran);
#pragma omp task if (0)
        {
#pragma omp task depend(out : ran)
            BUMP(ran);
            for (int i = 0; i < 98; i++) {
#pragma omp task
                BUMP(ran);
            }
#pragma omp taskwait depend(in : ran)
#pragma omp taskwait
        }
    }
    CHECK_EQ(ran, 100);
}

static void *get_no_teammate(void *id)
{
    int ran = 0;
    __atomic_store_n((pid_t *)id, gettid(), __ATOMIC_RELEASE);
    launcher.failing_call = 1;
    omp_set_dynamic(true);
#pragma omp parallel num_threads(2)
    {
        CHECK_EQ(omp_get_num_threads(), 1);
#pragma omp task
        BUMP(ran);
    }
    CHECK_EQ(ran, 1);
    return NULL;
}

TEST_ALONE(a_team_that_gets_no_thread_inherits_no_queue, "OMP_MAX_ACTIVE_LEVELS=2")
{
    SKIP_IF(tap_sanitized(), "the tool delays signals");
    SKIP_IF(own_cpus() < 2, "a dynamic team would not ask for a thread");
    pthread_t thread;
    pid_t id = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
    leave_a_gap_in_a_queue();
    pthread_create(&thread, NULL, get_no_teammate, &id);
    AWAIT(PEEK(id) && is_asleep(id)); /* it has taken the inner team, and is ending its thread */
    RAISE(let_go);
    pthread_join(thread, NULL);
}

static void fail_in_mid_team(void)
{
    launcher.failing_call = 40;
    count_team(MAX_TEAM);
}

TEST(a_failure_to_create_any_thread_is_reported)
{
    struct tap_child child = tap_run_child(fail_in_mid_team, "");
    CHECK_EQ(child.status, 1);
    CHECK_HAS(child.err, "cannot create thread 41 of 64");
}

TEST_TEAMS_ALONE(large_blocks_still_go_back_to_the_system, "")
{
    check_runtime_works(tap_threads);
    size_t mapped = mallinfo2().hblks;
    void *volatile block = malloc(1 << 20);
    CHECK_EQ(mallinfo2().hblks, mapped + 1);
    free(block);
}

TEST_TEAMS_ALONE(no_wait_changes_errno, "OMP_MAX_ACTIVE_LEVELS=2")
{
    errno = EDOM;
#pragma omp parallel num_threads(tap_threads)
    {
        if (omp_get_thread_num() == 0)
            CHECK_EQ(errno, EDOM);
        for (int round = 0; round < 4; round++) {
#pragma omp master
            nap(round * 3); /* the others spin, yield and sleep */
            errno = ERANGE;
#pragma omp barrier
#pragma omp single
            {
#pragma omp task
                compute_for(1e-4);
            }
            if (omp_get_thread_num() < 2) {
#pragma omp parallel num_threads(2 + round % 2)
                compute_for(1e-4);
            }
            CHECK_EQ(errno, ERANGE);
        }
    }
    CHECK_EQ(errno, ERANGE);
}

/* The first OpenMP calls of a process read files, and a pause joins threads. */
static void *compute_though_cancelled(void *count)
{
    pthread_cancel(pthread_self());
#pragma omp parallel for num_threads(8) schedule(dynamic)
    for (int i = 0; i < 1000; i++) {
#pragma omp task
#pragma omp critical
        ++*(int *)count;
    }
    omp_pause_resource_all(omp_pause_hard);
    ++*(int *)count;
    pthread_testcancel();
    return NULL;
}

TEST_ALONE(no_construct_acts_on_pthread_cancel, "")
{
    pthread_t thread;
    void *result = NULL;
    int count = 0;
    CHECK_EQ(pthread_create(&thread, NULL, compute_though_cancelled, &count), 0);
    pthread_join(thread, &result);
    CHECK(result == PTHREAD_CANCELED);
    CHECK_EQ(count, 1001);
}

static void check_stacks(void)
{
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num()) {
        size_t size;
        pthread_attr_t attributes;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
        CHECK(size >= 8 << 20);
    }
}

TEST(lifting_the_stack_limit_does_not_shrink_stacks)
{
    struct rlimit before;
    getrlimit(RLIMIT_STACK, &before);
    SKIP_IF(setrlimit(RLIMIT_STACK, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}),
            "the limit cannot be lifted");
    CHECK_EQ(tap_run_child(check_stacks, "").status, 0);
    setrlimit(RLIMIT_STACK, &before);
}
