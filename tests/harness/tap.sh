# shellcheck shell=bash
# Test cases for bash, reported as TAP. See tests/README.md.

tap_count=0 tap_failed=0

# ok NAME COMMAND...: passes if the command succeeds, and shows its output if not.
ok() {
    local name=$1 log=$FJ_WORK/tap-output
    shift
    if "$@" >"$log" 2>&1; then
        echo "ok $((++tap_count)) - $name"
    else
        echo "not ok $((++tap_count)) - $name"
        awk '{ print "#   " $0 }' "$log"
        tap_failed=1
    fi
}

tap_equal() { [[ $1 == "$2" ]] || ! printf 'got:  %s\nwant: %s\n' "$1" "$2"; }
tap_contains() { [[ $1 == *"$2"* ]] || ! printf 'no "%s" in: %s\n' "$2" "$1"; }

is() { ok "$1" tap_equal "$2" "$3"; }     # is NAME GOT WANT
has() { ok "$1" tap_contains "$2" "$3"; } # has NAME TEXT PART
skip() { echo "ok $((++tap_count)) - $1 # SKIP $2"; }
skip_all() { echo "1..0 # SKIP $1" && exit 0; }
done_testing() { echo "1..$tap_count" && exit "$tap_failed"; }

# For tests that put libfj into the machine's own programs, such as Python or MPI.
skip_unless_native() {
    [[ -z $FJ_TEST_EMULATOR$FJ_TEST_SANITIZED ]] || skip_all "needs a native, unsanitized build"
}

# compile ARGUMENTS...: plain `gcc -fopenmp`, with the build's flags.
compile() {
    # shellcheck disable=SC2086 # lists of words
    $CC $CPPFLAGS $CFLAGS -D_GNU_SOURCE -fopenmp -I"$FJ_SOURCE" "$@" $LDFLAGS
}

# compile_by_clang ARGUMENTS...: the same with clang, for which have_clang checks.
compile_by_clang() { $FJ_CLANG -O2 -g -D_GNU_SOURCE -fopenmp -I"$FJ_SOURCE" "$@"; }
have_clang() {
    compile_by_clang -include omp.h -x c - -o "$FJ_WORK/empty" <<<'int main(void) {}' 2>/dev/null
}

# with_libraries VARIABLE=VALUE PROGRAM ARGUMENTS...: runs a program of this build with a setting
# for its dynamic loader, which must not reach the emulator's own.
with_libraries() {
    # shellcheck disable=SC2086 # a list of words
    env "${FJ_TEST_EMULATOR:+QEMU_SET_ENV=}$1" $FJ_TEST_EMULATOR "${@:2}"
}

preloaded() { with_libraries "LD_PRELOAD=$FJ_PRELOAD" "$@"; }
