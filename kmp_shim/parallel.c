/* The parallel and teams constructs, and the calls that announce their clauses. */
#include "omp/parallel.h"

#include "kmp_shim/abi.h"
#include "kmp_shim/microtask.h"
#include "libfj/os/fp_mode.h"
#include "omp/device/teams.h"
#include "omp/events.h"
#include "omp/foreign.h"
#include "omp/routines.h"
#include "omp/thread_ids.h"

#include <stdarg.h>
#include <string.h>

/* In one piece, so that a worker fetches few cache lines. It has no padding. */
struct __attribute__((may_alias)) call {
    fjkmp_microtask *microtask;
    const struct fjomp_thread_list *nested; /* or NULL */
    struct fj_fp_mode fp_mode;              /* which libomp's workers take from their primary */
    size_t count;
    void *arguments[];
};

/* Declares CALL, with the arguments that follow MICROTASK. */
#define COLLECT(call, count, microtask)                                                       \
    struct call *const call = __builtin_alloca_with_align(                                    \
        sizeof(struct call) + FJ_MAX(count, FJKMP_LEAST_ARGUMENTS) * sizeof(void *), 64 * 8); \
    *(call) = (struct call){microtask, NULL, fj_fp_mode(), count};                            \
    va_list rest;                                                                             \
    va_start(rest, microtask);                                                                \
    for (int32_t i = 0; i < (count); i++)                                                     \
        (call)->arguments[i] = va_arg(rest, void *);                                          \
    va_end(rest)

static struct fjomp_region_clauses *announced(void)
{
    return &fjomp_member()->clauses.region;
}

static struct fjomp_region_clauses take_clauses(struct fjomp_member *member)
{
    struct fjomp_region_clauses clauses = member->clauses.region;
    member->clauses.region = (struct fjomp_region_clauses){0};
    struct fjomp_thread_list inherited = member->clauses.inherited;
    if (FJ_UNLIKELY(inherited.length) && clauses.nested.length == 0) {
        bool used = inherited.length > 1; /* the last count holds for all deeper levels */
        clauses.nested =
            (struct fjomp_thread_list){inherited.counts + used, inherited.length - used};
    }
    return clauses;
}

static FJ_NOINLINE void run_with_list(const struct call *call)
{
    struct fjomp_member *member = fjomp_member();
    member->clauses.inherited = *call->nested;
    omp_set_num_threads(call->nested->counts[0]);
    fjkmp_invoke(call->microtask, call->arguments, call->count);
    member->clauses.inherited.length = 0;
}

static void run(void *data)
{
    const struct call *call = data;
    fj_fp_mode_set(call->fp_mode);
    if (FJ_UNLIKELY(call->nested))
        run_with_list(call);
    else
        fjkmp_invoke(call->microtask, call->arguments, call->count);
}

/* Workers find a call in their caches if it is the same as the last, and is not written again. */
static struct call *keep_in_member(struct fjomp_member *member, struct call *call)
{
    size_t size = sizeof *call + call->count * sizeof(void *);
    if (size > sizeof member->arguments)
        return call;
    if (memcmp(member->arguments, call, size) != 0)
        memcpy(member->arguments, call, size);
    return (struct call *)member->arguments;
}

static void fork_team(const struct fjkmp_location *location, struct call *call)
{
    fjomp_check_code(call->microtask);
    struct fjomp_member *member = fjomp_member();
    struct fjomp_region_clauses clauses = take_clauses(member);
    call->nested = clauses.nested.length ? &clauses.nested : NULL;
    struct fjomp_team *team = fjomp_parallel_form(clauses.threads, 0);
    if (FJ_UNLIKELY(clauses.strict) && team->size < clauses.threads)
        fjkmp_report(location, clauses.strict,
                     clauses.message
                         ?: "cannot form a team of the size that a strict num_threads "
                            "clause asks for");
    FJOMP_EVENT(next_construct(call->microtask));
    fjomp_parallel_start(team, run, keep_in_member(member, call), clauses.bind, NULL);
    run(call);
    fjomp_parallel_end();
    fj_fp_mode_set(call->fp_mode);
}

FJ_EXPORT void __kmpc_fork_call(FJKMP_LOCATION, int32_t count, fjkmp_microtask *microtask, ...)
{
    FJOMP_ENTRY();
    COLLECT(call, count, microtask);
    fork_team(location, call);
}

static void fork_with(const struct fjkmp_location *location, int32_t count,
                      fjkmp_microtask *microtask, ...)
{
    COLLECT(call, count, microtask);
    fork_team(location, call);
}

/* Here the compiler has packed all that the body captures behind one pointer. */
FJ_EXPORT void __kmpc_fork_call_if(FJKMP_LOCATION, FJ_UNUSED int32_t count,
                                   fjkmp_microtask *microtask, int32_t condition, void *captured)
{
    FJOMP_ENTRY();
    if (!condition)
        *announced() = (struct fjomp_region_clauses){.threads = 1};
    fork_with(location, 1, microtask, captured);
}

/* The compiler calls the body itself, between these two. */
FJ_EXPORT void __kmpc_serialized_parallel(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    unsigned bind = take_clauses(fjomp_member()).bind;
    FJOMP_EVENT(next_construct(__builtin_return_address(0)));
    fjomp_parallel_start(fjomp_parallel_form(1, 0), NULL, NULL, bind, NULL);
    fjomp_member_if_any()->clauses.fp_mode = fj_fp_mode();
}

FJ_EXPORT void __kmpc_end_serialized_parallel(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    struct fj_fp_mode fp_mode = fjomp_member()->clauses.fp_mode;
    fjomp_parallel_end();
    fj_fp_mode_set(fp_mode);
}

FJ_EXPORT void __kmpc_fork_teams(FJKMP_LOCATION, int32_t count, fjkmp_microtask *microtask, ...)
{
    FJOMP_ENTRY();
    COLLECT(call, count, microtask);
    struct fjomp_region_clauses clauses = take_clauses(fjomp_member());
    FJOMP_EVENT(next_construct(microtask));
    fjomp_league_run_at_once(run, call, clauses.teams, clauses.thread_limit);
    fj_fp_mode_set(call->fp_mode);
}

FJ_EXPORT void __kmpc_push_num_threads(FJKMP_CALLER, int32_t threads)
{
    announced()->threads = FJ_MAX(threads, 0);
}

FJ_EXPORT void __kmpc_pop_num_threads(FJKMP_CALLER)
{
    announced()->threads = 0;
}

FJ_EXPORT void __kmpc_push_num_threads_strict(FJKMP_CALLER, int32_t threads, int severity,
                                              const char *message)
{
    __kmpc_push_num_threads(location, thread, threads);
    announced()->strict = severity == FJKMP_WARNING ? FJKMP_WARNING : FJKMP_FATAL;
    announced()->message = message;
}

FJ_EXPORT void __kmpc_push_num_threads_list(FJKMP_CALLER, uint32_t length, const int32_t *counts)
{
    __kmpc_push_num_threads(location, thread, counts[0]);
    announced()->nested = (struct fjomp_thread_list){counts + 1, length - 1};
}

FJ_EXPORT void __kmpc_push_num_threads_list_strict(FJKMP_CALLER, uint32_t length,
                                                   const int32_t *counts, int severity,
                                                   const char *message)
{
    __kmpc_push_num_threads_list(location, thread, length, counts);
    __kmpc_push_num_threads_strict(location, thread, counts[0], severity, message);
}

/* The values beyond spread mean that there is no clause. */
FJ_EXPORT void __kmpc_push_proc_bind(FJKMP_CALLER, unsigned policy)
{
    announced()->bind = policy <= omp_proc_bind_spread ? policy : 0;
}

FJ_EXPORT void __kmpc_push_num_teams(FJKMP_CALLER, int32_t teams, int32_t thread_limit)
{
    announced()->teams = teams < 0 ? 1 : teams;
    announced()->thread_limit = thread_limit < 0 ? 1 : thread_limit;
}

FJ_EXPORT void __kmpc_push_num_teams_51(FJKMP_CALLER, int32_t fewest, int32_t most,
                                        int32_t thread_limit)
{
    int32_t fitting = omp_get_num_procs() / FJ_MAX(thread_limit, 1);
    __kmpc_push_num_teams(location, thread, fewest ? FJ_MAX(fewest, FJ_MIN(fitting, most)) : most,
                          thread_limit);
}

/* Of a target construct. The running task is the one that the compiler made for it. */
FJ_EXPORT void __kmpc_set_thread_limit(FJKMP_CALLER, int32_t limit)
{
    if (limit > 0)
        fjomp_own_icvs()->thread_limit = limit;
}

FJ_EXPORT int32_t __kmpc_global_thread_num(FJKMP_LOCATION)
{
    if (FJ_UNLIKELY(!fjomp_member_if_any()))
        FJOMP_EVENT(inquiry());
    return fjomp_thread_id();
}

FJ_EXPORT int32_t __kmpc_global_num_threads(FJKMP_LOCATION)
{
    fjomp_thread_id();
    return fjomp_threads_with_ids();
}

FJ_EXPORT int32_t __kmpc_bound_thread_num(FJKMP_LOCATION)
{
    return omp_get_thread_num();
}

FJ_EXPORT int32_t __kmpc_bound_num_threads(FJKMP_LOCATION)
{
    return omp_get_num_threads();
}

FJ_EXPORT int32_t __kmpc_in_parallel(FJKMP_LOCATION)
{
    return omp_in_parallel();
}

/* libomp says no only in a debugging build. */
FJ_EXPORT int32_t __kmpc_ok_to_fork(FJKMP_LOCATION)
{
    return true;
}

/* Intel's compilers call these around a main program, whose thread thus becomes number 0. The
 * runtime starts when it is first needed, and its threads end with the process. */
FJ_EXPORT void __kmpc_begin(FJKMP_LOCATION, FJ_UNUSED int32_t flags)
{
    fjomp_thread_id();
}

FJ_EXPORT void __kmpc_end(FJKMP_LOCATION)
{
}
