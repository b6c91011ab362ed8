#include "omp/settings/places.h"

#include "libfj/os/mask.h"
#include "libfj/os/topology.h"
#include "omp/routines.h"
#include "omp/settings/place_syntax.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

static struct fj_cpu_sets reported(struct fjomp_parsed_places parsed, const char *name,
                                   const char *text, bool warn)
{
    if (parsed.fault && warn)
        fjomp_warn_of_value(
            name, text, parsed.places.count ? "is partly ignored:" : "is ignored:", parsed.fault);
    return parsed.places;
}

static struct fj_cpu_sets places_within(const struct fjomp_environment *environment,
                                        const struct fj_cpu_set *mask, bool warn)
{
    const struct fjomp_value *bind = &environment->values[FJOMP_OMP_PROC_BIND];
    const char *places = environment->values[FJOMP_OMP_PLACES].text;
    const char *cpus = environment->values[FJOMP_GOMP_CPU_AFFINITY].text;
    struct fj_cpu_sets list = {0};
    if (bind->given && bind->number == omp_proc_bind_false)
        return list;
    if (places)
        list = reported(fjomp_parse_places(places, mask, ""), "OMP_PLACES", places, warn);
    if (!list.count && cpus)
        list = reported(fjomp_parse_cpu_affinity(cpus, mask), "GOMP_CPU_AFFINITY", cpus, warn);
    if (!list.count && bind->given)
        list = fj_topology_divide("", mask, FJ_UNIT_THREAD);
    return list;
}

/* Renamed copies count. Our own libgomp.so.1 is told from them by being a filter. */
static int is_real_libgomp(struct dl_phdr_info *object, FJ_UNUSED size_t size, FJ_UNUSED void *data)
{
    if (strncmp(basename(object->dlpi_name), "libgomp", strlen("libgomp")) != 0)
        return false;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == DT_FILTER)
                return false;
    }
    return true;
}

/* The real libgomp, where it is loaded too, reads the same variables in its constructor and moves
 * the thread to the first place. Any other change of mask is the program's own, and stands. */
static bool libgomp_narrowed(const struct fjomp_environment *environment,
                             const struct fj_cpu_set *original, const struct fj_cpu_set *now)
{
    if (fj_cpu_set_equal(original, now) || !dl_iterate_phdr(is_real_libgomp, NULL))
        return false;
    struct fj_cpu_sets list = places_within(environment, original, false);
    bool narrowed = list.count && fj_cpu_set_equal(list.items[0], now);
    fj_cpu_sets_truncate(&list, 0);
    return narrowed;
}

struct fjomp_places fjomp_choose_places(const struct fjomp_environment *environment)
{
    struct fj_cpu_set *now = fj_mask_now();
    struct fj_cpu_set *original = fj_mask_at_load();
    const struct fj_cpu_set *mask =
        original && libgomp_narrowed(environment, original, now) ? original : now;
    struct fjomp_places places = {places_within(environment, mask, true), fj_cpu_set_count(mask)};
    free(original);
    free(now);
    return places;
}
