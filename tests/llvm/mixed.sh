#!/bin/bash
# Libraries from GCC and from clang share teams, tasks, locks and settings, in either order.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
have_clang || skip_all "needs clang and libomp: set FJ_CLANG"
here=$FJ_SOURCE/tests/llvm

build() {
    compile -shared -fPIC "$here/half.c" -o gcc.so &&
        compile_by_clang -shared -fPIC "$here/half.c" -o clang.so &&
        compile_by_clang -fPIC -c "$here/half.c" -o clang.o &&
        $CC -shared clang.o -o unversioned.so &&
        $CC -D_GNU_SOURCE -I"$FJ_SOURCE" "$here/halves.c" -o halves -ldl
}
ok "the libraries build" build

for pair in gcc:clang clang:gcc gcc:unversioned unversioned:clang; do
    is "${pair%:*}, then ${pair#*:}" \
        "$(preloaded ./halves "./${pair%:*}.so" "./${pair#*:}.so" 2>&1 && echo fine)" fine
done
done_testing
