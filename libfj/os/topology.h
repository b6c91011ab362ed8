/* Which processors share hardware. ROOT is put before every path: "" for the real machine. */
#ifndef FJ_OS_TOPOLOGY_H
#define FJ_OS_TOPOLOGY_H

#include "libfj/os/cpu_set.h"

enum fj_unit { FJ_UNIT_THREAD, FJ_UNIT_CORE, FJ_UNIT_SOCKET, FJ_UNIT_CACHE, FJ_UNIT_NODE };

/* Divides CPUS into a set for each UNIT, with neighbours adjacent. Where Linux does not say, each
 * processor is a core, and all of them share a socket, a cache and a node. */
struct fj_cpu_sets fj_topology_divide(const char *root, const struct fj_cpu_set *cpus,
                                      enum fj_unit unit);

/* Those below CAPACITY that share CPU's last-level cache. Empty where Linux does not say. */
struct fj_cpu_set *fj_topology_cache_sharers(const char *root, unsigned cpu, unsigned capacity);

#endif
