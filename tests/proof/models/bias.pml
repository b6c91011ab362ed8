/* omp/bias.c and bias.h. Two members share a loop. Either may take the bias at any claim, and ask for
 * it back or revoke it at any time. The holder's stores of `next` pass through a store buffer. Chunk 1
 * waits until chunk 2 has started.
 *
 * Claim: each chunk runs once, each member's chunks rise, and the loop ends.
 *
 * broken: NO_MEMBARRIER
 * broken: LOOK_BEFORE_STORING
 * broken: KEEP_THE_CHUNK
 * broken: ONLY_ASK */

#define CHUNKS 5
#define NOBODY 2

/* The share's word. */
byte counter, holder = NOBODY;
bool is_revoking;

byte next[2], own_next[2]; /* in memory, and as its holder sees it */
byte limit[2], revoked_at[2];
bool has_run[CHUNKS];

inline drain(member) {
    next[member] = own_next[member]
}

inline claim_as_holder() {
#ifdef LOOK_BEFORE_STORING
    is_mine = own_next[me] < limit[me];
    atomic { chunk = own_next[me]; own_next[me]++ }
#else
    atomic { chunk = own_next[me]; own_next[me]++ }
    is_mine = chunk < limit[me];
#endif
    if
    :: !is_mine ->
        is_held = false;
        if
        :: atomic {
            holder == me && !is_revoking ->
            drain(me); counter = chunk + 1; holder = NOBODY; is_mine = true
        }
#ifdef KEEP_THE_CHUNK
        :: revoked_at[me] > 0 -> is_mine = true
#else
        :: revoked_at[me] > 0 -> is_mine = chunk < revoked_at[me] - 1
#endif
        fi
    :: else
    fi
}

inline watch() {
    if
    :: holder != other
    :: holder == other ->
        limit[other] = 0;
        if
        :: holder != other
#ifndef ONLY_ASK
        :: atomic { holder == other -> drain(me); is_revoking = true }
            limit[other] = 0;
#ifndef NO_MEMBARRIER
            drain(other);
#endif
            chunk = next[other];
            revoked_at[other] = chunk + 1;
            atomic { counter = chunk; holder = NOBODY; is_revoking = false }
#endif
        fi
    fi
}

proctype member(byte me; byte other)
{
    byte chunk, least;
    bool is_held, is_mine;
    do
    :: is_mine = false;
        if
        :: is_held -> claim_as_holder()
        :: atomic { !is_held && holder == NOBODY && counter < CHUNKS - 1 -> chunk = counter }
            atomic { own_next[me] = chunk; limit[me] = CHUNKS - 1; revoked_at[me] = 0 }
            atomic {
                drain(me);
                is_held = holder == NOBODY && counter == chunk;
                holder = (is_held -> me : holder)
            }
            if
            :: is_held -> claim_as_holder()
            :: else
            fi
        :: atomic { !is_held && holder == NOBODY -> chunk = counter; counter++; is_mine = true }
        :: !is_held && holder == other -> watch()
        fi;
        if
        :: is_mine && chunk >= CHUNKS -> break
        :: is_mine && chunk < CHUNKS ->
            atomic { assert(!has_run[chunk] && chunk >= least); has_run[chunk] = true }
            least = chunk + 1;
            chunk != 1 || has_run[2]
        :: else
        fi
    od
}

active proctype memory()
{
end:
    do
    :: d_step { next[0] < own_next[0] -> next[0]++ }
    :: d_step { next[1] < own_next[1] -> next[1]++ }
    od
}

init {
    atomic { run member(0, 1); run member(1, 0) }
    _nr_pr == 2;
    assert(has_run[0] && has_run[1] && has_run[2] && has_run[3] && has_run[4])
}
