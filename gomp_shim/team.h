/* Teams and their members. Every thread that has called OpenMP is in one: outside any region, it is
 * the only member of its initial team. A team outlasts its region, and serves the next one. */
#ifndef SHIM_TEAM_H
#define SHIM_TEAM_H

#include "gomp_shim/icvs.h"
#include "gomp_shim/loop.h"
#include "gomp_shim/observe/hooks.h"
#include "gomp_shim/settings/binding.h"
#include "gomp_shim/share.h"
#include "libfj/barrier.h"
#include "libfj/thread.h"

#include <pthread.h>

/* A taskgroup, or the like around an implicit task or a worksharing construct. */
struct shim_group {
    FJ_OWN_LINE struct fj_frame frame;
    uintptr_t *reductions;          /* the innermost registration that applies, or NULL */
    struct shim_group *cancellable; /* the taskgroup that `cancel` means here, or NULL */
    void *own_copies;               /* a worksharing construct's, if this member frees them */
    _Atomic bool cancelled;
    /* A copy of the registration, which every task reads. The original lies on a stack, beside the
     * data that its thread writes for each task. */
    uintptr_t registration[32];
};

/* Bits of shim_member.mode, which is 0 while tasks may take the fast paths. */
enum {
    SHIM_UNDEFERRED = 1, /* outside any region, or in a final task */
    SHIM_GENERAL = 2,    /* a setting needs a look at each task */
};

/* Only the member's own thread uses what follows `worker`. */
struct shim_member {
    struct fj_worker worker; /* its context is the running task's ICVs, or NULL for the region's */
    unsigned char mode;
    bool in_final;
    struct shim_team *team;
    uint64_t singles; /* the number of the last single construct that it met */
    struct shim_share_cursor share;
    struct shim_loop_state loop;
    struct shim_placement placement;

    struct shim_team *solo; /* for its regions of one thread */
    struct shim_team *hot;  /* for its other regions */
    /* Points to `hot`. But a team of one borrows its outer member's, which is idle meanwhile. */
    struct shim_team **hot_slot;
    pthread_t thread;
    struct fj_thread *thread_record; /* for that thread to adopt */

    struct shim_group root;
};

/* What the members share besides their code. It is rewritten only when it differs from the last
 * region's, so it has no padding. */
struct shim_region {
    struct shim_icvs icvs;
    struct shim_member *outer;    /* the member that met the construct, or NULL */
    _Atomic unsigned *extra_busy; /* threads at work in the contention group, less one */
    uintptr_t *reductions;
    unsigned level, active_level;
    unsigned cpus;   /* that this team can expect for itself */
    unsigned policy; /* an omp_proc_bind_t */
};

struct shim_team {
    struct fj_crew crew;

    /* See workers.c. */
    struct shim_start {
        FJ_OWN_LINE _Atomic uint64_t word; /* generation << 32 | size */
        void (*fn)(void *);
        void *data;
        uint64_t first_share, singles; /* where the members' counts begin */
        struct fj_topic between_regions, surplus;
        bool show_affinity;
    } start;

    FJ_OWN_LINE struct shim_region region;
    const struct shim_settings *settings;
    _Atomic uint64_t cancelled_phase; /* in which a loop or sections construct was cancelled */
    struct shim_combined_loop combined;
    struct shim_loop_bans loop_bans;

    /* The primary thread's. */
    FJ_OWN_LINE unsigned size;
    unsigned reserved; /* its part of extra_busy */
    uint32_t gathers;
    void *observed;   /* the observers' record of the region */
    uint64_t started; /* start.word, without a look at its line */
    _Atomic unsigned extra_busy;

    FJ_OWN_LINE _Atomic(void *) copyprivate;
    _Atomic(struct shim_abandoned *) abandoned; /* see reduction.c */
    struct fj_barrier barrier, gather;
    struct shim_shares shares;
};

/* NULL if the thread has not needed its initial team yet. */
static inline struct shim_member *shim_member_if_any(void)
{
    return (struct shim_member *)fj_self->worker[FJ_TEAMS];
}

struct shim_member *shim_member_create_initial(void);

static inline struct shim_member *shim_member(void)
{
    struct shim_member *member = shim_member_if_any();
    return FJ_LIKELY(member) ? member : shim_member_create_initial();
}

static inline struct shim_member *shim_team_member(const struct shim_team *team, unsigned index)
{
    return (struct shim_member *)fj_crew_worker(&team->crew, index);
}

static inline unsigned shim_team_size(const struct shim_team *team)
{
    return fj_load(&team->crew.size, relaxed);
}

static inline const struct shim_icvs *shim_member_icvs(const struct shim_member *member)
{
    return member->worker.context ? member->worker.context : &member->team->region.icvs;
}

/* The running task's, for reading. The first call in a process reads the environment. */
static inline const struct shim_icvs *shim_icvs(void)
{
    return shim_member_icvs(shim_member());
}

/* A team of one member, which has not begun. */
struct shim_team *shim_team_new(void);
struct shim_member *shim_member_new(struct shim_team *team);

/* Ends an idle team's threads, and frees it with every team nested in it. Sets *TEAM to NULL. */
void shim_team_destroy(struct shim_team **team);

/* The calling thread begins, and ends, MEMBER's implicit task. */
void shim_member_begin(struct shim_member *member);
void shim_member_end(struct shim_member *member);

/* Returns false if the region has been cancelled. */
bool shim_barrier(struct shim_member *member);

#endif
