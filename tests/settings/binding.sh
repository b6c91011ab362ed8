#!/bin/bash
# Threads go to the places that libgomp gives them. A place may repeat, so any machine will do.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
set -o pipefail
compile "$FJ_SOURCE/tests/settings/placements.c" -o placements || exit 99

IFS=,- read -r first second _ < <(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
pair="{$first},{${second:-$first}}"

sizes=('1,1' '1,3' '2,2' '2,5' '3,2' '5,3' '7,2' '8,3' '2,17' '64,1' '3,8')

# When a team grows, libgomp may misplace the new threads, so it gets a process for each size.
same_as_libgomp() {
    preloaded ./placements "${sizes[@]}" | sort >ours &&
        OMP_WAIT_POLICY=passive xargs -n 1 ./placements <<<"${sizes[*]}" | sort >theirs &&
        diff ours theirs
}

for places in "{$first}" "$pair" "$pair,$pair,$pair,{$first}" "$pair,{$first}:14:0"; do
    for policies in {close,spread,primary},{close,spread,primary}; do
        OMP_PLACES=$places OMP_PROC_BIND=$policies ok "$policies on $places" same_as_libgomp
    done
done
done_testing
