/* The CPU bandwidth that control groups allow this process. */
#ifndef FJ_OS_CGROUP_H
#define FJ_OS_CGROUP_H

/* The least quota of its group and that group's visible ancestors, in processors, rounded up.
 * UINT_MAX when there is none. ROOT is put before every path: "" for the real machine. */
unsigned fj_cgroup_quota(const char *root);

#endif
