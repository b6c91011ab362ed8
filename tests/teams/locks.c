/* Simple and nestable locks, in today's layout and in that of OpenMP 2.5. */
// test-needs: gcc
#include "tests/harness/helpers.h"

enum { ROUNDS = 200, GUARD = 0x5a5a5a5a };

struct routines {
    void (*init)(void *), (*destroy)(void *), (*set)(void *), (*unset)(void *);
    int (*test)(void *);
    size_t size;
};

#define IMPORT(type, alias, symbol) \
    type alias(void *);             \
    __asm__(".symver " #alias "," symbol);

/* The Fortran routines of a lock that fits its integer take the same pointer as the C ones. */
#define ROUTINES(name, kind, version, size)                                        \
    IMPORT(void, name##_init, "omp_init_" kind "@" version)                        \
    IMPORT(void, name##_destroy, "omp_destroy_" kind "@" version)                  \
    IMPORT(void, name##_set, "omp_set_" kind "@" version)                          \
    IMPORT(void, name##_unset, "omp_unset_" kind "@" version)                      \
    IMPORT(int, name##_test, "omp_test_" kind "@" version)                         \
    static const struct routines name = {name##_init,  name##_destroy, name##_set, \
                                         name##_unset, name##_test,    size}

ROUTINES(simple, "lock", "OMP_3.0", sizeof(omp_lock_t));
ROUTINES(simple_old, "lock", "OMP_1.0", 4);
ROUTINES(simple_fortran, "lock_", "OMP_3.0", 4);
ROUTINES(simple_old_fortran, "lock_", "OMP_1.0", 4);
ROUTINES(nest, "nest_lock", "OMP_3.0", sizeof(omp_nest_lock_t));
ROUTINES(nest_old, "nest_lock", "OMP_1.0", 8);
ROUTINES(nest_fortran, "nest_lock_", "OMP_3.0", 8);
ROUTINES(nest_old_fortran, "nest_lock_", "OMP_1.0", 8);

static const struct routines *const simple_kinds[] = {&simple, &simple_old, &simple_fortran,
                                                      &simple_old_fortran};
static const struct routines *const nest_kinds[] = {&nest, &nest_old, &nest_fortran,
                                                    &nest_old_fortran};

static void contend(const struct routines *kind, int depth)
{
    _Alignas(8) int lock[8];
    int counter = 0;
    memset(lock, GUARD & 0xff, sizeof lock);
    kind->init(lock);
#pragma omp parallel
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 4 || !kind->test(lock))
            kind->set(lock);
        for (int held = 2; held <= depth; held++)
            CHECK_EQ(kind->test(lock), held);
        int old = counter;
        for (int held = depth; held > 1; held--)
            kind->unset(lock);
        if (old % 256 == 0)
            sched_yield();
        counter = old + 1;
        kind->unset(lock);
    }
    kind->destroy(lock);
    CHECK_EQ(counter, ROUNDS * tap_threads);
    CHECK_EQ(lock[kind->size / sizeof(int)], GUARD);
}

TEST_TEAMS(locks_exclude_and_stay_inside_their_storage)
{
    for (int i = 0; i < COUNT_OF(simple_kinds); i++) {
        contend(simple_kinds[i], 1);
        contend(nest_kinds[i], 3);
    }
}

TEST(a_held_simple_lock_fails_its_owners_test)
{
    for (int i = 0; i < COUNT_OF(simple_kinds); i++) {
        omp_lock_t lock;
        simple_kinds[i]->init(&lock);
        CHECK_EQ(simple_kinds[i]->test(&lock), 1);
        CHECK_EQ(simple_kinds[i]->test(&lock), 0);
        simple_kinds[i]->unset(&lock);
        simple_kinds[i]->destroy(&lock);
    }
}

TEST(nest_locks_belong_to_tasks_and_old_ones_to_threads)
{
    for (int i = 0; i < COUNT_OF(nest_kinds); i++) {
        const struct routines *kind = nest_kinds[i];
        bool by_thread = kind == &nest_old || kind == &nest_old_fortran;
        omp_nest_lock_t lock;
        kind->init(&lock);
        kind->set(&lock);
#pragma omp task if (0) shared(lock)
        CHECK_EQ(kind->test(&lock), by_thread ? 2 : 0);
#pragma omp parallel num_threads(2)
        CHECK_EQ(kind->test(&lock), by_thread && omp_get_thread_num() == 0 ? 3 : 0);
        for (int held = by_thread ? 3 : 1; held > 0; held--)
            kind->unset(&lock);
        kind->destroy(&lock);
    }
}

TEST(a_lock_stays_held_across_regions)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
#pragma omp parallel num_threads(3)
    CHECK(!omp_test_lock(&lock));
    check_runtime_works(3);
    omp_unset_lock(&lock);
    int winners = 0;
#pragma omp parallel num_threads(3)
    {
        bool won = omp_test_lock(&lock);
#pragma omp barrier
        if (won) {
            BUMP(winners);
            omp_unset_lock(&lock);
        }
    }
    CHECK_EQ(winners, 1);
    omp_destroy_lock(&lock);
}
