/* Explicit tasks. */
#ifndef FJOMP_OBSERVE_TASKS_H
#define FJOMP_OBSERVE_TASKS_H

/* In a child process: forgets the detached tasks. */
void fjomp_detached_restart(void);

#endif
