/* Dependences. The scheduler's own graph will not do: it has no edge from a task that has ended. */
#ifndef FJOMP_OBSERVE_ACCESSES_H
#define FJOMP_OBSERVE_ACCESSES_H

#include "omp/observe/record.h"

/* For a new child of PARENT, which is the running task, with these depend clauses. */
void fjomp_ties_declare(struct fjomp_ties *ties, struct fjomp_record *parent,
                        const struct fjomp_dependence *list, size_t count);

/* Makes the holder of AFTER follow the holder of BEFORE. */
void fjomp_ties_join(struct fjomp_ties *before, struct fjomp_ties *after);

/* RECORD is the running task. With ARROWS, the trace shows what it waited for. */
void fjomp_ties_await(const struct fjomp_ties *ties, struct fjomp_record *record, bool arrows);
void fjomp_ties_signal(const struct fjomp_ties *ties, uint64_t span);
void fjomp_ties_release(const struct fjomp_ties *ties);

/* When RECORD has no unfinished child, or can have no further one. */
void fjomp_accesses_forget(struct fjomp_record *record);

#endif
