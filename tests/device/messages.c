/* What programs are told: offload images, OMP_TARGET_OFFLOAD, plugins and the error directive. */
#include "gomp_shim/abi.h"
#include "tests/harness/tap.h"

#include <stdio.h>
#include <string.h>

enum { NVPTX = 5, GCN = 8 };

static void check_child(void (*body)(void), const char *settings, int status, const char *out,
                        const char *err)
{
    struct tap_child child = tap_run_child(body, settings);
    CHECK_EQ(child.status, status);
    CHECK(strcmp(child.out, out) == 0);
    CHECK_HAS(child.err, err);
    CHECK(*err || !*child.err);
}

static void use_default_device(void)
{
#pragma omp target
    printf("ran");
}

static void bring_two_images(void)
{
    GOMP_offload_register_ver(1 << 16, "table", NVPTX, "image");
    GOMP_offload_register("table", GCN, "image");
    use_default_device();
    GOMP_offload_unregister("table", GCN, "image");
    GOMP_offload_unregister_ver(1 << 16, "table", NVPTX, "image");
}

TEST(a_binary_with_device_code_is_told_once)
{
    check_child(bring_two_images, "", 0, "ran", "an Nvidia GPU, but libfj will run it on the host");
    CHECK(!strstr(tap_run_child(bring_two_images, "").err, "AMD"));
    check_child(bring_two_images, "OMP_TARGET_OFFLOAD=disabled", 0, "ran", "");
    check_child(use_default_device, "", 0, "ran", "");
}

static void ask_for_the_host(void)
{
#pragma omp target if (0)
    printf("a");
#pragma omp target device(omp_get_initial_device())
    printf("b");
    omp_set_default_device(omp_get_initial_device());
    use_default_device();
}

static void map_to_device_1(void)
{
#pragma omp target enter data map(to : tap_threads) device(1)
}

static void allocate_on_device_1(void)
{
    CHECK(!omp_target_alloc(1, 1));
}

TEST(mandatory_offloading_stops_whatever_needs_a_device)
{
    const char *mandatory = "OMP_TARGET_OFFLOAD=mandatory";
    const char *message = "OMP_TARGET_OFFLOAD is mandatory";
    check_child(bring_two_images, mandatory, 1, "", message);
    check_child(use_default_device, mandatory, 1, "", message);
    check_child(map_to_device_1, mandatory, 1, "", message);
    check_child(allocate_on_device_1, mandatory, 1, "", message);
    check_child(ask_for_the_host, mandatory, 0, "abran", "");
}

static void use_the_invalid_device(void)
{
    omp_set_default_device(-4);
    use_default_device();
}

TEST(the_invalid_device_is_fatal)
{
    check_child(use_the_invalid_device, "", 1, "", "omp_invalid_device");
}

void *GOMP_PLUGIN_malloc(size_t size);

static void act_as_a_plugin(void)
{
    GOMP_PLUGIN_malloc(1);
}

TEST(plugin_entry_points_fail_loudly)
{
    check_child(act_as_a_plugin, "", 1, "", "GOMP_PLUGIN_malloc is for libgomp's device plugins");
}

static void meet_error_directives(void)
{
#pragma omp error at(execution) severity(warning)
#pragma omp error at(execution) severity(warning) message("100%s")
    GOMP_warning("Fortran strings do not end", 7);
    printf("before");
#pragma omp error at(execution) severity(fatal) message("stop")
    printf("after");
}

TEST(the_error_directive_speaks_as_libgomp)
{
    check_child(meet_error_directives, "", 1, "before",
                "\nlibgomp: error directive encountered\n"
                "\nlibgomp: error directive encountered: 100%s\n"
                "\nlibgomp: error directive encountered: Fortran\n"
                "\nlibgomp: fatal error: error directive encountered: stop\n");
}
