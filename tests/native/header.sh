#!/bin/bash
# The headers are clean under strict flags in each language, and the manual page covers fj.h.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

header=$FJ_SOURCE/libfj/fj.h
strict=(-Wall -Wextra -pedantic -Wshadow -Wconversion -Wcast-align -Wcast-qual -Wundef -Werror -O2)
cat >use.c <<'END'
#include <fj.h>
struct pair { double a, b; };
FJ_TASK(struct pair, swap, struct pair, p, const int, n) { p.a = n; return p; }
FJ_TASK(const char *, none) { return ""; }
FJ_DECLARE_ACTION(nothing);
FJ_DECLARE_TASK(int, defined_elsewhere, int, n);
FJ_DEFINE_ACTION(nothing) { fj_spawn(none); }
FJ_ACTION(unused, int, a, int, b, int, c, int, d, int, e, int, f, int, g, int *, h)
{
    *h = a + b + c + d + e + f + g;
}
int main(void)
{
    struct pair p = {1, 2};
    fj_handle(swap) a = fj_fork(swap, p, 1);
    fj_handle(nothing) b = fj_fork(nothing);
    fj_spawn(none);
    fj_join(nothing, b);
    fj_invoke(fj_common_pool(), nothing);
    return fj_join(swap, a).a > 1 || *fj_invoke(fj_common_pool(), none);
}
END

# builds COMPILER FLAGS...
builds() {
    # shellcheck disable=SC2086 # a compiler may be several words
    $1 "${@:2}" "${strict[@]}" -I"${header%/*}" -c use.c
}

ok "C11" builds "$CC" -std=c11 -Wstrict-prototypes -Wmissing-prototypes
has "a parameter without its comma is explained" \
    "$($CC -I"${header%/*}" -include fj.h -fsyntax-only -xc - 2>&1 <<<'FJ_ACTION(f, int n) {}')" \
    "as TYPE, NAME"
if [[ $CXX ]]; then
    for standard in 11 17 20; do
        ok "C++$standard" builds "$CXX" -x c++ -std=c++$standard -Wold-style-cast \
            -Wzero-as-null-pointer-constant
    done
    echo 'struct owner { ~owner() {} }; FJ_ACTION(take, owner, o) { (void)o; }' >>use.c
    has "C++ refuses a value that cannot be copied as bytes" "$(builds "$CXX" -x c++ 2>&1)" \
        "trivially copyable"
    cat >use.c <<'END'
#include <fj.hpp>
long use(int *first, int *last)
{
    fj::task_group group;
    group.run([=] { fj::sort(first, last); });
    auto sum = fj::fork([=] { return fj::reduce(first, last, 0L); });
    fj::invoke([=] { fj::for_each(first, last, [](int &item) { item++; }); }, [] {});
    return sum.join() + fj::pool().submit([] { return 1; }).get();
}
END
    for standard in 17 20; do
        ok "fj.hpp in C++$standard" builds "$CXX" -x c++ -std=c++$standard -Wold-style-cast \
            -Wzero-as-null-pointer-constant
    done
    has "fj.hpp says what it needs" "$(builds "$CXX" -x c++ -std=c++14 -E -o /dev/null 2>&1)" "needs C++17"
fi

undocumented=$(sed '/The rest is how the macros work/,$d' "$header" |
    grep -oE '\b(fj_[a-z_]+|FJ_[A-Z_]*[A-Z])\b' | sort -u | grep -vx FJ_H |
    grep -vxFf <(grep -oE '(fj|FJ)_\w+' "$FJ_SOURCE/docs/fj.3"))
is "the manual page names everything" "$undocumented" ""
done_testing
