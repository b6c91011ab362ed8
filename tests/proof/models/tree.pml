/* libfj/sync/combining_tree.c, and the waking in libfj/sched/barrier.c. Three workers pass three
 * barriers on a tree of radix 2. The last to arrive may rank them anew. Any waiter may sleep, and each
 * worker is woken by the one before it.
 *
 * Claims: nobody leaves before all have arrived, and nobody is left asleep.
 *
 * broken: RANK_AFTER_RELEASE
 * broken: READ_ROUND_AFTER_ARRIVING
 * broken: LOOK_BEFORE_ANNOUNCING
 * broken: LAST_WAKES_ONLY_ITS_CHILD */

#define WORKERS 3
#define ROUNDS 3
#define ROUND 4
#define TOP 2 /* nodes 0 and 1 are the leaves */
#define ROOT 3
#define HAS_PASSED (count[ROOT] / ROUND != round)

byte count[4], arrivals[ROUNDS], sleepers;
byte shift[WORKERS]; /* a worker's rank, less its number */
bool sleeps[WORKERS];

inline arrive(node, number, width)
{
    atomic {
        weight = (number == 0 -> ROUND - (width - 1) : 1);
        last = count[node] % ROUND + weight == ROUND;
        count[node] = count[node] + weight;
        weight = 0
    }
}

inline rank_anew()
{
    if
    :: shift[0]++; shift[1]++; shift[2]++
    :: skip
    fi
}

inline await_round()
{
    do
    :: HAS_PASSED -> break
    :: else ->
        sleepers++;
        sleeps[_pid] = true;
#ifndef LOOK_BEFORE_ANNOUNCING
        if
        :: HAS_PASSED -> sleeps[_pid] = false
        :: else
        fi;
#endif
        atomic { !sleeps[_pid]; sleepers-- }
    od
}

inline wake_sleepers()
{
#ifndef LAST_WAKES_ONLY_ITS_CHILD
    if
    :: last && _pid > 0 -> sleeps[0] = false; sleeps[1] = false
    :: else
    fi;
#endif
    if
    :: _pid + 1 < WORKERS -> sleeps[_pid + 1] = false
    :: else
    fi
}

active [WORKERS] proctype worker()
{
    byte phase, round, rank, weight;
    bool last;
    for (phase : 0 .. ROUNDS - 1) {
        atomic { arrivals[phase]++; round = count[ROOT] / ROUND }
        rank = (_pid + shift[_pid]) % WORKERS;
        arrive(rank / 2, rank % 2, (rank < 2 -> 2 : 1));
        if
        :: last -> arrive(TOP, rank / 2, 2)
        :: else
        fi;
#ifdef READ_ROUND_AFTER_ARRIVING
        round = count[ROOT] / ROUND;
#endif
        if
        :: !last -> await_round()
#ifdef RANK_AFTER_RELEASE
        :: else -> arrive(ROOT, 0, 1); rank_anew()
#else
        :: else -> rank_anew(); arrive(ROOT, 0, 1)
#endif
        fi;
        if
        :: sleepers > 0 -> wake_sleepers()
        :: else
        fi;
        atomic { assert(arrivals[phase] == WORKERS); last = false; rank = 0; round = 0 }
    }
}
