/* Target regions. Each runs on the host, as an initial task. */
#ifndef FJOMP_DEVICE_TARGET_H
#define FJOMP_DEVICE_TARGET_H

/* A THREAD_LIMIT of 0 stands for a missing clause. */
void fjomp_target_run(void (*fn)(void *), void *data, unsigned thread_limit);

#endif
