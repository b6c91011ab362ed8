/* libfj/sched/deque.h and deque.c, with the two kinds of thief in steal.c. The owner pushes and pops in
 * any order, and its stores to `bottom` pass through a store buffer.
 *
 * Claim: every task is taken exactly once.
 *
 * broken: POP_WITHOUT_FENCE
 * broken: POP_IGNORES_CLAIM
 * broken: GROW_WITHOUT_CLAIM */

#define TASKS 4
#define ALL 7 /* FJ_CLAIM_ALL */
#define MIN(a, b) (a < b -> a : b)

/* Two rings lie side by side: the first holds two tasks, and the second four. */
#define SLOT(size, index) ring[size - 2 + (index) % size]

byte ring[6], capacity = 2;
byte top, claim; /* the two halves of `head`, always read and written in one step */
byte bottom;     /* as thieves see it */
byte own_bottom; /* as the owner sees it */
chan buffer = [2] of { byte };
bool taken[TASKS + 1];

inline take(task)
{
    atomic { assert(task != 0 && !taken[task]); taken[task] = true }
}

inline store_bottom(value)
{
    atomic { nfull(buffer); own_bottom = value; buffer ! own_bottom }
}

inline fence()
{
    empty(buffer)
}

active proctype memory()
{
end:
    do
    :: buffer ? bottom
    od
}

/* fj_deque_claim. Sets `first` and `count`. */
inline claim_tasks(most)
{
    atomic { claim == 0; claim = most; first = top }
    count = (bottom > first -> MIN(bottom - first, most) : 0)
}

inline settle(removed)
{
    atomic { top = first + removed; claim = 0; first = 0; count = 0; at = 0 }
}

inline grow()
{
    fence();
#ifdef GROW_WITHOUT_CLAIM
    first = top;
    count = bottom - first;
#else
    claim_tasks(ALL);
#endif
    do
    :: at < count -> SLOT(4, first + at) = SLOT(2, first + at); at++
    :: else -> break
    od;
    capacity = 4;
    settle(0)
}

inline push()
{
    if
    :: own_bottom - top >= capacity -> grow()
    :: else
    fi;
    atomic { pushed++; SLOT(capacity, own_bottom) = pushed }
    store_bottom(own_bottom + 1)
}

inline pop()
{
    store_bottom(own_bottom - 1);
#ifndef POP_WITHOUT_FENCE
    fence();
#endif
    /* One look at `head`. Where neither guard holds, fj_deque_pop_contended looks again. */
    if
    :: own_bottom < top -> store_bottom(own_bottom + 1)
#ifdef POP_IGNORES_CLAIM
    :: own_bottom >= top ->
#else
    :: claim != ALL && own_bottom >= top + claim ->
#endif
        take(SLOT(capacity, own_bottom))
    fi
}

active proctype owner()
{
    byte pushed, first, count, at;
    do
    :: pushed < TASKS -> push()
    :: own_bottom > top -> pop()
    :: pushed == TASKS && own_bottom <= top -> break
    od;
    claim == 0;
    assert(taken[1] && taken[2] && taken[3] && taken[4])
}

active [2] proctype thief()
{
    byte first, count, at, most;
end:
    do
    :: claim == 0 -> /* take_haul: keeps any number of the tasks that it claimed */
        if :: most = 1 :: most = 2 fi;
        claim_tasks(most);
        do
        :: at < count -> take(SLOT(capacity, first + at)); at++
        :: break
        od;
        settle(at);
        most = 0
    :: claim == 0 -> /* search_deque: takes one from anywhere, and moves the older ones up */
        claim_tasks(ALL);
        do
        :: at < count -> at++
        :: break
        od;
        if
        :: at < count ->
            take(SLOT(capacity, first + at));
            do
            :: at > 0 -> SLOT(capacity, first + at) = SLOT(capacity, first + at - 1); at--
            :: else -> break
            od;
            settle(1)
        :: else -> settle(0)
        fi
    od
}
