#include "libfj/os/topology.h"

#include "libfj/os/machine.h"

#include <stdlib.h>

#define CPU_DIRECTORY "%s/sys/devices/system/cpu/cpu%u"
#define NODE_DIRECTORY "%s/sys/devices/system/node"

enum { MOST_CACHES = 8, MOST_NODES = 1024 };

struct fj_cpu_set *fj_topology_cache_sharers(const char *root, unsigned cpu, unsigned capacity)
{
    /* Linux numbers a processor's caches from the innermost. */
    char *list = NULL;
    for (int index = MOST_CACHES - 1; index >= 0 && !list; index--)
        list = fj_os_read_file(CPU_DIRECTORY "/cache/index%d/shared_cpu_list", root, cpu, index);
    return fj_cpu_set_from_list(list, capacity);
}

/* The members of CPUS that share UNIT with CPU, which is one of them. */
static struct fj_cpu_set *sharers(const char *root, const struct fj_cpu_set *cpus, unsigned cpu,
                                  enum fj_unit unit)
{
    struct fj_cpu_set *set;
    if (unit == FJ_UNIT_THREAD) {
        set = fj_cpu_set_new(cpus->capacity);
    } else if (unit == FJ_UNIT_CACHE) {
        set = fj_topology_cache_sharers(root, cpu, cpus->capacity);
    } else {
        const char *name = unit == FJ_UNIT_CORE ? "thread_siblings_list" : "core_siblings_list";
        set = fj_cpu_set_from_list(fj_os_read_file(CPU_DIRECTORY "/topology/%s", root, cpu, name),
                                   cpus->capacity);
    }
    if (unit > FJ_UNIT_CORE && !fj_cpu_set_has(set, cpu)) {
        free(set);
        return fj_cpu_set_copy(cpus);
    }
    fj_cpu_set_add(set, cpu);
    fj_cpu_set_intersect(set, cpus);
    return set;
}

static void divide_into_nodes(const char *root, struct fj_cpu_set *rest, struct fj_cpu_sets *units)
{
    struct fj_cpu_set *nodes =
        fj_cpu_set_from_list(fj_os_read_file(NODE_DIRECTORY "/online", root), MOST_NODES);
    for (FJ_EACH_CPU(node, nodes)) {
        struct fj_cpu_set *set = fj_cpu_set_from_list(
            fj_os_read_file(NODE_DIRECTORY "/node%u/cpulist", root, node), rest->capacity);
        fj_cpu_set_intersect(set, rest);
        fj_cpu_set_subtract(rest, set);
        if (fj_cpu_set_count(set))
            fj_cpu_sets_append(units, set);
        else
            free(set);
    }
    free(nodes);
    if (fj_cpu_set_count(rest))
        fj_cpu_sets_append(units, fj_cpu_set_copy(rest));
}

/* Replaces each of SETS by its UNITs. */
static void refine(const char *root, struct fj_cpu_sets *sets, enum fj_unit unit)
{
    struct fj_cpu_sets units = {0};
    for (unsigned i = 0; i < sets->count; i++) {
        struct fj_cpu_set *rest = sets->items[i];
        if (unit == FJ_UNIT_NODE) {
            divide_into_nodes(root, rest, &units);
            continue;
        }
        for (FJ_EACH_CPU(cpu, rest)) {
            struct fj_cpu_set *set = sharers(root, rest, cpu, unit);
            fj_cpu_set_subtract(rest, set);
            fj_cpu_sets_append(&units, set);
        }
    }
    fj_cpu_sets_truncate(sets, 0);
    *sets = units;
}

struct fj_cpu_sets fj_topology_divide(const char *root, const struct fj_cpu_set *cpus,
                                      enum fj_unit unit)
{
    struct fj_cpu_sets sets = {0};
    fj_cpu_sets_append(&sets, fj_cpu_set_copy(cpus));
    /* Going down from sockets keeps neighbours adjacent, however the processors are numbered. */
    for (enum fj_unit outer = FJ_UNIT_SOCKET; outer > unit; outer--)
        refine(root, &sets, outer);
    refine(root, &sets, unit);
    return sets;
}
