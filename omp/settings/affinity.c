/* The OpenMP routines that describe where a thread runs. */
#include "omp/settings/affinity.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "libfj/os/mask.h"
#include "omp/place.h"
#include "omp/routines.h"
#include "omp/settings/affinity_format.h"
#include "omp/settings/origin.h"
#include "omp/settings/places.h"
#include "omp/settings/settings.h"
#include "omp/settings/stripes.h"
#include "omp/team.h"

#include <pthread.h>
#include <stdlib.h>

static char *set_format; /* guarded by the stripe of its own address */

bool fjomp_describes_like_libomp(void)
{
    static atomic_int answer = -1;
    if (fj_load(&answer, relaxed) < 0)
        fj_store(&answer, fjomp_has_libomp_code(), relaxed);
    return fj_load(&answer, relaxed);
}

static const char *default_format(void)
{
    return fjomp_describes_like_libomp() ? "OMP: pid %P tid %i thread %n bound to OS proc set {%A}"
                                         : "level %L thread %i affinity %A";
}

char *fjomp_copy_affinity_format(const char *from_environment)
{
    const char *initial = from_environment ? from_environment : default_format();
    unsigned stripe = fjomp_take_stripe(&set_format);
    char *copy = fj_copy_text(set_format ? set_format : initial);
    fjomp_release_stripe(stripe);
    return copy;
}

static char *copy_current_format(void)
{
    return fjomp_copy_affinity_format(fjomp_settings()->affinity_format);
}

void omp_set_affinity_format(const char *format)
{
    char *copy = fj_copy_text(format);
    unsigned stripe = fjomp_take_stripe(&set_format);
    free(set_format);
    set_format = copy;
    fjomp_release_stripe(stripe);
}

size_t omp_get_affinity_format(char *buffer, size_t size)
{
    char *format = copy_current_format();
    int length = snprintf(buffer, size, "%s", format);
    free(format);
    return (size_t)length;
}

static size_t capture(char *buffer, size_t size, const char *format)
{
    char *chosen = format && *format ? fj_copy_text(format) : copy_current_format();
    bool like_libomp = fjomp_describes_like_libomp();
    const char *fault = fjomp_affinity_format_fault(chosen);
    if (fault && !like_libomp)
        fj_fatal("the affinity format has a bad field at '%.24s'", fault);
    char host[HOST_NAME_MAX + 1];
    fj_os_host_name(host, sizeof host);
    const struct fjomp_member *member = fjomp_member(), *outer = member;
    unsigned level = member->team->region.level;
    while (level > 0 && outer->team->region.level == level)
        outer = outer->team->region.outer;
    bool is_free = !fjomp_settings()->has_places || (fjomp_places()->resets && !fj_self->is_bound);
    int place = is_free ? -1 : fjomp_placement().place;
    struct fj_cpu_set *cpus =
        place < 0 ? fj_mask_now() : fj_cpu_set_copy(fjomp_places()->list.items[place]);
    struct fjomp_thread_facts facts = {
        .team_number = (int)fjomp_member_icvs(member)->team_number,
        .team_count = (int)fjomp_member_icvs(member)->team_count,
        .level = (int)level,
        .thread_number = (int)member->worker.index,
        .thread_count = (int)fjomp_team_size(member->team),
        .ancestor_number = level > 0 ? (int)outer->worker.index : -1,
        .process = fj_os_process_id(),
        .handle = like_libomp ? (uintptr_t)fj_os_thread_id() : (uintptr_t)pthread_self(),
        .host = host,
        .cpus = cpus,
        .like_libomp = like_libomp,
    };
    size_t length = fjomp_expand_affinity_format(buffer, size, chosen, &facts);
    free(cpus);
    free(chosen);
    return length;
}

size_t omp_capture_affinity(char *buffer, size_t size, const char *format)
{
    return capture(buffer, size, format);
}

void fjomp_display_affinity(const char *format)
{
    char *line = NULL;
    size_t size;
    size_t length = 255;
    do {
        size = length + 1;
        line = fj_reallocate(line, size, 1);
        length = capture(line, size, format);
    } while (length >= size);
    /* One write, so that the lines of threads and of processes do not mix. */
    line[length] = '\n';
    fwrite(line, 1, length + 1, fjomp_describes_like_libomp() ? stdout : stderr);
    free(line);
}

void omp_display_affinity(const char *format)
{
    fjomp_display_affinity(format);
}
