/* The OMPT tool, if there is one. */
#ifndef FJOMP_OMPT_TOOL_H
#define FJOMP_OMPT_TOOL_H

#include "omp/observe/listener.h"

extern FJ_HIDDEN const struct fjomp_listener fjomp_tool_listener;

/* Whether fjomp_tool_find has anywhere to look. It allocates nothing. */
bool fjomp_tool_is_likely(void);

/* Once each. The second follows once events can be heard, and does nothing without a tool. */
bool fjomp_tool_find(void);
void fjomp_tool_initialize(void);

/* Ends the threads that can be ended, and then the tool. */
void fjomp_tool_finalize(void);

/* For omp_control_tool. */
int fjomp_tool_control(int command, int modifier, void *argument);

/* What the files of this folder share. */

enum { FJOMP_CALLBACKS = ompt_callback_error + 1, FJOMP_MUTEX_IMPL = 1 };

extern FJ_HIDDEN _Atomic bool fjomp_tool_has_declined;
extern FJ_HIDDEN _Atomic ompt_callback_t fjomp_callbacks[FJOMP_CALLBACKS];

ompt_interface_fn_t fjomp_tool_lookup(const char *name);

/* Whether a tool takes its members for implicit tasks. So it does, as under libomp, for the region
 * around each team of a league whose teams have threads of their own. */
bool fjomp_tool_sees_team(const struct fjomp_region_record *region);
int fjomp_tool_task_flags(const struct fjomp_task_record *task);

#endif
