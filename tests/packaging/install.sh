#!/bin/bash
# A staged install, moved elsewhere, and used through fjrun, pkg-config and CMake.
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"
unset MAKEFLAGS MFLAGS MAKELEVEL

ok "make install takes DESTDIR" "$MAKE" -C "$FJ_BUILD" install DESTDIR="$PWD/stage"
cp -a stage moved
ok "make uninstall takes it too" "$MAKE" -C "$FJ_BUILD" uninstall DESTDIR="$PWD/stage"
is "and leaves no file" "$(find stage ! -type d)" ""

for file in fjrun libfj.so libfj.so.1 libgomp.so.1 libomp.so libomp.so.5 libiomp5.so fj.h omp-tools.h libfj.pc libfjConfig.cmake fjrun.1 libfj.7; do
    ok "$file is installed" test -f "$(find moved -name $file)"
done
fjrun=$(find moved -name fjrun) && fjrun=${fjrun#moved/}
lib=$(dirname "$(find moved -name libfj.so.1)") && lib=${lib#moved/}
is "the system's libgomp is not shadowed" "$(find "moved/$lib" -maxdepth 1 -name 'lib*omp*')" ""

# runs_on TREE COMMAND...: the subject reports libfj, and no other copy than TREE's is loaded.
runs_on() {
    tap_equal "$(LD_DEBUG=libs "${@:2}" 2>loader.log)" libfj &&
        tap_equal "$(sed -n 's/.*calling init: \(.*libfj.so.1\)$/\1/p' loader.log | xargs -d '\n' realpath)" \
            "$(realpath "$1/$lib/libfj.so.1")"
}
ok "the moved fjrun works" runs_on moved "moved/$fjrun" ./subject
gives "and finds its reports" 0 "largest team" "moved/$fjrun" --stats ./subject
ok "the preload works" runs_on moved env "LD_PRELOAD=$PWD/moved/$lib/libfj/libgomp.so.1" ./subject
ok "so does the library path" runs_on moved env "LD_LIBRARY_PATH=$PWD/moved/$lib/libfj" ./subject

cp -a moved 'with space'
ok "fjrun works from a path with spaces" runs_on 'with space' "with space/$fjrun" ./subject
stock=$(realpath "$($CC -print-file-name=libgomp.so.1)")
compile -fPIE -pie "$subject" -o pinned -Wl,--disable-new-dtags,-rpath,"${stock%/*}"
ok "also over an RPATH to the real libgomp" runs_on 'with space' "with space/$fjrun" ./pinned
gives "and compares from there" 0 "libfj agrees" "with space/$fjrun" --compare --runs 2 ./subject team
mv 'with space' with:colon
gives "a path that the loader would split is refused" 125 "misreads" "with:colon/$fjrun" ./subject

cp "$FJ_SOURCE/examples/native/fib.c" native.c
if have pkg-config; then
    export PKG_CONFIG_PATH=$PWD/moved/$lib/pkgconfig
    read -ra flags < <(pkg-config --cflags --libs libfj)
    compile -fPIE -pie -Wl,--as-needed "$subject" "${flags[@]}" -o after
    compile -fPIE -pie -Wl,--as-needed "${flags[@]}" "$subject" -o before
    ok "pkg-config's flags work after the source" runs_on moved ./after
    ok "and before it" runs_on moved ./before
    $CC "${flags[@]}" native.c -o native
    ok "and for fj.h" ./native
    ok "it names the preload" runs_on moved env "LD_PRELOAD=$(pkg-config --variable=preload libfj)" ./subject
    is "it has fjrun's version" "fjrun (libfj) $(pkg-config --modversion libfj)" "$(fjrun --version)"
else
    skip pkg-config "not installed"
fi

cp "$subject" .
if have meson; then
    cat >meson.build <<'END'
project('user', 'c')
both = [dependency('openmp'), dependency('libfj')]
executable('subject', 'subject.c', c_args: '-D_GNU_SOURCE', pie: true, dependencies: both)
executable('native', 'native.c', dependencies: dependency('libfj'))
END
    ok "Meson builds with pkg-config" sh -c 'meson setup meson && meson compile -C meson'
    ok "its OpenMP program is on libfj" runs_on moved meson/subject
    ok "its native program works" meson/native
else
    skip Meson "not installed"
fi

have cmake || { skip CMake "not installed" && done_testing; }
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.19)
project(user C)
foreach(request 99 0.1...0.1.9 "0.1...<${version}")
  find_package(libfj ${request} QUIET)
  if(libfj_FOUND)
    message(FATAL_ERROR "${request} was accepted")
  endif()
endforeach()
find_package(libfj 0.1...${version} REQUIRED)
find_package(libfj 0.1 REQUIRED)
if(NOT EXISTS "${libfj_PRELOAD}")
  message(FATAL_ERROR "no preload")
endif()
find_package(OpenMP REQUIRED)
add_compile_options(-D_GNU_SOURCE -fPIE)
add_link_options(-Wl,--as-needed)
add_executable(subject subject.c)
target_link_libraries(subject PRIVATE OpenMP::OpenMP_C libfj::libfj -pie)
add_executable(native native.c)
target_link_libraries(native PRIVATE libfj::libfj)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FJ REQUIRED IMPORTED_TARGET libfj)
add_executable(by_target subject.c)
target_link_libraries(by_target PRIVATE OpenMP::OpenMP_C PkgConfig::FJ -pie)
add_executable(native_by_target native.c)
target_link_libraries(native_by_target PRIVATE PkgConfig::FJ)
add_executable(by_variables subject.c)
target_link_directories(by_variables PRIVATE ${FJ_LIBRARY_DIRS})
target_link_libraries(by_variables PRIVATE OpenMP::OpenMP_C ${FJ_LIBRARIES} -pie)
END
ok "CMake finds the package" cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$PWD/moved/$lib/cmake" \
    -Dversion="$(fjrun --version | cut -d' ' -f3)"
ok "and builds with it" cmake --build cmake
ok "its OpenMP program is on libfj" runs_on moved cmake/subject
ok "its native program works" cmake/native
ok "so does one linked with PkgConfig::FJ" cmake/native_by_target
ok "PkgConfig::FJ puts OpenMP on libfj" runs_on moved cmake/by_target
ok "and so does FJ_LIBRARIES" runs_on moved cmake/by_variables
done_testing
