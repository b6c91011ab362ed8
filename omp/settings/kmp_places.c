#include "omp/settings/kmp_places.h"

#include "libfj/base/fail.h"
#include "libfj/base/scan.h"
#include "libfj/os/topology.h"
#include "omp/routines.h"

#include <stdlib.h>
#include <string.h>

/* Levels are numbered as their units are, from the innermost. */
enum { LEVELS = FJ_UNIT_SOCKET + 1 };

struct processor {
    unsigned cpu;
    unsigned rank[LEVELS]; /* of its thread within the core, core within the socket, and socket */
    uint64_t order;
};

struct machine {
    struct processor *processors;
    unsigned count;
};

static struct machine survey(const struct fj_cpu_set *mask, const char *root)
{
    struct machine machine = {fj_allocate_zeroed(fj_cpu_set_count(mask), sizeof(struct processor)),
                              0};
    struct fj_cpu_sets sockets = fj_topology_divide(root, mask, FJ_UNIT_SOCKET);
    for (unsigned socket = 0; socket < sockets.count; socket++) {
        struct fj_cpu_sets cores = fj_topology_divide(root, sockets.items[socket], FJ_UNIT_CORE);
        for (unsigned core = 0; core < cores.count; core++) {
            unsigned thread = 0;
            for (FJ_EACH_CPU(cpu, cores.items[core])) {
                machine.processors[machine.count++] =
                    (struct processor){cpu, {thread++, core, socket}, 0};
            }
        }
        fj_cpu_sets_truncate(&cores, 0);
    }
    fj_cpu_sets_truncate(&sockets, 0);
    return machine;
}

/* KMP_HW_SUBSET = [":"] item {("," | "x") item}, where item = (count | "*") unit ["@" offset] */

struct span {
    int64_t count, offset;
    bool named;
};

static bool scan_subset(const char *text, struct span spans[LEVELS])
{
    /* Longer names come first, and there are no word boundaries, as in "2sx4c". */
    static const struct fj_word units[] = {{"sockets", FJ_UNIT_SOCKET}, {"socket", FJ_UNIT_SOCKET},
                                           {"s", FJ_UNIT_SOCKET},       {"cores", FJ_UNIT_CORE},
                                           {"core", FJ_UNIT_CORE},      {"c", FJ_UNIT_CORE},
                                           {"threads", FJ_UNIT_THREAD}, {"thread", FJ_UNIT_THREAD},
                                           {"t", FJ_UNIT_THREAD},       {NULL, 0}};
    do {
        struct span span = {INT_MAX, 0, true};
        int64_t unit;
        if (!(fj_scan_char(&text, '*') || fj_scan_decimal(&text, 1, INT_MAX, &span.count)) ||
            !fj_scan_prefix(&text, units, &unit) ||
            (fj_scan_char(&text, '@') && !fj_scan_decimal(&text, 0, INT_MAX, &span.offset)))
            return false;
        spans[unit] = span;
    } while (fj_scan_char(&text, ',') || fj_scan_char(&text, 'x') || fj_scan_char(&text, 'X'));
    return fj_scan_end(text);
}

/* After a colon, a level is counted within the next one that is named, or else the machine. */
static void rank_within_named_levels(struct machine machine, const struct span spans[LEVELS])
{
    unsigned ranks[LEVELS] = {0};
    for (unsigned i = 1; i < machine.count; i++) {
        unsigned *rank = machine.processors[i].rank, level = 0;
        while (rank[level] == 0) /* it begins a new unit of this level, and of those below */
            level++;
        bool restarts = false;
        for (level++; level-- > 0; restarts |= spans[level].named)
            ranks[level] = restarts ? 0 : ranks[level] + 1;
        memcpy(rank, ranks, sizeof ranks);
    }
}

struct fjomp_parsed_places fjomp_parse_hw_subset(const char *text, const struct fj_cpu_set *mask,
                                                 const char *root)
{
    struct span spans[LEVELS] = {{.count = INT_MAX}, {.count = INT_MAX}, {.count = INT_MAX}};
    struct fjomp_parsed_places parsed = {0};
    bool skips_levels = fj_scan_char(&text, ':');
    if (!scan_subset(text, spans))
        return (struct fjomp_parsed_places){
            .fault = "expected sockets, cores and threads, such as 1s,4c@2,1t"};
    struct machine machine = survey(mask, root);
    if (skips_levels)
        rank_within_named_levels(machine, spans);
    struct fj_cpu_set *subset = fj_cpu_set_new(mask->capacity);
    int64_t extents[LEVELS] = {0};
    for (unsigned i = 0; i < machine.count; i++) {
        bool selected = true;
        for (unsigned level = 0; level < LEVELS; level++) {
            int64_t rank = machine.processors[i].rank[level], past = rank - spans[level].offset;
            extents[level] = FJ_MAX(extents[level], rank + 1);
            selected = selected && past >= 0 && past < spans[level].count;
        }
        if (selected)
            fj_cpu_set_add(subset, machine.processors[i].cpu);
    }
    free(machine.processors);
    bool fits = fj_cpu_set_count(subset) > 0;
    for (unsigned level = 0; level < LEVELS; level++)
        if (spans[level].count != INT_MAX)
            fits = fits && spans[level].offset + spans[level].count <= extents[level];
    fj_cpu_sets_append(&parsed.places, subset);
    if (!fits) {
        fj_cpu_sets_truncate(&parsed.places, 0);
        parsed.fault = "it asks for more than this process may use";
    }
    return parsed;
}

/* KMP_AFFINITY is a list, in any order, of modifiers, one type, and up to two numbers. */

enum type { UNSTATED, NONE, COMPACT, SCATTER, LOGICAL, PHYSICAL, BALANCED, EXPLICIT };

struct request {
    int64_t type, granularity;
    int64_t numbers[2];
    unsigned number_count;
    struct fj_cpu_sets listed;
    bool verbose, resets;
};

/* "[" item {"," item} "]", where item = range | "{" range {"," range} "}". Each processor of a bare
 * range is a place, and so is each set. */
static bool scan_list(const char **text, unsigned capacity, struct fj_cpu_sets *places)
{
    if (!fj_scan_char(text, '=') || !fj_scan_char(text, '['))
        return false;
    do {
        bool is_set = fj_scan_char(text, '{');
        unsigned first = places->count;
        do {
            if (!fjomp_scan_cpu_range(text, capacity, places))
                return false;
        } while (is_set && fj_scan_char(text, ','));
        if (is_set && !fj_scan_char(text, '}'))
            return false;
        for (unsigned i = first + 1; is_set && i < places->count; i++)
            fj_cpu_set_add(places->items[first], fj_cpu_set_next(places->items[i], 0));
        if (is_set)
            fj_cpu_sets_truncate(places, first + 1);
    } while (fj_scan_char(text, ','));
    return fj_scan_char(text, ']');
}

static bool scan_term(const char **text, unsigned capacity, struct request *request)
{
    enum { VERBOSE, QUIET, RESET, NO_RESET, GRANULARITY, LIST, NO_EFFECT };
    static const struct fj_word modifiers[] = {
        {"verbose", VERBOSE},         {"noverbose", QUIET},
        {"granularity", GRANULARITY}, {"gran", GRANULARITY},
        {"proclist", LIST},           {"respect", NO_EFFECT},
        {"norespect", NO_EFFECT},     {"warnings", NO_EFFECT},
        {"nowarnings", NO_EFFECT},    {"reset", RESET},
        {"noreset", NO_RESET},        {"duplicates", NO_EFFECT},
        {"noduplicates", NO_EFFECT},  {NULL, 0}};
    static const struct fj_word types[] = {
        {"none", NONE},         {"disabled", NONE},     {"compact", COMPACT},
        {"scatter", SCATTER},   {"logical", LOGICAL},   {"physical", PHYSICAL},
        {"balanced", BALANCED}, {"explicit", EXPLICIT}, {NULL, 0}};
    static const struct fj_word units[] = {
        {"fine", FJ_UNIT_THREAD},      {"thread", FJ_UNIT_THREAD},
        {"core", FJ_UNIT_CORE},        {"socket", FJ_UNIT_SOCKET},
        {"package", FJ_UNIT_SOCKET},   {"ll_cache", FJ_UNIT_CACHE},
        {"numa_domain", FJ_UNIT_NODE}, {"node", FJ_UNIT_NODE},
        {"tile", FJ_UNIT_CORE},        {"l1_cache", FJ_UNIT_CORE},
        {"l2_cache", FJ_UNIT_CORE},    {"l3_cache", FJ_UNIT_CACHE},
        {"die", FJ_UNIT_SOCKET},       {NULL, 0}};
    int64_t modifier;
    if (fj_scan_word(text, types, &request->type))
        return true;
    if (!fj_scan_word(text, modifiers, &modifier))
        return request->number_count < FJ_LENGTH(request->numbers) &&
               fj_scan_decimal(text, 0, INT_MAX, &request->numbers[request->number_count++]);
    if (modifier == GRANULARITY)
        return fj_scan_char(text, '=') && fj_scan_word(text, units, &request->granularity);
    if (modifier == LIST)
        return scan_list(text, capacity, &request->listed);
    if (modifier == VERBOSE || modifier == QUIET)
        request->verbose = modifier == VERBOSE;
    if (modifier == RESET || modifier == NO_RESET)
        request->resets = modifier == RESET;
    return true;
}

static int compare_orders(const void *left, const void *right)
{
    const struct processor *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

/* Sorts by the PERMUTED innermost ranks, from the innermost, and then by the rest, from the
 * outermost. So 0 fills a core before the next, and LEVELS - 1 changes socket at every step. */
static void sort(struct machine machine, unsigned permuted)
{
    enum { RANK_BITS = 64 / LEVELS };
    for (unsigned i = 0; i < machine.count; i++) {
        struct processor *processor = &machine.processors[i];
        for (unsigned key = 0; key < LEVELS; key++) {
            unsigned level = key < permuted ? key : LEVELS - 1 - (key - permuted);
            processor->order = processor->order << RANK_BITS | processor->rank[level];
        }
    }
    qsort(machine.processors, machine.count, sizeof *machine.processors, compare_orders);
}

static struct fj_cpu_sets list_in_order(const struct request *request,
                                        const struct fj_cpu_set *mask, const char *root)
{
    struct machine machine = survey(mask, root);
    int64_t permuted = FJ_MIN(request->numbers[0], LEVELS - 1), offset = request->numbers[1];
    if (request->type == LOGICAL || request->type == PHYSICAL) {
        /* Their one number is an offset in cores. */
        unsigned threads = 1;
        while (threads < machine.count && machine.processors[threads].rank[FJ_UNIT_THREAD])
            threads++;
        offset = request->numbers[0] * threads;
        permuted = request->type == PHYSICAL;
    } else if (request->type == BALANCED) {
        permuted = offset = 0;
    } else if (request->type == SCATTER) {
        permuted = LEVELS - 1 - permuted;
    }
    sort(machine, (unsigned)permuted);
    struct fj_cpu_sets places = {0};
    for (unsigned i = 0; i < machine.count; i++) {
        fj_cpu_sets_append(&places, fj_cpu_set_new(mask->capacity));
        fj_cpu_set_add(places.items[i], machine.processors[(i + offset) % machine.count].cpu);
    }
    free(machine.processors);
    return places;
}

/* Lets each thread move within the UNITs that its place touches. */
static void widen(struct fj_cpu_sets *places, const struct fj_cpu_set *mask, const char *root,
                  enum fj_unit unit)
{
    struct fj_cpu_sets units = fj_topology_divide(root, mask, unit);
    const struct fj_cpu_set **unit_of = fj_allocate_zeroed(mask->capacity, sizeof(void *));
    for (unsigned i = 0; i < units.count; i++)
        for (FJ_EACH_CPU(cpu, units.items[i])) {
            unit_of[cpu] = units.items[i];
        }
    for (unsigned i = 0; i < places->count; i++) {
        struct fj_cpu_set *wide = fj_cpu_set_new(mask->capacity);
        for (FJ_EACH_CPU(cpu, places->items[i])) {
            for (FJ_EACH_CPU(neighbour, unit_of[cpu])) {
                fj_cpu_set_add(wide, neighbour);
            }
        }
        free(places->items[i]);
        places->items[i] = wide;
    }
    free(unit_of);
    fj_cpu_sets_truncate(&units, 0);
}

struct fjomp_kmp_affinity fjomp_parse_kmp_affinity(const char *text, const struct fj_cpu_set *mask,
                                                   const char *root)
{
    struct request request = {.granularity = FJ_UNIT_CORE};
    struct fjomp_kmp_affinity affinity = {.policy = -1};
    bool valid;
    do
        valid = scan_term(&text, mask->capacity, &request);
    while (valid && fj_scan_char(&text, ','));
    if (!valid || !fj_scan_end(text)) {
        affinity.parsed.fault = "expected none, compact, scatter, balanced or explicit, with "
                                "modifiers such as granularity=fine and proclist=[0,2-3]";
    } else if (request.type == EXPLICIT || (request.type == UNSTATED && request.listed.count > 0)) {
        affinity.parsed = fjomp_confine_places(request.listed, mask);
        request.listed = (struct fj_cpu_sets){0};
    } else if (request.type > NONE) {
        affinity.parsed.places = list_in_order(&request, mask, root);
    } else if (request.type == NONE) {
        affinity.policy = omp_proc_bind_false;
    }
    fj_cpu_sets_truncate(&request.listed, 0);
    affinity.verbose = valid && request.verbose;
    affinity.resets = valid && request.resets;
    if (affinity.parsed.places.count > 0) {
        widen(&affinity.parsed.places, mask, root, (enum fj_unit)request.granularity);
        affinity.policy = request.type == BALANCED ? omp_proc_bind_spread : omp_proc_bind_close;
    }
    return affinity;
}
