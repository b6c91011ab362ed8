/* OpenACC's profiling interface. */
// test-flags: -fopenacc
#include "tests/harness/tap.h"

#include <acc_prof.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define CALLBACK(name)                                               \
    static void name(__attribute__((unused)) acc_prof_info *general, \
                     __attribute__((unused)) acc_event_info *event,  \
                     __attribute__((unused)) acc_api_info *api)

static char record[256];

static void note(const char *word)
{
    size_t used = strlen(record);
    snprintf(record + used, sizeof record - used, "%s", word);
}

static void check_record(const char *expected)
{
    CHECK_HAS(record, expected);
    CHECK_EQ(strlen(record), strlen(expected));
    record[0] = 0;
}

static void *compute(void *unused)
{
    int value = 0;
#pragma acc serial copy(value)
    value++;
    return unused;
}

CALLBACK(note_event)
{
    char word[32];
    snprintf(word, sizeof word, "%d/%d ", general->event_type, event->other_event.parent_construct);
    note(word);
    CHECK_EQ(event->event_type, general->event_type);
    CHECK_EQ(api->device_type, general->device_type);
    if (general->event_type == acc_ev_device_init_start)
        CHECK_EQ(acc_get_device_type(), acc_device_none);
    if (general->event_type == acc_ev_update_start) {
        CHECK_EQ(general->async, 4);
        event->other_event.tool_info = record;
    }
    if (general->event_type == acc_ev_update_end)
        CHECK(event->other_event.tool_info == record);
}

TEST_ALONE(each_directive_has_its_events, "")
{
    int value = 0;
    for (acc_event_t event = acc_ev_device_init_start; event < acc_ev_last; event++)
        acc_prof_register(event, note_event, acc_reg);
    compute(NULL);
    check_record("1/0 2/0 16/0 17/0 ");
#pragma acc data copy(value)
    {
#pragma acc update device(value) async(4)
    } check_record("10/3 11/3 14/12 15/12 12/3 13/3 ");
#pragma acc enter data copyin(value)
#pragma acc exit data copyout(value)
    check_record("10/4 11/4 12/5 13/5 ");
    CHECK_EQ(value, 0);
    CHECK(!acc_prof_lookup("anything"));
}

CALLBACK(note_a)
{
    note("a");
}

CALLBACK(note_b)
{
    note("b");
}

static void for_both_ends(acc_prof_reg request, acc_prof_callback callback, acc_register_t what)
{
    request(acc_ev_compute_construct_start, callback, what);
    request(acc_ev_compute_construct_end, callback, what);
}

static void check_compute(const char *expected)
{
    compute(NULL);
    check_record(expected);
}

TEST_ALONE(callbacks_nest_count_and_toggle, "")
{
    for_both_ends(acc_prof_register, note_a, acc_reg);
    for_both_ends(acc_prof_register, note_b, acc_reg);
    for_both_ends(acc_prof_register, note_a, acc_reg);
    for_both_ends(acc_prof_unregister, note_a, acc_reg);
    check_compute("abba");
    for_both_ends(acc_prof_unregister, note_b, acc_toggle);
    check_compute("aa");
    for_both_ends(acc_prof_register, note_b, acc_toggle);
    for_both_ends(acc_prof_unregister, note_a, acc_reg);
    check_compute("bb");
    acc_prof_unregister(acc_ev_compute_construct_end, NULL, acc_toggle);
    check_compute("b");
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle);
    check_compute("");
}

TEST_ALONE(a_thread_mutes_only_itself, "")
{
    pthread_t other;
    for_both_ends(acc_prof_register, note_a, acc_reg);
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle_per_thread);
    check_compute("");
    pthread_create(&other, NULL, compute, NULL);
    pthread_join(other, NULL);
    check_record("aa");
    acc_prof_register(acc_ev_none, NULL, acc_toggle_per_thread);
    check_compute("aa");
}

TEST_ALONE(a_shutdown_forgets_which_threads_were_muted, "")
{
    for_both_ends(acc_prof_register, note_a, acc_reg);
    acc_prof_unregister(acc_ev_none, NULL, acc_toggle_per_thread);
    check_compute("");
    acc_shutdown(acc_device_host);
    check_compute("aa");
}

CALLBACK(note_once)
{
    note("1");
    acc_prof_unregister(general->event_type, note_once, acc_reg);
}

TEST_ALONE(a_callback_may_unregister_itself, "")
{
    for_both_ends(acc_prof_register, note_once, acc_reg);
    for_both_ends(acc_prof_register, note_b, acc_reg);
    check_compute("1bb1");
    check_compute("bb");
}
