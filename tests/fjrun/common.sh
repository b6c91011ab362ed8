# shellcheck shell=bash
# Starts a test of fjrun or of an installed tree: ./subject is a plain OpenMP program.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
export LC_ALL=C
PATH=$FJ_BUILD/bin:$PATH
subject=$FJ_SOURCE/tests/fjrun/subject.c
compile -fPIE -pie "$subject" -o subject || exit 99

have() { command -v "$1" >/dev/null; }

# gives NAME STATUS PART COMMAND...: the command exits so, and prints PART on either stream.
gives() {
    local output status
    output=$("${@:4}" 2>&1)
    status=$?
    ok "$1" gave "$status" "$2" "$output" "$3"
}
gave() { tap_contains "$3" "$4" && { tap_equal "$1" "$2" || ! echo "$3"; }; }
