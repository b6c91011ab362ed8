/* The place list that the environment asks for. */
#ifndef SHIM_PLACES_H
#define SHIM_PLACES_H

#include "gomp_shim/settings/variables.h"
#include "libfj/machine/cpu_set.h"

struct shim_places {
    struct fj_cpu_sets list; /* empty unless threads are bound */
    unsigned cpus_in_mask;   /* before any thread was bound */
};

/* Warns of what it cannot use. */
struct shim_places shim_choose_places(const struct shim_environment *environment);

/* The ones in force. The first call reads the environment. */
const struct shim_places *shim_places(void);

#endif
