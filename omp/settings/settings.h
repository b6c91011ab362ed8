/* What the environment asks for. */
#ifndef FJOMP_SETTINGS_SETTINGS_H
#define FJOMP_SETTINGS_SETTINGS_H

#include "omp/icvs.h"

enum { FJOMP_MAX_THREADS = 65535 };

/* omp_invalid_device and omp_default_device, which older headers lack. */
enum { FJOMP_INVALID_DEVICE = -4, FJOMP_DEFAULT_DEVICE = -5 };

enum fjomp_offload { FJOMP_OFFLOAD_DEFAULT, FJOMP_OFFLOAD_MANDATORY, FJOMP_OFFLOAD_DISABLED };

struct fjomp_settings {
    struct fjomp_icvs icvs; /* of each initial task */
    unsigned cpus;          /* usable ones, when the settings were read */
    size_t stack_size;      /* of a worker; 0 for the C library's default */
    int64_t wait_ns;        /* awake time of a waiter: 0, INT64_MAX, or -1 for libfj's default */
    int max_task_priority;
    int teams;              /* OMP_NUM_TEAMS, or 0 */
    int teams_thread_limit; /* OMP_TEAMS_THREAD_LIMIT, or 0 */
    enum fjomp_offload offload;
    int library;            /* KMP_LIBRARY, an enum fjomp_library */
    unsigned league_policy; /* KMP_TEAMS_PROC_BIND, an omp_proc_bind_t */
    bool libomp_throttles;  /* KMP_ENABLE_TASK_THROTTLING */
    bool cancellation;
    bool display_affinity;
    bool has_places;             /* threads are bound to places */
    const char *acc_device_type; /* ACC_DEVICE_TYPE, or NULL */
    int acc_device_number;
    const char *acc_tools;       /* ACC_PROFLIB, or NULL */
    const char *affinity_format; /* OMP_AFFINITY_FORMAT, or NULL */
    bool debug;                  /* GOMP_DEBUG */
    bool stats;                  /* FJ_STATS */
    bool profile;                /* FJ_PROFILE */
    const char *trace_path;      /* FJ_TRACE, or NULL */
    const char *report_path;     /* FJ_REPORT_FILE, or NULL */
    const char *report_spool;    /* FJ_REPORT_SPOOL, or NULL */
    bool report_json;            /* FJ_REPORT_JSON */
    bool tool_enabled;           /* OMP_TOOL */
    const char *tool_libraries;  /* OMP_TOOL_LIBRARIES, or NULL */
    const char *tool_log;        /* OMP_TOOL_VERBOSE_INIT, or NULL */
};

/* The first call works them out: see origin.h. Any thread may call it. */
const struct fjomp_settings *fjomp_settings(void);

/* Acts as if ENTRY, "NAME=VALUE", had been in the environment, for the calling task and for threads
 * and teams that start later. Places cannot change once a thread is bound. Call it while no region
 * runs. */
void fjomp_settings_apply(const char *entry);

/* Applies the list entries of OMP_NUM_THREADS and OMP_PROC_BIND for a region at LEVEL (from 1). */
void fjomp_icvs_for_level(struct fjomp_icvs *icvs, unsigned level);

#endif
