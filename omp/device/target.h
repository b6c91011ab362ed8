/* Target regions. Each runs on the host, as an initial task. */
#ifndef FJOMP_DEVICE_TARGET_H
#define FJOMP_DEVICE_TARGET_H

/* A THREAD_LIMIT of 0 stands for a missing clause. */
void fjomp_target_run(void (*fn)(void *), void *data, unsigned thread_limit);

/* The member that is about to make a `target nowait` task. As in libgomp, the first one outside any
 * region turns the initial task into a team of one, whose tasks are deferred from then on. */
struct fjomp_member *fjomp_member_for_target_task(void);

#endif
