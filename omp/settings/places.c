#include "omp/settings/places.h"

#include "libfj/base/environment.h"
#include "libfj/base/fail.h"
#include "libfj/os/mask.h"
#include "libfj/os/topology.h"
#include "omp/routines.h"
#include "omp/settings/kmp_places.h"
#include "omp/settings/origin.h"
#include "omp/settings/place_syntax.h"

#include <stdlib.h>

static struct fj_cpu_sets reported(struct fjomp_parsed_places parsed, const char *name,
                                   const char *text, bool warn)
{
    if (parsed.fault && warn)
        fj_warn_of_value(name, text,
                         parsed.places.count ? "is partly ignored:" : "is ignored:", parsed.fault);
    return parsed.places;
}

/* libomp binds threads even if OMP_PLACES is malformed, or has a name that only it knows. TEXT
 * becomes the one that was used, or NULL. */
static struct fj_cpu_sets places_named(const char **text, const struct fj_cpu_set *mask)
{
    struct fjomp_parsed_places parsed = fjomp_parse_places(*text, mask, "");
    if (parsed.nearest && fjomp_has_libomp_code()) {
        char verdict[48];
        snprintf(verdict, sizeof verdict, "is taken as %s:", parsed.nearest);
        fj_warn_of_value("OMP_PLACES", *text, verdict, parsed.fault);
        *text = parsed.nearest;
        return fjomp_parse_places(*text, mask, "").places;
    }
    struct fj_cpu_sets list = reported(parsed, "OMP_PLACES", *text, true);
    *text = list.count ? *text : NULL;
    return list;
}

/* With no WORDING to set, it silently finds what the real libgomp would. */
static struct fj_cpu_sets places_within(const struct fjomp_environment *environment,
                                        const struct fj_cpu_set *mask, const char **wording)
{
    const struct fjomp_value *bind = &environment->values[FJOMP_OMP_PROC_BIND];
    const char *places = environment->values[FJOMP_OMP_PLACES].text;
    const char *cpus = environment->values[FJOMP_GOMP_CPU_AFFINITY].text;
    struct fj_cpu_sets list = {0};
    if (bind->given && bind->number == omp_proc_bind_false)
        return list;
    if (places && wording) {
        *wording = places;
        list = places_named(wording, mask);
    } else if (places) {
        list = fjomp_parse_places(places, mask, "").places;
    }
    if (!list.count && cpus)
        list = reported(fjomp_parse_cpu_affinity(cpus, mask), "GOMP_CPU_AFFINITY", cpus, wording);
    if (!list.count && bind->given)
        list = fj_topology_divide(
            "", mask, wording && fjomp_has_libomp_code() ? FJ_UNIT_CORE : FJ_UNIT_THREAD);
    return list;
}

/* The real libgomp, where it is loaded too, reads the same variables in its constructor and moves
 * the thread to the first place. Any other change of mask is the program's own, and stands. */
static bool libgomp_narrowed(const struct fjomp_environment *environment,
                             const struct fj_cpu_set *original, const struct fj_cpu_set *now)
{
    if (fj_cpu_set_equal(original, now) || !fjomp_has_real_libgomp())
        return false;
    struct fj_cpu_sets list = places_within(environment, original, NULL);
    bool narrowed = list.count && fj_cpu_set_equal(list.items[0], now);
    fj_cpu_sets_truncate(&list, 0);
    return narrowed;
}

/* It binds threads in their turn by either runtime's own list, and otherwise takes true as spread.
 */
static void follow_libomp(struct fjomp_places *places, const struct fjomp_environment *environment)
{
    const struct fjomp_value *bind = &environment->values[FJOMP_OMP_PROC_BIND];
    places->residents = fj_allocate_zeroed(places->list.count, sizeof *places->residents);
    if (places->policy >= 0 || (bind->given && bind->number != omp_proc_bind_true))
        return;
    places->keeps_home = !places->wording && environment->values[FJOMP_GOMP_CPU_AFFINITY].given;
    places->policy = places->keeps_home ? omp_proc_bind_close : omp_proc_bind_spread;
}

/* libomp's own variables outrank the others, as they do there. */
static struct fjomp_places places_for(const struct fjomp_environment *environment,
                                      const struct fj_cpu_set *mask)
{
    const char *subset_text = environment->values[FJOMP_KMP_HW_SUBSET].text;
    const char *affinity_text = environment->values[FJOMP_KMP_AFFINITY].text;
    struct fj_cpu_sets subset = {0};
    if (subset_text)
        subset = reported(fjomp_parse_hw_subset(subset_text, mask, ""), "KMP_HW_SUBSET",
                          subset_text, true);
    bool is_narrowed = subset.count && !fj_cpu_set_equal(subset.items[0], mask);
    if (is_narrowed)
        mask = subset.items[0];
    struct fjomp_places places = {.cpus_in_mask = fj_cpu_set_count(mask), .policy = -1};
    places.mask = fj_cpu_set_copy(mask);
    if (affinity_text) {
        struct fjomp_kmp_affinity affinity = fjomp_parse_kmp_affinity(affinity_text, mask, "");
        places.list = reported(affinity.parsed, "KMP_AFFINITY", affinity_text, true);
        places.policy = affinity.policy;
        places.verbose = affinity.verbose;
        places.keeps_home = affinity.policy == omp_proc_bind_close;
        places.resets = affinity.resets;
    }
    if (places.policy < 0)
        places.list = places_within(environment, mask, &places.wording);
    if (places.list.count > 0 && (environment->for_libomp || fjomp_has_libomp_code()))
        follow_libomp(&places, environment);
    /* Threads that are otherwise free must still keep to the subset. */
    if (is_narrowed && places.list.count == 0) {
        fj_cpu_sets_append(&places.list, fj_cpu_set_copy(mask));
        places.policy = omp_proc_bind_true;
    }
    fj_cpu_sets_truncate(&subset, 0);
    return places;
}

struct fjomp_places fjomp_choose_places(const struct fjomp_environment *environment,
                                        bool from_start)
{
    struct fj_cpu_set *now = fj_mask_of_main_thread();
    struct fj_cpu_set *original = fj_mask_at_load();
    bool restores = original && (from_start || libgomp_narrowed(environment, original, now));
    struct fjomp_places places = places_for(environment, restores ? original : now);
    free(original);
    free(now);
    return places;
}
