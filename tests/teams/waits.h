/* Each way in which one thread can wait for another. A scene makes a team of two, in which the
   waiter cannot go on until the other thread's call of hold(waiter) returns. */
#ifndef TESTS_WAITS_H
#define TESTS_WAITS_H

#include "tests/harness/helpers.h"

struct scene {
    void (*hold)(pid_t waiter);
    pid_t waiter;
    int holding, released;
};

static void hold(struct scene *scene)
{
    RAISE(scene->holding);
    AWAIT(PEEK(scene->waiter));
    scene->hold(scene->waiter);
    RAISE(scene->released);
}

static void begin_waiting(struct scene *scene)
{
    AWAIT(PEEK(scene->holding));
    __atomic_store_n(&scene->waiter, gettid(), __ATOMIC_RELEASE);
}

static void end_waiting(struct scene *scene)
{
    CHECK(PEEK(scene->released));
}

static void between_regions(struct scene *scene)
{
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num())
        scene->waiter = gettid();
    hold(scene);
#pragma omp parallel num_threads(2)
    end_waiting(scene);
}

static void at_the_end_of_a_region(struct scene *scene)
{
#pragma omp parallel num_threads(2)
    (omp_get_thread_num() ? hold : begin_waiting)(scene);
    end_waiting(scene);
}

static void at_a_barrier(struct scene *scene)
{
#pragma omp parallel num_threads(2)
    {
        (omp_get_thread_num() ? begin_waiting : hold)(scene);
#pragma omp barrier
        end_waiting(scene);
    }
}

static void for_a_lock(struct scene *scene)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num())
            begin_waiting(scene);
        omp_set_lock(&lock);
        (omp_get_thread_num() ? end_waiting : hold)(scene);
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
}

static void for_a_critical_section(struct scene *scene)
{
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num())
            begin_waiting(scene);
#pragma omp critical
        (omp_get_thread_num() ? end_waiting : hold)(scene);
    }
}

static void for_copyprivate(struct scene *scene)
{
#pragma omp parallel num_threads(2)
    {
        int value = 0;
        if (omp_get_thread_num())
            begin_waiting(scene);
#pragma omp single copyprivate(value)
        hold(scene), value = 1;
        CHECK(value);
    }
}

static void for_an_ordered_turn(struct scene *scene)
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
        if (i)
            begin_waiting(scene);
#pragma omp ordered
        (i ? end_waiting : hold)(scene);
    }
}

static void for_a_doacross_source(struct scene *scene)
{
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
        if (i)
            begin_waiting(scene);
#pragma omp ordered depend(sink : i - 1)
        (i ? end_waiting : hold)(scene);
#pragma omp ordered depend(source)
    }
}

static void for_a_task(struct scene *scene, int way)
{
#pragma omp parallel num_threads(2)
#pragma omp master
    {
#pragma omp taskgroup
        {
#pragma omp task depend(out : *scene)
            hold(scene);
            begin_waiting(scene);
            if (way == 0) {
#pragma omp taskwait
                end_waiting(scene);
            } else if (way == 1) {
#pragma omp task if (0) depend(in : *scene)
                end_waiting(scene);
            }
        }
        end_waiting(scene);
    }
}

static void play_every_wait(void (*while_held)(pid_t waiter))
{
    static void (*const scenes[])(struct scene *) = {
        between_regions,        at_the_end_of_a_region, at_a_barrier,        for_a_lock,
        for_a_critical_section, for_copyprivate,        for_an_ordered_turn, for_a_doacross_source};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        printf("# scene %d\n", i);
        scenes[i](&(struct scene){.hold = while_held});
    }
    for (int way = 0; way < 3; way++) {
        printf("# task scene %d\n", way);
        for_a_task(&(struct scene){.hold = while_held}, way);
    }
}

#endif
