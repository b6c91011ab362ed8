#!/bin/bash
# The Debian packages work by themselves, and switch nothing over.
# test-deadline: 600
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"
have dh || skip_all "needs debhelper"
unset MAKEFLAGS MFLAGS MAKELEVEL

ok "make deb" env -u CC -u CXX -u FC -u CFLAGS -u FCFLAGS "$MAKE" -C "$FJ_BUILD" deb
for package in libfj1 libfj-dev fjrun; do
    ok "$package unpacks" dpkg-deb --extract "$FJ_BUILD"/deb/"$package"_*.deb root
done
lib=$(dirname root/usr/lib/*/libfj.so.1)
is "no runtime's name is on the loader's path" "$(find "$lib" -maxdepth 1 -name 'lib*omp*')" ""
is "nothing is configured" "$(ls root)" usr
is "only libfj is offered to other packages" \
    "$(dpkg-deb --info "$FJ_BUILD"/deb/libfj1_*.deb shlibs | cut -d' ' -f1)" libfj
gives "fjrun compares" 0 "libfj agrees" root/usr/bin/fjrun --compare --runs 2 ./subject team
read -ra flags < <(PKG_CONFIG_PATH=$PWD/$lib/pkgconfig pkg-config --cflags --libs libfj)
compile -fPIE -pie "$subject" "${flags[@]}" -o linked
is "the development files link a program" "$(./linked)" libfj
done_testing
