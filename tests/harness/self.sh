#!/bin/bash
# The harness must report every kind of failure.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

# Runs the C program on standard input as a test.
report() {
    { echo '#include "tests/harness/tap.h"' && cat; } >"$1.c"
    FJ_TEST_WAYS=libgomp FJ_TEST_ONLY='' bash "$FJ_SOURCE/tests/harness/run" "$1.c" 2>&1
}

output=$(report mixed <<'END'
#include <omp.h>
#include <stdlib.h>
TEST(passes) { CHECK(1); }
TEST(fails) { CHECK_EQ(1, 2); }
TEST(empty) {}
TEST_TEAMS(sized) { CHECK_EQ(omp_get_max_threads(), tap_threads); }
TEST_ALONE(child_passes, "A=1;B=2 3") { CHECK_HAS(getenv("B"), "2 3"); }
TEST_ALONE(child_fails, "") { CHECK(0); }
TEST(quits) { exit(0); }
END
)
has "a right case passes" $'\n'"$output" $'\nok 1 - libgomp: passes'
has "a failed check fails" "$output" "not ok 2 - libgomp: fails"
has "a case with no check fails" "$output" "not ok 3 - libgomp: empty"
has "teams have their size" "$output" $'\nok 8 - libgomp: sized, team of 64'
has "a child gets its settings" "$output" $'\nok 9 - libgomp: child_passes'
has "a child's failure counts" "$output" "not ok 10 - libgomp: child_fails"
has "an early exit fails" "$output" "not ok 11 - libgomp: exit status 0 after 10 results"

output=$(FJ_TEST_DEADLINE=1 report hang <<<$'#include <unistd.h>\nTEST(hangs) { pause(); }')
has "a hang fails" "$output" "not ok - no end after 1 seconds"

compile -Wl,--wrap=main,--no-as-needed mixed.c "$FJ_BUILD/tests/harness/libtap.a" -ldl -o stock
has "the wrong runtime is refused" "$($FJ_TEST_EMULATOR ./stock 2>&1)" "does not come from"
done_testing
