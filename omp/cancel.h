/* Cancellation. */
#ifndef FJOMP_CANCEL_H
#define FJOMP_CANCEL_H

#include "omp/team.h"

enum fjomp_cancellable {
    FJOMP_CANCEL_PARALLEL = 1,
    FJOMP_CANCEL_LOOP = 2,
    FJOMP_CANCEL_SECTIONS = 4,
    FJOMP_CANCEL_TASKGROUP = 8
};

/* Whether the innermost such CONSTRUCT has been cancelled. A cancelled region counts for its
 * taskgroups too. */
bool fjomp_is_cancelled(const struct fjomp_member *member, enum fjomp_cancellable construct);

static inline bool fjomp_task_is_cancelled(const struct fjomp_member *member)
{
    return fjomp_is_cancelled(member, FJOMP_CANCEL_TASKGROUP);
}

/* The two directives. Each returns whether the caller must leave the construct. */
bool fjomp_cancellation_point(struct fjomp_member *member, enum fjomp_cancellable construct);
bool fjomp_cancel(struct fjomp_member *member, enum fjomp_cancellable construct);

#endif
