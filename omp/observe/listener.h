/* A listener hears the events of omp/events.h once they have been matched with their records. Any
 * of its functions may be NULL. Each concerns the calling thread, and unless it names a task, the
 * one that this thread runs. The reports' library depends on this header and those it includes. */
#ifndef FJOMP_OBSERVE_LISTENER_H
#define FJOMP_OBSERVE_LISTENER_H

#include "omp/observe/records.h"

enum fjomp_lock_step {
    FJOMP_LOCK_INIT,
    FJOMP_LOCK_DESTROY,
    FJOMP_LOCK_REQUEST,
    FJOMP_LOCK_ACQUIRED,
    FJOMP_LOCK_NESTED,
    FJOMP_LOCK_UNNESTED,
    FJOMP_LOCK_RELEASE,
};

#define THREAD struct fjomp_thread_record *thread

struct fjomp_listener {
    /* Around whatever else one event causes. */
    void (*enter)(THREAD);
    void (*leave)(THREAD);

    void (*thread_begin)(THREAD); /* in OpenMP */
    void (*thread_end)(THREAD);
    void (*scheduler)(THREAD, enum fj_event event, const void *function);

    void (*release)(THREAD, struct fjomp_point *point);
    void (*acquire)(THREAD, struct fjomp_point *point);

    void (*region_begin)(THREAD, struct fjomp_region_record *region);
    void (*region_end)(THREAD, struct fjomp_region_record *region);

    /* With no construct and no region, it only stands for a depend_wait. */
    void (*task_created)(THREAD, struct fjomp_task_record *task);
    /* Its predecessors that are not complete, if this is not NULL. */
    void (*predecessor)(THREAD, struct fjomp_task_record *earlier, struct fjomp_task_record *task);
    void (*task_begin)(THREAD); /* implicit ones too */
    void (*task_end)(THREAD);   /* for an implicit one, after its region's last barrier */
    void (*task_discarded)(THREAD);
    void (*event_fulfilled)(THREAD, struct fjomp_task_record *task);

    void (*group_begin)(THREAD);
    void (*wait_begin)(THREAD);
    void (*wait_end)(THREAD);

    void (*work_begin)(THREAD, const struct fjomp_new_work *work);
    void (*work_end)(THREAD, const struct fjomp_work_record *work);
    void (*chunk)(THREAD, uint64_t first, uint64_t count);
    void (*doacross)(THREAD, bool is_source, const uint64_t *iteration, unsigned depth);

    void (*lock)(THREAD, enum fjomp_lock_step step, enum fjomp_mutex kind, const void *lock,
                 unsigned hint);

    void (*cancel)(THREAD, int construct, bool activates);
    void (*masked)(THREAD, bool begins);
    void (*reduction)(THREAD, bool begins);
    void (*flush)(THREAD);
    void (*error)(THREAD, bool fatal, const char *message, size_t length);

    void (*forked)(THREAD); /* in the child; THREAD may be NULL */
    void (*process_end)(THREAD);
};

#undef THREAD

/* Which reports are wanted, and how. */
struct fjomp_report_settings {
    bool stats, profile, json;
    const char *trace_path;  /* or NULL */
    const char *output_path; /* or NULL for standard error */
    const char *spool;       /* fjrun's folder for the figures of processes that may die, or NULL */
};

/* The reports' library defines this. It returns NULL if it cannot serve, having said why. */
typedef const struct fjomp_listener *
fjomp_reports_start_fn(const char *version, const struct fjomp_report_settings *settings);

#endif
