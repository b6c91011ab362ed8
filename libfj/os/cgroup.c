/* The files are described in cgroups(7), proc(5), and the kernel's cgroup-v2 and sched-bwc pages.
 */
#include "libfj/os/cgroup.h"

#include "libfj/os/machine.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct group {
    const char *root;
    const char *mount;
    char *path;     /* from the top of the hierarchy, until MOUNT is known; then from there */
    bool unified;   /* cgroup v2 */
    bool has_files; /* some file was found in it */
};

static bool names_cpu_controller(char *list)
{
    while (list)
        if (strcmp(strsep(&list, ","), "cpu") == 0)
            return true;
    return false;
}

/* Lines read "ID:CONTROLLERS:PATH". A controller that no v1 hierarchy holds belongs to v2. */
static void find_group(char *lines, struct group *group)
{
    while (lines) {
        char *line = strsep(&lines, "\n");
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        bool unified = *controllers == '\0';
        if (unified || names_cpu_controller(controllers)) {
            group->path = line + (strcmp(line, "/") == 0);
            group->unified = unified;
            if (!unified)
                return;
        }
    }
}

/* mountinfo writes spaces, tabs, newlines and backslashes in paths as \040 and so on. */
static char *unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return path;
}

/* The rest of PATH, if it is DIRECTORY or lies inside it. */
static char *path_below(char *path, const char *directory)
{
    size_t length = strcmp(directory, "/") == 0 ? 0 : strlen(directory);
    if (strncmp(path, directory, length) != 0)
        return NULL;
    char *rest = path + length;
    /* A group outside the process's cgroup namespace is shown as /../NAME. */
    bool outside = strcmp(rest, "/..") == 0 || strncmp(rest, "/../", 4) == 0;
    return (*rest == '\0' || *rest == '/') && !outside ? rest : NULL;
}

static char *field_after(char **line, int skipped)
{
    while (skipped--)
        strsep(line, " ");
    return strsep(line, " ");
}

/* Lines read "ID PARENT DEVICE TOP MOUNT ... - TYPE SOURCE OPTIONS". Of the mounts that show the
 * group, this takes the one that shows most ancestors. */
static void find_mount(char *lines, struct group *group)
{
    char *longest = NULL;
    while (lines) {
        char *line = strsep(&lines, "\n");
        char *top = field_after(&line, 3);
        char *mount = field_after(&line, 0);
        line = line ? strstr(line, " - ") : NULL;
        char *type = field_after(&line, 2);
        char *options = field_after(&line, 1);
        if (!options || strcmp(type, group->unified ? "cgroup2" : "cgroup") != 0)
            continue;
        char *rest = path_below(group->path, unescape(top));
        if (rest && (!longest || rest < longest) &&
            (group->unified || names_cpu_controller(options))) {
            longest = rest;
            group->mount = unescape(mount);
        }
    }
    group->path = longest;
}

/* The file's first two numbers. What is missing or is no number, such as "max", is 0. */
static void read_numbers(struct group *group, const char *name, long long numbers[2])
{
    char *text = fj_os_read_file("%s%s%s/%s", group->root, group->mount, group->path, name);
    group->has_files |= text != NULL;
    char *at = text;
    for (int i = 0; i < 2; i++)
        numbers[i] = text ? strtoll(at, &at, 10) : 0;
    free(text);
}

static unsigned own_quota(struct group *group)
{
    long long numbers[2];
    read_numbers(group, group->unified ? "cpu.max" : "cpu.cfs_quota_us", numbers);
    long long quota = numbers[0];
    long long period = numbers[1];
    if (quota > 0 && !group->unified) {
        read_numbers(group, "cpu.cfs_period_us", numbers);
        period = numbers[0];
    }
    if (quota <= 0 || period <= 0)
        return UINT_MAX;
    return (unsigned)FJ_MIN((quota - 1) / period + 1, UINT_MAX);
}

/* Finds GROUP's mount and returns its own quota. Parsing mountinfo is slow where there are many
 * mounts, so the usual one is tried first. GROUP may then point into *MOUNTS. */
static unsigned locate_and_read(struct group *group, char **mounts)
{
    group->mount = group->unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    unsigned quota = own_quota(group);
    if (group->has_files ||
        fj_os_exists("%s%s%s/cgroup.procs", group->root, group->mount, group->path))
        return quota;
    *mounts = fj_os_read_table("%s/proc/self/mountinfo", group->root);
    find_mount(*mounts, group);
    return group->path ? own_quota(group) : UINT_MAX;
}

unsigned fj_cgroup_quota(const char *root)
{
    struct group group = {.root = root};
    char *groups = fj_os_read_file("%s/proc/self/cgroup", root);
    char *mounts = NULL;
    find_group(groups, &group);
    unsigned least = group.path ? locate_and_read(&group, &mounts) : UINT_MAX;
    for (char *slash; group.path && (slash = strrchr(group.path, '/'));) {
        *slash = '\0';
        unsigned quota = own_quota(&group);
        least = FJ_MIN(least, quota);
    }
    free(mounts);
    free(groups);
    return least;
}
