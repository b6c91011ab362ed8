/* Place lists on machines larger than this one. */
// clang-format off
// test-sources: libfj/os/topology.c libfj/os/cpu_set.c libfj/os/machine.c libfj/base/fail.c omp/settings/place_syntax.c omp/settings/kmp_places.c libfj/base/scan.c
// clang-format on
// test-ways: linked
#include "libfj/os/topology.h"
#include "omp/settings/kmp_places.h"
#include "tests/settings/fixture.h"

#define CPU "/sys/devices/system/cpu/cpu%d"
#define NODE "/sys/devices/system/node"

/* Two sockets, with alternate numbers. Each has two caches of two cores of two threads. */
static void build_machine(void)
{
    start_tree();
    for (int cpu = 0; cpu < 16; cpu++) {
        char list[32];
        int core = cpu % 8;
        int cache = core & 5;
        sprintf(list, "%d,%d", core, core + 8);
        put(list, CPU "/topology/thread_siblings_list", cpu);
        put(list, CPU "/cache/index0/shared_cpu_list", cpu);
        sprintf(list, "%d,%d,%d,%d", cache, cache + 2, cache + 8, cache + 10);
        put(list, CPU "/cache/index1/shared_cpu_list", cpu);
        put(cpu % 2 ? "1,3,5,7,9,11,13,15" : "0,2,4,6,8,10,12,14",
            CPU "/topology/core_siblings_list", cpu);
    }
    put("0-1,4", NODE "/online");
    put("4-7,12-15", NODE "/node0/cpulist");
    put("", NODE "/node1/cpulist");
    put("0-3,8-11", NODE "/node4/cpulist");
}

static void expect_parsed(struct fjomp_parsed_places parsed, const char *want, const char *fault)
{
    char *got = fjomp_places_text(&parsed.places);
    CHECK_HAS(got, want);
    CHECK_EQ(strlen(got), strlen(want));
    if (CHECK_EQ(!parsed.fault, !fault) && fault)
        CHECK_HAS(parsed.fault, fault);
    free(got);
    fj_cpu_sets_truncate(&parsed.places, 0);
}

static void expect_fault(const char *cpus, const char *text, const char *want, const char *fault)
{
    struct fj_cpu_set *mask = fj_cpu_set_from_list(strdup(cpus), 20000);
    expect_parsed(fjomp_parse_places(text, mask, root), want, fault);
    free(mask);
}

static void expect(const char *cpus, const char *text, const char *want)
{
    expect_fault(cpus, text, want, NULL);
}

TEST(names_follow_the_hardware)
{
    build_machine();
    expect("0-15", "sockets", "{0,2,4,6,8,10,12,14},{1,3,5,7,9,11,13,15}");
    expect("0-15", "cores", "{0,8},{2,10},{4,12},{6,14},{1,9},{3,11},{5,13},{7,15}");
    expect("0-15", "threads(5)", "{0},{8},{2},{10},{4}");
    expect("0-15", "ll_caches", "{0,2,8,10},{1,3,9,11},{4,6,12,14},{5,7,13,15}");
    expect("0-15", "numa_domains", "{4:4,12:4},{0:4,8:4}");
}

TEST(names_keep_inside_the_mask)
{
    build_machine();
    expect("1-3,9", "sockets", "{1,3,9},{2}");
    expect("1-3,9", "cores", "{1,9},{3},{2}");
    expect("1-3,9", "LL_CACHES(1)", "{1,3,9}");
    expect("1-3,9", "numa_domains(7)", "{1:3,9}");
}

TEST(an_unreadable_sys_gives_one_socket_of_simple_cores)
{
    start_tree();
    expect("2-4", "threads", "{2},{3},{4}");
    expect("2-4", "cores", "{2},{3},{4}");
    expect("2-4", "sockets", "{2:3}");
    expect("2-4", "ll_caches", "{2:3}");
    expect("2-4", "numa_domains", "{2:3}");
}

TEST(the_outermost_cache_is_the_shared_one)
{
    build_machine();
    struct fj_cpu_set *sharers = fj_topology_cache_sharers(root, 15, 64);
    CHECK_EQ(sharers->words[0], 1 << 5 | 1 << 7 | 1 << 13 | 1 << 15);
    free(sharers);
    sharers = fj_topology_cache_sharers(root, 16, 64);
    CHECK_EQ(fj_cpu_set_count(sharers), 0);
    free(sharers);
}

TEST(lists_have_intervals_strides_and_exclusions)
{
    expect("0-15", "{0:4}:4:4", "{0:4},{4:4},{8:4},{12:4}");
    expect("0-15", "{7:4:-2}:2", "{1,3,5,7},{2,4,6,8}");
    expect("0-15", "{14,15}:3:-4", "{14:2},{10:2},{6:2}");
    expect("0-15", "3:3,!4", "{3},{5}");
    expect("0-15", " { !2 , 0 : 5 } , { 9 : 2000000000 : 0 }", "{0:2,3:2},{9}");
    expect("0-19999", "{62:4},{19990:5}:2:5", "{62:4},{19990:5},{19995:5}");
}

TEST(lists_are_cut_to_the_mask)
{
    expect("1,5", "{0:4}:2:4", "{1},{5}");
    expect_fault("1,5", "{0:2}:4:2", "{1},{5}", "some places");
    expect_fault("1,5", "{2},{3}", "", "no processor");
    expect_fault("1,5", "{1:2000000000}", "", "out of range");
    expect_fault("1,5", "{1}:2000000000:0", "", "more than 65536");
}

TEST(cpu_affinity_lists_single_processors)
{
    struct fj_cpu_set *mask = fj_cpu_set_from_list(strdup("0-3"), 64);
    expect_parsed(fjomp_parse_cpu_affinity("0 3,1-2 4-10:3 0x20 63-900", mask),
                  "{0},{3},{1},{2},{4},{7},{10},{32},{63}", NULL);
    free(mask);
}

static void expect_kmp(const char *text, const char *want, const char *fault)
{
    struct fj_cpu_set *mask = fj_cpu_set_from_list(strdup("0-3,8-11"), 64);
    expect_parsed(fjomp_parse_kmp_affinity(text, mask, root).parsed, want, fault);
    free(mask);
}

TEST(kmp_affinity_orders_the_processors)
{
    build_machine();
    expect_kmp("granularity=fine,compact", "{0},{8},{2},{10},{1},{9},{3},{11}", NULL);
    expect_kmp("granularity=fine,compact,1,0", "{0},{2},{1},{3},{8},{10},{9},{11}", NULL);
    expect_kmp(" Scatter , Granularity = THREAD ", "{0},{1},{2},{3},{8},{9},{10},{11}", NULL);
    expect_kmp("compact,0,3,granularity=fine", "{10},{1},{9},{3},{11},{0},{8},{2}", NULL);
    expect_kmp("granularity=fine,physical,1", "{1},{3},{8},{10},{9},{11},{0},{2}", NULL);
    expect_kmp("scatter", "{0,8},{1,9},{2,10},{3,11},{0,8},{1,9},{2,10},{3,11}", NULL);
    expect_kmp("granularity=fine,proclist=[3,0-2:2,{1,8-9}],explicit", "{3},{0},{2},{1,8:2}", NULL);
    expect_kmp("proclist=[3,5],explicit", "{3,11}", "some places");
    expect_kmp("explicit", "", "no processor");
    expect_kmp("noverbose,none", "", NULL);
    expect_kmp("compact,1,0,0", "", "expected");
    expect_kmp("proclist=[0,{1", "", "expected");
}

static void expect_subset(const char *text, const char *want, const char *fault)
{
    struct fj_cpu_set *mask = fj_cpu_set_from_list(strdup("0-15"), 64);
    expect_parsed(fjomp_parse_hw_subset(text, mask, root), want, fault);
    free(mask);
}

TEST(kmp_hw_subset_selects_at_each_level)
{
    build_machine();
    expect_subset("1t", "{0:8}", NULL);
    expect_subset("1s", "{0,2,4,6,8,10,12,14}", NULL);
    expect_subset("1S@1x2Cx1T", "{1,3}", NULL);
    expect_subset("2 sockets, *c@3, 1threads@1", "{14:2}", NULL);
    expect_subset(":2c@3", "{1,6,9,14}", NULL);
    expect_subset(":1s,3t@1", "{2,8,10}", NULL);
    expect_subset("5c", "", "asks for more");
    expect_subset("1s@2", "", "asks for more");
    expect_subset("2", "", "expected");
}
