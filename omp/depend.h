/* Depend clauses, in the arrays that GCC passes. */
#ifndef FJOMP_DEPEND_H
#define FJOMP_DEPEND_H

#include "omp/events.h"

/* The clauses as the listeners want them, to be freed. DEPEND may be NULL. */
struct fjomp_dependence *fjomp_depend_list(void **depend, size_t *count);

/* Whether a new child of the running task with these clauses could start now. */
bool fjomp_depend_is_met(struct fj_worker *worker, void *depend);

/* Gives NODE its edges, and commits it. */
void fjomp_depend_link(struct fj_worker *worker, struct fj_node *node, void **depend);

/* Runs tasks until fjomp_depend_is_met would hold. */
void fjomp_depend_wait(struct fj_worker *worker, void **depend);

#endif
