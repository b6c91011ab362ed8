/* serial FIRST COUNT | parallel SECONDS PATIENCE
 *
 * The serial build prints seeds and their results. The parallel build runs those programs until
 * SECONDS have passed, and prints each seed before it starts. If one takes more than PATIENCE
 * seconds, it dies of SIGALRM. TORTURE_TEAM, in the environment of both, asks for large teams. */
#include "tests/proof/torture/torture.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>

enum { ROOM = 72, APPLICATION_THREADS = 2 };

int large_team;

void fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    abort();
}

/* Replaces the seed with the result. */
static void *run_regions(void *seed)
{
    struct scope scope = {.dice = mix(*(uint64_t *)seed), .room = ROOM + large_team, .setting = 1};
    uint64_t result = 0;
    OPENMP(omp_set_max_active_levels(ROOM); omp_set_schedule(omp_sched_dynamic, scope.setting));
    for (int left = 1 + below(&scope, 4); left > 0; left--) {
        scope.budget = 4 << below(&scope, 9);
        result = mix(result) + (one_in(&scope, 8) ? cancelled_region : region)(&scope);
    }
    *(uint64_t *)seed = result;
    return NULL;
}

static uint64_t run_program(uint64_t seed)
{
    pthread_t threads[APPLICATION_THREADS];
    uint64_t result = seed, results[APPLICATION_THREADS];
    int others = mix(seed) % 16 == 0 ? APPLICATION_THREADS : 0;
    for (int i = 0; i < others; i++) {
        results[i] = mix(seed) + i;
        if (pthread_create(&threads[i], NULL, run_regions, &results[i]) != 0)
            fail("a new thread", __FILE__, __LINE__);
    }
    run_regions(&result);
    for (int i = 0; i < others; i++) {
        pthread_join(threads[i], NULL);
        result += results[i];
    }
    forget_ancestors();
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("two arguments", __FILE__, __LINE__);
    uint64_t first = strtoull(argv[1], NULL, 10), second = strtoull(argv[2], NULL, 10);
    const char *team = getenv("TORTURE_TEAM");
    large_team = team ? (int)strtol(team, NULL, 10) : 0;
    if (large_team < 0 || large_team == 1 || large_team > LARGEST_TEAM)
        fail("a TORTURE_TEAM of 2 to 256", __FILE__, __LINE__);
    setvbuf(stdout, NULL, _IOLBF, 0);
#ifdef _OPENMP
    Dl_info runtime;
    EXPECT(dladdr(dlsym(RTLD_DEFAULT, "GOMP_parallel"), &runtime) &&
           strstr(runtime.dli_fname, "libfj"));
    /* A process that has threads before its first team begins without membarrier. */
    if (!getenv("TORTURE_THREADS_FIRST"))
        EXPECT(count_team(2) == 2);
    start_outsider();
    char line[64];
    for (double end = now() + (double)first; now() < end && fgets(line, sizeof line, stdin);) {
        char *rest;
        uint64_t seed = strtoull(line, &rest, 10), serial_result = strtoull(rest, NULL, 10);
        printf("%" PRIu64 "\n", seed);
        alarm((unsigned)second);
        EXPECT(run_program(seed) == serial_result);
    }
    stop_outsider();
#else
    for (uint64_t seed = first; seed - first < second; seed++)
        printf("%" PRIu64 " %" PRIu64 "\n", seed, run_program(seed));
#endif
    return 0;
}
