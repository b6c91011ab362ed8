/* Whatever /proc and /sys hold, there is a usable quota, and each processor is in one unit.
 * The input is the text of each file that is read, in turn, with | between them. Empty is missing.
 */
#include "libfj/os/cgroup.h"
#include "libfj/os/machine.h"
#include "libfj/os/topology.h"
#include "tests/settings/fuzz/fuzz.h"

static char *files;

static char *next_file(void)
{
    char *text = strsep(&files, "|");
    return text && *text ? strdup(text) : NULL;
}

char *fj_os_read_file(FJ_UNUSED const char *format, ...)
{
    return next_file();
}

char *fj_os_read_table(FJ_UNUSED const char *format, ...)
{
    return next_file();
}

bool fj_os_exists(FJ_UNUSED const char *format, ...)
{
    return files && *files == '/';
}

static void fuzz_text(char *text)
{
    enum fj_unit unit = strlen(text) % (FJ_UNIT_NODE + 1);
    files = text;
    unsigned quota = fj_cgroup_quota("");
    assert(quota >= 1);

    struct fj_cpu_set *cpus = fj_cpu_set_from_list(strdup("0-3,63-64"), 128);
    struct fj_cpu_sets units = fj_topology_divide("", cpus, unit);
    for (unsigned i = 0; i < units.count; i++) {
        unsigned before = fj_cpu_set_count(cpus);
        fj_cpu_set_subtract(cpus, units.items[i]);
        unsigned taken = before - fj_cpu_set_count(cpus);
        assert(taken > 0 && taken == fj_cpu_set_count(units.items[i]));
    }
    assert(fj_cpu_set_count(cpus) == 0);
    fj_cpu_sets_truncate(&units, 0);
    free(cpus);
}
