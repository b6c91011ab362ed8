/* Depend clauses, in the arrays that GCC passes. */
#ifndef SHIM_DEPEND_H
#define SHIM_DEPEND_H

#include "libfj/graph.h"

/* Whether a new child of the running task with these clauses could start now. */
bool shim_depend_is_met(struct fj_worker *worker, void *depend);

/* Gives NODE its edges, and commits it. */
void shim_depend_link(struct fj_worker *worker, struct fj_node *node, void **depend);

/* Runs tasks until shim_depend_is_met would hold. */
void shim_depend_wait(struct fj_worker *worker, void **depend);

#endif
