/* Which place each member of a team runs in. Only for use when the settings have places. */
#ifndef SHIM_BINDING_H
#define SHIM_BINDING_H

struct shim_placement {
    int place;      /* index in the place list, or -1 when not bound */
    unsigned first; /* place-partition-var */
    unsigned count;
};

/* An initial thread's: the first place, and the whole list as its partition. */
struct shim_placement shim_initial_placement(void);

/* Of member INDEX in a team of SIZE that PRIMARY starts under the omp_proc_bind_t POLICY. */
struct shim_placement shim_member_placement(struct shim_placement primary, unsigned policy,
                                            unsigned size, unsigned index);

/* Moves the calling thread to PLACE. */
void shim_bind_to_place(int place);

#endif
