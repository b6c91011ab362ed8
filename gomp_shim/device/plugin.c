/* What libgomp offers its device plugins. libfj loads none, so a call is a mistake to report. */
#include "libfj/base/fail.h"

/* None returns, so none needs its parameters or result type. */
#define REFUSE(name)                                                                            \
    FJ_EXPORT void GOMP_PLUGIN_##name(void)                                                     \
    {                                                                                           \
        fj_fatal("%s is for libgomp's device plugins, which libfj does not support", __func__); \
    }

REFUSE(acc_default_dim)
REFUSE(acc_thread)
REFUSE(async_unmap_vars)
REFUSE(debug)
REFUSE(error)
REFUSE(fatal)
REFUSE(goacc_profiling_dispatch)
REFUSE(goacc_thread)
REFUSE(malloc)
REFUSE(malloc_cleared)
REFUSE(realloc)
REFUSE(target_rev)
REFUSE(target_task_completion)
