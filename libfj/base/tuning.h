/* Every threshold that is a time, with its reason. None of them decides whether a program is right.
 */
#ifndef FJ_BASE_TUNING_H
#define FJ_BASE_TUNING_H

/* Waiting. */

/* Locks. */

/* Stealing. */

/* Loops. */

/* Pools. */

/* A spare thread that is parked for this long exits. Starting it again takes under 0.01% of that.
 */
#define FJ_SPARE_THREAD_IDLE_NS 1000000000

#endif
