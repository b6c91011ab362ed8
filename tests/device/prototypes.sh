#!/bin/bash
# Our GOMP_* and GOACC_* prototypes agree with libgomp's own, from Debian's gcc-12-source.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

sources=(/usr/src/gcc-12/gcc-12*.tar.xz)
[[ -e ${sources[0]} ]] || skip_all "needs gcc-12-source"
tar xf "${sources[0]}" --to-stdout --wildcards --occurrence '*/libgomp/libgomp_g.h' >libgomp_g.h

printf '#include "%s"\n' gomp_shim/abi.h gomp_shim/abi/openacc.h >ours.h
grep -oE '\bGO(MP|ACC)_[a-z0-9_]+' libgomp_g.h | sort -u >names
ok "libgomp_g.h was read" grep -qx GOMP_task names

# Naming each function before libgomp declares it shows that we declare it too.
{
    cat ours.h
    sed 's/.*/__typeof__(&) *address_of_&;/' names
    echo '#include "libgomp_g.h"'
} >both.c
ok "each function is declared, with the same type" compile -Werror -fsyntax-only both.c
done_testing
