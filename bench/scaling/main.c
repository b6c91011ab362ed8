/* With no argument, lists a group's kernels. With a name, prints the file that the runtime came
 * from and runs that kernel. */
#include "bench/scaling/kernel.h"

#include <dlfcn.h>

int cores;

__attribute__((weak)) void warm_up(void)
{
    for (int i = 0; i < 3; i++) {
#pragma omp parallel
        work(5000);
    }
}

static void run(const struct kernel *kernel)
{
    Dl_info runtime;
    if (dladdr(dlsym(RTLD_DEFAULT, "GOMP_parallel"), &runtime))
        dprintf(STDOUT_FILENO, "%s\n", runtime.dli_fname);
    cores = omp_get_max_threads();
    if (kernel->kind != ONCE_COLD)
        warm_up();
    double limit_ns = kernel->limit_us * 1000;
    machine_start(kernel->kind == ENDLESS ? limit_ns : 0, limit_ns);
    kernel->run();
    machine_stop();
}

int main(int argc, char **argv)
{
    for (const struct kernel *kernel = kernels; kernel->name; kernel++)
        if (argc < 2)
            puts(kernel->name);
        else if (strcmp(argv[1], kernel->name) == 0)
            run(kernel);
    if (argc >= 2)
        fprintf(stderr, "no kernel is named %s\n", argv[1]);
    return argc >= 2;
}
