/* Choosing, starting and stopping the device. Errors keep the phrases that libgomp's tests seek. */
#include "gomp_shim/openacc/host.h"

#include "gomp_shim/openacc/events.h"
#include "libfj/base/fail.h"
#include "libfj/sync/lock.h"
#include "omp/settings/settings.h"

#include <pthread.h>
#include <strings.h>

enum { STRING_PROPERTY = 0x10000 }; /* a bit of acc_device_property_t */

static fj_lock starting;          /* held while the device initializes */
static _Atomic pthread_t starter; /* its holder, whose callbacks may call back in */
static atomic_bool active;
static atomic_int data_regions;
atomic_bool fjomp_acc_chosen;

static void check_known(acc_device_t type)
{
    if (type < 0 || type >= FJOMP_ACC_DEVICE_TYPES)
        fj_fatal("unknown device type %u", (unsigned)type);
}

static bool means_host(acc_device_t type)
{
    check_known(type);
    const char *preferred = fjomp_settings()->acc_device_type;
    return type == acc_device_host ||
           (type == acc_device_default && (!preferred || strcasecmp(preferred, "host") == 0));
}

static void require_host(acc_device_t type)
{
    static const char *const names[FJOMP_ACC_DEVICE_TYPES] = {
        [acc_device_none] = "none",
        [acc_device_not_host] = "not_host",
        [acc_device_nvidia] = "nvidia",
        [acc_device_radeon] = "radeon",
    };
    if (means_host(type))
        return;
    if (type == acc_device_default)
        fj_fatal("ACC_DEVICE_TYPE is %s, but libfj runs OpenACC only on the host",
                 fjomp_settings()->acc_device_type);
    fj_fatal("device type %s not supported: libfj runs OpenACC only on the host",
             names[type] ? names[type] : "(retired)");
}

static int default_number(void)
{
    return fjomp_acc_chosen ? 0 : fjomp_settings()->acc_device_number;
}

static void activate(int number, acc_device_t type)
{
    require_host(type);
    if (number != 0)
        fj_fatal("device %d out of range: the host is the only OpenACC device", number);
    active = true;
}

static bool is_starter(void)
{
    return pthread_equal(starter, pthread_self());
}

static void initialize(acc_device_t type, bool implicit)
{
    if (is_starter())
        return;
    fj_lock_take(&starting);
    starter = pthread_self();
    if (!implicit && active)
        fj_fatal("device already active: acc_init must precede other uses of OpenACC");
    if (!implicit || !fjomp_acc_chosen) {
        struct fjomp_acc_span span;
        fjomp_acc_begin_init(&span, type, default_number(), implicit);
        activate(default_number(), type);
        fjomp_acc_end(&span);
        fjomp_acc_chosen = true;
    }
    starter = 0;
    fj_lock_release(&starting);
}

void fjomp_acc_choose_default(void)
{
    initialize(acc_device_default, true);
}

void fjomp_acc_count_data_regions(int change)
{
    fj_add(&data_regions, change, relaxed);
}

void acc_init(acc_device_t type)
{
    check_known(type);
    initialize(type, false);
}

void acc_shutdown(acc_device_t type)
{
    require_host(type);
    if (data_regions)
        fj_fatal("acc_shutdown was called inside a data region");
    if (!atomic_exchange(&active, false))
        fj_fatal("no device initialized, so acc_shutdown has none to stop");
    fjomp_acc_forget_threads();
}

int acc_get_num_devices(acc_device_t type)
{
    return means_host(type);
}

void acc_set_device_type(acc_device_t type)
{
    activate(default_number(), type);
    fjomp_acc_chosen = true;
}

/* A negative number asks for the default, and acc_device_none for the type now in use. */
void acc_set_device_num(int number, acc_device_t type)
{
    activate(number < 0 ? default_number() : number,
             type == acc_device_none ? acc_device_host : type);
    fjomp_acc_chosen = true;
}

acc_device_t acc_get_device_type(void)
{
    if (is_starter())
        return acc_device_none;
    if (!fjomp_acc_chosen)
        require_host(acc_device_default);
    return acc_device_host;
}

int acc_get_device_num(acc_device_t type)
{
    require_host(type);
    return default_number();
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): GCC's name is reserved */
int acc_on_device(acc_device_t type)
{
    return type == acc_device_host || type == acc_device_none;
}

/* Checks a query that expects a string or a number. False if PROPERTY is of the other sort. */
static bool start_query(int number, acc_device_t type, acc_device_property_t property, bool string)
{
    if (type == acc_device_current) {
        type = acc_device_host;
        number = 0;
    }
    check_known(type);
    if (((property & STRING_PROPERTY) != 0) != string)
        return false;
    fjomp_acc_start();
    activate(number, type);
    return true;
}

/* The numeric properties are sizes of a device's own memory, of which the host has none. */
size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property)
{
    start_query(number, type, property, false);
    return 0;
}

/* Programs recognize GCC's host device by these strings. */
const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property)
{
    if (!start_query(number, type, property, true))
        return NULL;
    switch (property) {
    case acc_property_name:
        return "GOMP";
    case acc_property_vendor:
        return "GNU";
    case acc_property_driver:
        return "1.0";
    default:
        return NULL;
    }
}
