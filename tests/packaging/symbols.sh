#!/bin/bash
# libfj.so.1 exports libgomp's symbols and its documented API, and needs only libc.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native

exports() { nm --dynamic --defined-only "$1" | awk '$2 != "A" { print $3 }' | sort; }
exports "$FJ_LIBRARY" >library
exports "$FJ_PRELOAD" >filter
is "the filter has libgomp's 513 symbols" "$(wc -l <filter)" 513
is "all else is libomp's, or the native API" \
    "$(comm -23 library filter | grep -vE '^fj_.*@@FJ_1\.[01]$|@VERSION$|^omp_init_nest_lock@')" ""

sed -n '/^fj_/s/@@FJ_1\.[01]$//p' library >native
ok "which is there" test -s native
unmentioned_in() { cat "$@" | sed 's/\\f[BIPR]/ /g' | grep -owF -f native | sort -u | comm -13 - <(sort native); }
is "fj.h declares all of it" "$(unmentioned_in "$FJ_SOURCE/libfj/fj.h")" ""
is "the manual documents all of it" "$(unmentioned_in "$FJ_SOURCE"/docs/*.[37])" ""

readelf --dynamic "$FJ_LIBRARY" >dynamic
is "it needs only glibc" "$(grep NEEDED dynamic | grep -vE '\[(libc|libdl|libpthread|ld)[-.6]')" ""
has "it stays loaded, and is initialised first" "$(<dynamic)" "NODELETE INITFIRST"
is "neither file asks for an executable stack" \
    "$(readelf -lW "$FJ_LIBRARY" "$FJ_PRELOAD" | awk '/GNU_STACK/ { print $7 }' | xargs)" "RW RW"
done_testing
