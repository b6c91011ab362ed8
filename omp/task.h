/* Explicit tasks in their general form. */
#ifndef FJOMP_TASK_H
#define FJOMP_TASK_H

#include "omp/settings/settings.h"
#include "omp/team.h"

/* Bits of the flags that GCC passes for task and taskloop. Untied and mergeable change nothing. */
enum {
    FJOMP_TASK_FINAL = 1 << 1,
    FJOMP_TASK_DEPEND = 1 << 3,
    FJOMP_TASK_PRIORITY = 1 << 4,
    FJOMP_TASK_UP = 1 << 8,
    FJOMP_TASK_GRAINSIZE = 1 << 9,
    FJOMP_TASK_IF = 1 << 10,
    FJOMP_TASK_NOGROUP = 1 << 11,
    FJOMP_TASK_REDUCTION = 1 << 12,
    FJOMP_TASK_DETACH = 1 << 13,
    FJOMP_TASK_STRICT = 1 << 14,
};

struct fjomp_task {
    void (*fn)(void *);
    void *data;
    void (*copy)(void *to, void *from); /* makes the task's own data, or NULL for memcpy */
    size_t size, alignment;
    const void *site; /* the construct, or NULL if it must never count as hot */
    void **depend;    /* or NULL */
    void **event;     /* where a detach clause wants its handle, or NULL */
    int priority;
    bool deferrable, final;
    bool plain_copy;                    /* `copy` constructs nothing */
    const struct fjomp_new_task *chunk; /* for the listeners, if it is a taskloop's; else NULL */
};

void fjomp_task_create(struct fjomp_member *member, const struct fjomp_task *task);

/* Notes a priority clause, and returns the value that it really has. A task that ran at once would
 * pass those of higher priority, so for the rest of the region this member defers them all. */
static inline int fjomp_task_priority(struct fjomp_member *member, int priority)
{
    int highest = member->team->settings->max_task_priority;
    if (highest > 0 && member->worker.standing_holds == 0)
        member->worker.holds += ++member->worker.standing_holds;
    return FJ_MAX(0, FJ_MIN(priority, highest));
}

/* The site that a construct really counts as. */
static inline const void *fjomp_task_site(const struct fjomp_member *member, const void *site)
{
    return member->team->settings->defer_like_libgomp ? NULL : site;
}

/* Calls FN as the body of the running task, which is final. */
void fjomp_call_as_final(struct fjomp_member *member, void (*fn)(void *), void *data);

/* Calls FN on a copy of DATA, made by COPY, within the running task. */
void fjomp_call_on_copy(void (*fn)(void *), void *data, void (*copy)(void *, void *), size_t size,
                        size_t alignment);

#endif
