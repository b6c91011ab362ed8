/* A program's own malloc may use locks and critical sections, from the first call on. */
// test-needs: native
#include "tests/harness/helpers.h"

#include <errno.h>
#include <pthread.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): glibc's names for its own allocator */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_memalign(size_t, size_t);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static omp_lock_t lock;
static long calls;
static __thread int depth;
static __thread bool is_slow;

static void count_call(void)
{
    if (depth++ > 0)
        abort();
#pragma omp critical(allocator)
    if (is_slow)
        usleep(300);
    omp_set_lock(&lock);
    calls++;
    omp_unset_lock(&lock);
    depth--;
}

void *malloc(size_t size)
{
    count_call();
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    count_call();
    return __libc_calloc(count, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    count_call();
    return (*block = __libc_memalign(alignment, size)) ? 0 : ENOMEM;
}

static void *allocate_slowly(void *unused)
{
    is_slow = true;
    for (int i = 0; i < 30; i++) {
        void *volatile block = malloc(1);
        free(block);
    }
    is_slow = false;
    return unused;
}

TEST_ALONE(threads_that_the_runtime_has_never_seen_wait_without_allocating, "")
{
    pthread_t threads[4];
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, allocate_slowly, NULL);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    CHECK(calls >= 120);
}

TEST_TEAMS(teams_run_on_such_a_malloc)
{
    check_runtime_works(tap_threads);
#pragma omp parallel
    allocate_slowly(NULL);
    CHECK(calls >= 30L * tap_threads);
}
