/* Assertions and random delays, in a build configured with --enable-checks. */
#ifndef FJ_BASE_CHECK_H
#define FJ_BASE_CHECK_H

#ifdef FJ_CHECKED
_Noreturn void fj_check_failed(const char *condition, const char *file, int line);

/* Sometimes spins, yields or sleeps. It stands between the steps of each protocol. */
void fj_jitter(void);

#define FJ_ASSERT(condition) \
    ((condition) ? (void)0 : fj_check_failed(#condition, __FILE__, __LINE__))
#else
#define FJ_ASSERT(condition) ((void)sizeof(condition))
#define fj_jitter() ((void)0)
#endif

#endif
