#!/bin/bash
# Recursion with taskwait goes at least as deep as on libgomp.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
[[ $CFLAGS == *-O[23]* ]] || skip_all "libgomp's frames are optimised, and this build's are not"
ulimit -s 8192 || skip_all "cannot have an 8 MB stack"

compile "$FJ_SOURCE/tests/lifetime/descend.c" -o descend || exit
for deferred in 1 0; do
    bytes=$(OMP_NUM_THREADS=1 ./descend 5000 $deferred) || exit
    depth=$((8100 * 1024 / bytes))
    OMP_NUM_THREADS=1 ok "libgomp reaches $depth, if($deferred)" ./descend $depth $deferred
    for threads in 1 2; do
        OMP_NUM_THREADS=$threads ok "so does a team of $threads" preloaded ./descend $depth $deferred
    done
done
ok "the program ran on libfj" grep -q "libfj.so.1.*GOMP_taskwait" \
    <(LD_DEBUG=bindings OMP_NUM_THREADS=1 preloaded ./descend 1 1 2>&1)
done_testing
