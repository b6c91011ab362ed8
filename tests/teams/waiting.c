/* Whether a waiting thread sleeps or spins, as the kernel sees it, and signals during each wait. */
#include "tests/teams/waits.h"

#include <signal.h>
#include <sys/resource.h>

static long sleeps_of(pid_t thread)
{
    return status_number(thread, "voluntary_ctxt_switches");
}

static bool sleeps_undisturbed(pid_t thread)
{
    long before = sleeps_of(thread);
    bool asleep = is_asleep(thread);
    nap(10);
    return asleep && is_asleep(thread) && sleeps_of(thread) == before;
}

static void expect_sleep(pid_t waiter)
{
    AWAIT(sleeps_undisturbed(waiter));
}

TEST_ALONE(every_wait_ends_in_sleep_by_default, "")
{
    play_every_wait(expect_sleep);
}

TEST_ALONE(every_wait_sleeps_when_passive, "OMP_WAIT_POLICY=passive")
{
    play_every_wait(expect_sleep);
}

TEST_ALONE(a_spin_count_overrides_the_policy, "OMP_WAIT_POLICY=active;GOMP_SPINCOUNT=100")
{
    play_every_wait(expect_sleep);
}

static void expect_spinning(pid_t waiter)
{
    nap(5);
    CHECK(!sleeps_undisturbed(waiter));
}

static void check_waits_spin(void)
{
    SKIP_IF(omp_get_max_threads() < 2, "a crowded team may sleep");
    play_every_wait(expect_spinning);
}

TEST_ALONE(every_wait_spins_when_active, "OMP_WAIT_POLICY=active")
{
    check_waits_spin();
}

TEST_ALONE(every_wait_spins_with_an_infinite_count, "GOMP_SPINCOUNT=infinite")
{
    check_waits_spin();
}

TEST_ALONE(passive_threads_sleep_through_short_waits, "OMP_WAIT_POLICY=passive")
{
    enum { WAITS = 1000 };
#pragma omp parallel num_threads(2)
    for (int i = 0; i < WAITS; i++) {
#pragma omp master
        compute_for(20e-6);
#pragma omp barrier
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    CHECK(usage.ru_nvcsw > WAITS / 10);
}

TEST_ALONE(workers_use_a_small_share_of_an_idle_spell, "")
{
    SKIP_IF(tap_emulated() || tap_sanitized(), "the tool's own work would count");
    enum { SPELLS = 10, SPELL_MS = 20 };
    for (int i = 0; i < SPELLS; i++) {
        CHECK_EQ(count_team(2), 2);
        nap(SPELL_MS);
    }
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num()) {
        struct timespec used;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
        CHECK(used.tv_sec == 0 && used.tv_nsec / 1000000 < SPELLS * SPELL_MS / 4);
    }
}

static int signals_handled;

static void count_signal(int number)
{
    (void)number;
    RAISE(signals_handled);
}

static void interrupt(pid_t waiter)
{
    for (int i = 0; i < 5; i++) {
        int before = PEEK(signals_handled);
        AWAIT(is_asleep(waiter));
        tgkill(getpid(), waiter, SIGUSR1);
        AWAIT(PEEK(signals_handled) > before);
    }
    nap(2);
}

TEST_ALONE(a_signal_ends_no_wait, "")
{
#ifdef __SANITIZE_THREAD__
    SKIP_IF(true, "ThreadSanitizer holds back a signal to a thread in a raw system call");
#endif
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal}, NULL); /* no SA_RESTART */
    play_every_wait(interrupt);
}
