#!/bin/bash
# Under clang's ThreadSanitizer too, each real race gets a report, and nothing else does.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
have_clang || skip_all "needs clang and libomp: set FJ_CLANG"
export TSAN_OPTIONS=atexit_sleep_ms=0:symbolize=0

build() {
    compile_by_clang -O1 -w -fsanitize=thread "$1" -o "$(basename "$1" .c)" -latomic \
        -L"$FJ_BUILD/lib" -Wl,-rpath,"$FJ_BUILD/lib" -lfj
}

# Older sanitizers cannot start where the kernel spreads mappings widely.
fixed() { setarch -R "$@"; }

# verdicts PROGRAM ARGUMENTS...: its status and number of reports, in teams of 2 and 8.
verdicts() {
    for size in 2 8; do
        OMP_NUM_THREADS=$size fixed "$@" >output 2>&1
        echo "$?/$(grep -c 'WARNING: ThreadSanitizer' output)"
    done | xargs
}

cat >reductions.c <<'END'
static long total, own;
#pragma omp threadprivate(own)
int main(void)
{
    for (int round = 0; round < 20; round++) {
#pragma omp parallel
        {
#pragma omp for reduction(+ : total) schedule(dynamic)
            for (int i = 0; i < 100; i++)
                total++, own++;
#pragma omp for reduction(+ : total) nowait
            for (int i = 0; i < 100; i++)
                total++;
        }
#pragma omp teams distribute parallel for num_teams(6) reduction(+ : total)
        for (int i = 0; i < 100; i++)
            total++;
    }
    return total != 6000;
}
END
if ! build "$FJ_SOURCE/tests/observe/races.c" || ! racy=$(fixed ./races); then
    skip_all "clang's ThreadSanitizer does not work here"
fi
ok "the programs build" build "$FJ_SOURCE/tests/observe/orderings.c"
ok "and another" build reductions.c
is reductions "$(verdicts ./reductions)" "0/0 0/0"

# On libomp too, clang's scans race, and it drops the dependences of `target update`.
export OMP_CANCELLATION=true
for scene in $(fixed ./orderings | xargs -n 1 | grep -vxE 'reductions_and_scans|target_regions'); do
    is "$scene" "$(verdicts ./orderings "$scene")" "0/0 0/0"
done
for scene in $racy; do
    is "$scene" "$(verdicts ./races "$scene")" "66/1 66/1"
done
done_testing
