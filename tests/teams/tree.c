/* The barrier's tree and fj_locate, on a machine that the test plays. */
// test-sources: libfj/sync/combining_tree.c libfj/os/locality.c libfj/base/fail.c
// test-needs: native
// test-ways: linked
#include "libfj/base/check.h"
#include "libfj/os/locality.h"
#include "libfj/os/machine.h"
#include "libfj/sync/combining_tree.h"
#include "tests/harness/helpers.h"

#include <errno.h>
#include <sys/mman.h>

/* CPUs N and N + CORES are one core's SMT siblings. */
enum { CORES = 128, CPUS = 2 * CORES, PER_CLUSTER = 8, PER_NODE = 64 };

static int current_cpu, files_opened;

#ifdef FJ_CHECKED
void fj_jitter(void)
{
}
#endif

int sched_getcpu(void)
{
    return current_cpu;
}

bool fj_os_current_cpu(unsigned *cpu, unsigned *node)
{
    *cpu = (unsigned)current_cpu;
    *node = *cpu % CORES / PER_NODE;
    return true;
}

/* The first node's processors have no level 3 cache. */
int open(const char *path, FJ_UNUSED int flags, ...);
int open(const char *path, FJ_UNUSED int flags, ...)
{
    char expected[80];
    int first = current_cpu % CORES / PER_CLUSTER * PER_CLUSTER, last = first + PER_CLUSTER - 1;
    snprintf(expected, sizeof expected,
             "/sys/devices/system/cpu/cpu%d/cache/index%d/shared_cpu_list", current_cpu,
             first < PER_NODE ? 2 : 3);
    files_opened++;
    errno = ENOENT;
    if (strcmp(path, expected) != 0)
        return -1;
    int file = memfd_create("sharers", 0);
    dprintf(file, "%d-%d,%d-%d\n", first, last, CORES + first, CORES + last);
    lseek(file, 0, SEEK_SET);
    return file;
}

TEST(clusters_are_numbered_as_they_are_met_and_read_once)
{
    for (int pass = 0; pass < 2; pass++) {
        files_opened = 0;
        for (current_cpu = CPUS - 1; current_cpu >= 0; current_cpu--) {
            errno = EDOM;
            struct fj_location here = fj_locate();
            CHECK_EQ(errno, EDOM);
            CHECK_EQ(here.cluster, (CORES - 1 - current_cpu % CORES) / PER_CLUSTER);
            CHECK_EQ(here.node, current_cpu % CORES / PER_NODE);
        }
    }
    CHECK_EQ(files_opened, 0);
    CHECK_EQ(fj_locate().cluster, 0); /* sched_getcpu fails */
}

static void shuffle(int *items, int count, uint64_t *state)
{
    for (int i = 0; i < count; i++) {
        int other = random_below(state, i + 1);
        items[i] = items[other];
        items[other] = i;
    }
}

/* The first ARRIVALS of the parties arrive in a random order, each from its CPU. */
static void play_round(struct fj_combining_tree *tree, const int *cpus, int arrivals,
                       uint64_t *state)
{
    int order[CPUS] = {0};
    uint32_t round;
    shuffle(order, (int)tree->size, state);
    for (int i = 0; i < arrivals; i++) {
        current_cpu = cpus[order[i]];
        bool is_last = i == (int)tree->size - 1;
        CHECK_EQ(fj_tree_arrive(tree, (unsigned)order[i], &round), is_last);
        CHECK_EQ(fj_tree_has_passed(tree, round), is_last);
    }
}

TEST(only_the_last_arrival_ends_a_round_whatever_moves)
{
    static struct fj_combining_tree tree;
    int cpus[CPUS] = {0};
    uint64_t state = 0;
    for (int size = 1; size <= 2 * CPUS; size++) {
        int parties = size <= CPUS ? size : 1 + random_below(&state, CPUS);
        fj_tree_resize(&tree, (unsigned)parties, random_below(&state, 4));
        for (int round = random_below(&state, 20); round >= 0; round--) {
            shuffle(cpus, CPUS, &state);
            play_round(&tree, cpus, parties, &state);
        }
        if (random_below(&state, 8) == 0) {
            play_round(&tree, cpus, random_below(&state, parties), &state);
            fj_tree_clear(&tree);
        }
    }
    fj_tree_destroy(&tree);
}

TEST(ranks_follow_the_threads)
{
    static struct fj_combining_tree tree;
    int cpus[CPUS] = {0}, core_at[CPUS];
    uint64_t state = 0;
    fj_tree_resize(&tree, CPUS, true);
    for (int move = 0; move < 3; move++) {
        shuffle(cpus, CPUS, &state);
        for (int round = 0; round < 16; round++)
            play_round(&tree, cpus, CPUS, &state);
        for (int party = 0; party < CPUS; party++)
            core_at[tree.ranks[party]] = cpus[party] % CORES;
        for (int rank = 0; rank < CPUS; rank++) {
            int first_in_cluster = rank - rank % (2 * PER_CLUSTER);
            CHECK_EQ(core_at[rank] / PER_CLUSTER, core_at[first_in_cluster] / PER_CLUSTER);
            CHECK_EQ(core_at[rank] / PER_NODE, rank / (2 * PER_NODE));
        }
    }
    fj_tree_destroy(&tree);
}
