/* Loops and sections whose members come back to the runtime for each chunk. */
#include "kmp_shim/abi.h"
#include "kmp_shim/fortran.h"
#include "kmp_shim/loops.h"
#include "omp/events.h"
#include "omp/ordered.h"
#include "omp/routines.h"

enum { FJKMP_NONMONOTONIC = 1 << 30 };

/* Turns a runtime schedule into the kind that it stands for. */
static int32_t consult_icvs(const struct fjomp_icvs *icvs, bool simd, int64_t *chunk)
{
    unsigned kind = icvs->schedule_given ? icvs->schedule & ~omp_sched_monotonic : omp_sched_static;
    int given = icvs->schedule_given ? icvs->chunk : 0;
    if (simd && (kind == omp_sched_auto || (kind == omp_sched_static && given <= 0)))
        return FJKMP_STATIC_SIMD;
    *chunk = simd ? *chunk * given : kind == omp_sched_auto ? 1 : given;
    if (kind == omp_sched_static)
        return given > 0 ? FJKMP_STATIC_CHUNKED : FJKMP_STATIC;
    return kind == omp_sched_dynamic ? FJKMP_DYNAMIC : simd ? FJKMP_GUIDED_SIMD : FJKMP_GUIDED;
}

static void set_schedule(const struct fjomp_member *member, struct fjomp_loop *loop, int32_t kind,
                         int64_t chunk)
{
    if (kind == FJKMP_RUNTIME || kind == FJKMP_RUNTIME_SIMD)
        kind = consult_icvs(fjomp_member_icvs(member), kind == FJKMP_RUNTIME_SIMD, &chunk);
    switch (kind) {
    case FJKMP_STATIC_CHUNKED:
    case FJKMP_STATIC:
    case FJKMP_STATIC_GREEDY:
    case FJKMP_STATIC_BALANCED:
    case FJKMP_STATIC_SIMD:
        fjkmp_schedule_statically(loop, kind, chunk, fjomp_team_size(member->team));
        return;
    case FJKMP_DYNAMIC:
    case FJKMP_STATIC_STEAL:
        loop->schedule = FJOMP_DYNAMIC;
        loop->chunk = FJ_MAX(chunk, 1);
        return;
    case FJKMP_GUIDED_SIMD:
        /* The engine deals out whole vectors, and its last one stops at the loop's end. */
        if (chunk > 1 && loop->count > 0 && !member->clauses.nest) {
            loop->count = (loop->count - 1) / chunk + 1;
            loop->step *= chunk;
            chunk = 1;
        }
        /* fall through */
    case FJKMP_GUIDED:
    case FJKMP_AUTO:
    case FJKMP_TRAPEZOIDAL:
    case FJKMP_GUIDED_ITERATIVE:
    case FJKMP_GUIDED_ANALYTICAL:
        loop->schedule = FJOMP_GUIDED;
        loop->chunk = FJ_MAX(chunk, 1);
        return;
    default:
        fj_fatal("a loop has the unknown schedule %d", kind);
    }
}

static bool may_steal(const struct fjomp_member *member, int32_t schedule)
{
    int32_t kind = fjkmp_plain_schedule(schedule);
    if (kind == FJKMP_RUNTIME && (fjomp_member_icvs(member)->schedule & omp_sched_monotonic))
        return false;
    return kind == FJKMP_STATIC_STEAL || (schedule & FJKMP_NONMONOTONIC);
}

/* SITE tells the construct from others. Its location cannot: without -g, they all share one. */
static void enter(struct fjomp_loop *loop, int32_t schedule, int64_t chunk, const void *site)
{
    struct fjomp_member *member = fjomp_member();
    int32_t kind = fjkmp_plain_schedule(schedule);
    loop->ordered = kind >= FJKMP_STATIC_CHUNKED + FJKMP_ORDERED;
    loop->steals = may_steal(member, schedule);
    member->clauses.ordered_done = 0;
    set_schedule(member, loop, loop->ordered ? kind - FJKMP_ORDERED : kind, chunk);
    if (FJ_UNLIKELY(member->clauses.nest))
        fjkmp_doacross_enter(member, loop);
    else
        fjomp_loop_enter(member, loop, &(struct fjomp_loop_extras){.site = site});
}

/* A team of one needs no share, unless the loop has more to it than its bounds. */
FJ_INLINE void begin(struct fjomp_loop loop, int32_t schedule, int64_t chunk, const void *site)
{
    struct fjomp_member *member = fjomp_member();
    struct fjomp_clauses *clauses = &member->clauses;
    clauses->step = (int64_t)loop.step;
    if (fjomp_team_size(member->team) == 1 && !clauses->nest && !fjomp_listening() &&
        fjkmp_plain_schedule(schedule) < FJKMP_STATIC_CHUNKED + FJKMP_ORDERED) {
        clauses->whole =
            (struct fjomp_whole_loop){true, loop.count > 0, loop.start, loop.end - loop.step};
        return;
    }
    clauses->whole.is_current = false;
    enter(&(struct fjomp_loop){loop.start, loop.end, loop.step, .count = loop.count}, schedule,
          chunk, site);
}

/* Sets the first and last iteration of the member's next chunk, and whether the loop ends there. */
FJ_INLINE bool next(struct fjomp_member *member, fjomp_bound *first, fjomp_bound *last, bool *ends)
{
    struct fjomp_whole_loop *whole = &member->clauses.whole;
    if (whole->is_current) {
        *first = whole->first;
        *last = whole->last;
        *ends = whole->is_pending;
        whole->is_pending = false;
        return *ends;
    }
    if (!fjomp_loop_next(first, last))
        return false;
    *ends = *last == member->loop.loop.end;
    *last -= member->clauses.step;
    return true;
}

static bool is_last_of_chunk(const struct fjomp_member *member)
{
    return member->clauses.ordered_done + 1 == member->loop.to - member->loop.from;
}

static void end_ordered_iteration(FJKMP_CALLER)
{
    struct fjomp_member *member = fjomp_member();
    member->clauses.ordered_done = is_last_of_chunk(member) ? 0 : member->clauses.ordered_done + 1;
}

FJ_EXPORT void __kmpc_ordered(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    fjomp_ordered_begin(fjomp_member());
}

/* libomp lets the next iteration in here, while this one goes on. */
FJ_EXPORT void __kmpc_end_ordered(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    fjomp_ordered_end(member);
    if (member->loop.owes_turn && is_last_of_chunk(member))
        fjomp_ordered_pass_turn(member);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_DISPATCH(suffix, bound, distance, is_signed)                                        \
    FJ_EXPORT void __kmpc_dispatch_init_##suffix(FJKMP_CALLER, int32_t schedule, bound lower,      \
                                                 bound upper, distance step, distance chunk)       \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        begin(fjkmp_loop(lower, upper, step, is_signed), schedule, chunk,                          \
              __builtin_return_address(0));                                                        \
    }                                                                                              \
                                                                                                   \
    FJ_EXPORT void __kmpc_dist_dispatch_init_##suffix(FJKMP_CALLER, int32_t schedule,              \
                                                      int32_t *has_last, bound lower, bound upper, \
                                                      distance step, distance chunk)               \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        struct fjomp_loop loop = fjkmp_loop(lower, upper, step, is_signed);                        \
        bool team_has_last = fjkmp_distribute(&loop);                                              \
        if (has_last)                                                                              \
            *has_last = team_has_last;                                                             \
        begin(loop, schedule, chunk, __builtin_return_address(0));                                 \
    }                                                                                              \
                                                                                                   \
    FJ_EXPORT int __kmpc_dispatch_next_##suffix(FJKMP_CALLER, int32_t *has_last, bound *lower,     \
                                                bound *upper, distance *step)                      \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        struct fjomp_member *member = fjomp_member_if_any();                                       \
        fjomp_bound first, last;                                                                   \
        bool ends;                                                                                 \
        if (!next(member, &first, &last, &ends))                                                   \
            return false;                                                                          \
        *lower = first;                                                                            \
        *upper = last;                                                                             \
        if (step)                                                                                  \
            *step = member->clauses.step;                                                          \
        if (has_last)                                                                              \
            *has_last = ends;                                                                      \
        return true;                                                                               \
    }                                                                                              \
                                                                                                   \
    FJKMP_ALIAS(__kmpc_dispatch_fini_##suffix, end_ordered_iteration)
/* NOLINTEND(bugprone-macro-parentheses) */

FJKMP_EACH_LOOP_TYPE(DEFINE_DISPATCH)

/* The engine keeps nothing that the end of a loop would have to release. */
FJ_EXPORT void __kmpc_dispatch_deinit(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(work_end());
}

FJ_EXPORT void __kmpc_end_sections(FJKMP_CALLER) __attribute__((alias("__kmpc_dispatch_deinit")));

/* Returns whether the team has other members. */
FJ_EXPORT int32_t __kmpc_sections_init(FJKMP_CALLER)
{
    struct fjomp_member *member = fjomp_member();
    member->clauses.sections_pending = true;
    member->clauses.sections_left = 0;
    return fjomp_team_size(member->team) > 1;
}

/* Returns the number of a section to run, from 0, or COUNT when there is none. */
FJ_EXPORT int32_t __kmpc_next_section(FJKMP_CALLER, int32_t count)
{
    FJOMP_ENTRY();
    struct fjomp_member *member = fjomp_member();
    struct fjomp_clauses *clauses = &member->clauses;
    if (clauses->sections_pending) {
        struct fjomp_loop loop = fjkmp_loop(0, (int64_t)count - 1, 1, true);
        enter(&loop, FJKMP_DYNAMIC, 1, NULL);
    }
    clauses->sections_pending = false;
    if (clauses->sections_left == 0) {
        if (!fjomp_loop_advance(member))
            return count;
        clauses->sections_left = (int32_t)(member->loop.to - member->loop.from);
    }
    return (int32_t)member->loop.to - clauses->sections_left--;
}
