#!/bin/bash
# Checks each SPIN model in full, and each variant that its opening comment lists: a "sound" one must
# pass too, and the checker must find the fault in a "broken" one.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

# search MODEL MACROS...: leaves the checker's report in `report`.
search() {
    local macros=("${@:2}")
    rm -f report
    cp "$1" model.pml && spin "${macros[@]/#/-D}" -a model.pml &&
        $CC -w "${optimise:--O0}" -DSAFETY -DNOFAIR -o pan pan.c &&
        ./pan -n -m1000000 >report
    cat report
}

is_sound() {
    optimise=-O1 search "$@"
    grep -q 'errors: 0' report && ! grep -qE 'too small|not completed|out of memory' report
}

is_broken() {
    search "$@"
    grep -qE '^pan:1: (assertion violated|invalid end state)' report
}

summarise() { sed -n -E 's/^pan:1: /# /p; s/^ *([0-9.e+]+ states), stored.*/# \1/p' report | head -n 1; }

for model in "$FJ_SOURCE"/tests/proof/models/*"${FJ_TEST_ONLY-}"*.pml; do
    while read -r verdict macros; do
        # shellcheck disable=SC2086 # a list of words
        ok "${model##*/}${macros:+ with $macros} is $verdict" "is_$verdict" "$model" $macros
        summarise
    done < <(echo sound && sed -n -E 's/^ \* (sound|broken): ([A-Z_ ]*[A-Z]).*/\1 \2/p' "$model")
done
done_testing
