/* A place list stays inside the mask, and its printed form means the same list. */
#include "omp/settings/kmp_places.h"
#include "tests/settings/fuzz/fuzz.h"

static void check_inside(struct fj_cpu_sets places, const struct fj_cpu_set *mask)
{
    for (unsigned i = 0; i < places.count; i++) {
        assert(fj_cpu_set_count(places.items[i]) > 0);
        fj_cpu_set_subtract(places.items[i], mask);
        assert(fj_cpu_set_count(places.items[i]) == 0);
    }
    fj_cpu_sets_truncate(&places, 0);
}

static void fuzz_text(char *text)
{
    struct fj_cpu_set *mask = fj_cpu_set_from_list(strdup("0-5,7,60-70,127"), 128);
    struct fjomp_parsed_places parsed = fjomp_parse_cpu_affinity(text, mask);
    assert(!parsed.fault == (parsed.places.count > 0));
    fj_cpu_sets_truncate(&parsed.places, 0);

    check_inside(fjomp_parse_hw_subset(text, mask, "/dev/null").places, mask);
    check_inside(fjomp_parse_kmp_affinity(text, mask, "/dev/null").parsed.places, mask);

    parsed = fjomp_parse_places(text, mask, "/dev/null");
    assert(parsed.fault || parsed.places.count);
    char *printed = fjomp_places_text(&parsed.places);
    struct fj_cpu_sets again = fjomp_parse_places(printed, mask, "/dev/null").places;
    assert(again.count == parsed.places.count);
    for (unsigned i = 0; i < again.count; i++)
        assert(fj_cpu_set_equal(again.items[i], parsed.places.items[i]));
    fj_cpu_sets_truncate(&again, 0);
    fj_cpu_sets_truncate(&parsed.places, 0);
    free(printed);
    free(mask);
}
