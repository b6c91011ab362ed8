/* The library's one registry of fork handlers. */
#ifndef FJ_BASE_ATFORK_H
#define FJ_BASE_ATFORK_H

#include "libfj/base/base.h"

/* Static, with any of the functions NULL. They run as pthread_atfork would run them, and may not
 * register a handler. */
struct fj_fork_handler {
    void (*prepare)(void);
    void (*parent)(void);
    void (*child)(void);
    struct fj_fork_handler *earlier, *later;
    atomic_bool registered;
    bool has_prepared;
};

/* Any thread may call it, any number of times. Once it has returned, no later fork misses HANDLER.
 */
void fj_on_fork(struct fj_fork_handler *handler);

/* Whether the caller is in a fork, and has prepared for it. The program's own handlers run then,
 * if they are older than the library. */
bool fj_is_forking(void);

#endif
