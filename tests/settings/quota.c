/* The CPU quota, on the layouts that container runtimes and systemd make. */
// test-sources: libfj/os/cgroup.c libfj/os/machine.c libfj/base/fail.c
// test-ways: linked
#include "libfj/os/cgroup.h"
#include "tests/settings/fixture.h"

#define TOP "/sys/fs/cgroup"
#define NONE UINT_MAX
#define UNIFIED_MOUNT "30 20 0:26 / " TOP " rw shared:4 - cgroup2 cgroup2 rw,nsdelegate"

static void start(const char *groups, const char *mounts)
{
    start_tree();
    put(groups, "/proc/self/cgroup");
    if (mounts)
        put(mounts, "/proc/self/mountinfo");
}

static void v2_group(const char *directory, const char *limit)
{
    put("", "%s/cgroup.procs", directory);
    if (limit)
        put(limit, "%s/cpu.max", directory);
}

static void v1_group(const char *directory, const char *quota, const char *period)
{
    put("", "%s/cgroup.procs", directory);
    put(quota, "%s/cpu.cfs_quota_us", directory);
    put(period, "%s/cpu.cfs_period_us", directory);
}

static unsigned quota_for(const char *limit)
{
    start("0::/", NULL);
    v2_group(TOP, limit);
    return fj_cgroup_quota(root);
}

TEST(a_quota_is_rounded_up)
{
    CHECK_EQ(quota_for("200000 100000"), 2);
    CHECK_EQ(quota_for("200001 100000"), 3);
    CHECK_EQ(quota_for("1000 100000"), 1);
    CHECK_EQ(quota_for("64000 1000"), 64);
}

TEST(no_limit_and_nonsense_give_no_quota)
{
    const char *limits[] = {NULL,  "max 100000", "",    "5",
                            "5 0", "-1 5",       "0 5", "99999999999999999999 1"};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        CHECK_EQ(quota_for(limits[i]), NONE);
}

TEST(missing_files_give_no_quota)
{
    start_tree();
    CHECK_EQ(fj_cgroup_quota(root), NONE);
    start("0::/a/b", NULL);
    CHECK_EQ(fj_cgroup_quota(root), NONE);
    start("nonsense", "more nonsense - cgroup2");
    CHECK_EQ(fj_cgroup_quota(root), NONE);
}

TEST(v2_takes_the_least_of_the_ancestors)
{
    start("0::/pods/pod:1/box/leaf", NULL);
    v2_group(TOP "/pods", "1600000 100000");
    v2_group(TOP "/pods/pod:1", "300000 100000");
    v2_group(TOP "/pods/pod:1/box", "max 100000");
    v2_group(TOP "/pods/pod:1/box/leaf", NULL);
    v2_group(TOP "/pods/other", "100000 100000");
    CHECK_EQ(fj_cgroup_quota(root), 3);
    v2_group(TOP "/pods/pod:1/box/leaf", "100000 50000");
    CHECK_EQ(fj_cgroup_quota(root), 2);
}

TEST(v1_takes_the_least_of_the_ancestors_in_the_cpu_hierarchy)
{
    start("5:cpuset:/wrong\n4:cpuacct,cpu:/job/step\n3:name=cpu:/wrong\n0::/wrong", NULL);
    v1_group(TOP "/cpu", "-1", "100000");
    v1_group(TOP "/cpu/job", "250000", "50000");
    v1_group(TOP "/cpu/job/step", "-1", "100000");
    v1_group(TOP "/cpu/wrong", "1", "100000");
    v2_group(TOP "/wrong", "1 100000");
    CHECK_EQ(fj_cgroup_quota(root), 5);
}

TEST(v1_in_a_container_whose_mount_starts_at_its_own_group)
{
    start("4:cpu,cpuacct:/docker/abc/inner",
          "30 20 0:25 /docker/abc " TOP "/cpuset ro - cgroup cgroup rw,cpuset\n"
          "31 20 0:26 /docker/ab /elsewhere ro - cgroup cgroup rw,cpu,cpuacct\n"
          "32 20 0:26 /docker/abc " TOP "/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct");
    v1_group(TOP "/cpu,cpuacct", "400000", "100000");
    CHECK_EQ(fj_cgroup_quota(root), 4);
    v1_group(TOP "/cpu,cpuacct/inner", "300000", "100000");
    CHECK_EQ(fj_cgroup_quota(root), 3);
}

TEST(an_unusual_mount_is_found_after_thousands_of_others)
{
    static char mounts[200000];
    size_t length = 0;
    for (int i = 0; i < 3000; i++)
        length += sprintf(mounts + length, "%d 1 8:1 / /mnt/%d rw - ext4 /dev/sda1 rw\n", i, i);
    sprintf(mounts + length, "8 1 0:26 /a/b /part rw - cgroup2 none rw\n"
                             "9 1 0:26 / /my\\040groups rw - cgroup2 none rw");
    start("0::/a/b", mounts);
    v2_group("/part", "900000 100000");
    v2_group("/my groups/a", "700000 100000");
    CHECK_EQ(fj_cgroup_quota(root), 7);
}

TEST(a_group_outside_the_namespace_is_not_under_its_quota)
{
    start("0::/../other", UNIFIED_MOUNT);
    v2_group(TOP, "100000 100000");
    CHECK_EQ(fj_cgroup_quota(root), NONE);
}
