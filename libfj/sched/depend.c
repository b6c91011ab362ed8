#include "libfj/sched/depend.h"

#include "libfj/sched/frame.h"

#include <string.h>

enum { FIRST_CAPACITY = 8, FIRST_SET_CAPACITY = FJ_SMALLEST_BLOCK / sizeof(struct fj_node_ref) };

/* The newest tasks to access one address: one writer, or a set that may run together. */
struct entry {
    const void *address;
    uint32_t kind; /* 0 in an empty slot */
    uint32_t count;
    struct fj_node_ref before; /* what each member of the set follows */
    union {
        struct fj_node_ref only; /* while count is at most 1 */
        struct {
            struct fj_node_ref *many;
            size_t capacity;
        };
    };
};

/* Open addressing. Entries whose tasks have ended leave when the table is rebuilt. */
struct fj_accesses {
    size_t used, capacity;
    struct fj_node_ref everything; /* the newest FJ_WRITE_ALL */
    struct entry entry[];
};

static size_t table_size(size_t capacity)
{
    return sizeof(struct fj_accesses) + capacity * sizeof(struct entry);
}

static struct fj_accesses *new_table(struct fj_worker *worker, size_t capacity)
{
    struct fj_accesses *table = fj_block_take_sized(&worker->blocks, table_size(capacity));
    memset(table, 0, table_size(capacity));
    table->capacity = capacity;
    return table;
}

static struct entry *find(struct fj_accesses *table, const void *address)
{
    size_t at = fj_hash(address) >> (64 - __builtin_ctzll(table->capacity));
    while (table->entry[at].kind && table->entry[at].address != address)
        at = (at + 1) & (table->capacity - 1);
    return &table->entry[at];
}

static struct fj_node_ref *members(struct entry *entry)
{
    return entry->count > 1 ? entry->many : &entry->only;
}

static bool is_live(struct entry *entry)
{
    struct fj_node_ref *member = members(entry);
    for (uint32_t i = entry->count; i-- > 0;)
        if (fj_node_is_live(member[i]))
            return true;
    return false;
}

static void empty_set(struct fj_worker *worker, struct entry *entry)
{
    if (entry->count > 1)
        fj_block_give_sized(&worker->blocks, entry->many, entry->capacity * sizeof *entry->many);
    entry->count = 0;
}

static void follow_set(struct fj_worker *worker, struct fj_node *node, struct entry *entry)
{
    struct fj_node_ref *member = members(entry);
    for (uint32_t i = 0; i < entry->count; i++)
        fj_node_follow(worker, node, member[i]);
}

/* Drops the members that have ended, and leaves at least as much room as there are members. */
static void make_room(struct fj_worker *worker, struct entry *entry)
{
    uint32_t live = 0;
    for (uint32_t i = 0; i < entry->count; i++)
        if (fj_node_is_live(entry->many[i]) || i + 1 == entry->count)
            entry->many[live++] = entry->many[i];
    entry->count = live;
    if (2 * (size_t)live <= entry->capacity)
        return;
    size_t size = entry->capacity * sizeof *entry->many;
    void *larger = memcpy(fj_block_take_sized(&worker->blocks, 2 * size), entry->many, size);
    fj_block_give_sized(&worker->blocks, entry->many, size);
    entry->many = larger;
    entry->capacity *= 2;
}

static void join_set(struct fj_worker *worker, struct entry *entry, struct fj_node *node)
{
    if (entry->count == 0 || (entry->count == 1 && !fj_node_is_live(entry->only))) {
        entry->only = fj_node_ref(node);
        entry->count = 1;
        return;
    }
    if (entry->count == 1) {
        struct fj_node_ref first = entry->only;
        entry->many = fj_block_take(&worker->blocks, 0, 0);
        entry->capacity = FIRST_SET_CAPACITY;
        entry->many[0] = first;
    } else if (entry->count == entry->capacity) {
        make_room(worker, entry);
    }
    entry->many[entry->count++] = fj_node_ref(node);
}

/* One node that stands for the whole set, so that two sets need m + n edges rather than m x n. */
static struct fj_node_ref close_set(struct fj_worker *worker, struct entry *entry)
{
    if (entry->count == 1)
        return entry->only;
    struct fj_node *join = fj_node_new(worker, FJ_JOIN_NODE, NULL);
    struct fj_node_ref ref = fj_node_ref(join);
    follow_set(worker, join, entry);
    fj_node_commit(worker, join);
    return ref;
}

static FJ_NOINLINE struct fj_accesses *rebuild(struct fj_worker *worker, struct fj_accesses *old)
{
    size_t live = 0, capacity = FIRST_CAPACITY;
    for (size_t i = 0; i < old->capacity; i++) {
        struct entry *entry = &old->entry[i];
        if (is_live(entry))
            old->entry[live++] = *entry;
        else
            empty_set(worker, entry);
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

static void declare_write_all(struct fj_worker *worker, struct fj_frame *frame,
                              struct fj_node *node)
{
    struct fj_accesses *table = frame->accesses;
    fj_node_follow(worker, node, table->everything);
    for (size_t i = 0; i < table->capacity; i++)
        follow_set(worker, node, &table->entry[i]);
    fj_accesses_forget(worker, frame);
    frame->accesses = new_table(worker, FIRST_CAPACITY);
    frame->accesses->everything = fj_node_ref(node);
}

static bool is_newest_member(struct entry *entry, struct fj_node *node)
{
    struct fj_node_ref newest = members(entry)[entry->count - 1];
    return newest.node == node && newest.serial == node->serial;
}

void fj_access_declare(struct fj_worker *worker, struct fj_node *node, const void *address,
                       enum fj_access_kind kind)
{
    struct fj_frame *frame = worker->frame->task_frame;
    if (!frame->accesses) {
        frame->accesses = new_table(worker, FIRST_CAPACITY);
        frame->has_extras = true;
    }
    if (kind == FJ_WRITE_ALL) {
        declare_write_all(worker, frame, node);
        return;
    }
    if (4 * frame->accesses->used >= 3 * frame->accesses->capacity)
        frame->accesses = rebuild(worker, frame->accesses);
    struct fj_accesses *table = frame->accesses;
    struct entry *entry = find(table, address);
    if (!entry->kind) {
        *entry = (struct entry){address, FJ_WRITE, 1, .only = table->everything};
        table->used++;
    }
    /* A task that names an address in two ways conflicts with everybody. */
    if (is_newest_member(entry, node)) {
        if (entry->kind == kind)
            return;
        kind = FJ_WRITE;
    }
    if (kind == FJ_WRITE) {
        follow_set(worker, node, entry);
        empty_set(worker, entry);
    } else {
        if (kind != entry->kind) {
            entry->before = close_set(worker, entry);
            empty_set(worker, entry);
        }
        fj_node_follow(worker, node, entry->before);
    }
    entry->kind = kind;
    join_set(worker, entry, node);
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
    if (!entry->kind)
        return fj_node_is_live(table->everything);
    return kind == entry->kind && kind != FJ_WRITE ? fj_node_is_live(entry->before)
                                                   : is_live(entry);
}

void fj_accesses_forget(struct fj_worker *worker, struct fj_frame *task_frame)
{
    struct fj_accesses *table = task_frame->accesses;
    for (size_t i = 0; i < table->capacity; i++)
        empty_set(worker, &table->entry[i]);
    fj_block_give_sized(&worker->blocks, table, table_size(table->capacity));
    task_frame->accesses = NULL;
}
