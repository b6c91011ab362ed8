/* Searching the loaded objects is slow and takes the loader's lock, so the runtime seldom does. */
// test-needs: native
// test-flags: -rdynamic
#include "tests/harness/helpers.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/wait.h>

static int searches, is_searching, is_forking;
static __thread bool lingers;

static int await_a_fork(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)info, (void)size, (void)unused;
    RAISE(is_searching);
    AWAIT(PEEK(is_forking));
    nap(50);
    return true;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    __typeof__(dl_iterate_phdr) *real = dlsym(RTLD_NEXT, "dl_iterate_phdr");
    BUMP(searches);
    if (lingers)
        real(await_a_fork, NULL);
    lingers = false;
    return real(visit, data);
}

static void *make_the_first_call(void *unused)
{
    lingers = true;
    CHECK_EQ(count_team(2), 2);
    return unused;
}

TEST_ALONE(a_child_is_not_left_with_the_lock_of_another_threads_search, "")
{
    pthread_t thread;
    int status = -1;
    pthread_create(&thread, NULL, make_the_first_call, NULL);
    AWAIT(PEEK(is_searching));
    RAISE(is_forking);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(count_team(3) != 3);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    pthread_join(thread, NULL);
}

#define ON_A_NEW_PAGE                 \
    __asm__ volatile(".balign 4096"); \
    sum += ask();
#define EIGHT(code) code code code code code code code code

/* NOLINTNEXTLINE(readability-function-size) */
__attribute__((noinline)) static int ask_from_512_pages(void)
{
    int (*volatile ask)(void) = omp_get_num_threads, sum = 0;
    EIGHT(EIGHT(EIGHT(ON_A_NEW_PAGE)))
    return sum;
}

TEST_ALONE(no_page_of_code_is_checked_twice, "")
{
    CHECK_EQ(ask_from_512_pages(), 512);
    int at_first = PEEK(searches);
    CHECK(at_first >= 512);
    CHECK_EQ(ask_from_512_pages(), 512);
    CHECK_EQ(PEEK(searches), at_first);
}
