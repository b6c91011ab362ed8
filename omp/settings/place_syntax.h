/* The texts of OMP_PLACES and GOMP_CPU_AFFINITY. */
#ifndef FJOMP_SETTINGS_PLACE_SYNTAX_H
#define FJOMP_SETTINGS_PLACE_SYNTAX_H

#include "libfj/os/cpu_set.h"

enum { FJOMP_MAX_PLACES = 65536 };

struct fjomp_parsed_places {
    struct fj_cpu_sets places; /* none if TEXT is of no use */
    const char *fault;         /* why not, or else why some were left out, or NULL */
    const char *nearest; /* if TEXT is malformed: the name that it starts with, or else "cores" */
};

/* Places hold only processors of MASK. ROOT is as in topology.h. */
struct fjomp_parsed_places fjomp_parse_places(const char *text, const struct fj_cpu_set *mask,
                                              const char *root);

/* As in libgomp, these may lie outside MASK, which is how users reach isolated processors. */
struct fjomp_parsed_places fjomp_parse_cpu_affinity(const char *text,
                                                    const struct fj_cpu_set *mask);

/* Appends a place for each processor of FIRST[-LAST[:STRIDE]] that is below CAPACITY. */
bool fjomp_scan_cpu_range(const char **text, unsigned capacity, struct fj_cpu_sets *places);

/* Takes PLACES, and keeps what they have within MASK. */
struct fjomp_parsed_places fjomp_confine_places(struct fj_cpu_sets places,
                                                const struct fj_cpu_set *mask);

/* In the syntax of OMP_PLACES. The caller frees it. */
char *fjomp_places_text(const struct fj_cpu_sets *places);

#endif
