/* What libfj knows about an OS thread, and what happens to that at thread exit and fork(). */
#ifndef FJ_THREAD_H
#define FJ_THREAD_H

#include "libfj/base/base.h"

/* A thread works for two faces of the library, and may be a worker for each at once. */
enum fj_face { FJ_POOLS, FJ_TEAMS, FJ_FACES };

struct fj_thread {
    /* Programs built with fj.h read these. See libfj/native/guard.c. */
    struct {
        uintptr_t old_guard; /* for those of release 0.1 */
        uintptr_t floor;
        uint64_t rest_of_guard;
    } native;

    struct fj_worker *worker[FJ_FACES]; /* the innermost one, or NULL */
    void (*at_exit[FJ_FACES])(void);    /* releases what that face keeps for the thread */
    size_t stack_allowance;             /* how far tasks that run at once may nest, in bytes */
    uintptr_t first_frame;              /* where its stack had reached when it got this record */
    unsigned cpu_share;                 /* for a pool's thread, the CPUs it may fill; else 0 */
    _Atomic unsigned *pools_regions;    /* for a pool's thread, counts the teams that hold one */
    bool is_bound;                      /* by this library, to fewer CPUs than the process has */
    struct fj_watcher *watcher;         /* the listeners' record of it, or NULL */
    struct fj_slot *submitters;         /* one for each pool that it has submitted to */

    /* What its recent waits have shown about its CPU. See backoff.c. */
    struct fj_thread_waiting {
        unsigned spin_ns, shared_yields, lost_slices;
        bool shares_cpu;
        uint64_t avoid_yields_until, regained_cpu_at;
    } waiting;

    /* How many of the program's locks it has taken since it last waited for one. See lock.c. */
    struct fj_thread_takes {
        uint64_t count, since;
    } takes;

    /* Its last turn at a busy lock. See cohort.c. */
    struct fj_thread_cohort {
        const void *lock;
        const _Atomic uint32_t *turn;
        uint32_t successor;
    } cohort;

    /* The last libraries for which it has asked another runtime. See omp/foreign.c. */
    struct fj_thread_foreign {
        struct fj_addresses {
            uintptr_t start, end;
        } asked_for[4];
        unsigned asks;
        bool is_asking;
    } foreign;

    /* What OpenMP keeps for the thread, whatever its team. */
    struct {
        int32_t id_plus_one;               /* see omp/thread_ids.h */
        int home_plus_one;                 /* see omp/settings/homes.h */
        unsigned shown_level, shown_size;  /* when it last displayed its affinity */
        struct fjomp_instances *instances; /* see omp/threadprivate.c */
    } openmp;

    /* What it runs, if the library started it. */
    struct {
        void (*body)(void *);
        void *argument;
        unsigned creators_cpu;
        uint32_t releases; /* see threads.c */
    } start;
};

/* The library's only thread-local variable. It is never NULL: until fj_thread_attach(), it points
 * to a read-only record with no workers. */
extern FJ_EXPORT __thread struct fj_thread *fj_self __attribute__((tls_model("initial-exec")));

/* Whether STACK_POINTER is on the calling thread's own stack, as opposed to a fiber's, and at most
 * half of that (16 allowances) below its first frame. */
static inline bool fj_thread_has_ample_stack(uintptr_t stack_pointer)
{
    size_t allowance = fj_self->stack_allowance;
    return fj_self->first_frame + allowance - stack_pointer < 17 * allowance;
}

/* The calling thread's own record, which lasts until the thread exits. */
struct fj_thread *fj_thread_attach(void);
bool fj_thread_is_attached(void);

/* fj_thread_attach in two steps, for a thread's creator and then the thread. A thread's first call
 * of malloc or free reserves 64 MB of addresses, which a program under `ulimit -v` may need. A
 * STACK_SIZE of 0 means the default. */
struct fj_thread *fj_thread_new(size_t stack_size);
void fj_thread_adopt(struct fj_thread *thread);

#endif
