/* Binaries that bring code for a device. They hold a host version too, which is the one we run. */
#include "gomp_shim/abi.h"
#include "libfj/base/fail.h"
#include "omp/settings/settings.h"

static const char *device_name(int type)
{
    enum { NVPTX = 5, GCN = 8 };
    return type == NVPTX ? "an Nvidia GPU" : type == GCN ? "an AMD GPU" : "an accelerator";
}

void GOMP_offload_register(FJ_UNUSED const void *table, int device_type,
                           FJ_UNUSED const void *image)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    enum fjomp_offload offload = fjomp_settings()->offload;
    if (offload == FJOMP_OFFLOAD_MANDATORY)
        fj_fatal("OMP_TARGET_OFFLOAD is mandatory, but libfj cannot run this program's code for %s",
                 device_name(device_type));
    if (offload != FJOMP_OFFLOAD_DISABLED && !atomic_flag_test_and_set(&told))
        fj_warn("this program has code for %s, but libfj will run it on the host "
                "(OMP_TARGET_OFFLOAD=disabled hides this notice)",
                device_name(device_type));
}

void GOMP_offload_register_ver(FJ_UNUSED unsigned version, const void *table, int device_type,
                               const void *image)
{
    GOMP_offload_register(table, device_type, image);
}

/* Registering kept nothing, so these have nothing to release. */

void GOMP_offload_unregister(FJ_UNUSED const void *table, FJ_UNUSED int device_type,
                             FJ_UNUSED const void *image)
{
}

void GOMP_offload_unregister_ver(FJ_UNUSED unsigned version, FJ_UNUSED const void *table,
                                 FJ_UNUSED int device_type, FJ_UNUSED const void *image)
{
}

void *GOMP_target_map_indirect_ptr(void *function)
{
    return function;
}
