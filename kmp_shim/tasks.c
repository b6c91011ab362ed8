/* Tasks. Until they are served, they stop the program, lest they bind to another runtime. */
#include "kmp_shim/abi.h"
#include "libfj/base/fail.h"

#define REFUSE(name)                                       \
    FJ_EXPORT void __kmpc_##name(void)                     \
    {                                                      \
        fj_fatal("__kmpc_" #name " is not yet supported"); \
    }

/* clang-format off */
REFUSE(cancel)
REFUSE(cancellationpoint)
REFUSE(end_taskgroup)
REFUSE(omp_reg_task_with_affinity)
REFUSE(omp_target_task_alloc)
REFUSE(omp_task)
REFUSE(omp_task_alloc)
REFUSE(omp_task_begin_if0)
REFUSE(omp_task_complete_if0)
REFUSE(omp_task_parts)
REFUSE(omp_task_with_deps)
REFUSE(omp_taskwait)
REFUSE(omp_taskwait_deps_51)
REFUSE(omp_taskyield)
REFUSE(omp_wait_deps)
REFUSE(task_allow_completion_event)
REFUSE(task_reduction_get_th_data)
REFUSE(task_reduction_init)
REFUSE(task_reduction_modifier_fini)
REFUSE(task_reduction_modifier_init)
REFUSE(taskgroup)
REFUSE(taskloop)
REFUSE(taskloop_5)
REFUSE(taskred_init)
REFUSE(taskred_modifier_init)
