#include "gomp_shim/openacc/events.h"

#include "gomp_shim/openacc/host.h"
#include "libfj/base/fail.h"
#include "omp/settings/settings.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct listener {
    acc_prof_callback callback;
    int registrations;
    bool muted;
};

/* Who listens to one event, oldest first. Muting acc_ev_none mutes them all. */
struct audience {
    struct listener *listeners;
    size_t count;
    bool muted;
};

/* Guards everything below, and runs callbacks one at a time. They may register others. */
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct audience audiences[acc_ev_last];
static bool prepared;
static pthread_key_t thread_muted; /* holds `lifetime` in a thread that is not to be reported */
static uintptr_t lifetime = 1;     /* of the device, which forgets its threads when it shuts down */

atomic_bool fjomp_acc_unobserved;

static void load_tool(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    __typeof__(&acc_register_library) start =
        library ? (__typeof__(start))dlsym(library, "acc_register_library") : NULL;
    if (start && start != acc_register_library)
        start(acc_prof_register, acc_prof_unregister, acc_prof_lookup);
    else if (library)
        fj_warn("ACC_PROFLIB: %s does not define acc_register_library", path);
    else
        fj_warn("ACC_PROFLIB: %s", dlerror());
}

static void prepare(void)
{
    int error = pthread_key_create(&thread_muted, NULL);
    if (error)
        fj_fatal("cannot create a thread-specific key for OpenACC: %s", strerror(error));
    const char *setting = fjomp_settings()->acc_tools;
    if (!setting) {
        fjomp_acc_unobserved = !fjomp_settings()->debug;
        return;
    }
    size_t size = strlen(setting) + 1;
    char *paths = memcpy(fj_allocate(size), setting, size);
    char *rest = NULL;
    for (char *path = strtok_r(paths, ";", &rest); path; path = strtok_r(NULL, ";", &rest))
        load_tool(path);
    free(paths);
}

static void lock(void)
{
    pthread_mutex_lock(&mutex);
    if (!prepared) {
        prepared = true;
        prepare();
    }
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static struct listener *find(const struct audience *audience, acc_prof_callback callback)
{
    for (size_t i = 0; i < audience->count; i++)
        if (audience->listeners[i].callback == callback)
            return &audience->listeners[i];
    return NULL;
}

static void add_listener(struct audience *audience, acc_prof_callback callback)
{
    struct listener *known = find(audience, callback);
    if (known) {
        known->registrations++;
        return;
    }
    audience->listeners = fj_reallocate(audience->listeners, audience->count + 1, sizeof *known);
    audience->listeners[audience->count++] = (struct listener){callback, 1, false};
    fjomp_acc_unobserved = false;
}

static void remove_listener(struct audience *audience, acc_prof_callback callback)
{
    struct listener *known = find(audience, callback);
    if (!known || --known->registrations > 0)
        return;
    const struct listener *last = &audience->listeners[--audience->count];
    memmove(known, known + 1, (size_t)(last - known) * sizeof *known);
}

static void mute(struct audience *audience, acc_prof_callback callback, bool muted)
{
    struct listener *known = find(audience, callback);
    if (!callback)
        audience->muted = muted;
    else if (known)
        known->muted = muted;
}

/* As in libgomp, a request that means nothing is ignored. */
static void request(acc_event_t event, acc_prof_callback callback, acc_register_t what, bool on)
{
    if ((unsigned)event >= acc_ev_last)
        return;
    bool per_thread = what == acc_toggle_per_thread && event == acc_ev_none && !callback;
    if (per_thread)
        fjomp_acc_start();
    lock();
    if (per_thread)
        pthread_setspecific(thread_muted, on ? NULL : (void *)lifetime);
    else if (what == acc_toggle)
        mute(&audiences[event], callback, !on);
    else if (what == acc_reg && callback)
        (on ? add_listener : remove_listener)(&audiences[event], callback);
    unlock();
}

void acc_prof_register(acc_event_t event, acc_prof_callback callback, acc_register_t what)
{
    request(event, callback, what, true);
}

void acc_prof_unregister(acc_event_t event, acc_prof_callback callback, acc_register_t what)
{
    request(event, callback, what, false);
}

void fjomp_acc_forget_threads(void)
{
    lock();
    lifetime++;
    unlock();
}

/* The standard defines no routines to look up. */
acc_query_fn acc_prof_lookup(FJ_UNUSED const char *name)
{
    return NULL;
}

void acc_register_library(FJ_UNUSED acc_prof_reg add, FJ_UNUSED acc_prof_reg remove,
                          FJ_UNUSED acc_prof_lookup_func lookup)
{
    fj_fatal("acc_register_library was called, but no profiling tool defines it");
}

/* End events go to the newest listener first. The list is copied, as a callback may change it. */
static void announce(struct fjomp_acc_span *span, acc_event_t event)
{
    span->general.event_type = span->event.event_type = event;
    lock();
    const struct audience *audience = &audiences[event];
    size_t count = audience->muted ? 0 : audience->count;
    struct listener *listeners = fj_allocate_zeroed(count, sizeof *listeners);
    for (size_t i = 0; i < count; i++)
        listeners[i] = audience->listeners[event == span->start ? i : count - 1 - i];
    for (size_t i = 0; i < count; i++)
        if (!listeners[i].muted)
            listeners[i].callback(&span->general, &span->event, &span->api);
    unlock();
    free(listeners);
}

/* Fills in SPAN for the host device, or returns false if the operation is not to be reported. */
static bool describe(struct fjomp_acc_span *span, acc_event_t start, acc_construct_t construct,
                     int queue)
{
    span->start = acc_ev_none;
    if (fjomp_acc_unobserved)
        return false;
    lock();
    bool muted =
        audiences[acc_ev_none].muted || pthread_getspecific(thread_muted) == (void *)lifetime;
    unlock();
    if (muted)
        return false;
    *span = (struct fjomp_acc_span){
        .start = start,
        .general = {.valid_bytes = sizeof span->general,
                    .version = FJOMP_ACC_PROFILING_VERSION,
                    .device_type = acc_device_host,
                    .thread_id = -1,
                    .async = queue,
                    .async_queue = queue,
                    .line_no = -1,
                    .end_line_no = -1,
                    .func_line_no = -1,
                    .func_end_line_no = -1},
        .event.other_event = {.valid_bytes = sizeof span->event.other_event,
                              .parent_construct = construct},
        .api = {.device_api = acc_device_api_none,
                .valid_bytes = sizeof span->api,
                .device_type = acc_device_host,
                .vendor = -1},
    };
    return true;
}

void fjomp_acc_begin(struct fjomp_acc_span *span, acc_event_t start, acc_construct_t construct,
                     int queue)
{
    if (describe(span, start, construct, queue))
        announce(span, start);
}

void fjomp_acc_begin_init(struct fjomp_acc_span *span, acc_device_t type, int number, bool implicit)
{
    acc_construct_t construct = implicit ? acc_construct_parallel : acc_construct_runtime_api;
    if (!describe(span, acc_ev_device_init_start, construct, acc_async_sync))
        return;
    span->general.device_type = span->api.device_type = type;
    span->general.device_number = number;
    span->event.other_event.implicit = implicit;
    announce(span, span->start);
}

/* In acc_event_t, each end follows its start. */
void fjomp_acc_end(struct fjomp_acc_span *span)
{
    if (span->start != acc_ev_none)
        announce(span, span->start + 1);
}
