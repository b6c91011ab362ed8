#!/bin/bash
# The conda package takes the place of an environment's runtimes, until it is removed.
# test-deadline: 900
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"
{ have rattler-build && have micromamba; } || skip_all "needs rattler-build and micromamba"
unset MAKEFLAGS MFLAGS MAKELEVEL

ok "make conda" "$MAKE" -C "$FJ_BUILD" conda
for flavour in gnu llvm; do
    env=$PWD/$flavour
    mamba() { micromamba "$@" --yes --quiet --prefix "$env"; }
    runtimes() { (cd "$env/lib" && stat -c '%N %s' lib*omp*); }
    compile -g -fPIE -pie "$subject" -o user -Wl,--disable-new-dtags,-rpath,"$env/lib"
    mamba create -c conda-forge "_openmp_mutex=*=*_$flavour" llvm-openmp libgcc >log 2>&1
    before=$(runtimes)
    is "$flavour: a program starts on the environment's runtime" "$(./user)" libgomp
    ok "$flavour: the package installs" mamba install -c "file://$FJ_BUILD/conda/channel" -c conda-forge libfj
    is "$flavour: the program is then on libfj" "$(./user)" libfj
    is "$flavour: and every name is ours" "$(realpath "$env"/lib/lib{gomp.so.1,omp.so,iomp5.so} | grep -vc /libfj/)" 0
    gives "$flavour: fjrun compares with the runtime that was replaced" 0 "libfj agrees" \
        "$env/bin/fjrun" --compare --runs 2 ./user team
    gives "$flavour: and its reports name source lines" 0 "at subject.c:" "$env/bin/fjrun" --profile ./user
    mamba install -c conda-forge --force-reinstall llvm-openmp >log 2>&1
    has "$flavour: activation takes back a name that an update took" \
        "$(micromamba run --prefix "$env" realpath "$env/lib/libomp.so")" /libfj/
    ok "$flavour: the package is removed" mamba remove --no-prune-deps libfj
    is "$flavour: which restores the runtimes" "$(runtimes)" "$before"
    is "$flavour: and leaves nothing" "$(find "$env" -path "$env/*libfj*" ! -type d)" ""
done
done_testing
