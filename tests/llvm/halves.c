/* halves FIRST SECOND: opens two libraries of half.c, and runs each one's constructs inside the
 * other's regions. It prints nothing unless something is wrong. */
#include "tests/harness/helpers.h"
#include "tests/llvm/half.h"

#include <dlfcn.h>

static const struct half *outer, *inner;
static long sum, chain, holders, lock[2];
static int arrivals;

static void expect(const char *what, long got, long want)
{
    if (got != want)
        printf("%s is %ld, not %ld\n", what, got, want);
}

static void count_holder(void)
{
    holders++;
}

static void lock_again(void)
{
    inner->locked(lock, count_holder);
}

static void body(void)
{
    inner->share(&sum);
    outer->locked(lock, lock_again);
    if (BUMP(arrivals) > 0)
        return;
    expect("fibonacci", inner->fibonacci(12, outer), 144);
    for (int i = 1; i <= 6; i++)
        (i % 2 ? inner : outer)->append(&chain, i);
}

static const struct half *open_half(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library) {
        puts(dlerror());
        exit(1);
    }
    return dlsym(library, "half");
}

static void check_team(int size)
{
    sum = chain = holders = arrivals = 0;
    outer->region(size, body);
    expect("the sum", sum, 4950 * 1024 + 1013 + 1);
    expect("the chain", chain, 543);
    expect("the count of holders", holders, size);
}

int main(int argc, char **argv)
{
    static const int sizes[] = {1, 2, 3, 8, 64};
    outer = inner = open_half(argv[1]);
    outer->init_lock(lock);
    check_team(2);
    inner = open_half(argv[argc - 1]);
    for (int turn = 0; turn < 2; turn++) {
        for (int i = 0; i < COUNT_OF(sizes); i++)
            check_team(sizes[i]);
        outer->set_threads(5 + turn);
        expect("the setting", inner->threads(), 5 + turn);
        const struct half *last = outer;
        outer = inner;
        inner = last;
    }
    expect("the count of threads", live_threads(), 64);
    return 0;
}
