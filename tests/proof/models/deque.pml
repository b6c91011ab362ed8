/* libfj/sched/deque.h and deque.c. The owner pushes and pops in any order, and may then block for
 * ever. Its stores to `bottom` and `split` pass through a store buffer. One thief takes batches and
 * makes requests. The other takes from the middle, and publishes by force.
 *
 * Claims: no task is taken twice or lost; after a force, a blocked owner has no private task.
 *
 * broken: POP_WITHOUT_FENCE
 * broken: POP_IGNORES_CLAIM
 * broken: POP_READS_TOP_FIRST
 * broken: GROW_WITHOUT_CLAIM
 * broken: THIEF_IGNORES_SPLIT
 * broken: THIEF_READS_BOTTOM_FIRST
 * broken: FORCE_WITHOUT_MEMBARRIER
 * broken: FORCE_WITHOUT_MARK
 * broken: FORCE_ONLY_ASKS */

#define TASKS 4
#define PUBLIC_SLOTS 1
#define ALL 7 /* FJ_CLAIM_ALL */
#define HOLE 9
#define MIN(a, b) (a < b -> a : b)
#define MAX(a, b) (a > b -> a : b)

#define OPEN 16
#define REQUESTED 32
#define FORCED 64
#define INDEX(split) ((split) & (REQUESTED - 1))

/* Two rings lie side by side: the first holds two tasks, and the second four. */
#define SLOT(size, index) ring[size - 2 + (index) % size]

byte ring[6], capacity = 2;
byte top, claim;
byte bottom, split = OPEN; /* as thieves see them */
bool taken[TASKS + 1], blocked;

#define TO_BOTTOM 0
#define TO_SPLIT 1
chan buffer = [2] of { bit, byte };
byte own_bottom, buffered_split; /* the owner reads its own stores; 0 if none is buffered */
#define OWN_SPLIT (buffered_split -> buffered_split : split)

active proctype memory()
{
end:
    do
    :: buffer ? TO_BOTTOM, bottom
    :: atomic {
        buffer ? TO_SPLIT, split;
        buffered_split = (buffer ?? [TO_SPLIT, _] -> buffered_split : 0)
    }
    od
}

inline fence()
{
    empty(buffer)
}

inline store_bottom(value)
{
    atomic { nfull(buffer); own_bottom = value; buffer ! TO_BOTTOM, own_bottom }
}

inline store_split(value)
{
    if
    :: OWN_SPLIT != value ->
        atomic { nfull(buffer); buffered_split = value; buffer ! TO_SPLIT, buffered_split }
    :: else
    fi
}

inline take(task)
{
    d_step {
        if
        :: task != HOLE -> assert(task != 0 && !taken[task]); taken[task] = true
        :: else
        fi
    }
}

/* fj_deque_claim. Sets `at` and `limit`. */
inline claim_tasks(most)
{
    atomic { claim == 0; claim = most; at = top }
#if defined(THIEF_IGNORES_SPLIT)
    limit = MIN(bottom, at + claim)
#elif defined(THIEF_READS_BOTTOM_FIRST)
    limit = MIN(bottom, at + claim);
    limit = MIN(INDEX(split), limit)
#else
    limit = MIN(INDEX(split), at + claim);
    limit = MIN(bottom, limit)
#endif
}

inline unclaim(new_top)
{
    atomic { top = new_top; at = 0; limit = 0 }
    claim = 0
}

inline grow()
{
    store_split(OPEN);
    fence();
#ifdef GROW_WITHOUT_CLAIM
    atomic { at = top; limit = bottom }
#else
    claim_tasks(ALL);
#endif
    do
    :: d_step { at < limit -> limit--; SLOT(4, limit) = SLOT(2, limit) }
    :: else -> break
    od;
    atomic { capacity = 4; ring[0] = 0; ring[1] = 0 }
    unclaim(at)
}

inline push()
{
    if
    :: own_bottom - top >= capacity -> grow()
    :: else
    fi;
    d_step { pushed++; SLOT(capacity, own_bottom) = pushed }
    store_bottom(own_bottom + 1);
    if
    :: OWN_SPLIT >= REQUESTED -> store_split(OPEN)
    :: else
    fi
}

inline give_up()
{
    store_bottom(own_bottom + 1);
    store_split(OPEN)
}

inline await_thieves()
{
    do
    ::
#if defined(POP_IGNORES_CLAIM)
        at = top;
#elif defined(POP_READS_TOP_FIRST)
        at = top;
        limit = claim;
#else
        limit = claim;
        at = top;
#endif
        if
        :: atomic { own_bottom >= at + limit; at = 0; limit = 0 }
            take(SLOT(capacity, own_bottom));
            break
        :: atomic { own_bottom < at; at = 0; limit = 0 }
            give_up();
            break
        :: atomic { own_bottom >= at && own_bottom < at + limit; at = 0; limit = 0 }
        fi
    od
}

inline pop()
{
    store_bottom(own_bottom - 1);
    if
    :: own_bottom >= OWN_SPLIT -> take(SLOT(capacity, own_bottom))
    :: else ->
        if
        :: own_bottom < top -> give_up()
        :: atomic {
            own_bottom >= top;
            at = (own_bottom > top -> MAX(own_bottom, top + PUBLIC_SLOTS) : OPEN)
        }
            store_split(at);
            at = 0;
#ifndef POP_WITHOUT_FENCE
            fence();
#endif
            await_thieves()
        fi
    fi
}

active proctype owner()
{
    byte pushed, at, limit;
    do
    :: pushed < TASKS -> push()
    :: own_bottom > top -> pop()
    :: pushed == TASKS && own_bottom > top -> blocked = true; break
    :: pushed == TASKS && own_bottom <= top ->
        atomic { claim == 0; assert(taken[1] && taken[2] && taken[3] && taken[4]) }
        break
    od
}

active proctype batch_thief()
{
    byte at, limit;
end_of_thief:
    do
    :: claim == 0 ->
        if
        :: claim_tasks(1)
        :: claim_tasks(2)
        fi;
        do
        :: atomic { at < limit -> take(SLOT(capacity, at)); at++ }
        :: else -> break
        od;
        unclaim(at)
    :: atomic { split < OPEN -> split = split | REQUESTED }
    od
}

inline force()
{
    atomic {
        was_blocked = blocked;
#ifndef FORCE_WITHOUT_MARK
        split = (split == OPEN -> OPEN : split | FORCED)
#endif
    }
#ifndef FORCE_WITHOUT_MEMBARRIER
    empty(buffer);
#endif
#if defined(FORCE_WITHOUT_MARK)
    split = OPEN;
#elif !defined(FORCE_ONLY_ASKS)
    split = (split & FORCED -> OPEN : split);
#endif
    atomic {
#ifndef FORCE_WITHOUT_MEMBARRIER /* which must fail by a task that is taken twice */
        assert(!was_blocked || (bottom == own_bottom && INDEX(split) >= bottom));
#endif
        was_blocked = false
    }
}

active proctype searching_thief()
{
    byte at, limit;
    bool was_blocked;
end_of_thief:
    do
    :: claim == 0 ->
        claim_tasks(ALL);
        if
        :: atomic { at + 1 < limit -> take(SLOT(capacity, at + 1)); SLOT(capacity, at + 1) = HOLE }
        :: atomic { at < limit -> take(SLOT(capacity, at)); at++ }
        :: else
        fi;
        unclaim(at)
    :: force()
    od
}
