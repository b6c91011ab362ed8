/* The OpenMP routines that describe where a thread runs. */
#include "gomp_shim/settings/affinity.h"

#include "gomp_shim/abi.h"
#include "gomp_shim/settings/affinity_format.h"
#include "gomp_shim/settings/places.h"
#include "gomp_shim/settings/settings.h"
#include "gomp_shim/settings/stripes.h"
#include "libfj/fail.h"
#include "libfj/machine/mask.h"
#include "libfj/os/machine.h"

#include <pthread.h>
#include <stdlib.h>

static char *set_format; /* guarded by the stripe of its own address */

char *shim_copy_affinity_format(const char *from_environment)
{
    const char *initial = from_environment ? from_environment : "level %L thread %i affinity %A";
    unsigned stripe = shim_take_stripe(&set_format);
    char *copy = shim_copy_text(set_format ? set_format : initial);
    shim_release_stripe(stripe);
    return copy;
}

static char *copy_current_format(void)
{
    return shim_copy_affinity_format(shim_settings()->affinity_format);
}

void omp_set_affinity_format(const char *format)
{
    char *copy = shim_copy_text(format);
    unsigned stripe = shim_take_stripe(&set_format);
    free(set_format);
    set_format = copy;
    shim_release_stripe(stripe);
}

size_t omp_get_affinity_format(char *buffer, size_t size)
{
    char *format = copy_current_format();
    int length = snprintf(buffer, size, "%s", format);
    free(format);
    return (size_t)length;
}

size_t omp_capture_affinity(char *buffer, size_t size, const char *format)
{
    char *chosen = format && *format ? shim_copy_text(format) : copy_current_format();
    const char *fault = shim_affinity_format_fault(chosen);
    if (fault)
        fj_fatal("the affinity format has a bad field at '%.24s'", fault);
    char host[HOST_NAME_MAX + 1];
    fj_os_host_name(host, sizeof host);
    int place = omp_get_place_num();
    struct fj_cpu_set *cpus =
        place < 0 ? fj_mask_now() : fj_cpu_set_copy(shim_places()->list.items[place]);
    struct shim_thread_facts facts = {
        .team_number = omp_get_team_num(),
        .team_count = omp_get_num_teams(),
        .level = omp_get_level(),
        .thread_number = omp_get_thread_num(),
        .thread_count = omp_get_num_threads(),
        .ancestor_number = omp_get_ancestor_thread_num(omp_get_level() - 1),
        .process = fj_os_process_id(),
        .handle = (uintptr_t)pthread_self(),
        .host = host,
        .cpus = cpus,
    };
    size_t length = shim_expand_affinity_format(buffer, size, chosen, &facts);
    free(cpus);
    free(chosen);
    return length;
}

void omp_display_affinity(const char *format)
{
    char *line = NULL;
    size_t size;
    size_t length = 255;
    do {
        size = length + 1;
        line = fj_reallocate(line, size, 1);
        length = omp_capture_affinity(line, size, format);
    } while (length >= size);
    /* One write, so that the lines of threads and of processes do not mix. */
    line[length] = '\n';
    fwrite(line, 1, length + 1, stderr);
    free(line);
}
