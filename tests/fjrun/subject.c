/* An OpenMP program whose first argument says what to do: print the name of its runtime, its team
 * size, or run a shell command with that name in $RUNTIME. */
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *runtime_name(void)
{
    Dl_info info;
    if (!dladdr((void *)omp_get_num_threads, &info))
        abort();
    const char *file = basename(info.dli_fname);
    return strstr(file, "libfj.so") ? "libfj" : strstr(file, "libgomp") ? "libgomp" : "libomp";
}

int main(int argc, char **argv)
{
    int members = 0;
#pragma omp parallel reduction(+ : members)
    members++;

    if (argc < 2 || strcmp(argv[1], "runtime") == 0)
        return puts(runtime_name()) < 0;
    if (strcmp(argv[1], "team") == 0)
        return printf("%d\n", members) < 0;
    setenv("RUNTIME", runtime_name(), 1);
    execlp("bash", "bash", "-c", argv[1], (char *)NULL);
    return 99;
}
