#include "omp/thread_ids.h"

#include "libfj/base/fail.h"
#include "omp/team.h"

static pthread_key_t exit_key;
static atomic_flag zero_taken = ATOMIC_FLAG_INIT;
static _Atomic uint32_t issued;
static _Atomic int32_t living;

static void at_thread_exit(FJ_UNUSED void *value)
{
    fj_sub(&living, 1, relaxed);
}

pthread_key_t fjomp_create_exit_key(void (*at_exit)(void *))
{
    pthread_key_t key;
    if (pthread_key_create(&key, at_exit) != 0)
        fj_fatal("the process has no thread-specific data key left");
    return key;
}

static void create_key(void)
{
    exit_key = fjomp_create_exit_key(at_thread_exit);
}

static bool is_worker(const struct fjomp_member *member)
{
    while (member && member->worker.index == 0)
        member = member->team->region.outer;
    return member;
}

int32_t fjomp_assign_thread_id(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct fj_thread *thread = fj_thread_attach();
    int32_t id = 0;
    if (is_worker(fjomp_member_if_any()) || atomic_flag_test_and_set(&zero_taken))
        id = (int32_t)(fj_add(&issued, 1, relaxed) % (INT32_MAX - 1)) + 1;
    if (!pthread_getspecific(exit_key) && pthread_setspecific(exit_key, thread) == 0)
        fj_add(&living, 1, relaxed);
    thread->openmp.id_plus_one = id + 1;
    return id;
}

int32_t fjomp_threads_with_ids(void)
{
    return fj_load(&living, relaxed);
}
