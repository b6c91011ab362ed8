#include "libfj/sched/depend.h"

#include "libfj/sched/sequence.h"

#include <string.h>

/* Serials leave two bits free, for the kind. */
struct access {
    struct fj_node *node;
    uint64_t serial_and_kind;
};

enum {
    FIRST_CAPACITY = 4,
    SETTLED_CAPACITY = 2048, /* a smaller table grows without looking for ended tasks */
    SLOTS_PER_ENTRY = 4,
    FEW = 3,
    FIRST_LIST_CAPACITY = FJ_SMALLEST_BLOCK / sizeof(struct access),
    READ_AHEAD = 16,
    LONGEST_STRIDE = 4,
};

/* The accesses to one address, oldest first. Those from `first` on are the current set: one write,
 * or several that may run together, and follow the access just before them. Only a worker that is
 * alone keeps older ones, since its waits prefer every task that they conflict with. */
struct entry {
    const void *address;
    uint32_t count;
    uint32_t has_many : 1, first : 31;
    union {
        struct access few[FEW];
        struct {
            struct access *many;
            size_t capacity;
        };
    };
};

/* Entries lie in the order of their first use, in which a program usually comes back to them. Those
 * whose tasks have ended leave when the table is full. A hash index follows them. */
struct fj_accesses {
    size_t used, capacity;
    size_t room;     /* the capacity, less what long lists have taken since it was last full */
    uint32_t *index; /* open addressing: an entry's number plus one, or 0 */
    uint32_t shift;
    uint32_t fetched_to;      /* see read_ahead */
    struct access everything; /* the newest FJ_WRITE_ALL */
    _Alignas(64) struct entry entry[];
};

static struct access access_by(const struct fj_node *node, enum fj_access_kind kind)
{
    return (struct access){(struct fj_node *)node, node->serial + kind};
}

static enum fj_access_kind kind_of(struct access access)
{
    return access.serial_and_kind % FJ_SERIAL_STEP;
}

static struct fj_node_ref node_of(struct access access)
{
    return (struct fj_node_ref){access.node, access.serial_and_kind - kind_of(access)};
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
    return sizeof(struct fj_accesses) +
           capacity * (sizeof(struct entry) + SLOTS_PER_ENTRY * sizeof(uint32_t));
}

/* The slot of the index that leads to ADDRESS, or else the one that should. */
FJ_INLINE uint32_t *slot_for(const struct fj_accesses *table, const void *address)
{
    uint32_t *index = table->index;
    size_t at = fj_hash(address) >> table->shift;
    while (index[at] && table->entry[index[at] - 1].address != address)
        at = (at + 1) & (SLOTS_PER_ENTRY * table->capacity - 1);
    return &index[at];
}

static void build_index(struct fj_accesses *table)
{
    size_t slots = SLOTS_PER_ENTRY * table->capacity;
    table->index = (uint32_t *)(table->entry + table->capacity);
    table->shift = 64 - (unsigned)__builtin_ctzll(slots);
    memset(table->index, 0, slots * sizeof *table->index);
    for (uint32_t i = 0; i < table->used; i++)
        *slot_for(table, table->entry[i].address) = i + 1;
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

FJ_INLINE void follow_set(struct fj_worker *worker, struct fj_node *node, struct entry *entry)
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
        /* Or many of them could pile up after their tasks have ended. */
        struct fj_accesses *table = worker->frame->task_frame->accesses;
        table->room -= FJ_MIN(table->room, capacity * sizeof(struct access) / sizeof *entry);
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
static FJ_NOINLINE struct access join_set(struct fj_worker *worker, struct entry *entry)
{
    struct fj_node *join = fj_node_new(worker, FJ_JOIN_NODE, NULL);
    struct access access = access_by(join, kind_of(list_of(entry)[entry->first]));
    follow_set(worker, join, entry);
    fj_node_commit(worker, join);
    append(worker, entry, access);
    return access;
}

/* Makes ACCESS the whole of the current set. BEFORE is the newest so far. */
FJ_INLINE void begin_set(struct fj_worker *worker, struct entry *entry, struct access before,
                         struct access access)
{
    if (FJ_UNLIKELY(worker->is_alone) && has_live_access(entry)) {
        append(worker, entry, access);
        entry->first = entry->count - 1;
        return;
    }
    if (entry->has_many && FJ_UNLIKELY(entry->capacity > FIRST_LIST_CAPACITY))
        free_list(worker, entry);
    struct access *list = list_of(entry);
    uint32_t first = kind_of(access) != FJ_WRITE;
    if (first)
        list[0] = before;
    list[first] = access;
    entry->first = first;
    entry->count = first + 1;
}

/* For the wait of a worker that is alone. A task has outlasted every set before its own. */
static FJ_NOINLINE void await_conflicting(struct fj_worker *worker, struct entry *entry,
                                          enum fj_access_kind kind)
{
    const struct access *list = list_of(entry), *ended = NULL;
    for (uint32_t i = conflict(kind, kind_of(list[entry->first])) ? entry->count : entry->first;
         i-- > 0 && !(ended && conflict(kind_of(*ended), kind_of(list[i])));) {
        if (!is_live(list[i]))
            ended = &list[i];
        else if (conflict(kind, kind_of(list[i])))
            fj_sequence_await(worker, list[i].node);
    }
}

static bool waits_alone(const struct fj_worker *worker, const struct fj_node *node)
{
    return FJ_UNLIKELY(worker->is_alone) && node->kind == FJ_WAIT_NODE;
}

static void drop_ended_entries(struct fj_worker *worker, struct fj_accesses *table)
{
    struct entry *kept = table->entry, *end = table->entry + table->used;
    for (struct entry *entry = table->entry; entry < end; entry++) {
        if (has_live_access(entry))
            *kept++ = *entry;
        else
            free_list(worker, entry);
    }
    table->used = (size_t)(kept - table->entry);
}

static FJ_NOINLINE struct fj_accesses *enlarge(struct fj_worker *worker, size_t count)
{
    static const struct fj_accesses none = {.everything = {NULL, FJ_WRITE}};
    struct fj_frame *frame = worker->frame->task_frame;
    struct fj_accesses *old = frame->accesses, *table = old;
    size_t capacity = old ? old->capacity : FIRST_CAPACITY, used = 0;
    if (old) {
        if (capacity >= SETTLED_CAPACITY || old->room < capacity)
            drop_ended_entries(worker, old);
        used = old->used;
    }
    while (capacity < 2 * used || capacity < used + count)
        capacity *= 2;
    if (!old || capacity > old->capacity) {
        table = fj_block_take_sized(&worker->blocks, table_size(capacity));
        memcpy(table, old ? old : &none, sizeof *table + used * sizeof *table->entry);
        table->capacity = capacity;
        if (old)
            fj_block_give_sized(&worker->blocks, old, table_size(old->capacity));
    }
    table->room = capacity;
    build_index(table);
    frame->has_extras = true;
    return frame->accesses = table;
}

struct fj_accesses *fj_accesses_reserve(struct fj_worker *worker, size_t count)
{
    struct fj_accesses *table = worker->frame->task_frame->accesses;
    return FJ_LIKELY(table && table->used + count <= table->room) ? table : enlarge(worker, count);
}

/* Empties the table, newest entry first, so that each can still be found in the index. */
static FJ_NOINLINE void declare_write_all(struct fj_worker *worker, struct fj_accesses *table,
                                          struct fj_node *node)
{
    fj_node_follow(worker, node, node_of(table->everything));
    for (; table->used > 0; table->used--) {
        struct entry *entry = &table->entry[table->used - 1];
        if (waits_alone(worker, node))
            await_conflicting(worker, entry, FJ_WRITE);
        follow_set(worker, node, entry);
        free_list(worker, entry);
        *slot_for(table, entry->address) = 0;
    }
    table->everything = access_by(node, FJ_WRITE);
}

/* A maker that the other workers keep up with finds each predecessor's node in one of their caches.
 * While it writes to the entries in order, it fetches several such nodes at a time. */
static void read_ahead(struct fj_accesses *table, size_t number)
{
    size_t next = number + 1, fetched = table->fetched_to;
    if (fetched - next - 1 < READ_AHEAD) /* it is among those fetched last time */
        return;
    size_t end = next - fetched < LONGEST_STRIDE ? FJ_MIN(next + READ_AHEAD, table->used) : next;
    table->fetched_to = (uint32_t)end;
    for (struct entry *entry = table->entry + next; entry < table->entry + end; entry++)
        __builtin_prefetch(list_of(entry)[entry->count - 1].node);
}

void fj_access_declare(struct fj_worker *worker, struct fj_accesses *table, struct fj_node *node,
                       const void *address, enum fj_access_kind kind)
{
    if (FJ_UNLIKELY(kind == FJ_WRITE_ALL))
        return declare_write_all(worker, table, node);
    uint32_t *slot = slot_for(table, address);
    if (!*slot) {
        struct entry *fresh = &table->entry[table->used];
        fresh->address = address;
        fresh->count = 1;
        fresh->has_many = fresh->first = 0;
        fresh->few[0] = table->everything;
        *slot = (uint32_t)++table->used;
    }
    struct entry *entry = &table->entry[*slot - 1];
    if (waits_alone(worker, node))
        await_conflicting(worker, entry, kind);
    struct access *list = list_of(entry), newest = list[entry->count - 1];
    struct access access = access_by(node, kind);
    if (FJ_UNLIKELY(newest.node == node) && node_of(newest).serial == node_of(access).serial) {
        if (kind_of(newest) == kind || kind_of(newest) == FJ_WRITE)
            return;
        /* A task that names an address in two ways conflicts with everybody. */
        access = access_by(node, kind = FJ_WRITE);
    }
    if (!conflict(kind, kind_of(newest))) {
        struct access before = list[entry->first - 1];
        append(worker, entry, access);
        return fj_node_follow(worker, node, node_of(before));
    }
    if (kind == FJ_WRITE) {
        if (!node->edges)
            read_ahead(table, (size_t)(entry - table->entry));
        follow_set(worker, node, entry);
    } else {
        if (FJ_UNLIKELY(entry->count - entry->first > 1))
            newest = join_set(worker, entry);
        fj_node_follow(worker, node, node_of(newest));
    }
    begin_set(worker, entry, newest, access);
}

bool fj_access_is_blocked(const struct fj_frame *task_frame, const void *address,
                          enum fj_access_kind kind)
{
    struct fj_accesses *table = task_frame->accesses;
    if (!table)
        return false;
    if (kind == FJ_WRITE_ALL)
        return true;
    uint32_t slot = *slot_for(table, address);
    if (!slot)
        return is_live(table->everything);
    struct entry *entry = &table->entry[slot - 1];
    const struct access *set = &list_of(entry)[entry->first];
    return conflict(kind, kind_of(*set)) ? has_live_access(entry) : is_live(set[-1]);
}

void fj_accesses_forget(struct fj_worker *worker, struct fj_frame *task_frame)
{
    struct fj_accesses *table = task_frame->accesses;
    for (size_t i = 0; i < table->used; i++)
        free_list(worker, &table->entry[i]);
    fj_block_give_sized(&worker->blocks, table, table_size(table->capacity));
    task_frame->accesses = NULL;
}
