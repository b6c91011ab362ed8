#include "omp/locks.h"

#include "libfj/sched/frame.h"

void fjomp_lock_take_with_events(enum fjomp_mutex kind, fj_lock *lock)
{
    fjomp_on_lock_request(kind, lock);
    fj_lock_take(lock);
    fjomp_on_lock_acquired(kind, lock);
}

void fjomp_lock_release_with_events(enum fjomp_mutex kind, fj_lock *lock)
{
    fjomp_on_lock_release(kind, lock);
    fj_lock_release(lock);
}

bool fjomp_lock_try(enum fjomp_mutex kind, fj_lock *lock)
{
    FJOMP_EVENT(lock_request(kind, lock));
    if (!fj_lock_try(lock))
        return false;
    FJOMP_EVENT(lock_acquired(kind, lock));
    fjomp_count_hold();
    return true;
}

const void *fjomp_task_as_owner(void)
{
    return fjomp_member()->worker.frame->task_frame;
}

static int deepen(struct fjomp_nest_lock *nest, int by)
{
    int depth = fj_load(&nest->depth, relaxed) + by;
    fj_store(&nest->depth, depth, relaxed);
    return depth;
}

int fjomp_nest_lock_take(struct fjomp_nest_lock *nest, const void *owner)
{
    if (fj_load(&nest->owner, relaxed) != owner) {
        fjomp_lock_take(FJOMP_NEST_LOCK, &nest->lock);
        fj_store(&nest->owner, owner, relaxed);
    } else {
        FJOMP_EVENT(lock_nested(FJOMP_NEST_LOCK, nest));
    }
    return deepen(nest, 1);
}

int fjomp_nest_lock_try(struct fjomp_nest_lock *nest, const void *owner)
{
    if (fj_load(&nest->owner, relaxed) != owner) {
        if (!fjomp_lock_try(FJOMP_TEST_NEST_LOCK, &nest->lock))
            return 0;
        fj_store(&nest->owner, owner, relaxed);
    } else {
        FJOMP_EVENT(lock_nested(FJOMP_TEST_NEST_LOCK, nest));
    }
    return deepen(nest, 1);
}

int fjomp_nest_lock_release(struct fjomp_nest_lock *nest)
{
    int depth = deepen(nest, -1);
    if (depth == 0) {
        fj_store(&nest->owner, NULL, relaxed);
        fjomp_lock_release(FJOMP_NEST_LOCK, &nest->lock);
    } else {
        FJOMP_EVENT(lock_unnested(nest));
    }
    return depth;
}
