/* A model of coherent caches, one for each thread, that sees every access the library makes.
 *
 * The library is compiled with -fsanitize=thread, which makes the compiler call a hook at each
 * access, and is linked with lines.c in place of ThreadSanitizer. So nothing in the library says
 * which lines are shared: the model finds out. */
#ifndef TESTS_LINES_H
#define TESTS_LINES_H

#include <stdint.h>

enum { MOST_THREADS = 256 };

/* Counts the calling thread's accesses from now on, under this number. */
void lines_begin(int thread);
void lines_end(void);

/* While no thread is counted: forgets everything. */
void lines_reset(void);

/* Writes to lines that more than half of THREADS threads used. Those of a line's main writer are
 * left out: that is its owner, such as a worker that pushes to its own deque. */
struct shared_writes {
    long total, busiest_line;
};
struct shared_writes lines_shared_writes(int threads);

/* The most transfers of lines between caches that had to happen one after another. Writes to one
 * line follow each other, while any number of threads may fetch a copy at once. */
long lines_longest_chain(void);

/* Does what the library would if it kept a counter there. */
void lines_increment(uint64_t *counter);

#endif
