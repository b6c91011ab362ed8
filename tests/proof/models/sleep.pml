/* libfj/sched/sleep.c, sleep.h, and the waiter in wait.c. A producer pushes two tasks, public or
 * private, and blocks until others have run them. A push has no fence, and passes through a store
 * buffer. At some point the producer ends the first worker's wait through a topic, and at last the
 * second worker's directly. The arena starts with fences, and may go over to membarrier.
 *
 * Claims: nobody is left asleep, though no sleep has a timer; the counts return to zero.
 *
 * sound: REFUSED_IN_MID_RUN
 * broken: NO_MEMBARRIER
 * broken: NO_FENCE_WHILE_FENCED
 * broken: LEAVE_TASKS_PRIVATE
 * broken: SHARE_AN_EARLIER_ROUND
 * broken: LOOK_BEFORE_ANNOUNCING
 * broken: KEEP_THE_CALL
 * broken: FORGET_JOINERS
 * broken: REFUSED_IN_MID_RUN NO_DRAIN */

#define AWAKE 0
#define CALLED 4
#define STARTS_NONE 1
#define JOINING 2
#define IDLE 3
#define KIND(state) ((state) & 3)

byte sleeper[2];   /* sleeper.state */
byte notices[4];   /* the counts of sleepers, by kind, and the two bits of the same word: */
bool no_tasks = true, fenced = true;
byte topic_sleepers; /* only worker 0 sleeps on the topic */
bool over[2];
byte public, private, finished;
bool refused;
bool forcing, round_began[2]; /* the lock; whether arena.forces has changed since that worker read it */

mtype = { PUSH_PUBLIC, PUSH_PRIVATE, PUBLISH };
chan buffer = [3] of { mtype };

inline publish()
{
    public = public + private;
    private = 0
}

active proctype memory()
{
end:
    do
    :: atomic { buffer ? PUSH_PUBLIC -> public++ }
    :: atomic { buffer ? PUSH_PRIVATE -> private++ }
    :: atomic { buffer ? PUBLISH -> publish() }
    od
}

/* The producer's read-modify-writes wait for its earlier stores. */
#define DRAINED (!buffers || len(buffer) == 0)

/* Ends the sleep that `state` shows, and sets `ended`. */
inline end_sleep(who, outcome)
{
    atomic {
        KIND(state) == 0 || DRAINED;
        ended = KIND(state) != 0 && sleeper[who] == state;
        sleeper[who] = (ended -> outcome : sleeper[who])
    }
    d_step {
        assert(notices[KIND(state)] >= ended);
        notices[KIND(state)] = notices[KIND(state)] - ended;
        state = 0
    }
}

/* Wakes the first idle sleeper, or every joining one. Sets `ended`. */
inline wake_kind(wanted, outcome)
{
    atomic { ended = false; other = (notices[wanted] == 0 -> 2 : 0) }
    do
    :: atomic {
        other < 2 && !(ended && wanted == IDLE);
        state = (KIND(sleeper[other]) == wanted -> sleeper[other] : 0)
    }
        end_sleep(other, outcome);
        other++
    :: else -> other = 0; break
    od
}

inline push()
{
    if
    :: buffer ! PUSH_PUBLIC
    :: atomic { !fenced && !refused; buffer ! PUSH_PRIVATE }
    fi;
    if
    :: !(no_tasks || fenced || notices[IDLE] || notices[JOINING])
    :: else ->
        if
        :: notices[IDLE] > 0 -> buffer ! PUBLISH
        :: else
        fi;
#ifndef NO_FENCE_WHILE_FENCED
        empty(buffer);
#endif
        if
        :: fenced && !refused -> atomic { DRAINED; fenced = false }
        :: true
        fi;
        if
        :: no_tasks -> atomic { DRAINED; no_tasks = false }
        :: else
        fi;
        wake_kind(IDLE, CALLED);
#ifndef FORGET_JOINERS
        if
        :: !ended -> wake_kind(JOINING, AWAKE)
        :: else
        fi;
#endif
        ended = false
    fi
}

inline membarrier()
{
    if
#ifdef NO_MEMBARRIER
    :: !refused
#else
    :: !refused -> empty(buffer)
#endif
#ifdef REFUSED_IN_MID_RUN
    :: refused = true;
        fenced = true;
#ifndef NO_DRAIN
        empty(buffer) /* FJ_STORE_DRAIN_NS */
#endif
#endif
    fi
}

inline publish_by_force()
{
#ifdef SHARE_AN_EARLIER_ROUND
    round_began[me] = forcing;
#else
    round_began[me] = false;
#endif
    atomic { !forcing; forcing = true }
    if
    :: !round_began[me] ->
        atomic { round_began[0] = true; round_began[1] = true }
        /* A private part that may hold a buffered push is there since an earlier fence. */
        if
        :: !fenced || private > 0 || buffer ?? [PUSH_PRIVATE] ->
            membarrier();
#ifndef LEAVE_TASKS_PRIVATE
            d_step { publish() }
#endif
        :: else
        fi
    :: else
    fi;
    forcing = false
}

#define MAY_FIND_TASKS (kind != STARTS_NONE && !no_tasks)

inline search()
{
    d_step { found = MAY_FIND_TASKS && public > 0; public = public - found }
}

inline sleep_once()
{
    notices[kind]++;
    topic_sleepers = topic_sleepers + (me == 0);
    atomic { sleeps = sleeps % 2 + 1; sleeper[me] = sleeps << 2 | kind }
    if
    :: MAY_FIND_TASKS -> publish_by_force()
    :: else
    fi;
#ifdef LOOK_BEFORE_ANNOUNCING
    KIND(sleeper[me]) == 0;
#else
    if
    :: over[me]
    :: else -> search(); found || KIND(sleeper[me]) == 0
    fi;
#endif
    state = sleeper[me]; /* fj_sleep_end */
    end_sleep(me, AWAKE);
    atomic {
        topic_sleepers = topic_sleepers - (me == 0);
        called = sleeper[me] == CALLED;
        sleeper[me] = AWAKE
    }
    if
    :: called && !found && !over[me] -> search()
#ifndef KEEP_THE_CALL
    :: called && (found || over[me]) -> wake_kind(IDLE, CALLED)
    :: !called
#else
    :: else
#endif
    fi;
    atomic { called = false; ended = false }
}

proctype worker(byte me, kind)
{
    bool buffers, found, called, ended;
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
    :: atomic { run worker(0, IDLE); run worker(1, IDLE) }
    :: atomic { run worker(0, STARTS_NONE); run worker(1, JOINING) }
    fi;
    do
    :: made < 2 -> made++; push()
    :: atomic { !released && DRAINED; released = true; over[0] = true } /* fj_wake_topic */
        if :: topic_sleepers > 0 -> state = sleeper[0]; end_sleep(0, AWAKE) :: else fi
    :: made == 2 && released -> break
    od;
    atomic { finished == 2 && DRAINED; over[1] = true } /* fj_wake_worker */
    state = sleeper[1];
    end_sleep(1, AWAKE);
    _nr_pr == 2;
    assert(notices[STARTS_NONE] + notices[JOINING] + notices[IDLE] + topic_sleepers == 0)
}
