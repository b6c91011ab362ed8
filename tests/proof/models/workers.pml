/* omp/workers.c. A team's members 1 and 2 are run by two threads. Before each of three regions, the
 * pool may release both threads, or just a surplus one, and it calls idle ones in any order. A region
 * has two or three members. Member 1 wakes member 2, and a sleep has no timer.
 *
 * Claims: each member runs each region that covers it exactly once; two threads never use one
 * member together; nobody is left asleep.
 *
 * broken: NO_MEMBER_LOCK
 * broken: READ_STATE_BEFORE_WORD
 * broken: RELEASE_WITHOUT_WAKING
 * broken: LOOK_BEFORE_ANNOUNCING
 * broken: CALL_WITHOUT_WAKING */

#define REGIONS 3
#define WORD(generation, size) ((generation) * 4 + (size))
#define COVERS(word, member) ((member) < (word) % 4)
#define NOBODY 2

mtype = { IDLE, ASLEEP, CALLED, BUSY };

byte start, reports;
mtype state[2] = IDLE;            /* these four are by thread */
byte called_to[2], word_at_call[2];
bool in_futex[2];
byte thread_of[3] = NOBODY;       /* and these by member */
bool locked[3], sleeps[3];
byte users[3], last_run[3];

#define RELEASED (state[_pid] != BUSY)
#define NEWS ((COVERS(word, member) -> start != word : COVERS(start, member)) || RELEASED)

inline await_call()
{
    do
    :: state[_pid] == CALLED -> break
    :: atomic { state[_pid] == IDLE; state[_pid] = ASLEEP }
        atomic { in_futex[_pid] = state[_pid] == ASLEEP }
        !in_futex[_pid]
    od;
    atomic { state[_pid] = BUSY; member = called_to[_pid]; seen = word_at_call[_pid] }
}

inline await_news()
{
    do
    :: NEWS -> break
    :: else ->
#ifdef LOOK_BEFORE_ANNOUNCING
        sleeps[member] = true;
        !sleeps[member]
#else
        sleeps[member] = true;
        if
        :: NEWS -> sleeps[member] = false
        :: else -> !sleeps[member]
        fi
#endif
    od
}

inline serve()
{
    do
    ::
#ifdef READ_STATE_BEFORE_WORD
        if
        :: RELEASED -> break
        :: else -> word = start
        fi;
#else
        word = start;
        if
        :: RELEASED -> break
        :: else
        fi;
#endif
        if
        :: word != seen && COVERS(word, member) ->
            sleeps[2] = sleeps[2] && !(member == 1 && COVERS(word, 2));
            atomic {
                assert(word == start && last_run[member] != word && thread_of[member] == _pid);
                last_run[member] = word;
                reports++
            }
        :: else
        fi;
        await_news();
        seen = word
    od
}

active [2] proctype thread()
{
    byte member, word, seen;
    do
    :: await_call();
        if
        :: member == 0 -> break
        :: else
        fi;
        atomic {
#ifndef NO_MEMBER_LOCK
            !locked[member];
#endif
            locked[member] = true;
            users[member]++;
            assert(users[member] == 1)
        }
        serve();
        atomic { users[member]--; locked[member] = false; member = 0; word = 0; seen = 0 }
    od
}

inline call(t, m)
{
    atomic {
        called_to[t] = m;
        word_at_call[t] = start;
        was_asleep = state[t] == ASLEEP;
        state[t] = CALLED
    }
#ifndef CALL_WITHOUT_WAKING
    atomic { in_futex[t] = in_futex[t] && !was_asleep; was_asleep = false }
#endif
}

inline release(m)
{
    if
    :: thread_of[m] != NOBODY ->
        atomic { state[thread_of[m]] = IDLE; thread_of[m] = NOBODY }
#ifndef RELEASE_WITHOUT_WAKING
        sleeps[m] = false
#endif
    :: else
    fi
}

inline fill(m)
{
    if
    :: thread_of[m] == NOBODY && thread_of[3 - m] != 0 -> thread_of[m] = 0; call(0, m)
    :: thread_of[m] == NOBODY && thread_of[3 - m] != 1 -> thread_of[m] = 1; call(1, m)
    :: else
    fi
}

active proctype primary()
{
    byte region, size;
    bool was_asleep;
    for (region : 1 .. REGIONS) {
        if
        :: release(2); release(1)
        :: skip
        fi;
        fill(1);
        if
        :: size = 2
        :: size = 3; fill(2)
        fi;
        start = WORD(region, size);
        sleeps[1] = false;
        if
        :: size == 2 -> release(2) /* by another team, in mid-region */
        :: skip
        fi;
        atomic { reports == size - 1; reports = 0 }
    }
    release(2);
    release(1);
    call(0, 0);
    call(1, 0)
}
