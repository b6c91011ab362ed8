/* OMP_PLACES, as the OpenMP specification gives it:
 *
 *   text     = name ["(" count ")"] | entry {"," entry}
 *   entry    = place [repeat] | "!" place
 *   place    = cpu | "{" member {"," member} "}"
 *   member   = cpu [repeat] | "!" cpu
 *   repeat   = ":" count [":" stride]
 */
#include "omp/settings/place_syntax.h"

#include "libfj/base/fail.h"
#include "libfj/base/scan.h"
#include "libfj/os/topology.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char no_usable_cpu[] = "it names no processor that this process may use";

struct parser {
    const char *at;
    unsigned capacity; /* of every set */
    struct fj_cpu_sets places;
    const char *fault; /* what to report if parsing stops now */
};

struct repeat {
    int64_t count, stride;
};

static bool fail(struct parser *parser, const char *fault)
{
    parser->fault = fault;
    return false;
}

static bool add_cpu(struct parser *parser, struct fj_cpu_set *set, int64_t cpu)
{
    if (cpu < 0 || cpu >= parser->capacity)
        return fail(parser, "a processor number is out of range");
    fj_cpu_set_add(set, (unsigned)cpu);
    return true;
}

static struct fj_cpu_set *add_place(struct parser *parser)
{
    if (parser->places.count == FJOMP_MAX_PLACES) {
        fail(parser, "it has more than 65536 places");
        return NULL;
    }
    struct fj_cpu_set *place = fj_cpu_set_new(parser->capacity);
    fj_cpu_sets_append(&parser->places, place);
    return place;
}

static bool scan_cpu(struct parser *parser, int64_t *cpu)
{
    return fj_scan_decimal(&parser->at, 0, INT_MAX, cpu);
}

static bool scan_repeat(struct parser *parser, struct repeat *repeat)
{
    *repeat = (struct repeat){.count = 1, .stride = 1};
    if (!fj_scan_char(&parser->at, ':'))
        return true;
    return fj_scan_decimal(&parser->at, 1, INT_MAX, &repeat->count) &&
           (!fj_scan_char(&parser->at, ':') ||
            fj_scan_decimal(&parser->at, INT_MIN, INT_MAX, &repeat->stride));
}

static bool scan_member(struct parser *parser, struct fj_cpu_set *place,
                        struct fj_cpu_set *excluded)
{
    int64_t cpu;
    struct repeat repeat;
    if (fj_scan_char(&parser->at, '!'))
        return scan_cpu(parser, &cpu) && add_cpu(parser, excluded, cpu);
    if (!scan_cpu(parser, &cpu) || !scan_repeat(parser, &repeat))
        return false;
    for (int64_t i = 0; i < (repeat.stride ? repeat.count : 1); i++)
        if (!add_cpu(parser, place, cpu + i * repeat.stride))
            return false;
    return true;
}

static bool scan_place(struct parser *parser, struct fj_cpu_set *place)
{
    int64_t cpu;
    if (!fj_scan_char(&parser->at, '{'))
        return scan_cpu(parser, &cpu) && add_cpu(parser, place, cpu);
    struct fj_cpu_set *excluded = fj_cpu_set_new(parser->capacity);
    bool valid;
    do
        valid = scan_member(parser, place, excluded);
    while (valid && fj_scan_char(&parser->at, ','));
    valid = valid && fj_scan_char(&parser->at, '}');
    unsigned before = fj_cpu_set_count(place);
    fj_cpu_set_subtract(place, excluded);
    if (valid && before - fj_cpu_set_count(place) != fj_cpu_set_count(excluded))
        valid = fail(parser, "it excludes a processor from a place that lacks it");
    free(excluded);
    return valid;
}

static bool repeat_place(struct parser *parser, const struct fj_cpu_set *place,
                         struct repeat repeat)
{
    for (int64_t i = 0; i < repeat.count; i++) {
        struct fj_cpu_set *shifted = add_place(parser);
        if (!shifted)
            return false;
        for (FJ_EACH_CPU(cpu, place)) {
            if (!add_cpu(parser, shifted, cpu + i * repeat.stride))
                return false;
        }
    }
    return true;
}

static bool exclude_place(struct parser *parser, const struct fj_cpu_set *place)
{
    struct fj_cpu_sets *places = &parser->places;
    for (unsigned i = 0; i < places->count; i++)
        if (fj_cpu_set_equal(places->items[i], place)) {
            free(places->items[i]);
            places->count--;
            memmove(&places->items[i], &places->items[i + 1], (places->count - i) * sizeof(void *));
            return true;
        }
    return fail(parser, "it excludes a place that is not in the list");
}

static bool scan_entry(struct parser *parser)
{
    struct fj_cpu_set *place = fj_cpu_set_new(parser->capacity);
    struct repeat repeat;
    bool excluded = fj_scan_char(&parser->at, '!');
    bool valid = scan_place(parser, place) &&
                 (excluded ? exclude_place(parser, place)
                           : scan_repeat(parser, &repeat) && repeat_place(parser, place, repeat));
    free(place);
    return valid;
}

static const struct fj_word names[] = {{"threads", FJ_UNIT_THREAD},    {"cores", FJ_UNIT_CORE},
                                       {"sockets", FJ_UNIT_SOCKET},    {"ll_caches", FJ_UNIT_CACHE},
                                       {"numa_domains", FJ_UNIT_NODE}, {NULL, 0}};

static bool scan_places(struct parser *parser, const struct fj_cpu_set *mask, const char *root)
{
    int64_t unit;
    int64_t count = UINT_MAX;
    if (!fj_scan_word(&parser->at, names, &unit)) {
        while (scan_entry(parser))
            if (!fj_scan_char(&parser->at, ','))
                return true;
        return false;
    }
    if (fj_scan_char(&parser->at, '(') &&
        !(fj_scan_decimal(&parser->at, 1, INT64_MAX, &count) && fj_scan_char(&parser->at, ')')))
        return false;
    parser->places = fj_topology_divide(root, mask, (enum fj_unit)unit);
    fj_cpu_sets_truncate(&parser->places, (unsigned)FJ_MIN(count, UINT_MAX));
    return true;
}

struct fjomp_parsed_places fjomp_confine_places(struct fj_cpu_sets places,
                                                const struct fj_cpu_set *mask)
{
    struct fjomp_parsed_places confined = {0};
    for (unsigned i = 0; i < places.count; i++) {
        fj_cpu_set_intersect(places.items[i], mask);
        if (fj_cpu_set_count(places.items[i]))
            fj_cpu_sets_append(&confined.places, places.items[i]);
        else
            free(places.items[i]);
    }
    free(places.items);
    if (confined.places.count == 0)
        confined.fault = no_usable_cpu;
    else if (confined.places.count < places.count)
        confined.fault = "some places have no processor that this process may use";
    return confined;
}

static struct fjomp_parsed_places no_places(struct parser *parser, const char *fault)
{
    fj_cpu_sets_truncate(&parser->places, 0);
    return (struct fjomp_parsed_places){.fault = fault};
}

struct fjomp_parsed_places fjomp_parse_places(const char *text, const struct fj_cpu_set *mask,
                                              const char *root)
{
    struct parser parser = {text, mask->capacity,
                            .fault = "expected threads, cores, ll_caches, numa_domains, sockets, "
                                     "or a list such as {0,1},{2,3} or {0:2}:4:2"};
    if (scan_places(&parser, mask, root) && fj_scan_end(parser.at))
        return fjomp_confine_places(parser.places, mask);
    struct fjomp_parsed_places parsed = no_places(&parser, parser.fault);
    int64_t unit = FJ_UNIT_CORE;
    fj_scan_prefix(&text, names, &unit);
    parsed.nearest = fj_word_name(names, unit);
    return parsed;
}

/* FIRST[-LAST[:STRIDE]] */
static bool scan_cpu_range(struct parser *parser)
{
    int64_t first;
    int64_t stride = 1;
    if (!fj_scan_integer(&parser->at, 0, 0, UINT16_MAX, &first))
        return false;
    int64_t last = first;
    if (fj_scan_char(&parser->at, '-') &&
        (!fj_scan_integer(&parser->at, 0, first, UINT16_MAX, &last) ||
         (fj_scan_char(&parser->at, ':') &&
          !fj_scan_integer(&parser->at, 0, 1, UINT16_MAX, &stride))))
        return false;
    for (int64_t cpu = first; cpu <= last && cpu < parser->capacity; cpu += stride) {
        struct fj_cpu_set *place = add_place(parser);
        if (!place)
            return false;
        fj_cpu_set_add(place, (unsigned)cpu);
    }
    return true;
}

bool fjomp_scan_cpu_range(const char **text, unsigned capacity, struct fj_cpu_sets *places)
{
    struct parser parser = {*text, capacity, *places, NULL};
    bool valid = scan_cpu_range(&parser);
    *text = parser.at;
    *places = parser.places;
    return valid;
}

struct fjomp_parsed_places fjomp_parse_cpu_affinity(const char *text, const struct fj_cpu_set *mask)
{
    struct parser parser = {text, mask->capacity,
                            .fault = "expected processors and ranges such as 0 3 4-15:2"};
    do {
        if (!scan_cpu_range(&parser))
            return no_places(&parser, parser.fault);
    } while (fj_scan_char(&parser.at, ',') || !fj_scan_end(parser.at));
    if (parser.places.count == 0)
        return no_places(&parser, no_usable_cpu);
    return (struct fjomp_parsed_places){.places = parser.places};
}

char *fjomp_places_text(const struct fj_cpu_sets *places)
{
    size_t size = 1;
    for (unsigned i = 0; i < places->count; i++)
        size += fj_cpu_set_count(places->items[i]) * sizeof "4294967295," + sizeof ",{}";
    char *text = fj_allocate_zeroed(size, 1);
    char *end = text;
    for (unsigned i = 0; i < places->count; i++) {
        const char *separator = i ? ",{" : "{";
        for (FJ_EACH_CPU(cpu, places->items[i])) {
            unsigned run = fj_cpu_set_run(places->items[i], cpu);
            end += sprintf(end, "%s%u", separator, cpu);
            if (run > 1)
                end += sprintf(end, ":%u", run);
            cpu += run;
            separator = ",";
        }
        *end++ = '}';
    }
    return text;
}
