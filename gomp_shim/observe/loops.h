/* Worksharing loops and sections. */
#ifndef SHIM_OBSERVE_LOOPS_H
#define SHIM_OBSERVE_LOOPS_H

#include "gomp_shim/observe/record.h"

/* RECORD is past its last loop, if it had one, however it left. */
void shim_loop_record_leave(struct shim_record *record);

/* Frees what the loops of a cancelled region left. */
void shim_sequences_free(struct shim_region_record *region);

#endif
