#include "omp/device/numbers.h"

#include "libfj/base/fail.h"
#include "omp/routines.h"
#include "omp/settings/settings.h"
#include "omp/team.h"

#include <string.h>

enum {
    OTHER_DEVICES = 0,
    HOST = OTHER_DEVICES, /* the host is numbered after the devices */
    INITIAL_DEVICE = -1,  /* omp_initial_device */
};

static const char host_uid[] = "OMP_INITIAL_DEVICE";

static int resolved(int device)
{
    return device == FJOMP_DEFAULT_DEVICE ? fjomp_member_icvs(fjomp_member())->default_device
                                          : device;
}

static bool names_host(int device)
{
    return device == HOST || device == INITIAL_DEVICE;
}

static FJ_NOINLINE void check_absent(int device)
{
    if (fjomp_settings()->offload == FJOMP_OFFLOAD_MANDATORY)
        fj_fatal("OMP_TARGET_OFFLOAD is mandatory, but libfj runs everything on the host");
    if (device == FJOMP_INVALID_DEVICE)
        fj_fatal("omp_invalid_device was given as a device number");
}

bool fjomp_is_host(int device)
{
    device = resolved(device);
    if (FJ_LIKELY(names_host(device)))
        return true;
    check_absent(device);
    return false;
}

int omp_get_num_devices(void)
{
    return OTHER_DEVICES;
}

int omp_get_initial_device(void)
{
    return HOST;
}

int omp_get_device_num(void)
{
    return HOST;
}

int omp_is_initial_device(void)
{
    return true;
}

const char *omp_get_uid_from_device(int device)
{
    return names_host(resolved(device)) ? host_uid : NULL;
}

int omp_get_device_from_uid(const char *uid)
{
    return uid && strcmp(uid, host_uid) == 0 ? INITIAL_DEVICE : FJOMP_INVALID_DEVICE;
}
