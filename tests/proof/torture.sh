#!/bin/bash
# Runs seeded random programs under each of several settings, and compares them with their serial
# twins. See docs/testing.md.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

seconds=${TORTURE_SECONDS:-8} seed=${TORTURE_SEED:-1} patience=${TORTURE_PATIENCE:-60}
read -ra emulator <<<"$FJ_TEST_EMULATOR"
# A program, then its settings. `large` believes in 256 CPUs.
ways=(
    "actual"
    "large OMP_WAIT_POLICY=passive"
    "actual OMP_WAIT_POLICY=passive OMP_CANCELLATION=true"
    "large OMP_CANCELLATION=true OMP_MAX_TASK_PRIORITY=3"
    "actual OMP_WAIT_POLICY=passive"
    "large"
    "actual GOMP_SPINCOUNT=300 OMP_MAX_TASK_PRIORITY=3"
    "large GOMP_SPINCOUNT=1000 TORTURE_THREADS_FIRST=1"
)
turn=$(((seconds + ${#ways[@]} - 1) / ${#ways[@]})) longest_turn=15

# With FJ_TEST_COMPILER, clang builds every file, or every other one.
compile_objects() {
    local file count=0
    for file; do
        case ${FJ_TEST_COMPILER-}-$((count++ % 2)) in
        llvm-* | mixed-1) compile_by_clang -w -c "$file" ;;
        *) compile -Wall -Wextra -c "$file" ;;
        esac || return
    done
}

build() {
    local sources=("$FJ_SOURCE"/tests/proof/torture/*.c) serial
    local link=(-pthread -L"$FJ_BUILD/lib" "-Wl,-rpath,$FJ_BUILD/lib" -lfj -ldl)
    compile "${sources[@]}" -fno-openmp -fno-sanitize=all -pthread -o serial &
    serial=$!
    compile_objects "${sources[@]}" && compile ./*.o "${link[@]}" -o actual &&
        compile ./*.o "$FJ_SOURCE/tests/proof/many_cpus.c" "${link[@]}" -o large && wait $serial
}

# take_turn PROGRAM SETTINGS...: goes on from $seed, and leaves the last seed that it began there.
take_turn() {
    local status
    "${emulator[@]}" ./serial "$seed" 1000000000 2>serial-errors |
        env "${@:2}" "${emulator[@]}" "./$1" $((turn < longest_turn ? turn : longest_turn)) \
            "$patience" >seeds
    status=$? seed=$(tail -n 1 seeds)
    [[ $status == 0 && $seed ]] && return
    cat serial-errors
    ((status == 128 + $(kill -l ALRM))) && echo "no end after $patience seconds"
    echo "seed $seed failed with status $status. To run it again in $PWD:"
    echo "./serial $seed 1 | ${*:2} ./$1 1 $patience"
    return 1
}

ok "the programs build" build
first_seed=$seed turns=0 SECONDS=0
while ((!tap_failed && (turns < ${#ways[@]} || SECONDS < seconds))); do
    read -ra way <<<"${ways[turns++ % ${#ways[@]}]}"
    ok "from seed $seed: ${way[*]}" take_turn "${way[@]}"
    ((seed++))
done
echo "# $((seed - first_seed)) programs in $SECONDS seconds"
done_testing
