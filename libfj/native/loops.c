/* fj_for and fj_reduce. The indices are cut into chunks by their count and the pool's size alone,
 * so a reduction gives the same bits each time. range.c decides which chunks become tasks. */
#include "libfj/base/split.h"
#include "libfj/native/call.h"
#include "libfj/native/threads.h"
#include "libfj/sched/range.h"

#include <stdlib.h>

enum {
    CHUNKS_PER_THREAD = 16,
    LEAST_MORE_CHUNKS = 64, /* so that a small pool too can share out a skewed loop */
    MOST_MORE_CHUNKS = 192,
    LONG_CHUNK = 2048,     /* indices, which even at their cheapest outweigh the cost of a chunk */
    PARTS_BYTES = 1 << 20, /* past this, a reduction makes do with fewer chunks */
    PARTS_PER_THREAD = 2,
    PART_ALIGNMENT = 64,
};

struct loop {
    struct fj_range range;
    struct fj_group *group;
    size_t first;
    struct fj_split split;
    void (*body)(size_t first, size_t end, void *argument);
    void (*fold)(void *part, size_t first, size_t end, void *argument);
    void *argument;
    const void *identity;
    char *parts;
    size_t size, stride;
};

static size_t chunk_first(const struct loop *loop, size_t chunk)
{
    return loop->first + fj_split_start(loop->split, chunk);
}

static void run_chunk(const struct loop *loop, uint64_t chunk)
{
    struct fj_slot *slot = fj_pool_task_begins((void *)loop, FJ_AWAITED_TASK);
    void *part =
        loop->fold ? memcpy(loop->parts + chunk * loop->stride, loop->identity, loop->size) : NULL;
    int error = ECANCELED;
    if (!fj_is_cancelled(slot->pool, loop->group)) {
        size_t first = chunk_first(loop, chunk), end = chunk_first(loop, chunk + 1);
        struct fj_call call;
        fj_job_begin(slot, &call, loop->group,
                     part ? (const void *)loop->fold : (const void *)loop->body);
        if (part)
            loop->fold(part, first, end, loop->argument);
        else
            loop->body(first, end, loop->argument);
        error = fj_job_end(slot, &call);
    }
    if (FJ_UNLIKELY(error))
        fj_group_cancel(loop->group, error);
    fj_sanitizer_release(loop->group);
}

static void run_piece(struct fj_worker *worker, struct fj_piece *piece)
{
    for (uint64_t chunk; fj_piece_next(worker, piece, &chunk);) {
        fj_at_once_begin(worker);
        run_chunk((const struct loop *)piece->range, chunk);
        fj_at_once_end(worker);
    }
}

static size_t usual_chunks(const struct fj_slot *slot, size_t count)
{
    size_t more = FJ_MAX(LEAST_MORE_CHUNKS, FJ_MIN(count / LONG_CHUNK, MOST_MORE_CHUNKS));
    return FJ_MIN(count, (size_t)CHUNKS_PER_THREAD * slot->pool->options.threads + more);
}

static int run_loop(struct fj_slot *slot, struct loop *loop, size_t count, size_t chunks)
{
    struct fj_group group;
    loop->range = (struct fj_range){.run = run_piece, .face = FJ_POOLS};
    loop->group = &group;
    loop->split = fj_split(count, chunks);
    if (chunks > 1)
        fj_prepare_to_defer(slot, true);
    fj_group_enter(slot, &group);
    fj_sanitizer_release(loop);
    fj_range_run(&slot->worker, &loop->range, chunks);
    fj_group_wait(slot, &group);
    return fj_group_leave(&group);
}

int fj_for(size_t first, size_t end, void (*body)(size_t, size_t, void *), void *argument)
{
    if (!body || end <= first)
        return body ? 0 : EINVAL;
    struct fj_slot *slot = fj_slot();
    struct loop loop = {.first = first, .body = body, .argument = argument};
    return run_loop(slot, &loop, end - first, usual_chunks(slot, end - first));
}

int fj_reduce(size_t first, size_t end, void *total, size_t size,
              void (*fold)(void *, size_t, size_t, void *), void (*combine)(void *, void *, void *),
              void *argument)
{
    if (!total || size == 0 || size > PTRDIFF_MAX || !fold || !combine)
        return EINVAL;
    if (end <= first)
        return 0;
    struct fj_slot *slot = fj_slot();
    size_t stride = fj_round_up(size, PART_ALIGNMENT), bytes;
    size_t most =
        FJ_MAX(PARTS_BYTES / stride, (size_t)PARTS_PER_THREAD * slot->pool->options.threads);
    size_t chunks = FJ_MIN(usual_chunks(slot, end - first), most);
    char *memory = __builtin_mul_overflow(chunks + 1, stride, &bytes) ? NULL : malloc(bytes);
    if (!memory)
        return ENOMEM;
    struct loop loop = {.first = first, .fold = fold, .argument = argument, .identity = total};
    loop.parts = (char *)fj_round_up((uintptr_t)memory, PART_ALIGNMENT);
    loop.size = size;
    loop.stride = stride;
    int error = run_loop(slot, &loop, end - first, chunks);
    /* After a failure too, since the parts may own memory. */
    struct fj_call call;
    fj_call_begin(slot, &call, slot->call->group);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        combine(total, loop.parts + chunk * stride, argument);
    free(memory);
    return fj_first_error(error, fj_call_end(slot, &call));
}
