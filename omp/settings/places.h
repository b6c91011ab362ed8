/* The place list that the environment asks for. */
#ifndef FJOMP_SETTINGS_PLACES_H
#define FJOMP_SETTINGS_PLACES_H

#include "libfj/os/cpu_set.h"
#include "omp/settings/variables.h"

struct fjomp_places {
    struct fj_cpu_sets list; /* empty unless threads are bound */
    unsigned cpus_in_mask;   /* before any thread was bound */
};

/* Warns of what it cannot use. */
struct fjomp_places fjomp_choose_places(const struct fjomp_environment *environment);

/* The ones in force. The first call reads the environment. */
const struct fjomp_places *fjomp_places(void);

#endif
