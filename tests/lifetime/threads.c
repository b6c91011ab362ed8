/* Application threads have their own settings and teams, and omp_pause_resource releases them. */
#include "tests/harness/helpers.h"

#include <malloc.h>
#include <pthread.h>

static void run_threads(int count, void *(*body)(void *))
{
    pthread_t threads[count];
    int numbers[count];
    for (int i = 0; i < count; i++) {
        numbers[i] = i + 1;
        CHECK_EQ(pthread_create(&threads[i], NULL, body, &numbers[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* Sanitizers start a thread of their own along with the first one of ours. */
static void *do_nothing(void *unused)
{
    return unused;
}

static long threads_at_rest(void)
{
    run_threads(1, do_nothing);
    nap(10);
    return live_threads();
}

static void *use_own_settings(void *number)
{
    CHECK_EQ(omp_get_max_threads(), 7);
    CHECK(omp_get_level() == 0 && omp_get_thread_num() == 0);
    omp_set_num_threads(*(int *)number);
    for (int round = 0; round < 20; round++) {
        check_runtime_works(omp_get_max_threads());
        CHECK_EQ(omp_get_max_threads(), *(int *)number);
    }
    return NULL;
}

TEST_ALONE(each_starts_afresh_and_keeps_its_own_settings, "OMP_NUM_THREADS=7")
{
    omp_set_num_threads(2);
    run_threads(5, use_own_settings);
#pragma omp parallel
    run_threads(2, use_own_settings);
    CHECK_EQ(omp_get_max_threads(), 2);
}

static void *open_teams(void *number)
{
#pragma omp parallel num_threads(2)
    CHECK_EQ(fibonacci(5), 5);
    if (*(int *)number == 1) {
#pragma omp parallel num_threads(2)
        check_runtime_works(2);
    }
    return NULL;
}

static pthread_mutex_t registry = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t registration;
static _Atomic int unregistered;

static void unregister(void *mutex)
{
    pthread_mutex_lock(mutex);
    unregistered++;
    pthread_mutex_unlock(mutex);
}

static void *register_workers(void *unused)
{
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() > 0)
        pthread_setspecific(registration, &registry);
    return unused;
}

TEST(an_exiting_thread_does_not_wait_for_its_workers_destructors)
{
    pthread_key_create(&registration, unregister);
    pthread_mutex_lock(&registry);
    run_threads(1, register_workers);
    pthread_mutex_unlock(&registry);
    AWAIT(unregistered == 2);
}

static long heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

/* Repeats `cycle`, after which threads and memory must be back where they were. */
static void check_stays_flat(void (*cycle)(void), long rounds)
{
    long threads = threads_at_rest(), heap = 0, resident = 0;
    for (long round = -20; round < rounds; round++) {
        cycle();
        if (round == -1) {
            AWAIT(live_threads() <= threads);
            heap = heap_in_use();
            resident = status_number(getpid(), "VmRSS");
        }
    }
    AWAIT(live_threads() <= threads);
    CHECK(heap_in_use() - heap < 48 << 10);
    CHECK(status_number(getpid(), "VmRSS") - resident < 8 << 10 || tap_sanitized() ||
          tap_emulated());
}

static void run_short_lived_threads(void)
{
    run_threads(4, open_teams);
}

TEST_ALONE(short_lived_threads_leave_nothing_behind, "OMP_MAX_ACTIVE_LEVELS=2")
{
    check_stays_flat(run_short_lived_threads, tap_size(150, 2500));
}

static void use_team_in_destructor(void *unused)
{
    (void)unused;
    check_runtime_works(3);
}

static void *leave_a_destructor(void *value)
{
    pthread_key_t key; /* newer than the runtime's, so that its destructor runs later */
    check_runtime_works(2);
    pthread_key_create(&key, use_team_in_destructor);
    pthread_setspecific(key, value);
    return NULL;
}

TEST_ALONE(a_thread_exit_destructor_opens_a_team, "")
{
    long threads = threads_at_rest();
    run_threads(3, leave_a_destructor);
    AWAIT(live_threads() <= threads);
}

static void use_teams_and_pause(void)
{
    static int round;
    open_teams(&(int){1});
    /* libomp's soft pause keeps them. */
    omp_pause_resource_t kind = round % 2 && !BY_CLANG ? omp_pause_soft : omp_pause_hard;
    CHECK_EQ(round++ % 4 < 2 ? omp_pause_resource_all(kind)
                             : omp_pause_resource(kind, omp_get_initial_device()),
             0);
}

TEST_ALONE(pausing_releases_the_workers, "OMP_MAX_ACTIVE_LEVELS=2")
{
    CHECK_EQ(omp_pause_resource_all(omp_pause_soft), 0);
    omp_set_num_threads(5);
    check_stays_flat(use_teams_and_pause, tap_size(100, 2000));
    CHECK_EQ(omp_get_max_threads(), 5);
}

TEST(pausing_is_refused_in_a_region_or_for_no_device)
{
#pragma omp parallel num_threads(2)
    CHECK(omp_pause_resource_all(omp_pause_soft) != 0);
    CHECK(omp_pause_resource(omp_pause_soft, 99) != 0);
    check_runtime_works(2);
}
