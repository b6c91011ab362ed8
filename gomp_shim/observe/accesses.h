/* Dependences. The scheduler's own graph will not do: it has no edge from a task that has ended. */
#ifndef SHIM_OBSERVE_ACCESSES_H
#define SHIM_OBSERVE_ACCESSES_H

#include "gomp_shim/observe/record.h"

/* The junctions that one task awaits before it starts, and those that it signals at its end. */
struct shim_ties {
    struct shim_tie *tie;
    size_t count;
};

/* For a new child of PARENT, which is the running task, with these depend clauses. */
void shim_ties_declare(struct shim_ties *ties, struct shim_record *parent, void **depend);

/* Makes the holder of AFTER follow the holder of BEFORE. */
void shim_ties_join(struct shim_ties *before, struct shim_ties *after);

/* RECORD is the running task. With ARROWS, the trace shows what it waited for. */
void shim_ties_await(const struct shim_ties *ties, struct shim_record *record, bool arrows);
void shim_ties_signal(const struct shim_ties *ties, uint64_t span);
void shim_ties_release(const struct shim_ties *ties);

/* When RECORD has no unfinished child, or can have no further one. */
void shim_accesses_forget(struct shim_record *record);

#endif
