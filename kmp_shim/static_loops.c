/* Static loops, sections and distribute. One call gives the member its first chunk and the distance
 * to each next one, and the compiler's code does the rest. */
#include "kmp_shim/abi.h"
#include "kmp_shim/loops.h"
#include "omp/events.h"
#include "omp/partition.h"

/* A bit of a location's flags. */
enum { SECTIONS = 0x400 };

struct bounds {
    uint64_t lower, upper, stride;
    bool has_last;
};

/* With no iterations, the lower bound lies just beyond the upper one, which is LAST as given. */
FJ_INLINE struct bounds bounds_of(const struct fjomp_loop *loop, struct fjomp_part part,
                                  uint64_t last)
{
    uint64_t lower = loop->start + part.first * loop->step;
    uint64_t upper = lower + (part.count - 1) * loop->step;
    if (part.count == 0)
        lower = (upper = last) + ((int64_t)loop->step > 0 ? 1 : -1);
    return (struct bounds){lower, upper, FJ_MAX(part.period, 1) * loop->step, part.has_last};
}

/* These two take scalars, which lets the usual path keep its loop in registers. */
static FJ_NOINLINE void announce(enum fjomp_work kind, uint64_t count, uint64_t chunk,
                                 uint64_t first, uint64_t size)
{
    fjomp_on_work_begin(&(struct fjomp_new_work){kind, count, .chunk = chunk});
    fjomp_on_chunk(first, size);
}

static FJ_NOINLINE void enter_doacross(struct fjomp_member *member, uint64_t start, uint64_t step,
                                       uint64_t count, uint64_t chunk)
{
    fjkmp_doacross_enter(member, &(struct fjomp_loop){start, start + count * step, step, count,
                                                      chunk, .schedule = FJOMP_STATIC});
}

FJ_INLINE struct bounds divide(const struct fjkmp_location *location, struct fjomp_loop loop,
                               uint64_t last, int32_t schedule, int64_t chunk)
{
    struct fjomp_member *member = fjomp_member();
    int32_t kind = fjkmp_plain_schedule(schedule);
    unsigned parts = fjomp_team_size(member->team), index = member->worker.index;
    bool among_teams = kind >= FJKMP_DISTRIBUTE_CHUNKED;
    if (FJ_UNLIKELY(among_teams)) {
        parts = fjomp_member_icvs(member)->team_count;
        index = fjomp_member_icvs(member)->team_number;
    }
    struct fjomp_part part = {0, loop.count, loop.count, loop.count > 0};
    if (parts > 1) {
        fjkmp_schedule_statically(&loop, kind, chunk, parts);
        part = fjomp_static_part(loop.count, loop.chunk, parts, index);
    }
    if (FJ_UNLIKELY(member->clauses.nest) && !among_teams) {
        enter_doacross(member, loop.start, loop.step, loop.count, loop.chunk);
    } else if (fjomp_listening()) {
        bool is_sections = location && location->flags & SECTIONS;
        announce(among_teams   ? FJOMP_DISTRIBUTE_WORK
                 : is_sections ? FJOMP_SECTIONS_WORK
                               : FJOMP_STATIC_WORK,
                 loop.count, loop.chunk, part.first, part.count);
    }
    return bounds_of(&loop, part, last);
}

bool fjkmp_distribute(struct fjomp_loop *loop)
{
    const struct fjomp_icvs *icvs = fjomp_icvs();
    struct fjomp_part part = fjomp_static_part(loop->count, 0, icvs->team_count, icvs->team_number);
    loop->start += part.first * loop->step;
    loop->count = part.count;
    loop->end = loop->start + part.count * loop->step;
    return part.has_last;
}

#define DELIVER(bounds)                \
    if (has_last)                      \
        *has_last = (bounds).has_last; \
    *lower = (bounds).lower;           \
    *upper = (bounds).upper;           \
    *stride = (bounds).stride

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_STATIC(suffix, bound, distance, is_signed)                                          \
    FJ_EXPORT void __kmpc_for_static_init_##suffix(                                                \
        FJKMP_CALLER, int32_t schedule, int32_t *has_last, bound *lower, bound *upper,             \
        distance *stride, distance step, distance chunk)                                           \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        struct fjomp_loop loop = fjkmp_loop(*lower, *upper, step, is_signed);                      \
        struct bounds bounds = divide(location, loop, *upper, schedule, chunk);                    \
        if (loop.count == 0)                                                                       \
            bounds.lower = *lower;                                                                 \
        DELIVER(bounds);                                                                           \
    }                                                                                              \
                                                                                                   \
    /* For distribute with a chunk. */                                                             \
    FJ_EXPORT void __kmpc_team_static_init_##suffix(FJKMP_CALLER, int32_t *has_last, bound *lower, \
                                                    bound *upper, distance *stride, distance step, \
                                                    distance chunk)                                \
    {                                                                                              \
        __kmpc_for_static_init_##suffix(location, thread, FJKMP_DISTRIBUTE_CHUNKED, has_last,      \
                                        lower, upper, stride, step, chunk);                        \
    }                                                                                              \
                                                                                                   \
    /* Among the teams first, and then among the members of each. */                               \
    FJ_EXPORT void __kmpc_dist_for_static_init_##suffix(                                           \
        FJKMP_CALLER, int32_t schedule, int32_t *has_last, bound *lower, bound *upper,             \
        bound *team_upper, distance *stride, distance step, distance chunk)                        \
    {                                                                                              \
        FJOMP_ENTRY();                                                                             \
        struct fjomp_loop loop = fjkmp_loop(*lower, *upper, step, is_signed);                      \
        bool team_has_last = fjkmp_distribute(&loop);                                              \
        *team_upper = loop.count ? loop.end - loop.step : (uint64_t)*upper;                        \
        struct bounds bounds = divide(location, loop, *team_upper, schedule, chunk);               \
        bounds.has_last &= team_has_last;                                                          \
        DELIVER(bounds);                                                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

FJKMP_EACH_LOOP_TYPE(DEFINE_STATIC)

FJ_EXPORT void __kmpc_for_static_fini(FJKMP_CALLER)
{
    FJOMP_ENTRY();
    FJOMP_EVENT(work_end());
}
