/* The environment variables. To add one, add a row here, and use its value in settings.c. */
#ifndef FJOMP_SETTINGS_VARIABLES_H
#define FJOMP_SETTINGS_VARIABLES_H

#include "omp/settings/syntax.h"

/* ROW(name, syntax, default, flags), in the order of display. variables.c defines the flags. */
#define FJOMP_VARIABLES(ROW)                                                        \
    ROW(OMP_DYNAMIC, boolean, false, PER_DEVICE)                                    \
    ROW(OMP_NESTED, boolean, false, 0)                                              \
    ROW(OMP_NUM_THREADS, team_sizes, 0, PER_DEVICE)                                 \
    ROW(OMP_SCHEDULE, schedule, omp_sched_dynamic, PER_DEVICE)                      \
    ROW(OMP_PROC_BIND, policies, omp_proc_bind_false, PER_DEVICE)                   \
    ROW(OMP_PLACES, text, 0, 0)                                                     \
    ROW(OMP_STACKSIZE, stack_size, 0, PER_DEVICE)                                   \
    ROW(OMP_WAIT_POLICY, wait_policy, false, PER_DEVICE)                            \
    ROW(OMP_THREAD_LIMIT, limit, UINT_MAX, PER_DEVICE)                              \
    ROW(OMP_MAX_ACTIVE_LEVELS, levels, 1, PER_DEVICE)                               \
    ROW(OMP_NUM_TEAMS, positive, 0, PER_DEVICE)                                     \
    ROW(OMP_TEAMS_THREAD_LIMIT, positive, 0, PER_DEVICE)                            \
    ROW(OMP_CANCELLATION, boolean, false, GLOBAL)                                   \
    ROW(OMP_DEFAULT_DEVICE, natural, 0, GLOBAL | PER_DEVICE)                        \
    ROW(OMP_MAX_TASK_PRIORITY, natural, 0, GLOBAL)                                  \
    ROW(OMP_DISPLAY_AFFINITY, boolean, false, GLOBAL)                               \
    ROW(OMP_AFFINITY_FORMAT, affinity_format, 0, 0)                                 \
    ROW(OMP_ALLOCATOR, allocator, omp_default_mem_alloc, 0)                         \
    ROW(OMP_TARGET_OFFLOAD, offload, FJOMP_OFFLOAD_DEFAULT, GLOBAL)                 \
    ROW(OMP_DISPLAY_ENV, display, FJOMP_DISPLAY_NOTHING, HIDDEN)                    \
    ROW(GOMP_CPU_AFFINITY, text, 0, VERBOSE)                                        \
    ROW(GOMP_STACKSIZE, stack_size, 0, VERBOSE)                                     \
    ROW(GOMP_SPINCOUNT, spin_count, -1, VERBOSE)                                    \
    ROW(GOMP_DEBUG, natural, 0, HIDDEN | REPORT)                                    \
    ROW(KMP_AFFINITY, text, 0, VERBOSE | LIBOMP | MAY_BE_EMPTY)                     \
    ROW(KMP_ALL_THREADS, limit, UINT_MAX, HIDDEN | LIBOMP)                          \
    ROW(KMP_BLOCKTIME, block_time, -1, VERBOSE | LIBOMP)                            \
    ROW(KMP_DEVICE_THREAD_LIMIT, limit, UINT_MAX, VERBOSE | LIBOMP)                 \
    ROW(KMP_ENABLE_TASK_THROTTLING, switch, true, VERBOSE | LIBOMP)                 \
    ROW(KMP_HW_SUBSET, text, 0, VERBOSE | LIBOMP | MAY_BE_EMPTY)                    \
    ROW(KMP_LIBRARY, library, FJOMP_LIBRARY_THROUGHPUT, VERBOSE | LIBOMP)           \
    ROW(KMP_SETTINGS, switch, false, VERBOSE | LIBOMP | MAY_BE_EMPTY)               \
    ROW(KMP_STACKSIZE, byte_size, 0, VERBOSE | LIBOMP_QUIET)                        \
    ROW(KMP_TEAMS_PROC_BIND, league_policy, omp_proc_bind_spread, VERBOSE | LIBOMP) \
    ROW(KMP_WARNINGS, switch, true, VERBOSE | LIBOMP | MAY_BE_EMPTY)                \
    ROW(ACC_DEVICE_TYPE, text, 0, HIDDEN | MAY_BE_EMPTY)                            \
    ROW(ACC_DEVICE_NUM, natural, 0, HIDDEN)                                         \
    ROW(ACC_PROFLIB, text, 0, HIDDEN | REPORT)                                      \
    ROW(FJ_THREADS, pool_size, 0, VERBOSE | NATIVE)                                 \
    ROW(FJ_STATS, switch, false, VERBOSE | MAY_BE_EMPTY | REPORT)                   \
    ROW(FJ_PROFILE, switch, false, VERBOSE | MAY_BE_EMPTY | REPORT)                 \
    ROW(FJ_TRACE, text, 0, VERBOSE | MAY_BE_EMPTY | REPORT)                         \
    ROW(FJ_REPORT_JSON, switch, false, VERBOSE | MAY_BE_EMPTY | REPORT)             \
    ROW(FJ_REPORT_FILE, text, 0, VERBOSE | MAY_BE_EMPTY | REPORT)                   \
    ROW(FJ_REPORT_SPOOL, text, 0, HIDDEN | MAY_BE_EMPTY | REPORT)                   \
    ROW(OMP_TOOL, tool, true, VERBOSE | MAY_BE_EMPTY)                               \
    ROW(OMP_TOOL_LIBRARIES, text, 0, VERBOSE | MAY_BE_EMPTY | REPORT)               \
    ROW(OMP_TOOL_VERBOSE_INIT, text, 0, VERBOSE | MAY_BE_EMPTY | REPORT)

#define FJOMP_VARIABLE_NUMBER(name, ...) FJOMP_##name,
enum fjomp_variable { FJOMP_VARIABLES(FJOMP_VARIABLE_NUMBER) FJOMP_VARIABLE_COUNT };

struct fjomp_environment {
    struct fjomp_value values[FJOMP_VARIABLE_COUNT]; /* the host's */
    struct fjomp_device_value *device_values;        /* from names with a suffix */
    struct fjomp_device_value *replaced;             /* by the program */
    bool for_libomp; /* KMP_ variables are set, and there is code that would have obeyed them */
};

/* ENTRIES is as environ is. Warns of each bad value. */
void fjomp_read_environment(struct fjomp_environment *environment, char *const *entries);

/* Takes one more ENTRY, from code for libomp. Returns its variable, or else FJOMP_VARIABLE_COUNT.
 * The old value is kept, as other threads may be reading it. */
enum fjomp_variable fjomp_override_variable(struct fjomp_environment *environment,
                                            const char *entry);

/* Prints in the form that OMP_DISPLAY_ENV asks for. */
void fjomp_show_environment(const struct fjomp_environment *environment, bool verbose, FILE *out);

/* Prints in the form that KMP_SETTINGS asks for: first the user's ENTRIES, then the values. */
void fjomp_show_like_libomp(const struct fjomp_environment *environment, char *const *entries,
                            FILE *out);

#endif
