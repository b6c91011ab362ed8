/* A native pool whose two threads get one long task, and then nine short ones. */
#include "libfj/fj.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_int ended;

static void long_task(void *argument)
{
    usleep(*(unsigned *)argument);
    ended++;
}

static void short_task(void *argument)
{
    usleep(*(unsigned *)argument / 1000);
    ended++;
}

int main(void)
{
    static unsigned microseconds = 300000;
    fj_pool *pool;
    int error = fj_pool_create(&pool, &(struct fj_pool_options){.threads = 2});
    for (int i = 0; i < 10 && !error; i++)
        error = fj_execute(pool, i ? short_task : long_task, &microseconds);
    while (!error && ended < 10)
        usleep(1000);
    return error || fj_pool_destroy(pool);
}
