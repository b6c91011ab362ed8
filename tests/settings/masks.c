/* Affinity masks, against a kernel that the test plays. */
// clang-format off
// test-sources: libfj/os/mask.c libfj/os/cpus.c libfj/os/cpu_set.c libfj/os/cgroup.c libfj/base/fail.c
// clang-format on
// test-ways: linked
#include "libfj/os/cpus.h"
#include "libfj/os/machine.h"
#include "tests/harness/tap.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static size_t mask_bytes; /* all set; 0 refuses the call */
static int files_opened;

int fj_os_get_affinity(FJ_UNUSED int thread, unsigned long *words, size_t size)
{
    if (!mask_bytes)
        return ENOSYS;
    if (size < mask_bytes)
        return EINVAL;
    memset(words, 0, size);
    memset(words, UCHAR_MAX, mask_bytes);
    return 0;
}

FJ_EARLY bool fj_os_get_affinity_early(FJ_UNUSED unsigned long *words, FJ_UNUSED size_t size)
{
    return false;
}

int fj_os_process_id(void)
{
    return 1;
}

unsigned fj_os_online_cpus(void)
{
    return 1;
}

char *fj_os_read_file(const char *format, ...)
{
    static const char *const files[][2] = {
        {"/proc/self/cgroup", "0::/\n"},
        {"/sys/fs/cgroup/cpu.max", "1200000 100000\n"},
    };
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    files_opened++;
    for (size_t i = 0; i < FJ_LENGTH(files); i++)
        if (strcmp(path, files[i][0]) == 0)
            return strdup(files[i][1]);
    return NULL;
}

char *fj_os_read_table(FJ_UNUSED const char *format, ...)
{
    return NULL;
}

bool fj_os_exists(FJ_UNUSED const char *format, ...)
{
    return true;
}

TEST(usable_is_the_smaller_of_mask_and_quota)
{
    mask_bytes = 1;
    CHECK_EQ(fj_cpus_usable(), 8);
    mask_bytes = 2500;
    CHECK_EQ(fj_cpus_in_mask(), 20000);
    CHECK_EQ(fj_cpus_usable(), 12);
}

TEST(a_refused_mask_gives_the_online_count_and_one_cpu_needs_no_quota)
{
    mask_bytes = 0;
    files_opened = 0;
    CHECK_EQ(fj_cpus_usable(), 1);
    CHECK_EQ(files_opened, 0);
}
