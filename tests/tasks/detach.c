/* A detached task completes when its body has ended and its event is fulfilled. */
#include "tests/harness/helpers.h"

#include <pthread.h>

struct batch {
    int count;
    omp_event_handle_t events[5000];
    int fulfilled[5000];
    pthread_t device;
};

static void *fulfil_backwards(void *argument)
{
    struct batch *batch = argument;
    nap(2);
    for (int i = batch->count - 1; i >= 0; i--) {
        batch->fulfilled[i] = 1;
        omp_fulfill_event(batch->events[i]);
    }
    return NULL;
}

static void post(struct batch *batch, int count, int *ran)
{
    batch->count = count;
    for (int i = 0; i < count; i++) {
        omp_event_handle_t event = 0;
        batch->fulfilled[i] = 0;
#pragma omp task detach(event) depend(out : batch->fulfilled[i])
        BUMP(*ran);
        batch->events[i] = event;
    }
}

static void start_device(struct batch *batch)
{
    CHECK_EQ(pthread_create(&batch->device, NULL, fulfil_backwards, batch), 0);
}

static struct batch batch;

TEST_TEAMS(a_plain_thread_fulfils_a_large_batch)
{
    int ran = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        post(&batch, COUNT_OF(batch.events), &ran);
        for (int i = 0; i < batch.count; i++) {
#pragma omp task depend(in : batch.fulfilled[i])
            CHECK(batch.fulfilled[i]), BUMP(ran);
        }
        start_device(&batch);
    }
    CHECK_EQ(ran, 2 * batch.count);
    pthread_join(batch.device, NULL);
}

enum wait { TASKWAIT, TASKWAIT_DEPEND, UNDEFERRED_DEPEND, TASKGROUP, BARRIER, REGION_END };

static void post_and_wait(enum wait wait, int *ran)
{
    if (wait == TASKGROUP) {
#pragma omp taskgroup
        post(&batch, 1, ran), start_device(&batch);
        return;
    }
    post(&batch, 1, ran);
    start_device(&batch);
    if (wait == TASKWAIT) {
#pragma omp taskwait
    } else if (wait == TASKWAIT_DEPEND) {
#pragma omp taskwait depend(in : batch.fulfilled[0])
    } else if (wait == UNDEFERRED_DEPEND) {
#pragma omp task if (0) depend(in : batch.fulfilled[0])
        CHECK(batch.fulfilled[0]);
    }
}

TEST_TEAMS(every_wait_waits_for_the_event)
{
    for (enum wait wait = TASKWAIT; wait <= REGION_END; wait++) {
        int ran = 0;
#pragma omp parallel
        {
#pragma omp single nowait
            {
                post_and_wait(wait, &ran);
                CHECK(wait >= BARRIER || (batch.fulfilled[0] && ran));
            }
            if (wait == BARRIER) {
#pragma omp barrier
                CHECK(batch.fulfilled[0] && ran);
            }
        }
        CHECK(batch.fulfilled[0] && ran);
        pthread_join(batch.device, NULL);
    }
}

TEST_TEAMS(a_task_fulfils_its_own_event)
{
    int next = 0;
    ON_ONE_THREAD_OF_A_TEAM
    for (int i = 0; i < 3000; i++) {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(inout : next) if (i % 5) final(i % 7 == 0)
        {
            omp_fulfill_event(event);
            CHECK_EQ(next++, i); /* the successor waits for the body too */
        }
    }
    CHECK_EQ(next, 3000);
}

TEST(a_task_outside_any_region_fulfils_its_own_event)
{
    omp_event_handle_t event = 0;
    int ran = 0;
#pragma omp task detach(event) shared(ran)
    ran = 1, omp_fulfill_event(event);
#pragma omp taskwait
    CHECK(ran);
}

TEST_TEAMS(the_producer_is_not_held_back_by_its_own_event)
{
    enum { SUCCESSORS = 40000 };
    int next = -1, ran = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : next)
        ran = 1;
        for (int i = 0; i < SUCCESSORS; i++) {
#pragma omp task depend(inout : next)
            CHECK_EQ(next++, i);
        }
        next = 0;
        omp_fulfill_event(event);
    }
    CHECK(ran && next == SUCCESSORS);
}

static void *fulfil_each(void *slot)
{
    for (int round = 0; round < 200; round++) {
        omp_event_handle_t event;
        while (!(event = __atomic_exchange_n((omp_event_handle_t *)slot, 0, __ATOMIC_ACQUIRE)))
            usleep(1);
        omp_fulfill_event(event);
    }
    return NULL;
}

static void *open_region_with_event(void *slot)
{
    int ran = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
    {
        omp_event_handle_t event = 0;
#pragma omp task detach(event)
        ran = 1;
        __atomic_store_n((omp_event_handle_t *)slot, event, __ATOMIC_RELEASE);
    }
    CHECK(ran);
    return NULL;
}

/* The fulfiller may still be inside the runtime when the team that it released is freed. */
TEST(the_team_may_vanish_as_its_last_event_is_fulfilled)
{
    omp_event_handle_t slot = 0;
    pthread_t device, owner;
    pthread_create(&device, NULL, fulfil_each, &slot);
    for (int round = 0; round < 200; round++) {
        pthread_create(&owner, NULL, open_region_with_event, &slot);
        pthread_join(owner, NULL);
    }
    pthread_join(device, NULL);
}
