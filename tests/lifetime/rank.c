/* Checks that this rank's team is on libfj, fits the rank's CPU mask, and stays inside it. */
#include <dlfcn.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    cpu_set_t given;
    Dl_info runtime;
    if (sched_getaffinity(0, sizeof given, &given) ||
        !dladdr(dlsym(RTLD_DEFAULT, "GOMP_parallel"), &runtime) ||
        !strstr(runtime.dli_fname, "/libfj.so"))
        return 1;
    int strays = 0;
#pragma omp parallel num_threads(4) reduction(+ : strays)
    {
        cpu_set_t own;
        sched_getaffinity(0, sizeof own, &own);
        CPU_OR(&own, &own, &given);
        strays += !CPU_EQUAL(&own, &given);
    }
    printf("cpus %d, default team %d, strays %d\n", CPU_COUNT(&given), omp_get_max_threads(),
           strays);
    return 0;
}
