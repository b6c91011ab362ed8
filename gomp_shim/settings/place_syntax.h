/* The texts of OMP_PLACES and GOMP_CPU_AFFINITY. */
#ifndef SHIM_PLACE_SYNTAX_H
#define SHIM_PLACE_SYNTAX_H

#include "libfj/machine/cpu_set.h"

enum { SHIM_MAX_PLACES = 65536 };

struct shim_parsed_places {
    struct fj_cpu_sets places; /* none if TEXT is of no use */
    const char *fault;         /* why not, or else why some were left out, or NULL */
};

/* Places hold only processors of MASK. ROOT is as in topology.h. */
struct shim_parsed_places shim_parse_places(const char *text, const struct fj_cpu_set *mask,
                                            const char *root);

/* As in libgomp, these may lie outside MASK, which is how users reach isolated processors. */
struct shim_parsed_places shim_parse_cpu_affinity(const char *text, const struct fj_cpu_set *mask);

/* In the syntax of OMP_PLACES. The caller frees it. */
char *shim_places_text(const struct fj_cpu_sets *places);

#endif
