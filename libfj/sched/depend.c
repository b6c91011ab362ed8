#include "libfj/sched/depend.h"

#include "libfj/sched/sequence.h"

#include <string.h>

struct access {
    struct fj_node *node;
    uint64_t kind : 8, serial : 56;
};

enum {
    FIRST_CAPACITY = 8,
    FEW = 3,
    FIRST_LIST_CAPACITY = FJ_SMALLEST_BLOCK / sizeof(struct access),
};

/* The accesses to one address, oldest first. Those from `first` on are the current set: one write,
 * or several that may run together, and follow the access just before them. Only a worker that is
 * alone keeps older ones, since its waits prefer every task that they conflict with. */
struct entry {
    const void *address;
    uint32_t count; /* 0 in an empty slot */
    uint32_t first : 31, has_many : 1;
    union {
        struct access few[FEW];
        struct {
            struct access *many;
            size_t capacity;
        };
    };
};

/* Open addressing. Entries whose tasks have ended leave when the table is rebuilt. */
struct fj_accesses {
    size_t used, capacity;
    struct access everything; /* the newest FJ_WRITE_ALL */
    _Alignas(64) struct entry entry[];
};

static struct access access_by(struct fj_node *node, enum fj_access_kind kind)
{
    return (struct access){node, kind, node->serial};
}

static struct fj_node_ref node_of(struct access access)
{
    return (struct fj_node_ref){access.node, access.serial};
}

static bool is_live(struct access access)
{
    return fj_node_is_live(node_of(access));
}

static bool conflict(enum fj_access_kind a, enum fj_access_kind b)
{
    return a != b || a == FJ_WRITE;
}

static size_t table_size(size_t capacity)
{
    return sizeof(struct fj_accesses) + capacity * sizeof(struct entry);
}

static struct fj_accesses *new_table(struct fj_worker *worker, size_t capacity)
{
    struct fj_accesses *table = fj_block_take_sized(&worker->blocks, table_size(capacity));
    table->used = 0;
    table->capacity = capacity;
    table->everything = (struct access){.kind = FJ_WRITE};
    for (size_t i = 0; i < capacity; i++)
        table->entry[i].count = 0;
    return table;
}

FJ_INLINE struct entry *find(struct fj_accesses *table, const void *address)
{
    size_t at = fj_hash(address) >> (64 - __builtin_ctzll(table->capacity));
    while (table->entry[at].count && table->entry[at].address != address)
        at = (at + 1) & (table->capacity - 1);
    return &table->entry[at];
}

static struct access *list_of(struct entry *entry)
{
    return entry->has_many ? entry->many : entry->few;
}

static void free_list(struct fj_worker *worker, struct entry *entry)
{
    if (entry->has_many)
        fj_block_give_sized(&worker->blocks, entry->many, entry->capacity * sizeof *entry->many);
    entry->has_many = false;
}

/* It drops the ended accesses that it passes, so that nobody passes them again. */
static bool has_live_access(struct entry *entry)
{
    const struct access *list = list_of(entry);
    for (; !is_live(list[entry->count - 1]); entry->count--)
        if (entry->count - 1 == entry->first)
            return false;
    return true;
}

static void follow_set(struct fj_worker *worker, struct fj_node *node, struct entry *entry)
{
    const struct access *list = list_of(entry);
    for (uint32_t i = entry->first, count = entry->count; i < count; i++)
        fj_node_follow(worker, node, node_of(list[i]));
}

/* Keeps the newest access, and the one that the current set follows, in any case. */
static void drop_ended(struct entry *entry)
{
    struct access *list = list_of(entry);
    uint32_t kept = 0, first = entry->first;
    for (uint32_t i = 0; i < entry->count; i++) {
        if (i + 1 == first || i + 1 == entry->count || is_live(list[i]))
            list[kept++] = list[i];
        if (i + 1 == first)
            entry->first = kept;
    }
    entry->count = kept;
}

/* Leaves at least as much room as there are accesses. */
static FJ_NOINLINE void make_room(struct fj_worker *worker, struct entry *entry)
{
    size_t capacity = FIRST_LIST_CAPACITY;
    if (entry->has_many) {
        drop_ended(entry);
        if (2 * (size_t)entry->count <= entry->capacity)
            return;
        capacity = 2 * entry->capacity;
    }
    struct access *larger = fj_block_take_sized(&worker->blocks, capacity * sizeof *larger);
    memcpy(larger, list_of(entry), entry->count * sizeof *larger);
    free_list(worker, entry);
    entry->has_many = true;
    entry->many = larger;
    entry->capacity = capacity;
}

FJ_INLINE void append(struct fj_worker *worker, struct entry *entry, struct access access)
{
    if (FJ_UNLIKELY(entry->count == (entry->has_many ? entry->capacity : FEW)))
        make_room(worker, entry);
    list_of(entry)[entry->count++] = access;
}

/* Adds a node that stands for the whole set, so that two sets need m + n edges and not m x n. */
static FJ_NOINLINE void join_set(struct fj_worker *worker, struct entry *entry)
{
    struct fj_node *join = fj_node_new(worker, FJ_JOIN_NODE, NULL);
    struct access access = access_by(join, list_of(entry)[entry->first].kind);
    follow_set(worker, join, entry);
    fj_node_commit(worker, join);
    append(worker, entry, access);
}

/* Makes ACCESS the whole of the current set. */
FJ_INLINE void begin_set(struct fj_worker *worker, struct entry *entry, struct access access)
{
    if (FJ_UNLIKELY(worker->is_alone) && has_live_access(entry)) {
        append(worker, entry, access);
    } else {
        struct access before = list_of(entry)[entry->count - 1];
        if (entry->has_many && entry->capacity > FIRST_LIST_CAPACITY)
            free_list(worker, entry);
        struct access *list = list_of(entry);
        list[0] = before;
        entry->count = access.kind == FJ_WRITE ? 1 : 2;
        list[entry->count - 1] = access;
    }
    entry->first = entry->count - 1;
}

/* For the wait of a worker that is alone. A task has outlasted every set before its own. */
static FJ_NOINLINE void await_conflicting(struct fj_worker *worker, struct entry *entry,
                                          enum fj_access_kind kind)
{
    const struct access *list = list_of(entry), *ended = NULL;
    for (uint32_t i = conflict(kind, list[entry->first].kind) ? entry->count : entry->first;
         i-- > 0 && !(ended && conflict(ended->kind, list[i].kind));) {
        if (!is_live(list[i]))
            ended = &list[i];
        else if (conflict(kind, list[i].kind))
            fj_sequence_await(worker, list[i].node);
    }
}

static bool waits_alone(const struct fj_worker *worker, const struct fj_node *node)
{
    return FJ_UNLIKELY(worker->is_alone) && node->kind == FJ_WAIT_NODE;
}

static FJ_NOINLINE struct fj_accesses *rebuild(struct fj_worker *worker, struct fj_accesses *old)
{
    size_t live = 0, capacity = FIRST_CAPACITY;
    for (struct entry *entry = old->entry; entry < old->entry + old->capacity; entry++) {
        if (entry->count && has_live_access(entry))
            old->entry[live++] = *entry;
        else if (entry->count)
            free_list(worker, entry);
    }
    while (capacity < 3 * live)
        capacity *= 2;
    struct fj_accesses *table = new_table(worker, FJ_MAX(capacity, FJ_MIN(2 * old->capacity, 256)));
    table->used = live;
    table->everything = old->everything;
    for (size_t i = 0; i < live; i++)
        *find(table, old->entry[i].address) = old->entry[i];
    fj_block_give_sized(&worker->blocks, old, table_size(old->capacity));
    return table;
}

static FJ_NOINLINE void declare_write_all(struct fj_worker *worker, struct fj_frame *frame,
                                          struct fj_node *node)
{
    struct fj_accesses *table = frame->accesses;
    fj_node_follow(worker, node, node_of(table->everything));
    for (struct entry *entry = table->entry; entry < table->entry + table->capacity; entry++) {
        if (entry->count && waits_alone(worker, node))
            await_conflicting(worker, entry, FJ_WRITE);
        if (entry->count)
            follow_set(worker, node, entry);
    }
    fj_accesses_forget(worker, frame);
    frame->accesses = new_table(worker, FIRST_CAPACITY);
    frame->accesses->everything = access_by(node, FJ_WRITE);
}

void fj_access_declare(struct fj_worker *worker, struct fj_node *node, const void *address,
                       enum fj_access_kind kind)
{
    struct fj_frame *frame = worker->frame->task_frame;
    if (!frame->accesses) {
        frame->accesses = new_table(worker, FIRST_CAPACITY);
        frame->has_extras = true;
    }
    if (kind == FJ_WRITE_ALL)
        return declare_write_all(worker, frame, node);
    if (4 * frame->accesses->used >= 3 * frame->accesses->capacity)
        frame->accesses = rebuild(worker, frame->accesses);
    struct fj_accesses *table = frame->accesses;
    struct entry *entry = find(table, address);
    if (!entry->count) {
        *entry = (struct entry){address, 1, .few = {table->everything}};
        table->used++;
    }
    if (waits_alone(worker, node))
        await_conflicting(worker, entry, kind);
    struct access newest = list_of(entry)[entry->count - 1];
    if (newest.node == node && newest.serial == node->serial) {
        if (newest.kind == kind || newest.kind == FJ_WRITE)
            return;
        kind = FJ_WRITE; /* a task that names an address in two ways conflicts with everybody */
    }
    if (!conflict(kind, newest.kind)) {
        fj_node_follow(worker, node, node_of(list_of(entry)[entry->first - 1]));
        return append(worker, entry, access_by(node, kind));
    }
    if (kind == FJ_WRITE) {
        follow_set(worker, node, entry);
    } else {
        if (entry->count - entry->first > 1)
            join_set(worker, entry);
        fj_node_follow(worker, node, node_of(list_of(entry)[entry->count - 1]));
    }
    begin_set(worker, entry, access_by(node, kind));
}

bool fj_access_is_blocked(const struct fj_frame *task_frame, const void *address,
                          enum fj_access_kind kind)
{
    struct fj_accesses *table = task_frame->accesses;
    if (!table)
        return false;
    if (kind == FJ_WRITE_ALL)
        return true;
    struct entry *entry = find(table, address);
    if (!entry->count)
        return is_live(table->everything);
    const struct access *set = &list_of(entry)[entry->first];
    return conflict(kind, set->kind) ? has_live_access(entry) : is_live(set[-1]);
}

void fj_accesses_forget(struct fj_worker *worker, struct fj_frame *task_frame)
{
    struct fj_accesses *table = task_frame->accesses;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entry[i].count)
            free_list(worker, &table->entry[i]);
    fj_block_give_sized(&worker->blocks, table, table_size(table->capacity));
    task_frame->accesses = NULL;
}
