/* Target and interop constructs, from GCC's lists of maps and arguments. Mapped data stays put. */
#include "omp/device/target.h"
#include "gomp_shim/depend_array.h"

#include "gomp_shim/abi.h"
#include "gomp_shim/device/maps.h"
#include "libfj/base/fail.h"
#include "omp/device/numbers.h"
#include "omp/settings/settings.h"
#include "omp/task.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { TARGET_NOWAIT = 1 };

struct launch {
    void (*fn)(void *);
    void **awaited;        /* dependences to wait for once the copies are made, or NULL */
    unsigned thread_limit; /* 0 for no clause */
};

/* A construct, in terms of memory that is valid only until its entry point returns. */
struct construct {
    struct launch launch;
    size_t count;
    void **addresses;
    const size_t *sizes;
    const unsigned short *kinds;
};

/* A construct's lasting form: one block that ends with the copies of its firstprivate variables. */
struct region {
    struct launch launch;
    void *addresses[];
};

struct layout {
    size_t size;
    size_t alignment;
};

/* ARGUMENTS is a list of words that ends with 0. A value sits above its key, or in the next word.
 */
static unsigned thread_limit_clause(void **arguments)
{
    enum { VALUE_FOLLOWS = 0x80, VALUE_SHIFT = 16, KEY_MASK = 0xff7f, THREAD_LIMIT_KEY = 0x200 };
    while (arguments && *arguments) {
        intptr_t word = (intptr_t)*arguments++;
        intptr_t value = word & VALUE_FOLLOWS ? (intptr_t)*arguments++ : word >> VALUE_SHIFT;
        if ((word & KEY_MASK) == THREAD_LIMIT_KEY)
            return value < 0 ? UINT_MAX : (unsigned)FJ_MIN(value, INT_MAX);
    }
    return 0;
}

/* A construct runs on the host, if its device number lets the program go on. */
static void check_device_clause(int clause)
{
    /* -1 stands for a missing clause, and -2 for if(false) or omp_initial_device. */
    enum { NO_CLAUSE = -1, HOST_CLAUSE = -2 };
    if (clause != HOST_CLAUSE)
        fjomp_is_host(clause == NO_CLAUSE ? FJOMP_DEFAULT_DEVICE : clause);
}

static void run_region(void *data)
{
    struct region *region = data;
    if (region->launch.awaited)
        GOMP_taskwait_depend(region->launch.awaited);
    fjomp_target_run(region->launch.fn, region->addresses, region->launch.thread_limit);
}

/* An absent optional argument of a Fortran procedure has no address, and stays absent. */
static bool is_copied(const struct construct *construct, size_t i)
{
    return fjomp_map_kind(construct->kinds[i]) == FJOMP_MAP_FIRSTPRIVATE && construct->addresses[i];
}

static struct layout bare_layout(const struct construct *construct)
{
    return (struct layout){sizeof(struct region) + construct->count * sizeof(void *),
                           _Alignof(struct region)};
}

/* Makes room for a copy of variable I, and returns its offset. */
static size_t reserve(struct layout *layout, const struct construct *construct, size_t i)
{
    size_t alignment = fjomp_map_alignment(construct->kinds[i]);
    size_t offset = fj_round_up(layout->size, alignment);
    layout->size = offset + construct->sizes[i];
    layout->alignment = FJ_MAX(layout->alignment, alignment);
    return offset;
}

static struct layout full_layout(const struct construct *construct)
{
    struct layout layout = bare_layout(construct);
    for (size_t i = 0; i < construct->count; i++)
        if (is_copied(construct, i))
            reserve(&layout, construct, i);
    return layout;
}

/*
 * Since GCC 13, a firstprivate Fortran array is three entries: its descriptor, its elements (entry
 * I), and an "attach" whose address is that of the descriptor's own slot among the addresses, and
 * whose size counts the words that precede the descriptor's pointer to the elements.
 */
static void attach_elements(struct region *region, const struct construct *construct, size_t i)
{
    size_t next = i + 1;
    if (next == construct->count || fjomp_map_kind(construct->kinds[next]) != FJOMP_MAP_ATTACH)
        return;
    size_t slot =
        ((uintptr_t)construct->addresses[next] - (uintptr_t)construct->addresses) / sizeof(void *);
    if (slot < i && is_copied(construct, slot)) {
        void **descriptor = region->addresses[slot];
        descriptor[construct->sizes[next]] = region->addresses[i];
    }
}

static void make_region(void *block, void *source)
{
    const struct construct *construct = source;
    struct region *region = block;
    struct layout layout = bare_layout(construct);
    region->launch = construct->launch;
    for (size_t i = 0; i < construct->count; i++) {
        region->addresses[i] = construct->addresses[i];
        if (is_copied(construct, i)) {
            char *copy = (char *)block + reserve(&layout, construct, i);
            region->addresses[i] = memcpy(copy, construct->addresses[i], construct->sizes[i]);
            attach_elements(region, construct, i);
        }
    }
}

void GOMP_target_ext(int device, void (*fn)(void *), size_t count, void **addresses, size_t *sizes,
                     unsigned short *kinds, unsigned flags, void **depend, void **arguments)
{
    check_device_clause(device);
    bool nowait = flags & TARGET_NOWAIT;
    struct construct construct = {{fn, nowait ? NULL : depend, thread_limit_clause(arguments)},
                                  count,
                                  addresses,
                                  sizes,
                                  kinds};
    struct layout layout = full_layout(&construct);
    if (!nowait && !depend && layout.size == bare_layout(&construct).size) {
        fjomp_target_run(fn, addresses, construct.launch.thread_limit);
        return;
    }
    if (!nowait) {
        struct region *region = fj_allocate_aligned(layout.alignment, layout.size);
        make_region(region, &construct);
        run_region(region);
        free(region);
        return;
    }
    struct gcc_dependences decoded;
    struct fjomp_task task = {.fn = run_region,
                              .construct = (const void *)fn,
                              .size = layout.size,
                              .alignment = layout.alignment,
                              .target = true};
    if (depend)
        task.depend = gcc_dependences_decode(&decoded, depend);
    fjomp_task_create(fjomp_member_for_target_task(), &task, &construct, make_region, NULL);
    if (depend)
        gcc_dependences_release(&decoded);
}

void GOMP_target(int device, void (*fn)(void *), FJ_UNUSED const void *table,
                 FJOMP_UNUSED_MAPS(unsigned char))
{
    check_device_clause(device);
    fjomp_target_run(fn, addresses, 0);
}

/* With nothing to move, what is left of a data directive is its place among the dependences. */
void GOMP_target_update_ext(int device, FJOMP_UNUSED_MAPS(unsigned short), unsigned flags,
                            void **depend)
{
    check_device_clause(device);
    if (!depend)
        return;
    if (flags & TARGET_NOWAIT)
        GOMP_taskwait_depend_nowait(depend);
    else
        GOMP_taskwait_depend(depend);
}

void GOMP_target_enter_exit_data(int device, size_t count, void **addresses, size_t *sizes,
                                 unsigned short *kinds, unsigned flags, void **depend)
{
    GOMP_target_update_ext(device, count, addresses, sizes, kinds, flags, depend);
}

void GOMP_target_update(int device, FJ_UNUSED const void *table, FJOMP_UNUSED_MAPS(unsigned char))
{
    check_device_clause(device);
}

void GOMP_target_data(int device, FJ_UNUSED const void *table, FJOMP_UNUSED_MAPS(unsigned char))
{
    check_device_clause(device);
}

/* For use_device_ptr, the compiler reads back ADDRESSES, which are already the right ones. */
void GOMP_target_data_ext(int device, FJOMP_UNUSED_MAPS(unsigned short))
{
    check_device_clause(device);
}

void GOMP_target_end_data(void)
{
}

void GOMP_interop(int device, int init_count, struct interop_obj_t ***init,
                  FJ_UNUSED const int *types, FJ_UNUSED const char **preferences,
                  FJ_UNUSED int use_count, FJ_UNUSED struct interop_obj_t **use, int destroy_count,
                  struct interop_obj_t ***destroy, FJ_UNUSED unsigned flags, void **depend)
{
    if (init_count)
        check_device_clause(device);
    for (int i = 0; i < init_count; i++)
        *init[i] = NULL;
    for (int i = 0; i < destroy_count; i++)
        *destroy[i] = NULL;
    if (depend)
        GOMP_taskwait_depend(depend);
}
