#!/bin/bash
# Runs the torture programs on simulated cores, with random stalls and store buffers. Each seed has a
# process of its own, and repeats exactly. With PLANTED=yes, it instead checks that each fault in
# planted.tsv is found. See docs/testing.md.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

tree=$FJ_BUILD/proof/simulated machine=$FJ_BUILD/bench/scaling/simulated
first=${TORTURE_SEED:-1} count=${TORTURE_COUNT:-40} patience=${TORTURE_PATIENCE:-60} program=
ways=(
    "OMP_WAIT_POLICY=passive"
    "GOMP_SPINCOUNT=300 OMP_CANCELLATION=true"
    "OMP_WAIT_POLICY=passive OMP_MAX_TASK_PRIORITY=3"
    "MACHINE_SCATTER=1"
    "GOMP_SPINCOUNT=30 MACHINE_SCATTER=1"
    "OMP_WAIT_POLICY=passive MACHINE_NO_MEMBARRIER=1"
    "GOMP_SPINCOUNT=3000 TORTURE_THREADS_FIRST=1"
)

build() {
    local sources=("$FJ_SOURCE"/tests/proof/torture/*.c)
    local simulator=("-Wl,--no-as-needed" -L"$machine" "-Wl,-rpath,$machine" -lmachine -L"$tree/lib" -lfj)
    CFLAGS='-O2 -g' compile "${sources[@]}" -fno-openmp -pthread -o serial &&
        CFLAGS='-O2 -g' compile "${sources[@]}" -pthread -o simulated "${simulator[@]}" -Wl,--as-needed -ldl &&
        CFLAGS='-O2 -g' compile "$FJ_SOURCE/tests/proof/shutdown.c" -I"$FJ_SOURCE/libfj" -fno-openmp \
            -pthread -o shutdown "${simulator[@]}"
}

# simulate TREE CORES SEED: a random OpenMP program, or the one that $program names.
simulate() {
    local settings="MACHINE_SHAPE=chiplets MACHINE_CORES=$2 MACHINE_CHAOS=1 MACHINE_SEED=$3"
    settings+=" TORTURE_TEAM=$2 LD_LIBRARY_PATH=${1@Q}/lib ${ways[$3 % ${#ways[@]}]}"
    local command="TORTURE_TEAM=$2 ./serial $3 1 | env -i $settings setarch -R ./simulated 1 3600"
    [[ $program ]] && command="env -i $settings setarch -R ./$program && echo $3"
    local began
    # Patience is in processor time, since a busy host must not change the verdict.
    began=$(ulimit -t "$patience" && eval "$command") && [[ $began == "$3" ]] && return
    echo "seed $3 failed with status $?. To run it again in $PWD:"
    echo "$command"
    return 1
}

# survives TREE CORES COUNT
survives() {
    for ((seed = first; seed < first + $3; seed++)); do
        simulate "$1" "$2" "$seed" || return
    done
}

# is_found FILE EDIT CORES: some seed fails with the edit, and passes without it. In a copy of the
# build tree, make prefers a source that lies there to the real one.
is_found() {
    local mutant=$tree-planted
    seed=none patience=10 program=
    [[ $1 == libfj/native/* ]] && program=shutdown
    rm -rf "$mutant" && cp -a "$tree" "$mutant" &&
        sed -z -E "$2" "$FJ_SOURCE/$1" >"$mutant/$1" || return
    ! cmp -s "$FJ_SOURCE/$1" "$mutant/$1" || ! echo "the edit no longer fits $1" || return
    rm "$mutant/${1%/*}"/*"-$(basename "$1" .c).lo" &&
        $MAKE -s -C "$mutant" libfj.la LIBS="-L$machine -lmachine" >make.log 2>&1 ||
        ! cat make.log || return
    ! survives "$mutant" "$3" $((${TORTURE_EFFORT:-8000} / $3)) && patience=60 simulate "$tree" "$3" "$seed"
}

ulimit -c 0
ok "the programs build" build
((tap_failed)) && done_testing
if [[ ${PLANTED-} == yes ]]; then
    while IFS=$'\t' read -r name cores file edit; do
        [[ $name == *"${FJ_TEST_ONLY-}"* ]] || continue
        ok "$name" is_found "$file" "$edit" "$cores"
        echo "# on $cores cores, at seed $seed: $(sed -E 's|^/.*/||; s/\. To run.*//; q' "$FJ_WORK/tap-output")"
    done < <(grep -v '^#' "$FJ_SOURCE/tests/proof/planted.tsv")
else
    # Most races take only a few threads, and those runs are the cheapest.
    for size in {2,4}:$((8 * count)) 16:$((4 * count)) 64:$((count)) 256:$(((count + 3) / 4)); do
        ok "${size#*:} programs on ${size%:*} cores" survives "$tree" "${size%:*}" "${size#*:}"
        echo "# $SECONDS seconds so far"
    done
    program=shutdown
    ok "$((4 * count)) shutdowns of a busy pool" survives "$tree" 4 $((4 * count))
fi
done_testing
