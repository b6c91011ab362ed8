/* The place list that the environment asks for. */
#ifndef FJOMP_SETTINGS_PLACES_H
#define FJOMP_SETTINGS_PLACES_H

#include "libfj/os/cpu_set.h"
#include "omp/settings/variables.h"

struct fjomp_places {
    struct fj_cpu_sets list; /* empty unless threads are bound */
    struct fj_cpu_set *mask; /* the process's, before any thread was bound */
    unsigned cpus_in_mask;
    int policy;      /* an omp_proc_bind_t that outranks OMP_PROC_BIND, or -1 */
    bool verbose;    /* KMP_AFFINITY asks for a display */
    bool resets;     /* and that an initial thread be bound only while its region lasts */
    bool keeps_home; /* a worker runs in its home, where the policy is close */
    _Atomic unsigned *residents; /* of each place, if they are dealt out as homes; or NULL */
    const char *wording;         /* the text of OMP_PLACES that gave the list, or NULL */
};

/* Within the mask that the process started with, or else the main thread's present one. Warns of
 * what it cannot use. */
struct fjomp_places fjomp_choose_places(const struct fjomp_environment *environment,
                                        bool from_start);

/* The ones in force. The first call reads the environment. */
const struct fjomp_places *fjomp_places(void);

#endif
