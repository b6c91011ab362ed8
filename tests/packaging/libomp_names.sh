#!/bin/bash
# Code that was linked with libomp, under any of its names, reaches libfj in each documented way.
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"
filters=${FJ_PRELOAD%/*}

for name in libomp.so libomp.so.5 libiomp5.so; do
    has "$name has libomp's version by default" "$(objdump -T "$filters/$name" | tr -s ' ')" \
        " VERSION omp_get_thread_num"
done

cat >user.c <<'END'
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
int main(void)
{
    struct { omp_nest_lock_t lock; long next; } guarded = {.next = 42};
    int members = 0;
    omp_init_nest_lock(&guarded.lock);
#pragma omp parallel num_threads(3)
    {
        omp_set_nest_lock(&guarded.lock);
        members += 1 << omp_get_thread_num();
        omp_unset_nest_lock(&guarded.lock);
    }
    Dl_info info;
    dladdr(omp_get_thread_num, &info);
    printf("%d %ld %s\n", members, guarded.next, basename(info.dli_fname));
}
END
clang=(clang -D_GNU_SOURCE -fopenmp -fPIE -pie)
"${clang[@]}" user.c -o stock -ldl 2>/dev/null || { skip clang "not installed" && done_testing; }
right="7 42 libfj.so.1"
real=$(realpath "$(ldd stock | awk '/libomp/ { print $3 }')")
alone() { ! LD_DEBUG=libs "$@" 2>&1 | grep 'calling init.*/lib[gi]*omp' | grep -v /libfj/; }

has "clang's program starts on libomp" "$(./stock)" libomp
for preload in "$FJ_PRELOAD" "$filters"/lib{omp.so,omp.so.5,iomp5.so}; do
    is "preloading ${preload##*/}" "$(LD_PRELOAD=$preload ./stock)" "$right"
done
is "by name" "$(LD_LIBRARY_PATH=$filters ./stock)" "$right"
ok "which keeps libomp out" alone env "LD_LIBRARY_PATH=$filters" ./stock

# conda links GCC's code with libomp, and gives that libgomp's name too.
mkdir conda && ln -s "$real" conda/libgomp.so.1 && ln -s "$real" conda/libgomp.so
compile -fPIE -pie -c user.c -o gcc.o
$CC -pie gcc.o -o by-conda conda/libgomp.so.1 -Wl,--disable-new-dtags,-rpath,"$PWD/conda" -ldl
has "conda's program imports libomp's version" "$(objdump -T by-conda | grep GOMP_parallel)" VERSION
is "and is served under the preload" "$(preloaded ./by-conda)" "$right"

if have pkg-config; then
    read -ra flags < <(PKG_CONFIG_PATH=$FJ_BUILD/lib/pkgconfig pkg-config --cflags --libs libfj)
    "${clang[@]}" user.c "${flags[@]}" -o linked -ldl
    is "pkg-config links clang's program" "$(./linked)" "$right"
    ok "with no other runtime" alone ./linked
fi
if have cmake; then
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(user C)
find_package(OpenMP REQUIRED)
find_package(libfj REQUIRED)
add_executable(user user.c)
target_compile_options(user PRIVATE -D_GNU_SOURCE -fPIE)
target_link_libraries(user PRIVATE OpenMP::OpenMP_C libfj::libfj -pie dl)
END
    ok "CMake builds it" env CC=clang CFLAGS= sh -c \
        "cmake -S . -B cmake -DCMAKE_PREFIX_PATH='$FJ_BUILD' && cmake --build cmake"
    is "and links it with libfj" "$(cmake/user)" "$right"
fi
done_testing
