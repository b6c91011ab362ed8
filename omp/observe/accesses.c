#include "omp/observe/accesses.h"

#include "libfj/base/fail.h"

#include <search.h>
#include <stdlib.h>

/* The end of one writer of an address, or of a set of tasks that may use it together. */
struct link {
    struct fjomp_junction junction;
    _Atomic uint64_t references;
    fj_lock lock;             /* guards `last` */
    struct fjomp_moment last; /* when the last of them ended */
};

struct fjomp_tie {
    struct link *link;
    bool signals;
};

struct usage {
    const void *address;
    enum fj_access_kind kind;
    struct link *newest, *before; /* the newest set, and what it follows */
};

struct fjomp_accesses {
    void *tree;              /* of entries */
    struct link *everything; /* the newest write to all memory */
};

static struct link *hold(struct link *link)
{
    if (link)
        fj_add(&link->references, 1, relaxed);
    return link;
}

static struct link *new_link(void)
{
    return fj_allocate_zeroed(1, sizeof(struct link));
}

static void release(struct link *link)
{
    if (link && fj_sub(&link->references, 1, acq_rel) == 1)
        free(link);
}

static void add_tie(struct fjomp_ties *ties, struct link *link, bool signals)
{
    if (!link)
        return;
    if ((ties->count & (ties->count - 1)) == 0)
        ties->tie = fj_reallocate(ties->tie, 2 * ties->count, sizeof *ties->tie);
    ties->tie[ties->count++] = (struct fjomp_tie){hold(link), signals};
}

static int compare(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct usage *)a)->address;
    uintptr_t right = (uintptr_t)((const struct usage *)b)->address;
    return (left > right) - (left < right);
}

static void free_entry(void *item)
{
    struct usage *entry = item;
    release(entry->newest);
    release(entry->before);
    free(entry);
}

static struct usage *entry_for(struct fjomp_accesses *table, const void *address)
{
    struct usage key = {.address = address, .kind = FJ_WRITE};
    struct usage **slot = tsearch(&key, &table->tree, compare);
    if (!slot)
        fj_fatal("out of memory: cannot record a dependence");
    if (*slot == &key) {
        key.newest = hold(table->everything);
        *slot = fj_allocate(sizeof key);
        **slot = key;
    }
    return *slot;
}

static void write_all(struct fjomp_accesses *table, struct fjomp_ties *ties)
{
    while (table->tree) {
        struct usage *entry = *(struct usage **)table->tree;
        add_tie(ties, entry->newest, false);
        tdelete(entry, &table->tree, compare);
        free_entry(entry);
    }
    add_tie(ties, table->everything, false);
    struct link *old = table->everything;
    add_tie(ties, table->everything = hold(new_link()), true);
    release(old);
}

struct declaration {
    struct fjomp_accesses *table;
    struct fjomp_ties *ties;
};

static void declare(void *visitor, const void *address, enum fj_access_kind kind)
{
    const struct declaration *declaration = visitor;
    if (kind == FJ_WRITE_ALL) {
        write_all(declaration->table, declaration->ties);
        return;
    }
    struct usage *entry = entry_for(declaration->table, address);
    if (kind == FJ_WRITE || kind != entry->kind) {
        release(entry->before);
        entry->before = entry->newest;
        entry->newest = hold(new_link());
        entry->kind = kind;
    }
    add_tie(declaration->ties, entry->before, false);
    add_tie(declaration->ties, entry->newest, true);
}

void fjomp_ties_declare(struct fjomp_ties *ties, struct fjomp_record *parent,
                        const struct fjomp_dependence *list, size_t count)
{
    if (!fjomp_observed_by(FJOMP_TRACE | FJOMP_PROFILE | FJOMP_SANITIZER))
        return;
    if (!parent->accesses)
        parent->accesses = fj_allocate_zeroed(1, sizeof *parent->accesses);
    for (size_t i = 0; i < count; i++)
        declare(&(struct declaration){parent->accesses, ties}, list[i].address, list[i].kind);
}

void fjomp_ties_join(struct fjomp_ties *before, struct fjomp_ties *after)
{
    if (!fjomp_observed_by(FJOMP_PROFILE | FJOMP_SANITIZER))
        return;
    struct link *link = new_link();
    add_tie(before, link, true);
    add_tie(after, link, false);
}

static struct fjomp_moment last_end(struct link *link)
{
    fj_lock_take(&link->lock);
    struct fjomp_moment last = link->last;
    fj_lock_release(&link->lock);
    return last;
}

void fjomp_ties_await(const struct fjomp_ties *ties, struct fjomp_record *record, bool arrows)
{
    for (const struct fjomp_tie *tie = ties->tie; tie != ties->tie + ties->count; tie++) {
        if (tie->signals)
            continue;
        fjomp_await(&tie->link->junction, record);
        if (arrows && fjomp_observed_by(FJOMP_TRACE))
            fjomp_trace_arrow(fjomp_track(), FJOMP_DEPENDENCE_ARROW, last_end(tie->link));
    }
}

void fjomp_ties_signal(const struct fjomp_ties *ties, uint64_t span)
{
    const struct fjomp_track *track = fjomp_track();
    for (const struct fjomp_tie *tie = ties->tie; tie != ties->tie + ties->count; tie++) {
        struct link *link = tie->link;
        if (!tie->signals)
            continue;
        fjomp_signal(&link->junction, span);
        if (track && fjomp_observed_by(FJOMP_TRACE)) {
            fj_lock_take(&link->lock);
            if (track->now > link->last.time)
                link->last = (struct fjomp_moment){track->now, track->number};
            fj_lock_release(&link->lock);
        }
    }
}

void fjomp_ties_release(const struct fjomp_ties *ties)
{
    for (size_t i = 0; i < ties->count; i++)
        release(ties->tie[i].link);
    free(ties->tie);
}

void fjomp_accesses_forget(struct fjomp_record *record)
{
    if (!record->accesses)
        return;
    tdestroy(record->accesses->tree, free_entry);
    release(record->accesses->everything);
    free(record->accesses);
    record->accesses = NULL;
}
