/* Depend clauses. */
#include "kmp_shim/abi.h"
#include "kmp_shim/tasks.h"
#include "libfj/base/fail.h"

#include <stdlib.h>

struct clause {
    void *address;
    size_t length;
    uint8_t kind;
};

enum { IN = 1, OUT = 2, MUTEX = 4, SET = 8, ALL_MEMORY = 0x80 };
enum { FEW = 8 };

struct decoded {
    struct fjomp_dependence *list;
    size_t count;
    struct fjomp_dependence few[FEW];
};

/* libomp ignores a null address. */
FJ_INLINE void append(struct decoded *decoded, const struct clause *clauses, int32_t count)
{
    for (const struct clause *at = clauses; count-- > 0; at++) {
        struct fjomp_dependence *next = &decoded->list[decoded->count];
        *next = (struct fjomp_dependence){at->address, FJ_WRITE, at->kind == MUTEX};
        if (at->kind == ALL_MEMORY || at->address == (void *)UINTPTR_MAX)
            *next = (struct fjomp_dependence){NULL, FJ_WRITE_ALL, false};
        else if (at->kind == IN || at->kind == SET)
            next->kind = at->kind == IN ? FJ_READ : FJ_SET_WRITE;
        decoded->count += at->address || next->kind == FJ_WRITE_ALL;
    }
}

/* The second list is of addresses that are known to differ. */
#define LISTS \
    int32_t count, const struct clause *list, int32_t more_count, const struct clause *more

FJ_INLINE struct fjomp_dependences decode(struct decoded *decoded, LISTS)
{
    size_t room = (size_t)count + (size_t)more_count;
    decoded->list = room <= FEW ? decoded->few : fj_reallocate(NULL, room, sizeof *decoded->list);
    decoded->count = 0;
    append(decoded, list, count);
    if (FJ_UNLIKELY(more_count))
        append(decoded, more, more_count);
    return (struct fjomp_dependences){decoded->list, decoded->count};
}

static void release(struct decoded *decoded)
{
    if (decoded->list != decoded->few)
        free(decoded->list);
}

FJ_EXPORT int32_t __kmpc_omp_task_with_deps(FJKMP_CALLER, struct fjkmp_task *task, LISTS)
{
    FJOMP_ENTRY();
    struct decoded decoded;
    fjkmp_task_submit(fjomp_member(), task, decode(&decoded, count, list, more_count, more));
    release(&decoded);
    return 0;
}

FJ_EXPORT void __kmpc_omp_wait_deps(FJKMP_CALLER, LISTS)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    struct decoded decoded;
    fjomp_depend_wait(&member->worker, decode(&decoded, count, list, more_count, more));
    release(&decoded);
    member->clauses.awaited = list;
    member->clauses.awaited_count = count;
}

/* A detached task outlasts its body, so later siblings must follow it. The compiler gives its
 * depend clauses only to the wait between the call that detaches it and this one. */
void fjkmp_undeferred_begin(struct fjomp_member *member, struct fjkmp_task *task)
{
    struct fj_task *allocated = fjkmp_allocated(task);
    struct fjomp_task description = fjkmp_describe(member, task);
    struct decoded decoded;
    int32_t count = allocated->node ? member->clauses.awaited_count : 0;
    description.undeferred = true;
    description.depend = decode(&decoded, count, member->clauses.awaited, 0, NULL);
    fjomp_undeferred_begin(member, allocated, &description);
    release(&decoded);
}

/* Its further argument is a nowait clause. libomp waits all the same, and programs may rely on it.
 */
FJ_EXPORT void __kmpc_omp_taskwait_deps_51(FJKMP_CALLER, LISTS)
    __attribute__((alias("__kmpc_omp_wait_deps")));
