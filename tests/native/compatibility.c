/* Programs that were built with release 0.1 have these steps compiled in. */
#include "tests/native/native.h"

#include <fj.h>

struct fj_abi_pending *fj_abi_fork(const struct fj_abi_kind *kind, void *arguments);

struct old_guard {
    uintptr_t floor;
    uint64_t error_and_begun;
};

static struct old_guard *old_guard(void)
{
    char *word = *(char **)fj_self;
    return word ? (struct old_guard *)(word - 128) : NULL;
}

static int plain_calls;

static long old_fib(int n);

static void run_old_fib(void *n, void *value)
{
    *(long *)value = old_fib(*(int *)n);
}

/* Each call for 1 fails. */
static long old_fib(int n)
{
    static const struct fj_abi_kind kind = {run_old_fib, sizeof(int), sizeof(long)};
    if (n < 2) {
        fj_fail(n ? SOME_ERROR : 0);
        return n;
    }
    long left = 0;
    struct old_guard *guard = old_guard();
    bool is_plain = guard && (uintptr_t)__builtin_dwarf_cfa() >
                                 __atomic_load_n(&guard->floor, __ATOMIC_RELAXED);
    struct fj_abi_pending *pending = is_plain ? NULL : fj_abi_fork(&kind, &(int){n - 1});
    if (is_plain)
        BUMP(plain_calls);
    if (!pending) {
        left = old_fib(n - 1);
        pending = old_guard()->error_and_begun ? fj_abi_failed() : NULL;
    }
    long right = n % 2 ? fib(n - 2) : old_fib(n - 2);
    CHECK_EQ(fj_error(), 0);
    if (pending)
        fj_abi_join(pending, &left);
    CHECK_EQ(fj_catch(), n == 2 ? SOME_ERROR : 0);
    return left + right;
}

TEST(on_a_thread_that_is_new_to_the_library)
{
    CHECK(!old_guard());
    CHECK_EQ(old_fib(20), 6765);
}

TEST_IN_POOLS(old_and_new_forks_mix)
{
    plain_calls = 0;
    CHECK_EQ(old_fib(22), 17711);
    CHECK(plain_calls > 0 || tap_threads > 1);
}
