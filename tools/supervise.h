/* Running a program whose reports must outlive it. */
#ifndef FJRUN_SUPERVISE_H
#define FJRUN_SUPERVISE_H

/* Returns in a child, which is to become the program. The parent passes signals on, reports for
 * each process that dies without doing so, and then ends as the child did. LIBRARY is libfj's
 * filter. */
void supervise(const char *library);

#endif
