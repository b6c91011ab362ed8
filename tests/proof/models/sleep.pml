/* libfj/sched/sleep.c, sleep.h, and the waiter in wait.c. A producer queues two tasks and spins until
 * others have run them. At some point it ends the first worker's wait through a topic, and at last
 * the second worker's directly. Each of its changes passes through a store buffer.
 *
 * Claim: nobody is left asleep, and the counts of sleepers return to zero. Only the first nap of a
 * sleep ends by itself, once the store buffer has drained, so the later ones are not relied on.
 * FENCED is the checked build, which fences every waker and has no such nap.
 *
 * sound: FENCED
 * broken: NO_SECOND_LOOK
 * broken: FENCED LOOK_BEFORE_ANNOUNCING
 * broken: FENCED KEEP_THE_CALL
 * broken: FENCED FORGET_THE_CHOOSY */

#define AWAKE 0
#define CALLED 4
#define NO_TASK 1
#define DESCENDANTS 2
#define ANY_TASK 3
#define SCOPE(state) ((state) & 3)
#define TASK 2 /* in the store buffer; 0 and 1 end that worker's wait */

byte bed[2];        /* bed.state */
bool in_futex[2];
byte notices[4];    /* the counts of sleepers, by scope */
bool no_tasks = true;
byte topic_sleepers; /* only worker 0 sleeps on the topic */
bool over[2];
byte queued, finished;
chan buffer = [3] of { byte };

active proctype memory()
{
end:
    do
    :: atomic { buffer ? TASK -> queued++ }
    :: atomic { buffer ? 0 -> over[0] = true }
    :: atomic { buffer ? 1 -> over[1] = true }
    od
}

/* The producer's read-modify-writes wait for its earlier stores. */
#define DRAINED (!buffers || len(buffer) == 0)

/* Ends the sleep that `state` shows, and sets `ended`. */
inline end_sleep(who, outcome)
{
    if
    :: SCOPE(state) == 0 -> ended = false
    :: else ->
        atomic { DRAINED; ended = bed[who] == state; bed[who] = (ended -> outcome : bed[who]) }
    fi;
    if
    :: ended -> atomic { assert(notices[SCOPE(state)] > 0); notices[SCOPE(state)]-- }
    :: else
    fi
}

inline wake(who, outcome)
{
    end_sleep(who, outcome);
    if
    :: ended -> in_futex[who] = false
    :: else
    fi
}

/* Wakes the first sleeper of this scope, or for DESCENDANTS each of them. Sets `ended`. */
inline wake_scope(wanted, outcome)
{
    atomic { ended = false; other = (notices[wanted] == 0 -> 2 : 0) }
    do
    :: other < 2 && !(ended && wanted == ANY_TASK) ->
        state = bed[other];
        if
        :: SCOPE(state) == wanted -> wake(other, outcome)
        :: else
        fi;
        atomic { other++; state = 0 }
    :: else -> other = 0; break
    od
}

inline change(what)
{
    buffer ! what;
#ifdef FENCED
    empty(buffer)
#endif
}

inline queue_task()
{
    change(TASK);
    if
    :: no_tasks -> atomic { DRAINED; no_tasks = false }
    :: else
    fi;
    wake_scope(ANY_TASK, CALLED);
#ifndef FORGET_THE_CHOOSY
    if
    :: !ended -> wake_scope(DESCENDANTS, AWAKE)
    :: else
    fi
#endif
}

inline search()
{
    if
    :: scope != NO_TASK && !no_tasks -> atomic { found = queued > 0; queued = queued - found }
    :: else
    fi
}

inline announce()
{
    notices[scope]++;
    topic_sleepers = topic_sleepers + (me == 0);
    atomic { sleeps = sleeps % 2 + 1; bed[me] = sleeps << 2 | scope; napped = false }
}

inline nap()
{
    state = bed[me];
    in_futex[me] = SCOPE(state) != 0 && bed[me] == state;
    if
    :: !in_futex[me]
#if !defined(FENCED) && !defined(NO_SECOND_LOOK)
    :: atomic { !napped && timeout; in_futex[me] = false; napped = true }
#endif
    fi
}

inline sleep_once()
{
    announce();
    do
    ::
#ifndef LOOK_BEFORE_ANNOUNCING
        if :: over[me] -> break :: else fi;
        search();
        if :: found -> break :: else fi;
#endif
        nap();
        if :: SCOPE(bed[me]) == 0 -> break :: else fi
    od;
    state = bed[me]; /* fj_sleep_end */
    end_sleep(me, AWAKE);
    topic_sleepers = topic_sleepers - (me == 0);
    atomic { called = bed[me] == CALLED; bed[me] = AWAKE; state = 0 }
    if
    :: called && !found && !over[me] -> search()
#ifndef KEEP_THE_CALL
    :: called && (found || over[me]) -> wake_scope(ANY_TASK, CALLED)
    :: !called
#else
    :: else
#endif
    fi;
    atomic { called = false; ended = false }
}

proctype worker(byte me, scope)
{
    bool buffers, found, called, ended, napped;
    byte state, sleeps, other;
    do
    :: over[me] -> break
    :: else ->
        search();
        if :: !found -> sleep_once() :: else fi;
        atomic { finished = finished + found; found = false }
    od
}

init
{
    bool buffers = true, ended, released;
    byte state, other, made;
    if
    :: atomic { run worker(0, ANY_TASK); run worker(1, ANY_TASK) }
    :: atomic { run worker(0, NO_TASK); run worker(1, DESCENDANTS) }
    fi;
    do
    :: made < 2 -> made++; queue_task()
    :: !released -> /* fj_wake_topic */
        released = true;
        change(0);
        if :: topic_sleepers > 0 -> state = bed[0]; wake(0, AWAKE) :: else fi
    :: made == 2 && released -> break
    od;
    finished == 2;
    change(1); /* fj_wake_worker */
    state = bed[1];
    wake(1, AWAKE);
    _nr_pr == 2;
    assert(notices[NO_TASK] + notices[DESCENDANTS] + notices[ANY_TASK] + topic_sleepers == 0)
}
