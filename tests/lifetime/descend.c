/* Recurses through task and taskwait to the given depth, and prints the stack used for each level.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uintptr_t descend(long left, int deferred)
{
    uintptr_t deepest = (uintptr_t)__builtin_frame_address(0);
    if (left) {
#pragma omp task shared(deepest) if (deferred)
        deepest = descend(left - 1, deferred);
#pragma omp taskwait
    }
    return deepest;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: descend DEPTH DEFERRED\n", stderr), 2;
    long depth = strtol(argv[1], NULL, 10);
#pragma omp parallel
#pragma omp master
    printf("%lu\n", (descend(0, 0) - descend(depth, *argv[2] == '1') + depth - 1) / depth);
    return 0;
}
