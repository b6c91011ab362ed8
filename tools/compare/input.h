/* Gives every run the same standard input.
 *
 * A file is rewound, and a terminal reads as empty. A stream is recorded as it arrives and fed to
 * each run through a pipe. It is read only as fast as a run takes it, so one that never ends, or
 * that the program never reads, does no harm. */
#ifndef FJRUN_INPUT_H
#define FJRUN_INPUT_H

#include <poll.h>

void input_init(void);

/* Returns a descriptor for the next run to read, which the caller closes. */
int input_begin(void);

/* Call input_feed whenever the event that input_need names has happened. */
struct pollfd input_need(void);
void input_feed(void);

void input_end(void);

#endif
