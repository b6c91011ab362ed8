/* Tasks as libomp's ABI has them: the runtime allocates one, and the compiler's code fills it. */
#ifndef KMP_SHIM_TASKS_H
#define KMP_SHIM_TASKS_H

#include "omp/task.h"

struct fjkmp_task;
typedef int32_t fjkmp_task_routine(int32_t thread, struct fjkmp_task *task);

/* Its private variables follow. Each of the last two fields exists only if a flag says so. */
struct fjkmp_task {
    void *shared; /* the addresses of its shared variables, which come after the private ones */
    fjkmp_task_routine *routine;
    int32_t part;
    fjkmp_task_routine *destructors;
    int32_t priority;
};

enum {
    /* The compiler's flags. */
    FJKMP_TIED = 1,
    FJKMP_FINAL = 2,
    FJKMP_MERGED = 4,
    FJKMP_DESTRUCTORS = 8,
    FJKMP_PROXY = 0x10, /* it lasts until a call says that it is complete */
    FJKMP_PRIORITY = 0x20,
    FJKMP_DETACHABLE = 0x40,
    FJKMP_COMPILERS_FLAGS = 0x7f,

    FJKMP_TARGET = 0x100,
    FJKMP_WRAPPED = 0x200, /* the engine's record does not lie just before the header */
    FJKMP_STARTED = 0x800, /* it is untied and running, so submitting it asks for its next part */
    FJKMP_NEXT_PART = 0x1000,

    /* From this bit on: by how many powers of two the task's alignment exceeds the usual. */
    FJKMP_ALIGNMENT_SHIFT = 16,
};

/* Lies just before the task. */
struct fjkmp_header {
    union {
        const void *construct;     /* for FJ_TASK_WRAPS */
        struct fj_task *allocated; /* if FJKMP_WRAPPED */
    };
    uint32_t size; /* of the engine's data */
    uint32_t flags;
};

static inline struct fjkmp_header *fjkmp_header_of(struct fjkmp_task *task)
{
    return (struct fjkmp_header *)task - 1;
}

static inline struct fj_task *fjkmp_allocated(struct fjkmp_task *task)
{
    struct fjkmp_header *header = fjkmp_header_of(task);
    return header->flags & FJKMP_WRAPPED ? header->allocated : (struct fj_task *)header - 1;
}

/* From the start of the engine's data to the task. It is also the task's alignment. */
static inline size_t fjkmp_task_offset(unsigned flags)
{
    return sizeof(struct fjkmp_header) << (flags >> FJKMP_ALIGNMENT_SHIFT);
}

struct fjomp_task fjkmp_describe(const struct fjomp_member *member, struct fjkmp_task *task);

/* Destroys and frees a task that will not run. */
void fjkmp_task_drop(struct fjomp_member *member, struct fjkmp_task *task);

/* Defers the task, or runs it at once. */
void fjkmp_task_submit(struct fjomp_member *member, struct fjkmp_task *task,
                       struct fjomp_dependences depend);

/* The caller then calls the routine itself. */
void fjkmp_undeferred_begin(struct fjomp_member *member, struct fjkmp_task *task);

#endif
