#include "omp/threadprivate.h"

#include "libfj/base/fail.h"
#include "libfj/base/sanitizer.h"
#include "omp/settings/stripes.h"
#include "omp/thread_ids.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct variable {
    void *original;
    struct fjomp_lifetime lifetime;
    size_t size;   /* or 0 until a thread asks */
    void *initial; /* its bytes at that time, or NULL if they were zeros */
};

/* A thread's instances: a hash table with linear probing, at most half full. */
struct fjomp_instances {
    size_t mask, count;
    struct instance {
        void *original, *address;
        struct fjomp_lifetime lifetime;
    } slots[];
};

static void *variables; /* a tree, guarded by the stripe of its own address */
static pthread_key_t exit_key;

static int compare(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct variable *)left)->original;
    uintptr_t b = (uintptr_t)((const struct variable *)right)->original;
    return (a > b) - (a < b);
}

static struct variable *variable_at(void *original)
{
    struct variable key = {.original = original}, **found = tsearch(&key, &variables, compare);
    if (!found)
        fj_fatal("out of memory: cannot record a threadprivate variable");
    if (*found == &key)
        *found = memcpy(fj_allocate(sizeof key), &key, sizeof key);
    return *found;
}

static unsigned lock_variables(void)
{
    unsigned stripe = fjomp_take_stripe(&variables);
    fj_sanitizer_acquire(&variables);
    return stripe;
}

static void unlock_variables(unsigned stripe)
{
    fj_sanitizer_release(&variables);
    fjomp_release_stripe(stripe);
}

void fjomp_threadprivate_register(void *original, const struct fjomp_lifetime *lifetime)
{
    unsigned stripe = lock_variables();
    variable_at(original)->lifetime = *lifetime;
    unlock_variables(stripe);
}

static struct variable describe(void *original, size_t size)
{
    unsigned stripe = lock_variables();
    struct variable *variable = variable_at(original);
    if (variable->size == 0 && size > 0) {
        const char *bytes = original;
        variable->size = size;
        if (bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0)
            variable->initial = memcpy(fj_allocate(size), original, size);
    }
    struct variable description = *variable;
    unlock_variables(stripe);
    if (size > description.size)
        fj_fatal("a threadprivate common block has %zu bytes in one place and %zu in another",
                 description.size, size);
    return description;
}

static void *make_copy(const struct variable *variable)
{
    const struct fjomp_lifetime *lifetime = &variable->lifetime;
    /* The type's alignment is unknown, but it divides both the address and the size. */
    size_t alignment = fj_alignment_of((uintptr_t)variable->original | variable->size | 4096);
    void *copy = fj_allocate_aligned(FJ_MAX(alignment, FJ_APART),
                                     fj_round_up(FJ_MAX(variable->size, 1), FJ_APART));
    if (variable->initial)
        memcpy(copy, variable->initial, variable->size);
    else
        memset(copy, 0, variable->size);
    if (lifetime->construct)
        lifetime->construct(copy, lifetime->length);
    else if (lifetime->copy)
        lifetime->copy(copy, variable->original, lifetime->length);
    return copy;
}

static struct instance *slot_for(struct fjomp_instances *table, const void *original)
{
    size_t at = fj_hash(original) >> 32 & table->mask;
    while (table->slots[at].original != original && table->slots[at].original)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

/* All are destroyed before any is freed, since a destructor may use another variable. */
static void at_thread_exit(void *value)
{
    struct fjomp_instances *table = value;
    size_t bytes = sizeof *table + (table->mask + 1) * sizeof *table->slots;
    struct fjomp_instances *doomed = memcpy(fj_allocate(bytes), table, bytes);
    fj_thread_attach()->openmp.instances = table;
    for (struct instance *at = doomed->slots; at <= doomed->slots + doomed->mask; at++)
        if (at->address != at->original && at->lifetime.destroy)
            at->lifetime.destroy(at->address, at->lifetime.length);
    free(doomed);
    table = fj_self->openmp.instances;
    for (struct instance *at = table->slots; at <= table->slots + table->mask; at++)
        if (at->address != at->original)
            free(at->address);
    free(table);
    fj_self->openmp.instances = NULL;
    pthread_setspecific(exit_key, NULL);
}

static void create_key(void)
{
    exit_key = fjomp_create_exit_key(at_thread_exit);
}

static struct fjomp_instances *grow(struct fjomp_instances *old)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    size_t slots = old ? 2 * (old->mask + 1) : 8;
    struct fjomp_instances *table = fj_allocate_lines(sizeof *table + slots * sizeof *table->slots);
    table->mask = slots - 1;
    table->count = old ? old->count : 0;
    for (size_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i].original)
            *slot_for(table, old->slots[i].original) = old->slots[i];
    free(old);
    pthread_setspecific(exit_key, table);
    return fj_thread_attach()->openmp.instances = table;
}

static FJ_NOINLINE void *add_instance(void *original, size_t size)
{
    struct variable variable = describe(original, size);
    void *address = fjomp_thread_id() == 0 ? original : make_copy(&variable);
    struct fjomp_instances *table = fj_self->openmp.instances;
    if (!table || 2 * table->count > table->mask)
        table = grow(table);
    table->count++;
    *slot_for(table, original) = (struct instance){original, address, variable.lifetime};
    return address;
}

void *fjomp_threadprivate(void *original, size_t size)
{
    struct fjomp_instances *table = fj_self->openmp.instances;
    void *address = table ? slot_for(table, original)->address : NULL;
    return FJ_LIKELY(address) ? address : add_instance(original, size);
}
