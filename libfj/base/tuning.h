/* Every threshold that is a time, with its reason. None of them decides whether a program is right.
 */
#ifndef FJ_BASE_TUNING_H
#define FJ_BASE_TUNING_H

/* Waiting. */

/* Locks. */
enum {
    /* A few times what it costs to wake a thread. A slower lock gains nothing from a queue. */
    FJ_LOCK_STALL_NS = 20000,
    /* Finding a stall again then wastes a few percent at most. */
    FJ_LOCK_QUEUE_CLOSED_NS = 1000000,
    /* A lock that is handed to a sleeper lies idle until it wakes: a few percent of this. */
    FJ_LOCK_STARVING_NS = 1000000,
};

/* Stealing. */

/* Loops. */

/* Pools. */

/* A spare thread that is parked for this long exits. Starting it again takes under 0.01% of that.
 */
#define FJ_SPARE_THREAD_IDLE_NS 1000000000

#endif
