/* Dependences. The scheduler's own graph will not do: it has no edge from a task that has ended. */
#include "libfj/base/fail.h"
#include "omp/observe/notify.h"

#include <search.h>

/* One writer of an address, or the tasks that may use it together. */
struct set {
    struct fjomp_point end;
    _Atomic uint64_t references;
    /* Only for their parent's thread, while the table has the set, and if a listener asks. */
    struct fjomp_task_record **tasks;
    size_t count;
};

struct fjomp_edge {
    struct set *set;
    bool is_member; /* and otherwise a successor */
};

struct usage {
    const void *address;
    enum fj_access_kind kind;
    struct set *newest, *before; /* the newest set, and what it follows */
};

struct fjomp_accesses {
    void *tree;             /* of usages */
    struct set *everything; /* the newest write to all memory */
};

static struct set *hold(struct set *set)
{
    if (set)
        fj_add(&set->references, 1, relaxed);
    return set;
}

static struct set *new_set(void)
{
    struct set *set = fj_allocate(sizeof *set);
    *set = (struct set){.end.is_dependence = true, .references = 1};
    return set;
}

static void drop(struct set *set)
{
    if (set && fj_sub(&set->references, 1, acq_rel) == 1) {
        for (size_t i = 0; i < set->count; i++)
            fjomp_record_drop(set->tasks[i]);
        free(set->tasks);
        fjomp_point_destroy(&set->end);
        free(set);
    }
}

/* Makes room for one more in an array that doubles. */
static void *grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : fj_reallocate(array, FJ_MAX(2 * count, 1), size);
}

static void add_edge(struct fjomp_edges *edges, struct set *set, bool is_member)
{
    edges->edge = grow(edges->edge, edges->count, sizeof *edges->edge);
    edges->edge[edges->count++] = (struct fjomp_edge){hold(set), is_member};
}

static void join(struct fjomp_task_record *task, struct set *set)
{
    add_edge(&task->edges, set, true);
    bool wanted = false;
    for (const struct fjomp_listener **each = fjomp_listeners; *each; each++)
        wanted |= (*each)->predecessor != NULL;
    if (wanted) {
        set->tasks = grow(set->tasks, set->count, sizeof(void *));
        set->tasks[set->count++] = fjomp_record_hold(task);
    }
}

/* It forgets the complete ones, or each of many successors would pass over them all. */
static void follow(struct fjomp_thread_record *thread, struct fjomp_task_record *task,
                   struct set *set)
{
    if (!set)
        return;
    add_edge(&task->edges, set, false);
    for (size_t i = 0; i < set->count;) {
        struct fjomp_task_record *earlier = set->tasks[i];
        if (fj_load(&earlier->unfinished, relaxed) == 0) {
            set->tasks[i] = set->tasks[--set->count];
            fjomp_record_drop(earlier);
            continue;
        }
        if (earlier != task)
            FJOMP_NOTIFY(predecessor, thread, earlier, task);
        i++;
    }
}

static int compare(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct usage *)a)->address;
    uintptr_t right = (uintptr_t)((const struct usage *)b)->address;
    return (left > right) - (left < right);
}

static void free_usage(void *item)
{
    struct usage *usage = item;
    drop(usage->newest);
    drop(usage->before);
    free(usage);
}

static struct usage *usage_of(struct fjomp_accesses *table, const void *address)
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

static void write_all(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    struct fjomp_accesses *table = thread->running->accesses;
    while (table->tree) {
        struct usage *usage = *(struct usage **)table->tree;
        follow(thread, task, usage->newest);
        tdelete(usage, &table->tree, compare);
        free_usage(usage);
    }
    follow(thread, task, table->everything);
    drop(table->everything);
    join(task, table->everything = new_set());
}

void fjomp_edges_declare(struct fjomp_thread_record *thread, struct fjomp_task_record *task)
{
    struct fjomp_task_record *parent = thread->running;
    for (size_t i = 0; i < task->what.dependence_count; i++) {
        const struct fjomp_dependence *dependence = &task->what.dependences[i];
        if (!parent->accesses)
            parent->accesses = fj_allocate_zeroed(1, sizeof *parent->accesses);
        if (dependence->kind == FJ_WRITE_ALL) {
            write_all(thread, task);
            continue;
        }
        struct usage *usage = usage_of(parent->accesses, dependence->address);
        if (dependence->kind == FJ_WRITE || dependence->kind != usage->kind) {
            drop(usage->before);
            *usage = (struct usage){usage->address, dependence->kind, new_set(), usage->newest};
        }
        follow(thread, task, usage->before);
        join(task, usage->newest);
    }
}

void fjomp_edges_acquire(struct fjomp_thread_record *thread, const struct fjomp_edges *edges)
{
    for (size_t i = 0; i < edges->count; i++)
        if (!edges->edge[i].is_member)
            fjomp_point_acquire(thread, &edges->edge[i].set->end);
}

void fjomp_edges_release(struct fjomp_thread_record *thread, const struct fjomp_edges *edges)
{
    for (size_t i = 0; i < edges->count; i++)
        if (edges->edge[i].is_member)
            fjomp_point_release(thread, &edges->edge[i].set->end);
}

void fjomp_edges_destroy(struct fjomp_edges *edges)
{
    for (size_t i = 0; i < edges->count; i++)
        drop(edges->edge[i].set);
    free(edges->edge);
}

void fjomp_accesses_forget(struct fjomp_task_record *task)
{
    struct fjomp_accesses *table = task->accesses;
    if (!table)
        return;
    task->accesses = NULL;
    tdestroy(table->tree, free_usage);
    drop(table->everything);
    free(table);
}
