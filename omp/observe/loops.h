/* Worksharing loops and sections. */
#ifndef FJOMP_OBSERVE_LOOPS_H
#define FJOMP_OBSERVE_LOOPS_H

#include "omp/observe/record.h"

/* RECORD is past its last loop, if it had one, however it left. */
void fjomp_loop_record_leave(struct fjomp_record *record);

/* Frees what the loops of a cancelled region left. */
void fjomp_sequences_free(struct fjomp_region_record *region);

#endif
