#!/bin/bash
# The tarball and a fresh clone, each built, installed, and used with its sources deleted.
# test-deadline: 900
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"
compile "$FJ_SOURCE/examples/fib.c" -o fib
unset MAKEFLAGS MFLAGS MAKELEVEL CXX FC CFLAGS FCFLAGS
make=("$MAKE" -j"$(nproc)")

# works_alone NAME: deletes the sources in NAME, and tries what was installed in NAME-prefix.
works_alone() {
    rm -rf "$1"
    is "$1: the installed fjrun uses libfj" "$("$1-prefix/bin/fjrun" ./subject 2>&1)" libfj
    gives "$1: and runs a task program" 0 "fib(30) = 832040" "$1-prefix/bin/fjrun" ./fib
}

ok "make dist" "$MAKE" -C "$FJ_BUILD" dist
mkdir tarball
tar -xf "$FJ_BUILD/libfj-$(fjrun --version | cut -d' ' -f3).tar.gz" -C tarball --strip-components=1
(cd tarball && find . -type f -printf '%P\n' | sort) >shipped

mkdir sparse
for tool in /usr/bin/* /bin/*; do
    case ${tool##*/} in
    auto* | aclocal* | libtool* | m4 | perl* | python* | *++* | *fortran* | f[79]* | clang* | pkg*) ;;
    *) echo "$tool" ;;
    esac
done | xargs -d '\n' ln -sf -t sparse 2>/dev/null
ok "tarball: builds in its own tree with a C compiler and make alone" env PATH="$PWD/sparse" sh -c \
    "cd tarball && ./configure --prefix='$PWD/tarball-prefix' --libdir='$PWD/tarball-prefix/lib/arch' \
    CFLAGS=-O0 && ${make[*]} && $MAKE install"
works_alone tarball

if [[ ! -e $FJ_SOURCE/.git ]]; then
    skip "a clone" "these sources are not a git checkout"
    done_testing
fi
is "the tarball has every file of the repository" \
    "$(git -C "$FJ_SOURCE" ls-files | grep -vE '(^|/)\.' | sort | comm -23 - shipped)" ""
git clone -q "$FJ_SOURCE" clone
gives "clone: ./quickstart builds and compares" 0 "libfj agrees with libgomp" \
    clone/quickstart --prefix="$PWD/clone-prefix" CFLAGS=-O0
is "clone: git ignores all that was generated" "$(git -C clone status --short)" ""
ok "clone: installs" "$MAKE" -C clone/build install
# `make check` has run every test already, and the tarball is known to hold them all.
ok "clone: make distcheck" "${make[@]}" -C clone/build distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0 \
    TESTS='examples/fib.c tests/fjrun/launch.sh'
works_alone clone
done_testing
