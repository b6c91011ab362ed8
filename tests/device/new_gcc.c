/* The device constructs and routines of GCC 13 to 16. */
// test-needs: new-gcc
#include "tests/harness/tap.h"

#include <errno.h>
#include <omp.h>
#include <openacc.h>
#include <string.h>
#include <unistd.h>

enum { ABSENT = 3 };

TEST(the_host_has_three_numbers)
{
    const int numbers[] = {0, omp_initial_device, omp_default_device};
    for (int i = 0; i < 3; i++) {
        int device = numbers[i];
        char *memory = omp_target_alloc(4, device);
        CHECK(omp_target_memset(memory, 'x', 4, device) == memory);
        CHECK(omp_get_mapped_ptr(memory, device) == memory);
        CHECK(omp_target_is_accessible(memory, 4, device));
        CHECK(!omp_target_is_accessible(memory, 0, device));
        CHECK(!omp_target_is_present(NULL, device));
        CHECK_HAS(omp_get_uid_from_device(device), "OMP_INITIAL_DEVICE");
#pragma omp target device(device) is_device_ptr(memory)
        memory[3] = 0;
        CHECK_HAS(memory, "xxx");
        omp_target_free(memory, device);
    }
}

TEST(other_devices_have_nothing)
{
    char text[] = "ab";
    CHECK(!omp_get_mapped_ptr(text, ABSENT));
    CHECK(!omp_target_is_accessible(text, 1, ABSENT));
    CHECK(!omp_get_uid_from_device(ABSENT));
    CHECK(!omp_get_uid_from_device(omp_invalid_device));
    CHECK_EQ(omp_target_memcpy_async(text, "x", 1, 0, 0, ABSENT, 0, 0, NULL), EINVAL);
    CHECK_EQ(omp_get_device_from_uid("OMP_INITIAL_DEVICE"), omp_initial_device);
    CHECK_EQ(omp_get_device_from_uid("GPU-1"), omp_invalid_device);
    CHECK_EQ(omp_get_device_from_uid(NULL), omp_invalid_device);
}

TEST_ALONE(the_initial_device_satisfies_mandatory_offloading, "OMP_TARGET_OFFLOAD=mandatory")
{
    CHECK_EQ(omp_get_default_device(), omp_invalid_device);
#pragma omp target device(omp_initial_device)
    CHECK(omp_is_initial_device());
}

TEST_TEAMS(asynchronous_routines_follow_their_dependences)
{
    static const size_t volume[] = {2, 2}, origin[] = {0, 0}, corner[] = {0, 1}, extents[] = {2, 4};
    char first[] = "........", second[] = "........", third[] = "........";
#pragma omp parallel
#pragma omp single
    {
        omp_depend_t objects[2];
#pragma omp depobj(objects[0]) depend(in : second)
#pragma omp depobj(objects[1]) depend(inout : first)
#pragma omp task depend(out : first)
        {
            usleep(2000);
            memcpy(first, "abcdefgh", sizeof first);
        }
        CHECK(omp_target_memset_async(first, '#', 1, 0, 2, objects) == first);
        CHECK_EQ(omp_target_memcpy_async(second, first, 7, 0, 0, 0, 0, 2, objects), 0);
        CHECK_EQ(omp_target_memcpy_rect_async(third, second, 1, 2, volume, corner, origin, extents,
                                              extents, 0, 0, 2, objects),
                 0);
#pragma omp taskwait
    }
    CHECK_HAS(second, "#bcdefg.");
    CHECK_HAS(third, ".#b..ef.");
}

static int twice(int value)
{
    return 2 * value;
}
#pragma omp declare target enter(twice) indirect

TEST(new_map_kinds_leave_data_in_place)
{
    struct {
        int before, *pointer, rows[2][2];
    } holder = {1, (int[]){5, 6}, {{1, 2}, {3, 4}}};
    int (*function)(int) = twice;
    int row = 1;
#pragma omp target enter data map(to : holder.pointer [0:2], holder.rows[row] [0:2])
#pragma omp target map(always, present, tofrom : holder.pointer [0:2]) firstprivate(function)
    holder.pointer[1] = function(holder.pointer[0]);
#pragma omp target update from(present : holder.pointer [0:2])
#pragma omp target map(iterator(i = 0 : 2), tofrom : holder.rows[i] [0:2]) has_device_addr(row)
    row = 7;
    CHECK_EQ(holder.pointer[1], 10);
    CHECK_EQ(row, 7);
}

/* GCC 16 cannot compile an interop construct that is lexically inside a parallel one. */
static void use_interop_object(void)
{
    omp_interop_t object = (omp_interop_t)1;
    int done = 0;
#pragma omp task depend(out : done) shared(done)
    done = 1;
#pragma omp interop init(targetsync : object) depend(in : done)
    CHECK_EQ(done, 1);
    CHECK(object == omp_interop_none);
#pragma omp interop use(object)
#pragma omp interop destroy(object)
    CHECK(object == omp_interop_none);
}

TEST_TEAMS(interop_objects_are_empty_and_wait_for_dependences)
{
#pragma omp parallel
    use_interop_object();
}

TEST(interop_queries_say_why_they_have_no_answer)
{
    omp_interop_t none = omp_interop_none;
    omp_interop_rc_t status[3] = {omp_irc_success, omp_irc_success, omp_irc_success};
    CHECK_EQ(omp_get_num_interop_properties(none), 0);
    CHECK(!omp_get_interop_int(none, omp_ipr_fr_id, &status[0]) && status[0] == omp_irc_empty);
    CHECK(!omp_get_interop_ptr(none, 0, &status[1]) && status[1] == omp_irc_out_of_range);
    CHECK(!omp_get_interop_str(none, -10, &status[2]) && status[2] == omp_irc_out_of_range);
    CHECK(!omp_get_interop_str(none, omp_ipr_fr_name, NULL));
    CHECK(!omp_get_interop_type_desc(none, omp_ipr_device));
    CHECK_HAS(omp_get_interop_name(none, omp_ipr_fr_id), "fr_id");
    CHECK_HAS(omp_get_interop_name(none, omp_ipr_targetsync), "targetsync");
    CHECK(!omp_get_interop_name(none, 0));
    CHECK_HAS(omp_get_interop_rc_desc(none, omp_irc_success), "successful");
    CHECK_HAS(omp_get_interop_rc_desc(none, omp_irc_type_str), "omp_get_interop_str");
    CHECK(!omp_get_interop_rc_desc(none, omp_irc_other));
}

TEST(openacc_copies_within_the_device)
{
    char text[] = "abcd";
    acc_init(acc_device_host);
    acc_memcpy_device(text, text + 3, 1);
    acc_memcpy_device_async(text + 1, text + 2, 1, 1);
    acc_wait(1);
    CHECK_HAS(text, "dccd");
}
