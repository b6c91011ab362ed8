#!/bin/bash
# Built by the oldest supported GCC against glibc 2.17, libfj runs under the old loaders.
# test-deadline: 600
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
[[ -d ${FJ_OLD_GCC-} && -d ${FJ_OLD_GLIBC-} ]] || skip_all "set FJ_OLD_GCC and FJ_OLD_GLIBC"
unset MAKEFLAGS MFLAGS MAKELEVEL CXX FC CFLAGS FCFLAGS
CC=$(echo "$FJ_OLD_GCC"/bin/*-conda-linux-gnu-gcc)

is "the compiler is GCC 8" "$($CC -dumpversion | cut -d. -f1)" 8
refusal() { "$FJ_SOURCE/configure" CC="$1" 2>&1 | tail -n 1; }
has "configure refuses an older GCC" "$(refusal "$CC -U__GNUC__ -D__GNUC__=7")" "libfj needs GCC 8"
mkdir older
printf '#include_next <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 16\n' >older/features.h
has "and an older glibc" "$(refusal "$CC -isystem $PWD/older")" "libfj needs glibc 2.17"

mkdir tree
ok "it builds with no warning" sh -c "cd tree && '$FJ_SOURCE/configure' --enable-werror CC='$CC' \
    CXX=no FC=no && $MAKE -j$(nproc)"
is "it needs nothing newer than glibc 2.17" \
    "$(objdump -T tree/lib/libfj.so.1 tree/bin/fjrun | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)" \
    GLIBC_2.17

cat >plugin.c <<'END'
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
int main(void)
{
    Dl_info info;
    int members = 0;
#pragma omp parallel reduction(+ : members)
    members++;
    dladdr(dlsym(RTLD_DEFAULT, "GOMP_parallel"), &info);
    return printf("%d %s\n", members, basename(info.dli_fname)) < 0;
}
END
cat >host.c <<'END'
#include <dlfcn.h>
int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "main"))(); }
END
build() { $CC -O2 -D_GNU_SOURCE -fPIC -Wl,--enable-new-dtags "$@" -ldl -lm; }
build -fopenmp plugin.c -o team
build -fopenmp -shared plugin.c -o plugin.so
build -pthread host.c -o host
build -fopenmp "$FJ_SOURCE/examples/fib.c" -o fib
build -fopenmp "$FJ_SOURCE/examples/cholesky.c" -o cholesky

ours=$PWD/tree/lib
usual=$(preloaded ./team)
for prefix in "$FJ_OLD_GCC" "$FJ_OLD_GLIBC"; do
    loader=$(echo "$prefix"/*-conda-linux-gnu/sysroot/lib64/ld-2.*.so)
    name=${loader##*/}
    # A preload would reach any other program that started the loader.
    preloading() { LD_PRELOAD=$1 "$loader" --library-path "${loader%/*}" "${@:2}"; }
    by_name() { "$loader" --library-path "$ours/libfj:${loader%/*}" "$@"; }
    for program in team host; do
        is "$name: $program, preloaded" "$(preloading "$ours/libfj/libgomp.so.1" ./$program 2>&1)" "$usual"
        is "$name: $program, by name" "$(by_name ./$program 2>&1)" "$usual"
    done
    is "$name: it sees the whole mask beside a libgomp that binds" \
        "$(OMP_PROC_BIND=true preloading "$ours/libfj.so.1" ./team 2>&1)" "$usual"
    for program in fib cholesky; do
        OMP_NUM_THREADS=8 ok "$name: $program" preloading "$ours/libfj/libgomp.so.1" ./$program
    done
done
done_testing
