/* Every threshold that is a time, with its reason. None of them decides whether a program is right.
 */
#ifndef FJ_BASE_TUNING_H
#define FJ_BASE_TUNING_H

/* Waiting. */

/* Locks. */

/* Stealing. */

/* Loops. */

/* Pools. */

#endif
