/* The threads that run a team's members, other than member 0. The protocols are in workers.c. */
#ifndef FJOMP_WORKERS_H
#define FJOMP_WORKERS_H

#include "omp/team.h"

#include <pthread.h>

/* The pool decides who may assign, release or end a thread. */
struct fjomp_thread {
    FJ_OWN_LINE _Atomic uint32_t state;
    struct fjomp_member *member; /* the one that it is called to run, or NULL to exit */
    uint64_t word;               /* the start word of that team when it was called */
    pthread_t handle;
    int place;                 /* that it is bound to, or -1 */
    int home;                  /* see omp/settings/homes.h; or -1 */
    uint64_t mask;             /* tells the CPU masks that threads were born with apart */
    struct fjomp_thread *next; /* in a list of idle ones */
};

/* Adds up to COUNT new idle threads to the end of a list, whose last link is TAIL, in the order of
 * their creation. Returns 0, or why there are fewer. */
int fjomp_threads_create(struct fjomp_thread **tail, unsigned count, size_t stack_size);

/* THREAD runs MEMBER in each region that includes it. The very next region must. */
void fjomp_thread_assign(struct fjomp_thread *thread, struct fjomp_member *member);

/* Takes the thread of a MEMBER that no region includes now. It counts as idle at once. */
struct fjomp_thread *fjomp_thread_release(struct fjomp_member *member);

/* Until the threads that were released from TEAM have stopped using its memory. */
void fjomp_threads_await_leaving(const struct fjomp_team *team);

/* Ends a list of idle threads, and frees them. The listeners have heard of it on return. Only a
 * program that asked for it JOINS them, since their destructors may need a mutex that it holds. */
void fjomp_threads_end(struct fjomp_thread *list, bool joins);

/* Lets members 1 to team->size - 1 run FN. */
void fjomp_workers_start(struct fjomp_team *team, void (*fn)(void *), void *data);

/* Member 0, after its own tasks: waits for those members and all their tasks. */
void fjomp_workers_gather(struct fjomp_team *team);

#endif
