/* libfj/sched/barrier.c, with the counting of descendants in frame.h and frame.c. Three workers pass two
 * barriers on a tree of radix 2. Before the first, one of them queues two tasks, of which one queues
 * a third and ends without waiting for it. Before the second, another queues one more. Any waiter
 * may take any task of its phase. Ranks and sleeping are left to tree.pml.
 *
 * Claims: everybody gets through; nobody leaves before all have arrived and all tasks have ended;
 * nobody runs a task of the next phase while still at the barrier; a frame is freed exactly once.
 *
 * broken: AWAIT_ONLY_CHILDREN
 * broken: LEAF_RELEASES
 * broken: IGNORE_PHASE
 * broken: KEEP_CREDIT */

#define WORKERS 3
#define ROUND 8
#define CHILD 1
#define ZOMBIE 8
#define OPEN 64

/* Frames 0 to 2 are the workers' roots. INNER is that of the task which queues another. */
#define INNER 3
#define NONE 4
#define TOP 2 /* nodes 0 and 1 are the leaves */
#define ROOT 3

/* Task 0 queues task 2. Task 3 belongs to the second phase. */
#define PARENT(task) (task == 2 -> INNER : (task == 3 -> 2 : 0))
#define PHASE(task) (task == 3)

short own[4], remote[4] = OPEN; /* frame.local and frame.remote */
byte inner_owner = NONE;
bool inner_open, inner_freed;
bool queued[4], ended[4];
byte count[4], arrivals[2];

#define IS_MINE(frame) (frame == _pid || (frame == INNER && inner_open && inner_owner == _pid))
#define DESCENDANTS(frame) (own[frame] + remote[frame] - OPEN)

/* Sets `gone` if that was the end of the frame. */
inline add_remotely(frame, amount)
{
    atomic {
        assert(frame != INNER || !inner_freed);
        remote[frame] = remote[frame] + amount;
        gone = remote[frame] == 0;
        assert(!gone || frame == INNER);
        inner_freed = inner_freed || gone
    }
}

inline settle()
{
    do
    :: credit_frame == NONE -> break
    :: atomic {
        credit_frame != NONE && IS_MINE(credit_frame);
        own[credit_frame] = own[credit_frame] + credit;
        credit_frame = NONE;
        credit = 0
    }
    :: atomic {
        credit_frame != NONE && !IS_MINE(credit_frame);
        add_remotely(credit_frame, credit);
        credit_frame = (gone -> 0 : NONE);
        credit = (gone -> -ZOMBIE : 0);
        gone = false
    }
    od
}

inline adjust(frame, amount)
{
    if
    :: atomic { frame == credit_frame; credit = credit + amount }
    :: atomic { frame != credit_frame && IS_MINE(frame); own[frame] = own[frame] + amount }
    :: frame != credit_frame && !IS_MINE(frame) ->
        settle();
        atomic { credit_frame = frame; credit = amount }
    fi
}

inline spawn(child)
{
    atomic { own[PARENT(child)] = own[PARENT(child)] + CHILD; queued[child] = true }
}

inline close_inner_frame()
{
    if
    :: atomic { DESCENDANTS(INNER) == 0; inner_freed = true }
    :: DESCENDANTS(INNER) != 0 -> /* it becomes a zombie */
        adjust(0, ZOMBIE);
        inner_open = false;
        add_remotely(INNER, own[INNER] - OPEN);
        if
        :: gone -> gone = false; adjust(0, -ZOMBIE)
        :: else
        fi
    fi
}

inline run_task()
{
    assert(PHASE(task) == phase);
    if
    :: credit_frame != PARENT(task) -> settle()
    :: else
    fi;
    if
    :: task == 0 ->
        atomic { inner_owner = _pid; inner_open = true }
        spawn(2);
        close_inner_frame()
    :: else
    fi;
    ended[task] = true;
    adjust(PARENT(task), -CHILD);
    task = 0
}

#ifdef IGNORE_PHASE
#define MAY_START(t) queued[t]
#else
#define MAY_START(t) (queued[t] && PHASE(t) == phase)
#endif

/* fj_wait. A worker may take a task after its condition has come true, as it looked earlier. */
inline await(condition)
{
    do
    :: condition -> break
    :: if
        :: atomic { MAY_START(0); queued[0] = false; task = 0 }
        :: atomic { MAY_START(1); queued[1] = false; task = 1 }
        :: atomic { MAY_START(2); queued[2] = false; task = 2 }
        :: atomic { MAY_START(3); queued[3] = false; task = 3 }
        fi;
        run_task()
#ifndef KEEP_CREDIT
    :: credit_frame != NONE -> settle()
#endif
    od;
    settle()
}

inline arrive(node, number, width)
{
    atomic {
        weight = (number == 0 -> ROUND - (width - 1) : 1);
        last = count[node] % ROUND + weight == ROUND;
        count[node] = count[node] + weight;
        weight = 0
    }
}

inline meet()
{
    round = count[ROOT] / ROUND;
    arrive(_pid / 2, _pid % 2, (_pid < 2 -> 2 : 1));
#ifndef LEAF_RELEASES
    if
    :: last -> arrive(TOP, _pid / 2, 2)
    :: else
    fi;
#endif
    if
    :: last -> arrive(ROOT, 0, 1)
    :: else -> await(count[ROOT] / ROUND != round)
    fi
}

active [WORKERS] proctype worker()
{
    byte phase, task, round, weight, credit_frame = NONE;
    short credit;
    bool last, gone;
    do
    :: phase < 2 ->
        if
        :: phase == 0 && _pid == 0 -> spawn(0); spawn(1)
        :: phase == 1 && _pid == 2 -> spawn(3)
        :: else
        fi;
        arrivals[phase]++;
#ifdef AWAIT_ONLY_CHILDREN
        await(DESCENDANTS(_pid) % ZOMBIE == 0);
#else
        await(DESCENDANTS(_pid) == 0);
#endif
        meet();
        atomic {
            assert(arrivals[phase] == WORKERS);
            assert(ended[0] && ended[1] && ended[2] && inner_freed && (phase == 0 || ended[3]));
            phase++;
            last = false;
            round = 0
        }
    :: else -> break
    od
}
