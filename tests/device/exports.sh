#!/bin/bash
# A symbol that libfj lacks would bind to the real libgomp, so libfj must export all that it does.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

# Lists NAME@@VERSION for default versions, and NAME@VERSION for older ones. The default
# omp_init_nest_lock is libfj's own, which suits every compiler's omp.h.
exports() {
    readelf --dyn-syms --wide "$1" | awk '$7 != "UND" && $8 ~ /@/ { print $8 }' |
        sed 's/^omp_init_nest_lock@@/omp_init_nest_lock@/' | sort -u
}

covers() {
    local name=$1 libgomp=$2 ours
    if [[ ! -e $libgomp ]]; then
        skip "$name" "not installed"
        return
    fi
    exports "$libgomp" >wanted
    ok "$name was read" grep -qx 'GOMP_parallel@@GOMP_4.0' wanted
    for ours in "$FJ_LIBRARY" "$FJ_PRELOAD"; do
        is "${ours##*/} lacks nothing of $name" "$(exports "$ours" | comm -23 wanted -)" ""
    done
}

covers "the compiler's libgomp" "$($CC -print-file-name=libgomp.so.1)"
covers "the newest libgomp" "${FJ_NEW_GCC:-/nonexistent}/lib/libgomp.so.1"
is "libfj.so.1 defines all that the filter offers" \
    "$(comm -23 <(exports "$FJ_PRELOAD") <(exports "$FJ_LIBRARY"))" ""
done_testing
