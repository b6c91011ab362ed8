/* OpenACC's directives. On the host a compute region is a plain call, and data stays put. */
#include "gomp_shim/device/maps.h"
#include "gomp_shim/openacc/events.h"
#include "gomp_shim/openacc/host.h"
#include "libfj/base/fail.h"
#include "omp/settings/settings.h"

enum { USE_DEVICE = 0x0e, USE_DEVICE_IF_PRESENT = 0x10 }; /* the map kinds of host_data */

/* An operation that has nothing to do between its two events. */
static void report(acc_event_t start, acc_construct_t construct, int queue)
{
    struct fjomp_acc_span span;
    fjomp_acc_start();
    fjomp_acc_begin(&span, start, construct, queue);
    fjomp_acc_end(&span);
}

static void report_entry(int queue)
{
    report(acc_ev_enter_data_start, acc_construct_enter_data, queue);
}

static void report_exit(int queue)
{
    report(acc_ev_exit_data_start, acc_construct_exit_data, queue);
}

static bool enters(unsigned short entry)
{
    unsigned kind = fjomp_map_kind(entry) & ~FJOMP_MAP_FORCE;
    return kind == FJOMP_MAP_ALLOC || kind == FJOMP_MAP_TO || kind == FJOMP_MAP_ATTACH;
}

static bool exits(unsigned short entry)
{
    unsigned kind = fjomp_map_kind(entry) & ~FJOMP_MAP_FORCE;
    return kind == FJOMP_MAP_FROM || kind == FJOMP_MAP_RELEASE || kind == FJOMP_MAP_DELETE ||
           kind == FJOMP_MAP_DETACH;
}

static FJ_NOINLINE void run_observed(void (*fn)(void *), size_t count, void **addresses)
{
    struct fjomp_acc_span span;
    if (fjomp_settings()->debug)
        fj_warn("GOACC_parallel_keyed: running a region with %zu maps on the host", count);
    fjomp_acc_begin(&span, acc_ev_compute_construct_start, acc_construct_parallel, acc_async_sync);
    fn(addresses);
    fjomp_acc_end(&span);
}

/* The launch sizes and queues that follow KINDS mean nothing on the host. */
void GOACC_parallel_keyed(FJ_UNUSED int flags, void (*fn)(void *),
                          FJOMP_UNUSED_MAPS(unsigned short), ...)
{
    fjomp_acc_start();
    if (fjomp_acc_unobserved)
        fn(addresses);
    else
        run_observed(fn, count, addresses);
}

void GOACC_parallel(FJ_UNUSED int flags, void (*fn)(void *), FJOMP_UNUSED_MAPS(unsigned short),
                    FJ_UNUSED int gangs, FJ_UNUSED int workers, FJ_UNUSED int vector_length,
                    FJ_UNUSED int queue, FJ_UNUSED int waits, ...)
{
    fn(addresses);
}

int GOACC_get_num_threads(void)
{
    return 1;
}

int GOACC_get_thread_num(void)
{
    return 0;
}

void GOACC_data_start(FJ_UNUSED int flags, FJOMP_UNUSED_MAPS(unsigned short))
{
    acc_construct_t construct = acc_construct_data;
    for (size_t i = 0; i < count; i++) {
        unsigned kind = fjomp_map_kind(kinds[i]);
        if (kind == USE_DEVICE || kind == USE_DEVICE_IF_PRESENT)
            construct = acc_construct_host_data;
    }
    report(acc_ev_enter_data_start, construct, acc_async_sync);
    fjomp_acc_count_data_regions(1);
}

void GOACC_data_end(void)
{
    fjomp_acc_count_data_regions(-1);
    report(acc_ev_exit_data_start, acc_construct_data, acc_async_sync);
}

void GOACC_enter_data(FJ_UNUSED int flags, FJOMP_UNUSED_MAPS(unsigned short), int queue,
                      FJ_UNUSED int waits, ...)
{
    report_entry(queue);
}

void GOACC_exit_data(FJ_UNUSED int flags, FJOMP_UNUSED_MAPS(unsigned short), int queue,
                     FJ_UNUSED int waits, ...)
{
    report_exit(queue);
}

/* Only the kinds tell which of the two directives this was. */
void GOACC_enter_exit_data(FJ_UNUSED int flags, FJOMP_UNUSED_MAPS(unsigned short), int queue,
                           FJ_UNUSED int waits, ...)
{
    bool entering = false;
    for (size_t i = 0; i < count && !entering && !exits(kinds[i]); i++)
        entering = enters(kinds[i]) || fjomp_map_kind(kinds[i]) == FJOMP_MAP_PRESENT;
    (entering ? report_entry : report_exit)(queue);
}

void GOACC_update(FJ_UNUSED int flags, FJOMP_UNUSED_MAPS(unsigned short), int queue,
                  FJ_UNUSED int waits, ...)
{
    report(acc_ev_update_start, acc_construct_update, queue);
}

void GOACC_declare(FJ_UNUSED int flags, size_t count, void **addresses, size_t *sizes,
                   unsigned short *kinds)
{
    for (size_t i = 0; i < count; i++) {
        unsigned kind = fjomp_map_kind(kinds[i]);
        if (kind == FJOMP_MAP_ALLOC && acc_is_present(addresses[i], sizes[i]))
            continue;
        if (kind == FJOMP_MAP_PRESENT && !acc_is_present(addresses[i], sizes[i]))
            fj_fatal("[%p,+%zu] is not mapped, but is declared present", addresses[i], sizes[i]);
        if (enters(kinds[i]))
            report_entry(acc_async_sync);
        else if (exits(kinds[i]))
            report_exit(acc_async_sync);
    }
}
