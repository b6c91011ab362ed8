#include "omp/foreign.h"

#include "libfj/base/fail.h"
#include "libfj/base/thread.h"
#include "libfj/os/objects.h"

#include <errno.h>
#include <string.h>

_Atomic uintptr_t fjomp_checked_pages[1 << FJOMP_CHECKED_PAGE_BITS];

/* An entry goes in the first free place from its own on, so that two pages with one place do not
 * keep evicting each other. Returns the place that has KEY, or else the one that should. */
static _Atomic uintptr_t *place_of(uintptr_t key)
{
    enum { MOST_PROBES = 16 };
    size_t own = (size_t)(fjomp_checked_page_entry(key) - fjomp_checked_pages);
    for (size_t i = own; i < own + MOST_PROBES; i++) {
        _Atomic uintptr_t *place = &fjomp_checked_pages[i % FJ_LENGTH(fjomp_checked_pages)];
        uintptr_t entry = fj_load(place, relaxed);
        if (entry == key || entry == 0)
            return place;
    }
    return &fjomp_checked_pages[own];
}

struct check {
    struct fj_object self, user, runtime;
    struct fj_symbol missing;
};

static void *lookup(const struct fj_object *object, const char *name)
{
    return fj_object_lookup(object, (struct fj_symbol){.name = name});
}

static const char *path_of(const struct fj_object *object)
{
    return *object->path ? object->path : program_invocation_name;
}

/* Also true of the stubs that a build without OpenMP may have. */
static bool is_other_runtime(const struct fj_object *object, const void *context)
{
    const struct check *check = context;
    return lookup(object, "omp_get_thread_num") && object->start != check->self.start &&
           !fj_object_is_filter(object);
}

/* First, imports that look like OpenMP's, and that only another runtime has. */

static bool has_missing(const struct fj_object *object, const void *context)
{
    const struct check *check = context;
    return is_other_runtime(object, check) && fj_object_lookup(object, check->missing);
}

static bool is_served_elsewhere(struct fj_symbol symbol, void *context)
{
    struct check *check = context;
    check->missing = symbol;
    return !fj_object_lookup(&check->self, symbol) &&
           fj_find_object(has_missing, check, &check->runtime);
}

static bool is_served_here(struct fj_symbol symbol, void *self)
{
    return fj_object_lookup(self, symbol);
}

static bool uses_both(const struct fj_object *object, const void *context)
{
    static const char *const prefixes[] = {"GOMP", "GOACC", "omp_", "__kmpc",
                                           "kmp_", "kmpc_", NULL};
    struct check *check = (struct check *)context;
    check->user = *object;
    return fj_object_imports(object, prefixes, is_served_elsewhere, check) &&
           fj_object_imports(object, prefixes, is_served_here, &check->self);
}

static void check_imports(struct check *check, uint64_t generation)
{
    static _Atomic uint64_t checked_generation;
    if (generation == fj_load(&checked_generation, relaxed))
        return;
    if (fj_find_object(is_other_runtime, check, NULL) && fj_find_object(uses_both, check, NULL)) {
        const char *version = check->missing.version;
        fj_fatal("%s needs %s%s%s from %s, but its other OpenMP calls go to %s. Two runtimes would "
                 "give wrong results: run it without libfj",
                 path_of(&check->user), check->missing.name, version ? "@" : "",
                 version ? version : "", path_of(&check->runtime), path_of(&check->self));
    }
    fj_store(&checked_generation, generation, relaxed);
}

/* Second, a runtime that forks in some way that we cannot recognize or intercept: it is linked into
 * the caller, or has an ABI of its own. Nothing in its tables tells it from stubs, so we ask it. */

static bool is_runtimes_alone(struct fj_symbol symbol, void *context)
{
    const struct check *check = context;
    return fj_object_lookup(&check->runtime, symbol) && !fj_object_lookup(&check->self, symbol);
}

static bool is_region_start(struct fj_symbol symbol, FJ_UNUSED void *context)
{
    return strstr(symbol.name, "_parallel") || strstr(symbol.name, "_fork_call");
}

static bool may_fork_for_user(const struct fj_object *object, const void *context)
{
    static const char *const any[] = {"", NULL};
    static const char *const ours[] = {"GOMP", "__kmpc", NULL};
    static const char *const threads[] = {"pthread_create", "thrd_create", "_ZNSt6thread", NULL};
    struct check *check = (struct check *)context;
    bool is_user = object->start == check->user.start;
    if (!is_other_runtime(object, check) || !(is_user || fj_object_needs(&check->user, object)))
        return false;
    check->runtime = *object;
    return (is_user ? !fj_object_lets_interpose(object, ours, is_region_start)
                    : fj_object_imports(&check->user, any, is_runtimes_alone, check)) &&
           fj_object_imports(object, threads, NULL, NULL);
}

/* The runtime is loaded and relocated, since its user is running. It may well call us in turn.
 * Stubs may be called in any loop, so each thread asks only once for each user. If a team starts
 * later, its workers will ask for themselves. */
static bool is_in_team(const struct check *check)
{
    int (*number)(void) = (int (*)(void))lookup(&check->runtime, "omp_get_thread_num");
    int (*size)(void) = (int (*)(void))lookup(&check->runtime, "omp_get_num_threads");
    struct fj_thread_foreign *own = &fj_thread_attach()->foreign;
    if (own->is_asking)
        return false;
    own->is_asking = true;
    bool in_team = number() > 0 || (size && size() > 1);
    own->is_asking = false;
    own->asked_for[own->asks++ % FJ_LENGTH(own->asked_for)] =
        (struct fj_addresses){check->user.start, check->user.end};
    return in_team;
}

static bool has_asked_for(uintptr_t code)
{
    const struct fj_thread_foreign *own = &fj_self->foreign;
    for (size_t i = 0; i < FJ_LENGTH(own->asked_for); i++)
        if (code >= own->asked_for[i].start && code < own->asked_for[i].end)
            return true;
    return false;
}

/* A large library has many pages and takes a millisecond to read, so the cache of pages also holds
 * an entry for it, which no page can equal, and which lasts until the next dlopen. */
static bool is_suspect(struct check *check, uint64_t generation)
{
    uintptr_t key = ~(check->user.start + generation % (1 << FJOMP_CODE_PAGE_BITS));
    if (fj_load(place_of(key), relaxed) == key)
        return false;
    if (fj_find_object(may_fork_for_user, check, NULL))
        return true;
    fj_store(place_of(key), key, relaxed);
    return false;
}

void fjomp_check_new_code(const void *code)
{
    uintptr_t page = (uintptr_t)code >> FJOMP_CODE_PAGE_BITS;
    if (fj_load(place_of(page), relaxed) == page || has_asked_for((uintptr_t)code))
        return;
    int program_errno = errno;
    struct check check;
    fj_find_object_at((const void *)fjomp_check_new_code, &check.self);
    uint64_t generation = fj_objects_generation();
    check_imports(&check, generation);
    if (!fj_find_object_at(code, &check.user) || !is_suspect(&check, generation))
        fj_store(place_of(page), page, relaxed);
    else if (is_in_team(&check))
        fj_fatal("%s runs in a team of the OpenMP runtime in %s, but its omp_ calls go to %s. Two "
                 "runtimes would give wrong results: run it without libfj",
                 path_of(&check.user), path_of(&check.runtime), path_of(&check.self));
    errno = program_errno;
}
