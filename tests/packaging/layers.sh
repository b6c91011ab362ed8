#!/bin/bash
# .ci/lint notices an include that points up the layers, and an entry point named below the faces.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

[[ -e $FJ_SOURCE/.ci/lint ]] || skip_all "not a checkout"
mkdir .ci
cp "$FJ_SOURCE"/.ci/{lint,layers} .ci

planted() { # FILE LINE: what lint says of it
    mkdir -p "${1%/*}"
    echo "$2" >"$1"
    .ci/lint "$1" 2>&1
}
refused() { has "$1 with $2" "$(planted "$1" "$2")" "lint failed: layers"; }
allowed() { is "$1 with $2" "$(planted "$1" "$2" | grep -E 'may not|failed: layers')" ""; }

refused omp/a.h '#include "gomp_shim/abi.h"'
refused omp/a.h '#include "libfj/native/pool.h"'
refused omp/a.h '#include "libfj/fj.h"'
refused libfj/native/a.h '#include "omp/team.h"'
refused libfj/native/a.h '#include <omp/team.h>'
refused libfj/sync/a.h '#include "libfj/sched/task.h"'
refused libfj/os/a.h '#include "../sync/lock.h"'
refused kmp_shim/a.h '#include "gomp_shim/abi.h"'
refused omp/device/a.h 'void GOMP_barrier(void);'
refused libfj/sched/a.h 'void GOMP_PLUGIN_fatal(void);'
refused omp/a.h 'void __kmpc_barrier(void);'

allowed gomp_shim/a.h '#include "omp/team.h"'
allowed gomp_shim/a.h 'void GOMP_barrier(void);'
allowed omp/a.h '#include "libfj/sched/task.h"'
allowed omp/a.h 'int GOMP_SPINCOUNT;'
done_testing
