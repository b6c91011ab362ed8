/* The texts of KMP_HW_SUBSET and KMP_AFFINITY. The machine is sockets, cores and threads to them,
 * and ROOT is as in topology.h. */
#ifndef FJOMP_SETTINGS_KMP_PLACES_H
#define FJOMP_SETTINGS_KMP_PLACES_H

#include "omp/settings/place_syntax.h"

/* One place: the part of MASK that TEXT selects. */
struct fjomp_parsed_places fjomp_parse_hw_subset(const char *text, const struct fj_cpu_set *mask,
                                                 const char *root);

struct fjomp_kmp_affinity {
    struct fjomp_parsed_places parsed; /* one for each thread in turn, or none */
    int policy; /* an omp_proc_bind_t, or -1 if TEXT leaves it to other variables */
    bool verbose, resets;
};

struct fjomp_kmp_affinity fjomp_parse_kmp_affinity(const char *text, const struct fj_cpu_set *mask,
                                                   const char *root);

#endif
