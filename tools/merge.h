/* fjrun --merge: the traces of a job's processes as one. */
#ifndef FJRUN_MERGE_H
#define FJRUN_MERGE_H

/* Prints the traces that PATHS names, up to a NULL. Exits on any failure. */
void merge_traces(char **paths);

#endif
