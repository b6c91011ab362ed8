#!/bin/bash
# The conda package's scripts, on an environment that is laid out by hand. conda.sh uses real ones.
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"
scripts=$FJ_SOURCE/packaging/conda
export PREFIX=$PWD/env CONDA_PREFIX=$PWD/env
mkdir -p env/bin
cp -rL "$FJ_BUILD/lib" env
cp "$FJ_BUILD/bin/fjrun" env/bin
install "$scripts/switch" env/lib/libfj

install_libgomp() {
    cp "$($CC -print-file-name=libgomp.so.1)" env/lib/libgomp.so.1.0.0
    ln -sf libgomp.so.1.0.0 env/lib/libgomp.so.1
}
files() { find env -type l -printf '%p %l\n' -o -printf '%p\n' | sort; }
install_libgomp
echo "stands for libomp" >env/lib/libomp.so
ln -s libomp.so env/lib/libiomp5.so
before=$(files)
compile -fPIE -pie "$subject" -o user -Wl,--disable-new-dtags,-rpath,"$PREFIX/lib"

is "a program starts on the environment's runtime" "$(./user)" libgomp
ok "the package is linked" sh "$scripts/post-link.sh"
is "the program is then on libfj" "$(./user)" libfj
is "and every name is ours" "$(realpath env/lib/lib{gomp.so.1,omp.so,iomp5.so} | grep -c /libfj/)" 3
gives "fjrun compares with the runtime that was replaced" 1 $'libgomp  libgomp\n    libfj    libfj' \
    env/bin/fjrun --compare --no-libomp --runs 2 ./user

install_libgomp
is "an update takes its name back" "$(./user)" libgomp
ok "the environment is activated" sh "$scripts/activate.sh"
is "which switches it again" "$(./user)" libfj
ok "and may be repeated" sh "$scripts/activate.sh"

ok "the package is unlinked" sh "$scripts/pre-unlink.sh"
is "which restores every name, and leaves nothing" "$(files)" "$before"
is "the file that was moved is the same" "$(<env/lib/libomp.so)" "stands for libomp"
is "the program is back on libgomp" "$(./user)" libgomp
gives "switch refuses another word" 2 "usage:" env/lib/libfj/switch of
done_testing
