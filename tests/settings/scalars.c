/* The record of which Fortran scalars came from an allocator. */
// test-ways: linked
#include "gomp_shim/abi.h"
#include "tests/harness/tap.h"

#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1000 };

TEST_TEAMS(an_address_is_recognised_once)
{
#pragma omp parallel
    {
        double scalars[COUNT];
        GOMP_add_alloc(NULL);
        CHECK(!GOMP_is_alloc(NULL));
        for (int i = 0; i < COUNT; i += 2)
            GOMP_add_alloc(&scalars[i]);
        for (int i = 0; i < 2 * COUNT; i++)
            CHECK_EQ(GOMP_is_alloc(&scalars[i % COUNT]), i < COUNT && i % 2 == 0);
    }
}

TEST(a_child_can_use_the_record_that_other_threads_were_changing)
{
    static double scalar;
    atomic_bool done = false;
    SKIP_IF(tap_sanitized(), "a sanitizer's heap does not survive such a fork");
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        while (!done) {
            GOMP_add_alloc(&scalar);
            GOMP_is_alloc(&scalar);
        }
    } else {
        for (int i = 0; i < 50; i++) {
            int status = -1;
            pid_t child = fork();
            if (child == 0) {
                GOMP_add_alloc(&scalar);
                _exit(!GOMP_is_alloc(&scalar));
            }
            waitpid(child, &status, 0);
            CHECK_EQ(status, 0);
        }
        done = true;
    }
}
