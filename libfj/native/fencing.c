/* A submitter raises a count and then reads the pool's state, while others change that state and
 * then add up the counts. A fence between the submitter's two steps would wait for its last push,
 * whose lines thieves keep taking. So a long stream of submissions goes without, until somebody
 * reads the counts.
 *
 *   submitter                                 reader, after its change
 *   1. store the count                        1. read `fencing`, and stop if it is FENCED
 *   2. read `fencing`                         2. under the lock, store REFENCING,
 *   3. fence, unless it is UNFENCED              call membarrier, and store FENCED
 *
 * All accesses to `fencing` are seq_cst. A submitter that read UNFENCED before a reader's step 2
 * has its count made visible by the membarrier. One that read a later UNFENCED sees the change. */
#include "libfj/native/pool.h"
#include "libfj/sync/membarrier.h"

/* So many fences cost several times as much as the membarrier that may follow. */
enum { LONG_STREAM = 2048 };

void fj_count_fence(struct fj_slot *slot)
{
    enum fj_fencing fenced = FJ_COUNTS_FENCED;
    fj_fence();
    if (++slot->fenced_counts % LONG_STREAM == 0 && fj_membarrier_is_ready())
        fj_cas(&slot->pool->fencing, &fenced, FJ_COUNTS_UNFENCED, seq_cst, seq_cst);
}

void fj_counts_refence(struct fj_pool *pool)
{
    if (fj_load(&pool->fencing, seq_cst) == FJ_COUNTS_FENCED)
        return;
    fj_lock_take(&pool->refencing);
    if (fj_load(&pool->fencing, seq_cst) == FJ_COUNTS_UNFENCED) {
        fj_store(&pool->fencing, FJ_COUNTS_REFENCING, seq_cst);
        fj_jitter();
        if (!fj_membarrier())
            fj_await_store_buffers();
        fj_store(&pool->fencing, FJ_COUNTS_FENCED, seq_cst);
    }
    fj_lock_release(&pool->refencing);
}
