/* Which place each member of a team runs in. Only for use when the settings have places. */
#ifndef FJOMP_SETTINGS_BINDING_H
#define FJOMP_SETTINGS_BINDING_H

#include "libfj/base/base.h"

struct fjomp_placement {
    int place;      /* index in the place list, or -1 when not bound */
    unsigned first; /* place-partition-var */
    unsigned count;
};

/* An initial thread's: the first place, and the whole list as its partition. */
struct fjomp_placement fjomp_initial_placement(void);

/* Of member INDEX in a team of SIZE that PRIMARY starts under the omp_proc_bind_t POLICY. */
struct fjomp_placement fjomp_member_placement(struct fjomp_placement primary, unsigned policy,
                                              unsigned size, unsigned index);

/* Moves the calling thread to PLACE. */
void fjomp_bind_to_place(int place);
/* Gives it the process's processors again. */
void fjomp_unbind(void);
bool fjomp_has_bound_a_thread(void);

#endif
