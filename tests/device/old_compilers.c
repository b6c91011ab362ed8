/* Entry points that only GCC 4.9 to 11 call, called as those compilers call them. */
#include "gomp_shim/abi.h"
#include "gomp_shim/abi/openacc.h"
#include "tests/harness/tap.h"

#include <limits.h>

enum { DEFAULT_DEVICE = -1, TOFROM = 3 };

static int value;
static void *addresses[] = {&value};
static size_t sizes[] = {sizeof value};

static void teams_region(void *data)
{
    int *mapped = *(void **)data;
    GOMP_teams(4, 3);
    CHECK_EQ(omp_get_num_teams(), 1);
    CHECK_EQ(omp_get_level(), 0);
#pragma omp parallel num_threads(8)
#pragma omp atomic
    ++*mapped;
}

TEST(target_and_teams_of_gcc_4_9)
{
    unsigned char kinds[] = {TOFROM};
    value = 0;
#pragma omp parallel num_threads(2)
    {
        GOMP_target_data(DEFAULT_DEVICE, NULL, 1, addresses, sizes, kinds);
        GOMP_target(DEFAULT_DEVICE, teams_region, NULL, 1, addresses, sizes, kinds);
        GOMP_target_update(DEFAULT_DEVICE, NULL, 1, addresses, sizes, kinds);
        GOMP_target_end_data();
        CHECK_EQ(omp_get_thread_limit(), INT_MAX);
    }
    CHECK_EQ(value, 2 * 3);
}

static void compute_region(void *data)
{
    int *mapped = *(void **)data;
    *mapped = GOACC_get_num_threads() * 10 + GOACC_get_thread_num();
}

TEST(openacc_of_gcc_5)
{
    unsigned short kinds[] = {TOFROM};
    acc_init(acc_device_host);
    GOACC_parallel(DEFAULT_DEVICE, compute_region, 1, addresses, sizes, kinds, 8, 8, 8,
                   acc_async_sync, 0);
    CHECK_EQ(value, 10);
}

static void note_event(acc_prof_info *general, acc_event_info *event, acc_api_info *api)
{
    (void)event, (void)api;
    value = (int)general->event_type;
}

TEST(openacc_data_directives_of_gcc_11)
{
    enum { TO = 1, FROM = 2, DESCRIPTOR = 5, RELEASE = 0x17, ATTACH = 0x50, FORCE_DETACH = 0xd1 };
    static const unsigned short cases[][2] = {{TO, acc_ev_enter_data_end},
                                              {FROM, acc_ev_exit_data_end},
                                              {ATTACH, acc_ev_enter_data_end},
                                              {RELEASE, acc_ev_exit_data_end},
                                              {FORCE_DETACH, acc_ev_exit_data_end}};
    acc_prof_register(acc_ev_enter_data_end, note_event, acc_reg);
    acc_prof_register(acc_ev_exit_data_end, note_event, acc_reg);
    for (size_t i = 0; i < FJ_LENGTH(cases); i++) {
        value = 0;
        GOACC_enter_exit_data(DEFAULT_DEVICE, 2, (void *[]){&value, &value}, (size_t[]){4, 4},
                              (unsigned short[]){DESCRIPTOR, cases[i][0]}, acc_async_sync, 0);
        CHECK_EQ(value, cases[i][1]);
    }
}
