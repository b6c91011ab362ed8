#!/bin/bash
# Runs scaling/count.c on the library that `make scaling` builds for it. No worker sleeps, which it
# would do here only for want of a CPU, and every task goes through a deque.
set -e
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

CPPFLAGS="" compile -O2 -Wall -Wextra "$FJ_SOURCE"/tests/proof/{scaling/*.c,many_cpus.c} -o count \
    -L"$FJ_BUILD/lib" -Wl,-rpath,"$FJ_BUILD/lib" -lfj
OMP_WAIT_POLICY=active ./count
