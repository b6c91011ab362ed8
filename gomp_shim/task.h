/* Explicit tasks in their general form. */
#ifndef SHIM_TASK_H
#define SHIM_TASK_H

#include "gomp_shim/settings/settings.h"
#include "gomp_shim/team.h"

/* Bits of the flags that GCC passes for task and taskloop. Untied and mergeable change nothing. */
enum {
    SHIM_TASK_FINAL = 1 << 1,
    SHIM_TASK_DEPEND = 1 << 3,
    SHIM_TASK_PRIORITY = 1 << 4,
    SHIM_TASK_UP = 1 << 8,
    SHIM_TASK_GRAINSIZE = 1 << 9,
    SHIM_TASK_IF = 1 << 10,
    SHIM_TASK_NOGROUP = 1 << 11,
    SHIM_TASK_REDUCTION = 1 << 12,
    SHIM_TASK_DETACH = 1 << 13,
    SHIM_TASK_STRICT = 1 << 14,
};

struct shim_task {
    void (*fn)(void *);
    void *data;
    void (*copy)(void *to, void *from); /* makes the task's own data, or NULL for memcpy */
    size_t size, alignment;
    const void *site; /* the construct, or NULL if it must never count as hot */
    void **depend;    /* or NULL */
    void **event;     /* where a detach clause wants its handle, or NULL */
    int priority;
    bool deferrable, final;
    bool observed; /* the observers know of it already */
};

void shim_task_create(struct shim_member *member, const struct shim_task *task);

/* The value that a priority clause really has, and the site that a construct really counts as. */
static inline int shim_task_priority(const struct shim_member *member, int priority)
{
    return FJ_MAX(0, FJ_MIN(priority, member->team->settings->max_task_priority));
}

static inline const void *shim_task_site(const struct shim_member *member, const void *site)
{
    return member->team->settings->defer_like_libgomp ? NULL : site;
}

/* Calls FN on a copy of DATA, made by COPY, within the running task. */
void shim_call_on_copy(void (*fn)(void *), void *data, void (*copy)(void *, void *), size_t size,
                       size_t alignment);

#endif
