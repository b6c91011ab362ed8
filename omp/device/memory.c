/* The device memory routines. They serve the host, and refuse any other device number. */
#include "omp/device/memory.h"

#include "omp/device/numbers.h"
#include "omp/routines.h"
#include "omp/team.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Each loop of a copy has two or more rounds, so more loops than this would outrun memory. */
enum { MAX_LOOPS = 64 };

/* A run of bytes to copy in each round of a loop nest, whose innermost loop is listed first. */
struct copy {
    char *to;
    const char *from;
    size_t size;
    unsigned depth;
    struct copy_loop {
        size_t rounds, to_step, from_step;
    } loops[MAX_LOOPS];
};

struct fill {
    void *to;
    int value;
    size_t size;
};

/* One end of a rectangular copy, while its dimensions are visited from the innermost. */
struct side {
    const size_t *offsets;
    const size_t *extents;
    size_t step;  /* bytes between neighbours in the current dimension */
    size_t start; /* bytes before the rectangle, in the dimensions so far */
};

void *omp_target_alloc(size_t size, int device)
{
    return fjomp_is_host(device) ? malloc(size) : NULL;
}

void omp_target_free(void *pointer, int device)
{
    if (fjomp_is_host(device))
        free(pointer);
}

static bool is_present(const void *pointer, int device)
{
    return pointer && fjomp_is_host(device);
}

int omp_target_is_present(const void *pointer, int device)
{
    return is_present(pointer, device);
}

int omp_target_is_accessible(const void *pointer, size_t size, int device)
{
    return size && is_present(pointer, device);
}

void *omp_get_mapped_ptr(const void *pointer, int device)
{
    return is_present(pointer, device) ? (void *)pointer : NULL;
}

/* Host memory is its own mapping and can have no other, so these two fail on the host as well. */

int omp_target_disassociate_ptr(FJ_UNUSED const void *pointer, int device)
{
    fjomp_is_host(device);
    return EINVAL;
}

int omp_target_associate_ptr(FJ_UNUSED const void *pointer, FJ_UNUSED const void *device_pointer,
                             FJ_UNUSED size_t size, FJ_UNUSED size_t offset, int device)
{
    fjomp_is_host(device);
    return EINVAL;
}

static void copy_nest(const struct copy *copy, unsigned depth, char *to, const char *from)
{
    if (depth == 0) {
        FJOMP_EVENT(read(from, copy->size));
        FJOMP_EVENT(write(to, copy->size));
        memmove(to, from, copy->size);
        return;
    }
    const struct copy_loop *loop = &copy->loops[depth - 1];
    for (size_t i = 0; i < loop->rounds; i++)
        copy_nest(copy, depth - 1, to + i * loop->to_step, from + i * loop->from_step);
}

static void run_copy(void *data)
{
    const struct copy *copy = data;
    if (copy->size)
        copy_nest(copy, copy->depth, copy->to, copy->from);
}

static void run_fill(void *data)
{
    const struct fill *fill = data;
    FJOMP_EVENT(write(fill->to, fill->size));
    if (fill->size)
        memset(fill->to, fill->value, fill->size);
}

/* Moves SIDE outward to DIMENSION of RANK. False on overflow. */
static bool enter_dimension(struct side *side, int dimension, int rank)
{
    size_t skipped = 0;
    if (dimension + 1 < rank &&
        __builtin_mul_overflow(side->step, side->extents[dimension + 1], &side->step))
        return false;
    return !__builtin_mul_overflow(side->step, side->offsets[dimension], &skipped) &&
           !__builtin_add_overflow(side->start, skipped, &side->start);
}

/* Narrows COPY, which is of the first element of each array, to the rectangle. False if invalid. */
static bool plan_rectangle(struct copy *copy, int rank, const size_t *volume, struct side to,
                           struct side from)
{
    if (rank < 1 || __builtin_mul_overflow(copy->size, volume[rank - 1], &copy->size))
        return false;
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
        if (!enter_dimension(&to, dimension, rank) || !enter_dimension(&from, dimension, rank))
            return false;
        if (volume[dimension] == 0)
            copy->size = 0;
        if (dimension == rank - 1 || volume[dimension] < 2)
            continue;
        if (copy->depth == MAX_LOOPS)
            return false;
        copy->loops[copy->depth++] = (struct copy_loop){volume[dimension], to.step, from.step};
    }
    copy->to += to.start;
    copy->from += from.start;
    return true;
}

static void perform(void (*fn)(void *), void *data, size_t size, const struct fjomp_deferral *later)
{
    if (later)
        later->submit(later, fn, data, size);
    else
        fn(data);
}

static int perform_copy(struct copy *copy, int to_device, int from_device,
                        const struct fjomp_deferral *later)
{
    if (!fjomp_is_host(to_device) || !fjomp_is_host(from_device))
        return EINVAL;
    perform(run_copy, copy, offsetof(struct copy, loops) + copy->depth * sizeof *copy->loops,
            later);
    return 0;
}

/* The loops are left unset, since clearing them would cost more than a small copy. */
static void plan_bytes(struct copy *copy, char *to, const char *from, size_t size)
{
    copy->to = to;
    copy->from = from;
    copy->size = size;
    copy->depth = 0;
}

int fjomp_copy_bytes(void *to, const void *from, size_t size, int to_device, int from_device,
                     const struct fjomp_deferral *later)
{
    struct copy copy;
    plan_bytes(&copy, to, from, size);
    return perform_copy(&copy, to_device, from_device, later);
}

int fjomp_copy_rectangle(struct fjomp_array to, struct fjomp_array from, size_t element_size,
                         int rank, const size_t *volume, const struct fjomp_deferral *later)
{
    if (!to.base && !from.base) /* the caller asks how many dimensions we support */
        return INT_MAX;
    struct copy copy;
    plan_bytes(&copy, (char *)to.base, from.base, element_size);
    if (!plan_rectangle(&copy, rank, volume, (struct side){to.offsets, to.extents, element_size, 0},
                        (struct side){from.offsets, from.extents, element_size, 0}))
        return EINVAL;
    return perform_copy(&copy, to.device, from.device, later);
}

/* It cannot report a failure, so libgomp takes a missing device for the host. */
void *fjomp_fill_bytes(void *to, int value, size_t size, int device,
                       const struct fjomp_deferral *later)
{
    struct fill fill = {to, value, size};
    fjomp_is_host(device);
    perform(run_fill, &fill, sizeof fill, later);
    return to;
}

int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset,
                      int to_device, int from_device)
{
    return fjomp_copy_bytes((char *)to + to_offset, (const char *)from + from_offset, size,
                            to_device, from_device, NULL);
}

int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank,
                           const size_t *volume, const size_t *to_offsets,
                           const size_t *from_offsets, const size_t *to_extents,
                           const size_t *from_extents, int to_device, int from_device)
{
    return fjomp_copy_rectangle((struct fjomp_array){to, to_offsets, to_extents, to_device},
                                (struct fjomp_array){from, from_offsets, from_extents, from_device},
                                element_size, rank, volume, NULL);
}

void *omp_target_memset(void *pointer, int value, size_t size, int device)
{
    return fjomp_fill_bytes(pointer, value, size, device, NULL);
}
