#!/bin/bash
# A program built with ThreadSanitizer, on the ordinary library, hears of real races alone.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native

export TORTURE_SECONDS=2

# sanitized ARGUMENTS...: builds a program from them, and runs it.
sanitized() {
    compile -fsanitize=thread -O1 -Wno-psabi -I"$FJ_SOURCE/libfj" "$@" -o program -Wl,--as-needed \
        -L"$FJ_BUILD/lib" -Wl,-rpath,"$FJ_BUILD/lib" -lfj && ./program 2>&1
}

echo 'int main(void) { return 0; }' >empty.c
sanitized empty.c >/dev/null 2>&1 || skip_all "ThreadSanitizer does not work here"

for name in torture futures pools; do
    ok "no report on $name.c" sanitized "$FJ_SOURCE/tests/native/$name.c" -Wl,--wrap=main \
        "$FJ_BUILD/tests/harness/libtap.a"
done

if [[ $CXX ]]; then
    CC=$CXX ok "no report on cxx_torture.cc" sanitized -std=gnu++17 -Wl,--wrap=main \
        "$FJ_SOURCE/tests/native/cxx_torture.cc" "$FJ_BUILD/tests/harness/libtap.a"
fi

cat >race.c <<'END'
#include <fj.h>
int shared, written;
FJ_ACTION(race)
{
    shared++;
    __atomic_fetch_add(&written, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&written, __ATOMIC_RELAXED) < 2)
        continue;
}
int main(void)
{
    fj_handle(race) other = fj_fork(race);
    while (!__atomic_load_n(&written, __ATOMIC_RELAXED))
        continue;
    race();
    fj_join(race, other);
}
END
has "a real race is reported" "$(FJ_THREADS=2 sanitized race.c)" "data race"
done_testing
