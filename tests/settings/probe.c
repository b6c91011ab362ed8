/* Prints what a program can observe of its settings, for comparison between runtimes. */
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static int team_size(void)
{
    return omp_get_max_threads();
}

static int policy(void)
{
    return omp_get_proc_bind();
}

static void print_by_level(const char *name, int (*value)(void))
{
    printf("%s=%d", name, value());
#pragma omp parallel num_threads(1)
    {
        printf(",%d", value());
#pragma omp parallel num_threads(1)
        printf(",%d;\n", value());
    }
}

static void print_places(void)
{
    printf("places=");
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE];
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            printf("%s%d", i ? "," : "{", ids[i]);
        printf("}");
    }
    puts(";");
}

static void print_worker_stack(void)
{
    size_t size = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        pthread_attr_t attributes;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    printf("stack=%zuK;\n", size >> 10);
}

static void print_allocator(void)
{
    uintptr_t handle = omp_get_default_allocator();
    if (handle < 4096) {
        printf("allocator=%d;\n", (int)handle);
        return;
    }
    void *small = omp_alloc(1, omp_null_allocator);
    void *large = omp_alloc(100000, omp_null_allocator);
    printf("allocator=%s,%s;\n", (uintptr_t)small % 4096 ? "unaligned" : "aligned",
           large ? "roomy" : "full");
    omp_free(small, omp_null_allocator);
    omp_free(large, omp_null_allocator);
}

int main(void)
{
    omp_sched_t kind;
    int chunk;
    char format[100];
    omp_get_schedule(&kind, &chunk);
    omp_get_affinity_format(format, sizeof format);
    print_by_level("threads", team_size);
    print_by_level("bind", policy);
    print_places();
    print_allocator();
    printf("schedule=%x,%d;\nformat=%s;\n", kind, chunk, format);
    printf("dynamic=%d;\nnested=%d;\n", omp_get_dynamic(), omp_get_nested());
    printf("levels=%d;\nlimit=%d;\n", omp_get_max_active_levels(), omp_get_thread_limit());
    printf("teams=%d;\nper-team=%d;\n", omp_get_max_teams(), omp_get_teams_thread_limit());
    printf("cancel=%d;\npriority=%d;\n", omp_get_cancellation(), omp_get_max_task_priority());
    printf("device=%d;\nprocs=%d;\n", omp_get_default_device(), omp_get_num_procs());
    omp_set_dynamic(0);
    print_worker_stack();
    return 0;
}
