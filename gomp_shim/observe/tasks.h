/* Explicit tasks. */
#ifndef SHIM_OBSERVE_TASKS_H
#define SHIM_OBSERVE_TASKS_H

/* In a child process: forgets the detached tasks. */
void shim_detached_restart(void);

#endif
