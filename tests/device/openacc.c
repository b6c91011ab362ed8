/* OpenACC's directives and routines on the host device. */
// test-flags: -fopenacc
#include "tests/harness/tap.h"

#include <openacc.h>
#include <stdlib.h>

TEST(regions_compute_in_place)
{
    int squares[100];
    int sum = 0;
#pragma acc data create(squares)
    {
#pragma acc parallel loop async(1)
        for (int i = 0; i < 100; i++)
            squares[i] = i * i;
#pragma acc wait(1) async(2)
#pragma acc parallel loop reduction(+ : sum) wait(2)
        for (int i = 0; i < 100; i++)
            sum += squares[i];
    }
    CHECK(acc_async_test(1) && acc_async_test_all());
    CHECK_EQ(sum, 328350);
}

TEST_TEAMS_ALONE(threads_may_start_the_device_together, "ACC_DEVICE_TYPE=HOST")
{
#pragma omp parallel
    {
        int local = 0;
        CHECK(acc_copyin(&local, sizeof local) == &local);
        CHECK_EQ(acc_get_device_type(), acc_device_host);
    }
}

TEST(data_is_present_at_its_own_address)
{
    char text[] = "abc";
    char *memory = acc_malloc(4);
    CHECK(!acc_malloc(0));
    CHECK(acc_create(text, 4) == text && acc_deviceptr(text) == text && acc_hostptr(text) == text);
    CHECK(acc_is_present(text, 4) && !acc_is_present(text, 0) && !acc_is_present(NULL, 4));
    acc_map_data(text, text, 4);
    acc_memcpy_to_device(memory, "xyz", 4);
    acc_memcpy_from_device_async(text, memory + 1, 2, 1);
    acc_wait(1);
    acc_unmap_data(text);
    acc_free(memory);
    CHECK_HAS(text, "yzc");
}

TEST_ALONE(the_host_is_the_only_device, "")
{
    int (*volatile on_device)(acc_device_t) = acc_on_device;
    CHECK(on_device(acc_device_host) && on_device(acc_device_none));
    CHECK(!on_device(acc_device_not_host));
    CHECK_EQ(acc_get_num_devices(acc_device_default), 1);
    CHECK_EQ(acc_get_num_devices(acc_device_not_host), 0);
    for (int round = 0; round < 2; round++) {
        acc_init(acc_device_default);
        CHECK_EQ(acc_get_device_num(acc_device_host), 0);
        acc_shutdown(acc_device_host);
    }
    CHECK_HAS(acc_get_property_string(0, acc_device_current, acc_property_vendor), "GNU");
    CHECK(!acc_get_current_cuda_device() && !acc_get_current_cuda_context());
    CHECK(!acc_get_cuda_stream(1));
    CHECK_EQ(acc_set_cuda_stream(1, &tap_threads), -1);
}

static void make_mistake(void)
{
    int value = 0;
    const char *mistake = getenv("MISTAKE");
    switch (mistake ? *mistake : 0) {
    case 'a':
        acc_copyin(&value, 0);
        break;
    case 'b':
        acc_map_data(&value, &tap_threads, sizeof value);
        break;
    case 'c':
        acc_wait(-7);
        break;
    case 'd':
        acc_init(acc_device_nvidia);
        break;
    case 'e':
        acc_get_num_devices((acc_device_t)99);
        break;
    case 'f':
        acc_shutdown(acc_device_host);
        break;
    case 'g':
#pragma acc data copy(value)
        acc_shutdown(acc_device_default);
        break;
    default:
        acc_init(acc_device_default);
        acc_init(acc_device_default);
    }
}

TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"MISTAKE=a", "+0] is a bad range"},
        {"MISTAKE=b", "cannot map data on shared-memory system"},
        {"MISTAKE=c", "invalid async-argument: -7"},
        {"MISTAKE=d", "device type nvidia not supported"},
        {"MISTAKE=e", "unknown device type 99"},
        {"MISTAKE=f", "no device initialized"},
        {"MISTAKE=g", "inside a data region"},
        {"MISTAKE=h", "device already active"},
        {"MISTAKE=h;ACC_DEVICE_TYPE=radeon", "ACC_DEVICE_TYPE is radeon"},
        {"MISTAKE=h;ACC_DEVICE_NUM=2", "device 2 out of range"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct tap_child child = tap_run_child(make_mistake, cases[i][0]);
        CHECK_EQ(child.status, 1);
        CHECK_HAS(child.err, cases[i][1]);
    }
}
