/* The task construct. */
#include "kmp_shim/tasks.h"

#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "libfj/base/fail.h"
#include "omp/cancel.h"
#include "omp/routines.h"
#include "omp/thread_ids.h"

#include <stdlib.h>

/* Running. */

/* For a tied task that needs nothing done around its routine. */
static void run_simple(void *data)
{
    struct fjkmp_task *task = (struct fjkmp_task *)((struct fjkmp_header *)data + 1);
    task->routine(fjomp_thread_id(), task);
}

/* An untied task's routine returns at each scheduling point, having submitted its own task. No task
 * changes thread here, so it simply goes on. */
FJ_INLINE void finish(struct fjkmp_task *task, int32_t thread)
{
    struct fjkmp_header *header = fjkmp_header_of(task);
    while (header->flags & FJKMP_NEXT_PART) {
        header->flags &= ~FJKMP_NEXT_PART;
        task->routine(thread, task);
    }
    if (FJ_UNLIKELY(header->flags & FJKMP_DESTRUCTORS))
        task->destructors(thread, task);
}

static void run_any(void *data)
{
    struct fjkmp_header *header = data;
    const struct fjomp_member *member = fjomp_member_if_any();
    /* The engine discards a cancelled task only if that has nothing to destroy. */
    if (!(member->mode & FJOMP_GENERAL) || !fjomp_task_is_cancelled(member))
        header->flags |= FJKMP_STARTED | FJKMP_NEXT_PART;
    FJOMP_BODY();
    finish((struct fjkmp_task *)(header + 1), fjomp_thread_id());
}

/* Where there is padding before the header, it begins thus. */
struct padding {
    size_t offset; /* of the task */
};

static void run_padded(void *data)
{
    run_any((char *)data + ((struct padding *)data)->offset - sizeof(struct fjkmp_header));
}

/* A proxy task lies on the heap, until both its body has ended and it has been completed. */
struct proxy {
    struct padding padding;
    _Atomic int holders;
    void *event;
};

enum { USUAL_ALIGNMENT = sizeof(struct fjkmp_header), PROXY_ALIGNMENT = 64, MOST_ALIGNMENT = 8192 };

_Static_assert(sizeof(struct proxy) + sizeof(struct fjkmp_header) <= PROXY_ALIGNMENT, "it fits");
_Static_assert(FJ_TASK_ALIGNMENT % USUAL_ALIGNMENT == 0, "a task after it is aligned");

static struct proxy *proxy_of(struct fjkmp_task *task)
{
    return (struct proxy *)((char *)task - fjkmp_task_offset(fjkmp_header_of(task)->flags));
}

static void release_proxy(struct proxy *proxy)
{
    if (fj_sub(&proxy->holders, 1, acq_rel) == 1)
        free(proxy);
}

static void run_proxy(void *data)
{
    struct proxy *proxy = *(struct proxy **)data;
    run_padded(proxy);
    release_proxy(proxy);
}

FJ_INLINE void (*runner_for(unsigned flags))(void *)
{
    if ((flags & (FJKMP_TIED | FJKMP_DESTRUCTORS | FJKMP_WRAPPED)) == FJKMP_TIED)
        return run_simple;
    return flags & FJKMP_PROXY ? run_proxy : flags >> FJKMP_ALIGNMENT_SHIFT ? run_padded : run_any;
}

static struct fjomp_task describe(unsigned flags, size_t size, fjkmp_task_routine *routine)
{
    return (struct fjomp_task){
        .fn = runner_for(flags),
        .construct = routine,
        .size = flags & FJKMP_PROXY ? sizeof(void *) : size,
        .alignment = fjkmp_task_offset(flags),
        .final = flags & FJKMP_FINAL,
        .untied = !(flags & FJKMP_TIED),
        .owns_objects = flags & (FJKMP_DESTRUCTORS | FJKMP_PROXY),
        .mergeable = flags & FJKMP_MERGED,
        .target = flags & FJKMP_TARGET,
        .like_libomp = true,
    };
}

struct fjomp_task fjkmp_describe(const struct fjomp_member *member, struct fjkmp_task *task)
{
    const struct fjkmp_header *header = fjkmp_header_of(task);
    struct fjomp_task description = describe(header->flags, header->size, task->routine);
    if (header->flags & FJKMP_PRIORITY)
        description.priority = fjomp_task_priority(member, task->priority);
    return description;
}

/* Allocating. */

/* The compiler does not say how its private variables are aligned. But the task's size is a
 * multiple of that, and has room for one of them after the fixed fields. */
static size_t possible_alignment(size_t task_size)
{
    size_t alignment = fj_alignment_of(task_size | MOST_ALIGNMENT);
    return task_size < 96 ? USUAL_ALIGNMENT : alignment == task_size ? alignment / 2 : alignment;
}

/* TASK_SIZE has been rounded up, and SIZE counts from the start of the engine's data. */
FJ_INLINE struct fjkmp_task *lay_out(void *at, unsigned flags, size_t size, size_t task_size,
                                     fjkmp_task_routine *routine)
{
    struct fjkmp_task *task = at;
    fjkmp_header_of(task)->size = (uint32_t)size;
    fjkmp_header_of(task)->flags = flags;
    task->shared = (char *)task + task_size;
    task->routine = routine;
    task->part = 0;
    return task;
}

FJ_INLINE struct fjkmp_task *lay_out_plain(struct fj_task *allocated, unsigned flags, size_t size,
                                           size_t task_size, fjkmp_task_routine *routine)
{
    struct fjkmp_header *header = (struct fjkmp_header *)allocated->data;
    allocated->flags = FJ_TASK_WRAPS | (flags & FJKMP_TIED ? 0 : FJ_TASK_UNTIED);
    header->construct = routine;
    return lay_out(header + 1, flags, size, task_size, routine);
}

static void *detach(struct fjomp_member *member, struct fj_task *allocated)
{
    member->clauses.awaited_count = 0; /* see fjkmp_undeferred_begin */
    return fjomp_task_detach(member, allocated);
}

static void *allocate_proxy(struct fjomp_member *member, struct fj_task *allocated, void *data,
                            size_t alignment, size_t size)
{
    struct proxy *proxy = *(struct proxy **)data = fj_allocate_aligned(alignment, size);
    atomic_init(&proxy->holders, 2);
    proxy->event = detach(member, allocated);
    return proxy;
}

/* Intel's compilers make a task with no routine for `taskwait nowait`. */
static int32_t do_nothing(FJKMP_THREAD, FJ_UNUSED struct fjkmp_task *task)
{
    return 0;
}

static FJ_NOINLINE struct fjkmp_task *allocate(unsigned flags, size_t task_size, size_t shared_size,
                                               fjkmp_task_routine *routine)
{
    struct fjomp_member *member = fjomp_member();
    routine = routine ? routine : do_nothing;
    size_t alignment =
        FJ_MAX(possible_alignment(task_size), flags & FJKMP_PROXY ? PROXY_ALIGNMENT : 0);
    if (alignment > USUAL_ALIGNMENT)
        flags |= FJKMP_WRAPPED | __builtin_ctzl(alignment / USUAL_ALIGNMENT)
                                     << FJKMP_ALIGNMENT_SHIFT;
    if ((member->mode & FJOMP_GENERAL) || member->worker.context ||
        ((flags & FJKMP_FINAL) && !(member->mode & FJOMP_FINAL)))
        flags |= FJKMP_WRAPPED;
    task_size = fj_round_up(task_size, sizeof(void *));
    size_t size = fjkmp_task_offset(flags) + task_size + shared_size;
    if (size > UINT32_MAX)
        fj_fatal("a task has %zu bytes of private variables, and the limit is 4 GB", task_size);
    if (!(flags & FJKMP_WRAPPED))
        return lay_out_plain(fj_task_new(&member->worker, runner_for(flags), size), flags, size,
                             task_size, routine);
    struct fjomp_task description = describe(flags, size, routine);
    void *data;
    struct fj_task *allocated = fjomp_task_allocate(member, &description, &data);
    if (flags & FJKMP_PROXY)
        data = allocate_proxy(member, allocated, data, alignment, size);
    if (alignment > USUAL_ALIGNMENT)
        ((struct padding *)data)->offset = alignment;
    struct fjkmp_task *task =
        lay_out((char *)data + fjkmp_task_offset(flags), flags, size, task_size, routine);
    fjkmp_header_of(task)->allocated = allocated;
    return task;
}

FJ_EXPORT struct fjkmp_task *__kmpc_omp_task_alloc(FJKMP_CALLER, unsigned flags, size_t task_size,
                                                   size_t shared_size, fjkmp_task_routine *routine)
{
    struct fjomp_member *member = fjomp_member_if_any();
    size_t size = sizeof(struct fjkmp_header) + task_size + shared_size;
    _Static_assert(FJ_SMALL_TASK_DATA < 96 + sizeof(struct fjkmp_header), "it is not overaligned");
    if (FJ_UNLIKELY(!member || !routine || flags > FJKMP_TIED || size > FJ_SMALL_TASK_DATA ||
                    task_size % sizeof(void *) != 0 || (member->mode & FJOMP_GENERAL) ||
                    member->worker.context || !member->worker.spare_tasks))
        return allocate(flags & FJKMP_COMPILERS_FLAGS, task_size, shared_size, routine);
    return lay_out_plain(fj_task_reuse(&member->worker, flags ? run_simple : run_any, 0), flags,
                         size, task_size, routine);
}

/* For a target construct, which runs on the host as a task like any other. */
FJ_EXPORT struct fjkmp_task *__kmpc_omp_target_task_alloc(FJKMP_CALLER, unsigned flags,
                                                          size_t task_size, size_t shared_size,
                                                          fjkmp_task_routine *routine,
                                                          FJ_UNUSED int64_t device)
{
    return allocate((flags & FJKMP_COMPILERS_FLAGS) | FJKMP_TARGET, task_size, shared_size,
                    routine);
}

void fjkmp_task_drop(struct fjomp_member *member, struct fjkmp_task *task)
{
    finish(task, fjomp_thread_id());
    fjomp_task_drop(member, fjkmp_allocated(task));
}

FJ_EXPORT void *__kmpc_task_allow_completion_event(FJKMP_CALLER, struct fjkmp_task *task)
{
    struct fj_task *allocated = fjkmp_allocated(task);
    fjkmp_header_of(task)->flags |= FJKMP_DETACHABLE;
    return allocated->node ? allocated->node : detach(fjomp_member(), allocated);
}

/* Any thread may call it. */
FJ_EXPORT void __kmpc_proxy_task_completed_ooo(struct fjkmp_task *task)
{
    struct proxy *proxy = proxy_of(task);
    omp_fulfill_event((omp_event_handle_t)proxy->event);
    release_proxy(proxy);
}

FJ_EXPORT void __kmpc_proxy_task_completed(FJKMP_THREAD, struct fjkmp_task *task)
{
    __kmpc_proxy_task_completed_ooo(task);
}

/* The affinity clause is a hint, which the scheduler does not take. */
FJ_EXPORT int32_t __kmpc_omp_reg_task_with_affinity(FJKMP_CALLER, FJ_UNUSED struct fjkmp_task *task,
                                                    FJ_UNUSED int32_t count, FJ_UNUSED void *list)
{
    return 0;
}

/* Submitting. */

void fjkmp_task_submit(struct fjomp_member *member, struct fjkmp_task *task,
                       struct fjomp_dependences depend)
{
    struct fjomp_task description = fjkmp_describe(member, task);
    description.depend = depend;
    fjomp_task_submit(member, fjkmp_allocated(task), &description);
}

static FJ_NOINLINE int32_t submit_slowly(struct fjomp_member *member, struct fjkmp_task *task)
{
    struct fj_worker *worker = &member->worker;
    if (fjkmp_header_of(task)->flags & (FJKMP_WRAPPED | FJKMP_PRIORITY | FJKMP_DETACHABLE)) {
        fjkmp_task_submit(member, task, (struct fjomp_dependences){0});
        return 0;
    }
    struct fj_task *allocated = fjkmp_allocated(task);
    if (member->mode & (FJOMP_UNDEFERRED | FJOMP_ALONE)) {
        fj_run_at_once(worker, allocated->fn, allocated->data);
    } else if (fjomp_is_past_libomps_mark(member, 0) &&
               fj_should_run_at_once(worker, fjkmp_header_of(task)->size)) {
        fj_throttle_enter(worker);
        fj_run_at_once(worker, allocated->fn, allocated->data);
        fj_throttle_leave(worker);
    } else if (!fj_at_once_has_room(worker)) { /* the engine holds it to the cap */
        fjkmp_task_submit(member, task, (struct fjomp_dependences){0});
        return 0;
    } else {
        fj_task_spawn(worker, allocated);
        return 0;
    }
    fj_task_free(worker, allocated);
    return 0;
}

FJ_EXPORT int32_t __kmpc_omp_task(FJKMP_CALLER, struct fjkmp_task *task)
{
    struct fjomp_member *member = fjomp_member_if_any();
    struct fjkmp_header *header = fjkmp_header_of(task);
    if (header->flags & FJKMP_STARTED) {
        header->flags |= FJKMP_NEXT_PART;
        return 0;
    }
    if (FJ_LIKELY((header->flags & ~(FJKMP_TIED | FJKMP_DESTRUCTORS)) == 0 && member->mode == 0 &&
                  fj_may_spawn_quickly(&member->worker))) {
        fj_task_spawn_quickly(&member->worker, (struct fj_task *)header - 1, task->routine);
        return 0;
    }
    FJOMP_ENTRY();
    return submit_slowly(member, task);
}

FJKMP_ALIAS(__kmpc_omp_task_parts, __kmpc_omp_task)

/* The compiler has waited for the dependences, and calls the routine itself between these two. */
FJ_EXPORT void __kmpc_omp_task_begin_if0(FJKMP_CALLER, struct fjkmp_task *task)
{
    struct fjomp_member *member = fjomp_member_if_any();
    struct fjkmp_header *header = fjkmp_header_of(task);
    header->flags |= FJKMP_STARTED;
    if (FJ_LIKELY(!(header->flags & (FJKMP_WRAPPED | FJKMP_DETACHABLE)))) {
        fj_at_once_begin(&member->worker);
        return;
    }
    FJOMP_ENTRY();
    fjkmp_undeferred_begin(member, task);
    /* The caller runs the body itself. Its frame pointer is the first word of this frame. */
    FJOMP_EVENT(body(*(void **)__builtin_frame_address(0)));
}

FJ_EXPORT void __kmpc_omp_task_complete_if0(FJKMP_CALLER, struct fjkmp_task *task)
{
    FJOMP_ENTRY();
    struct fj_task *allocated = fjkmp_allocated(task);
    finish(task, thread);
    if (FJ_UNLIKELY(fjkmp_header_of(task)->flags & FJKMP_PROXY))
        release_proxy(proxy_of(task));
    fjomp_undeferred_end(fjomp_member_if_any(), allocated);
}

FJ_EXPORT int32_t __kmpc_omp_taskwait(FJKMP_CALLER)
{
    fjomp_taskwait();
    return 0;
}

FJ_EXPORT int32_t __kmpc_omp_taskyield(FJKMP_CALLER, FJ_UNUSED int ends_part)
{
    FJOMP_ENTRY();
    fjomp_taskyield_eagerly();
    return 0;
}

/* These tell apart the tasks that have begun and not ended. */
FJ_EXPORT uint64_t __kmpc_get_taskid(void)
{
    return (uintptr_t)fjomp_member()->worker.frame->task_frame;
}

FJ_EXPORT uint64_t __kmpc_get_parent_taskid(void)
{
    const struct fj_frame *holder = fjomp_member()->worker.frame->task_frame->holder;
    return holder ? (uintptr_t)holder->task_frame : 0;
}
