#include "libfj/sync/membarrier.h"

#include "libfj/base/tuning.h"
#include "libfj/os/membarrier.h"
#include "libfj/os/os.h"

/* A child of fork() inherits the kernel's registration along with this. If it inherits
 * REGISTERING, it goes on with ordinary fences. */
static _Atomic enum { UNREGISTERED, REGISTERING, READY, REFUSED } state;

_Atomic bool fj_membarrier_was_ready;

static bool begin_registering(void)
{
    __typeof__(fj_load(&state, relaxed)) expected = UNREGISTERED;
    return fj_load(&state, relaxed) == UNREGISTERED &&
           fj_cas(&state, &expected, REGISTERING, relaxed, relaxed);
}

static void *register_process(FJ_UNUSED void *argument)
{
    bool is_ready = fj_os_membarrier_register();
    fj_store(&state, is_ready ? READY : REFUSED, seq_cst);
    fj_store(&fj_membarrier_was_ready, is_ready, seq_cst);
    return NULL;
}

void fj_membarrier_register_if_quick(void)
{
    if (fj_os_is_single_threaded() && begin_registering())
        register_process(NULL);
}

void fj_membarrier_register_in_background(void)
{
    if (begin_registering() && !fj_os_run_in_background(register_process))
        fj_store(&state, REFUSED, relaxed);
}

bool fj_membarrier_is_ready(void)
{
    return fj_load(&state, seq_cst) == READY;
}

bool fj_membarrier(void)
{
    if (fj_membarrier_is_ready() && fj_os_membarrier())
        return true;
    fj_store(&state, REFUSED, seq_cst);
    return false;
}

void fj_await_store_buffers(void)
{
    _Atomic uint32_t never_woken = 0;
    fj_os_sleep(&never_woken, 0, FJ_STORE_DRAIN_NS);
}
