/* Shuts a pool down in the midst of a long stream of submissions. It exits with 0 if each one that
 * the pool accepted has run. simulated.sh runs it, where stores linger long enough to matter. */
#include <fj.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { STREAM = 2100 }; /* longer than any that the library fences */

static fj_pool *pool;
static atomic_int ran;

static void run(__attribute__((unused)) void *unused)
{
    ran++;
}

/* Where threads take turns, only a call into the library or the system lets another run. */
static void await_runs(int count)
{
    while (ran < count)
        sched_yield();
}

static void *shut_down(__attribute__((unused)) void *unused)
{
    await_runs(STREAM);
    fj_pool_shutdown(pool);
    return NULL;
}

int main(void)
{
    pthread_t thread;
    int accepted = 0;
    if (fj_pool_create(&pool, &(struct fj_pool_options){.threads = 1}) != 0 ||
        pthread_create(&thread, NULL, shut_down, NULL) != 0)
        return 2;
    /* In the end each waits for the one before, so that it alone keeps the pool from draining. */
    while (fj_execute(pool, run, NULL) == 0)
        if (++accepted >= STREAM)
            await_runs(accepted);
    pthread_join(thread, NULL);
    fj_pool_destroy(pool);
    return ran != accepted;
}
