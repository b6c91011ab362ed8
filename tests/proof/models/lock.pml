/* libfj/sync/lock.c and lock.h. Three threads take one lock, and the first of them takes it twice. A
 * plain release passes through a store buffer. A waiter may park at any time, may be starving
 * whenever it parks again, and no sleep ends by itself. cohort.c only delays attempts, so it is left
 * out.
 *
 * Claim: one thread holds the lock at a time, and nobody is left waiting.
 *
 * broken: NO_MEMBARRIER
 * broken: NO_SECOND_LOOK
 * broken: FORGET_THE_MARK
 * broken: GRANT_WITHOUT_HOLDING
 * broken: UNFENCE_WITH_WAITERS */

#define THREADS 3
#define UNLOCKED 0
#define LOCKED 1
#define WITH_WAITERS 2
#define AWAKE 0
#define RETRY 1
#define RETRY_AND_MARK 2
#define GRANTED 3

byte word;
bool is_fenced, list_is_locked;
bool buffered[THREADS]; /* that thread's store of UNLOCKED */
byte answer[THREADS];
bool is_starving[THREADS];
chan list = [THREADS] of { byte };
byte holders;

inline drain(thread) {
    word = (buffered[thread] -> UNLOCKED : word);
    buffered[thread] = false
}

inline lock_list() {
    atomic { !list_is_locked -> drain(me); list_is_locked = true }
}

inline wake(is_held) {
    lock_list();
    atomic {
        if
        :: nempty(list) -> list?waiter
        :: empty(list) -> waiter = THREADS
        fi;
#ifdef FORGET_THE_MARK
        reply = RETRY;
#else
        reply = (len(list) > 0 -> RETRY_AND_MARK : RETRY);
#endif
        if
#ifdef GRANT_WITHOUT_HOLDING
        :: waiter < THREADS && is_starving[waiter] -> reply = GRANTED
#else
        :: is_held && waiter < THREADS && is_starving[waiter] -> reply = GRANTED
#endif
        :: else -> word = (is_held -> UNLOCKED : word)
        fi
    }
    atomic {
        if
#ifdef UNFENCE_WITH_WAITERS
        :: is_fenced = false
#else
        :: empty(list) -> is_fenced = false
#endif
        :: skip
        fi;
        list_is_locked = false
    }
    atomic {
        if
        :: waiter < THREADS -> answer[waiter] = reply
        :: else
        fi;
        waiter = 0; reply = 0
    }
}

inline park() {
    lock_list();
    if
    :: !is_fenced ->
        is_fenced = true;
#ifndef NO_MEMBARRIER
        d_step { drain(0); drain(1); drain(2) }
#endif
    :: else
    fi;
    atomic {
        is_parked = word != UNLOCKED;
        word = (is_parked -> WITH_WAITERS : word)
    }
    atomic {
        if
        :: is_parked -> answer[me] = AWAKE; list!me
        :: else
        fi;
        list_is_locked = false
    }
}

inline take() {
    state = LOCKED;
    do
    :: atomic { drain(me); is_taken = word == UNLOCKED; word = (is_taken -> state : word) }
        if
        :: is_taken -> break
        :: else
        fi;
        park();
        if
        :: atomic { is_parked && answer[me] == GRANTED -> break }
        :: atomic {
            is_parked && (answer[me] == RETRY || answer[me] == RETRY_AND_MARK) ->
            state = (answer[me] == RETRY -> LOCKED : WITH_WAITERS);
            if
            :: is_starving[me] = true
            :: skip
            fi
        }
        :: !is_parked
        fi
    od
}

inline release() {
    if
    :: !is_fenced ->
        buffered[me] = true;
#ifndef NO_SECOND_LOOK
        if
        :: is_fenced -> wake(false)
        :: else
        fi
#endif
    :: else ->
        if
        :: atomic { word == LOCKED -> word = UNLOCKED }
        :: else -> wake(true)
        fi
    fi
}

proctype thread(byte me; byte rounds)
{
    byte state, waiter, reply;
    bool is_taken, is_parked;
    do
    :: rounds > 0 ->
        take();
        atomic { holders++; assert(holders == 1); is_starving[me] = false; is_parked = false }
        atomic { holders--; rounds-- }
        release()
    :: else -> break
    od
}

active proctype memory()
{
end:
    do
    :: d_step { buffered[0] -> drain(0) }
    :: d_step { buffered[1] -> drain(1) }
    :: d_step { buffered[2] -> drain(2) }
    od
}

init {
    atomic { run thread(0, 2); run thread(1, 1); run thread(2, 1) }
}
