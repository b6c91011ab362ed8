/* Starting the observers, and reporting at exit. */
#ifndef SHIM_OBSERVE_PROCESS_H
#define SHIM_OBSERVE_PROCESS_H

/* The process has met a parallel region or a task. */
void shim_process_is_active(void);

#endif
