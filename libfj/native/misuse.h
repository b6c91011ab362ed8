/* Mistakes in calls that have no result in which to return an error. */
#ifndef FJ_NATIVE_MISUSE_H
#define FJ_NATIVE_MISUSE_H

enum fj_misuse { FJ_STALE_HANDLE, FJ_UNKNOWN_POLICY };

/* Prints each kind once, as the program may never look at its task's error. */
void fj_warn_of_misuse(enum fj_misuse misuse);

#endif
