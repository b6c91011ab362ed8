/* Taskgroups, task reductions and cancellation. */
#include "omp/taskgroup.h"

#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "libfj/base/fail.h"
#include "omp/cancel.h"
#include "omp/managed_reduction.h"
#include "omp/settings/settings.h"

FJ_EXPORT void __kmpc_taskgroup(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    fjomp_group_begin(fjomp_member(), true);
}

FJ_EXPORT void __kmpc_end_taskgroup(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    fjomp_managed_group_end(fjomp_member());
}

/* The flags ask for copies that are initialised on first use, as all of ours are. */
struct item {
    struct fjomp_managed_item item;
    uint32_t flags;
};

/* Before OpenMP 5.0. Its initialiser takes no original, and so ignores it. */
struct old_item {
    void *shared;
    size_t size;
    void *initialise, *destroy, *combine;
    uint32_t flags;
};

static struct fjomp_managed_item describe(const void *list, size_t index)
{
    struct fjomp_managed_item item = ((const struct item *)list)[index].item;
    item.original = item.original ? item.original : item.shared;
    return item;
}

static struct fjomp_managed_item describe_old(const void *list, size_t index)
{
    const struct old_item *old = (const struct old_item *)list + index;
    return (struct fjomp_managed_item){old->shared,     NULL,         old->size,
                                       old->initialise, old->destroy, old->combine};
}

/* With the task modifier, each member of the team begins a group, and names its own private
 * variables. So their registrations are independent, and the construct's reduction joins them. */
#define DEFINE_REGISTRATION(name, describe)                                                   \
    FJ_EXPORT void *__kmpc_##name##_init(FJKMP_THREAD, int count, const void *list)           \
    {                                                                                         \
        struct fjomp_member *member = fjomp_member();                                         \
        fjomp_managed_register(member, count, list, describe);                                \
        return fjomp_group_of(member);                                                        \
    }                                                                                         \
                                                                                              \
    FJ_EXPORT void *__kmpc_##name##_modifier_init(FJKMP_CALLER, FJ_UNUSED int is_worksharing, \
                                                  int count, const void *list)                \
    {                                                                                         \
        FJOMP_ENTRY();                                                                        \
        fjomp_group_begin(fjomp_member(), false);                                             \
        return __kmpc_##name##_init(thread, count, list);                                     \
    }

DEFINE_REGISTRATION(taskred, describe)
DEFINE_REGISTRATION(task_reduction, describe_old)
FJKMP_ALIAS(__kmpc_task_reduction_modifier_fini, __kmpc_end_taskgroup)

/* GROUP is the innermost one that has the variable, or NULL, so the search finds it anyway. */
FJ_EXPORT void *__kmpc_task_reduction_get_th_data(FJKMP_THREAD, FJ_UNUSED void *group,
                                                  void *address)
{
    return fjomp_managed_copy(fjomp_member(), address);
}

/* The ABI numbers the constructs from 1, in the order of the engine's bits. */
static enum fjomp_cancellable construct_of(int32_t kind)
{
    if (kind < 1 || kind > 4)
        fj_fatal("%d is not a construct that can be cancelled", kind);
    return 1 << (kind - 1);
}

FJ_EXPORT int32_t __kmpc_cancel(FJKMP_CALLER, int32_t kind)
{
    FJOMP_ENTRY();
    return fjomp_cancel(fjomp_member(), construct_of(kind));
}

FJ_EXPORT int32_t __kmpc_cancellationpoint(FJKMP_CALLER, int32_t kind)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    return member->team->settings->cancellation &&
           fjomp_cancellation_point(member, construct_of(kind));
}

FJ_EXPORT int kmp_get_cancellation_status(int kind)
{
    return fjomp_is_cancelled(fjomp_member(), construct_of(kind));
}

/* By value, even here. */
FJKMP_ALIAS(kmp_get_cancellation_status_, kmp_get_cancellation_status)
