/* What the files that receive the events share. */
#ifndef FJOMP_OBSERVE_NOTIFY_H
#define FJOMP_OBSERVE_NOTIFY_H

#include "omp/observe/listener.h"

/* Ends with NULL. It is complete before fj_watch_state says FJ_WATCHED. */
extern FJ_HIDDEN const struct fjomp_listener *fjomp_listeners[];
extern FJ_HIDDEN const struct fjomp_listener fjomp_sanitizer_listener;

#define FJOMP_NOTIFY(what, ...)                                               \
    for (const struct fjomp_listener **each = fjomp_listeners; *each; each++) \
    (*each)->what ? (*each)->what(__VA_ARGS__) : (void)0

/* The calling thread's, or NULL. A signal handler may ask. */
static inline struct fjomp_thread_record *fjomp_thread_record(void)
{
    return (struct fjomp_thread_record *)fj_self->watcher;
}

/* Returns NULL if nobody listens after all. With NEEDS_TASK, the thread gets an initial task if it
 * is in none. */
struct fjomp_thread_record *fjomp_event_begin(bool needs_task);
void fjomp_event_end(struct fjomp_thread_record **thread);

/* Declares THREAD for the rest of an event's function, or returns from it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define FJOMP_RECEIVE(thread, needs_task)                                          \
    __attribute__((cleanup(fjomp_event_end))) struct fjomp_thread_record *thread = \
        fjomp_event_begin(needs_task);                                             \
    if (!thread)                                                                   \
    return
/* NOLINTEND(bugprone-macro-parentheses) */

void fjomp_spinlock_take(fjomp_spinlock *lock);

static inline void fjomp_spinlock_release(fjomp_spinlock *lock)
{
    fj_store(lock, 0, release);
}

/* For the running task, or for a thread that has none. */
void fjomp_point_release(struct fjomp_thread_record *thread, struct fjomp_point *point);
void fjomp_point_acquire(struct fjomp_thread_record *thread, struct fjomp_point *point);

static inline void fjomp_point_destroy(const struct fjomp_point *point)
{
    fjomp_chain_drop(&point->timing.chain);
}

/* regions.c */

struct fjomp_task_record *fjomp_record_new(struct fjomp_region_record *region);
struct fjomp_task_record *fjomp_record_hold(struct fjomp_task_record *task); /* or NULL */
void fjomp_record_drop(struct fjomp_task_record *task);

/* Makes TASK the running one, and returns to the one before. */
void fjomp_record_push(struct fjomp_thread_record *thread, struct fjomp_task_record *task);
void fjomp_record_pop(struct fjomp_thread_record *thread);

/* Ends the thread's implicit task if that is in its region's last barrier, and then the thread. */
void fjomp_thread_record_end(struct fjomp_thread_record *thread);

/* tasks.c */

void fjomp_detached_restart(void); /* in a child process */

/* work.c */

/* The running task is past its last worksharing construct, however it left. */
void fjomp_work_close(struct fjomp_thread_record *thread);
void fjomp_sequences_free(struct fjomp_region_record *region);

/* dependences.c */

/* TASK is a new child of the running task. */
void fjomp_edges_declare(struct fjomp_thread_record *thread, struct fjomp_task_record *task);
void fjomp_edges_acquire(struct fjomp_thread_record *thread, const struct fjomp_edges *edges);
void fjomp_edges_release(struct fjomp_thread_record *thread, const struct fjomp_edges *edges);
void fjomp_edges_destroy(struct fjomp_edges *edges);

/* When TASK has no unfinished child, or can have no further one. */
void fjomp_accesses_forget(struct fjomp_task_record *task);

#endif
