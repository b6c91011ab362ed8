/* A thief's choice of victim, on made-up machines. */
// test-sources: libfj/sched/victim.c
// test-ways: linked
#include "libfj/os/locality.h"
#include "libfj/sched/victim.h"
#include "tests/harness/helpers.h"

_Atomic unsigned char fj_watch_state;

void fj_watch_notice(FJ_UNUSED enum fj_event event, FJ_UNUSED const void *function)
{
}

enum { MOST_WORKERS = 256, CHOICES = 400000 };

static struct fj_worker workers[MOST_WORKERS];
static struct fj_location here;

struct fj_location fj_locate(void)
{
    return here;
}

struct machine {
    int cpus, per_cache, per_node;
};

/* One worker on each CPU. */
static void form_arena(struct machine machine)
{
    static struct fj_arena arena;
    free(arena.workers);
    arena.workers =
        calloc(1, sizeof(struct fj_worker_table) + machine.cpus * sizeof(struct fj_worker *));
    arena.size = machine.cpus;
    for (int i = 0; i < machine.cpus; i++) {
        workers[i] = (struct fj_worker){.index = i, .arena = &arena, .thief.random = i + 1};
        arena.workers->worker[i] = &workers[i];
        here = (struct fj_location){i - i % machine.per_cache, i / machine.per_node};
        fj_worker_locate(&workers[i]);
    }
}

/* How often one victim of each kind is chosen, where 1 is an even share. */
struct shares {
    double same_cache, same_node, distant, least, most;
};

static struct shares choose_among(struct machine machine, int thief, bool others_are_idle)
{
    int chosen[MOST_WORKERS] = {0}, others = machine.cpus - 1;
    struct shares shares = {.least = others};
    form_arena(machine);
    for (int i = 0; i < machine.cpus; i++)
        workers[i].deque.is_idle = others_are_idle;
    for (int i = 0; i < CHOICES; i++)
        chosen[fj_choose_victim(&workers[thief])->index]++;
    int looks = CHOICES - chosen[thief];
    for (int i = 0; i < machine.cpus; i++) {
        double share = (double)chosen[i] * others / looks;
        if (i == thief)
            continue;
        if (i / machine.per_cache == thief / machine.per_cache)
            shares.same_cache += share / (machine.per_cache - 1);
        else if (i / machine.per_node == thief / machine.per_node)
            shares.same_node += share / (machine.per_node - machine.per_cache);
        else
            shares.distant += share / (machine.cpus - machine.per_node);
        shares.least = FJ_MIN(shares.least, share);
        shares.most = FJ_MAX(shares.most, share);
    }
    return shares;
}

static struct shares choose_often(struct machine machine, int thief)
{
    return choose_among(machine, thief, true);
}

TEST(looks_everywhere_alike_while_the_others_are_busy)
{
    struct shares shares = choose_among((struct machine){64, 8, 32}, 20, false);
    CHECK(shares.least > 0.85 && shares.most < 1.15);
}

TEST(is_idle_from_many_misses_until_a_theft)
{
    form_arena((struct machine){64, 8, 32});
    fj_choose_victim(&workers[0]);
    CHECK(!workers[0].deque.is_idle);
    for (int i = 0; i < 100; i++)
        fj_choose_victim(&workers[0]);
    CHECK(workers[0].deque.is_idle);
    fj_remember_victim(&workers[0], &workers[63]);
    CHECK(!workers[0].deque.is_idle);
}

TEST(prefers_a_shared_cache_then_a_shared_node)
{
    static const struct machine machines[] = {{16, 4, 8}, {64, 8, 32}, {256, 16, 128}};
    for (int i = 0; i < COUNT_OF(machines); i++)
        for (int thief = 0; thief < machines[i].cpus; thief += machines[i].cpus / 2 - 1) {
            struct shares shares = choose_often(machines[i], thief);
            CHECK(shares.same_cache > 2 && shares.same_cache > 1.5 * shares.same_node);
            CHECK(shares.same_node > 1.8 * shares.distant);
            CHECK(shares.least > 0.05); /* distant work is still found */
        }
}

TEST(prefers_its_node_where_no_cache_is_shared)
{
    struct shares shares = choose_often((struct machine){64, 1, 16}, 20);
    CHECK(shares.same_node > 1.8 * shares.distant && shares.least > 0.2);
}

TEST(chooses_evenly_on_a_uniform_machine)
{
    for (int cpus = 2; cpus <= MOST_WORKERS; cpus = 3 * cpus - 1) {
        struct shares shares = choose_often((struct machine){cpus, cpus, cpus}, cpus - 1);
        CHECK(shares.least > 0.85 && shares.most < 1.15);
    }
}

TEST(returns_once_to_a_victim_that_had_work)
{
    int returns = 0;
    form_arena((struct machine){64, 8, 32});
    fj_remember_victim(&workers[0], &workers[63]);
    CHECK_EQ(fj_choose_victim(&workers[0])->index, 63);
    for (int i = 0; i < 100; i++)
        returns += fj_choose_victim(&workers[0]) == &workers[63];
    CHECK(returns < 10);
}

TEST(forgets_a_victim_that_has_left_the_arena)
{
    form_arena((struct machine){64, 8, 32});
    fj_remember_victim(&workers[0], &workers[63]);
    workers[0].arena->size = 63;
    CHECK(fj_choose_victim(&workers[0])->index < 63);
}
