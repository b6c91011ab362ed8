/* Depend clauses. */
#ifndef FJOMP_DEPEND_H
#define FJOMP_DEPEND_H

#include "omp/events.h"

/* A mutexinoutset is a write, so that its tasks run in creation order. */
struct fjomp_dependences {
    const struct fjomp_dependence *list;
    size_t count;
};

/* Whether a new child of the running task with these clauses could start now. */
bool fjomp_depend_is_met(struct fj_worker *worker, struct fjomp_dependences depend);

/* Gives NODE its edges. */
static inline void fjomp_depend_declare(struct fj_worker *worker, struct fj_node *node,
                                        struct fjomp_dependences depend)
{
    struct fj_accesses *table = depend.count ? fj_accesses_reserve(worker, depend.count) : NULL;
    for (size_t i = 0; i < depend.count; i++)
        fj_access_declare(worker, table, node, depend.list[i].address, depend.list[i].kind);
}

/* Runs tasks until fjomp_depend_is_met would hold. The second tells the listeners. */
void fjomp_depend_await(struct fj_worker *worker, struct fjomp_dependences depend);
void fjomp_depend_wait(struct fj_worker *worker, struct fjomp_dependences depend);

#endif
