/* Starting the observers, and reporting at exit. */
#ifndef FJOMP_OBSERVE_PROCESS_H
#define FJOMP_OBSERVE_PROCESS_H

/* The process has met a parallel region or a task. */
void fjomp_process_is_active(void);

#endif
