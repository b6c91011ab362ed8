#!/bin/bash
# libomp's variables steer a process that has code for libomp, and cannot hurt one that has none.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native

cat >idle.c <<'END'
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <omp.h>
#include <sys/syscall.h>
/* Whether a worker that has nothing to do is seen asleep within half a second. */
int main(void)
{
    long worker = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1)
        worker = syscall(SYS_gettid);
    char path[64], status[256] = "";
    sprintf(path, "/proc/self/task/%ld/stat", worker);
    for (int look = 0; look < 50 && !strstr(status, ") S "); look++) {
        usleep(10000);
        FILE *file = fopen(path, "r");
        if (!file || !fgets(status, sizeof status, file) || fclose(file))
            return 1;
    }
    puts(strstr(status, ") S ") ? "sleeps" : "awake");
}
END
cat >early.c <<'END'
#include <stdlib.h>
void kmp_set_defaults(const char *);
__attribute__((constructor)) static void set(void) { kmp_set_defaults(getenv("DEFAULTS")); }
END
echo 'void __kmpc_flush(void *); void flush(void) { __kmpc_flush(0); }' >kmp.c
probe=$FJ_SOURCE/tests/settings/probe.c
link=("$FJ_LIBRARY" "-Wl,-rpath,${FJ_LIBRARY%/*}")
compile "$probe" -o gcc-only
compile "$probe" kmp.c -o mixed "${link[@]}"
compile "$probe" early.c -o calls "${link[@]}"
compile idle.c -o gcc-idle
compile idle.c kmp.c -o mixed-idle "${link[@]}"

run() { env "LD_PRELOAD=$FJ_PRELOAD" "${@:2}" "./$1" 2>&1; }
gives() { has "${*:3} gives $2" "$(run "$1" "${@:3}")" "$2;"; }
first=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)

gives mixed stack=20480K KMP_STACKSIZE=20m OMP_STACKSIZE=10M
gives mixed stack=1024K KMP_STACKSIZE=1048576
gives mixed stack=0K KMP_LIBRARY=' Serial' OMP_NUM_THREADS=4
gives mixed "places={$first}" "KMP_AFFINITY=granularity=fine,proclist=[$first],explicit" OMP_PLACES=sockets
gives mixed bind=3,3,3 KMP_AFFINITY=compact OMP_PROC_BIND=false
gives mixed places= KMP_AFFINITY=none OMP_PROC_BIND=true
gives mixed threads=1,1,1 KMP_HW_SUBSET=1s,1c,1t
gives mixed limit=3 KMP_DEVICE_THREAD_LIMIT=3 OMP_THREAD_LIMIT=4
gives mixed limit=2 KMP_ALL_THREADS=3 OMP_THREAD_LIMIT=2
gives mixed bind=3,3,3 KMP_AFFINITY=granularity=tile,compact
gives mixed bind=4,4,4 OMP_PROC_BIND=true
gives mixed bind=3,3,3 "GOMP_CPU_AFFINITY=$first"
for pair in OMP_STACKSIZE={20MB:20m,20000kb:20000} OMP_CANCELLATION=1:true OMP_NESTED=.TRUE.:true \
    OMP_DYNAMIC=off:false OMP_DISPLAY_ENV=0:false; do
    is "${pair%:*} means ${pair#*:}" "$(run mixed "${pair%:*}")" "$(run mixed "${pair%=*}=${pair#*:}")"
    has "but not to GCC's code alone" "$(run gcc-only "${pair%:*}")" "is ignored"
done
if [[ $(ulimit -Hs) == unlimited ]]; then
    has "an unlimited stack gives libomp's size" "$(ulimit -s unlimited && run mixed)" "stack=65536K;"
    has "unless one is asked for" "$(ulimit -s unlimited && run mixed OMP_STACKSIZE=3m)" "stack=3072K;"
fi
gives calls "places={$first}" "DEFAULTS=KMP_AFFINITY=granularity=fine,proclist=[$first],explicit"
gives calls threads=5,5,5 DEFAULTS=OMP_NUM_THREADS=5
has "verbose displays the binding" "$(run mixed KMP_AFFINITY=verbose,compact OMP_AFFINITY_FORMAT=bound%n)" bound1

said=$(run mixed KMP_SETTINGS=1 KMP_OTHER=x OMP_NUM_THREADS=3,2 OMP_PLACES='sockets(1)')
has "KMP_SETTINGS lists what was typed" "${said%Effective settings:*}" $'\n   KMP_OTHER=x\n'
for line in OMP_NUM_THREADS=3,2 OMP_NESTED=TRUE 'OMP_PLACES=sockets(1)' KMP_TEAMS_PROC_BIND=SPREAD; do
    has "and then $line" "${said#*Effective settings:}" $'\n   '"$line"$'\n'
done
has "a program may ask for that list" "$(run calls DEFAULTS=KMP_SETTINGS=1)" "Effective settings:"

for pair in 'threads():threads' 'Sockets(:sockets' l2_caches:cores '{0:cores'; do
    said=$(run mixed "OMP_PLACES=${pair%:*}")
    has "OMP_PLACES=${pair%:*} warns" "${said%%$'\n'*}" "is taken as ${pair#*:}:"
    is "and stands for ${pair#*:}" "${said#*$'\n'}" "$(run mixed "OMP_PLACES=${pair#*:}")"
done
gives gcc-only places= OMP_PLACES=l2_caches

is "KMP_BLOCKTIME=infinite" "$(run mixed-idle KMP_BLOCKTIME=infinite OMP_WAIT_POLICY=passive)" awake
is "KMP_BLOCKTIME=0" "$(run mixed-idle KMP_BLOCKTIME=0 OMP_WAIT_POLICY=active)" sleeps
is "KMP_LIBRARY=turnaround" "$(run mixed-idle KMP_LIBRARY=turnaround)" awake
is "KMP_LIBRARY=throughput" "$(run mixed-idle KMP_LIBRARY=throughput OMP_WAIT_POLICY=active)" sleeps

for bad in KMP_{AFFINITY,BLOCKTIME,HW_SUBSET,LIBRARY,SETTINGS,STACKSIZE,TEAMS_PROC_BIND,WARNINGS}=-wrong; do
    said=$(run mixed "$bad")
    has "$bad warns" "${said%%$'\n'*}" "libfj: ${bad%=*}='-wrong' is ignored"
    is "$bad does no more" "${said#*$'\n'}" "$(run mixed)"
done

is "KMP_WARNINGS=off silences" "$(run mixed OMP_DYNAMIC=bad KMP_WARNINGS=off KMP_AFFINITY=bad)" "$(run mixed)"

usual=$(run gcc-only)
for setting in KMP_AFFINITY=compact KMP_HW_SUBSET=1c,1t KMP_LIBRARY=serial KMP_STACKSIZE={256k,900G,bad} \
    KMP_BLOCKTIME=bad KMP_SETTINGS=1 KMP_DUPLICATE_LIB_OK=TRUE; do
    is "GCC's code alone ignores $setting" "$(run gcc-only "$setting")" "$usual"
done
is "and KMP_BLOCKTIME" "$(run gcc-idle KMP_BLOCKTIME=infinite)" sleeps
is "and a larger stack under ulimit -v" "$(ulimit -v 4000000 && run gcc-only KMP_STACKSIZE=512m)" "$usual"
if [[ $(ulimit -v)$(ulimit -d)$(</proc/sys/vm/overcommit_memory) == unlimitedunlimited[01] ]]; then
    gives gcc-only stack=524288K KMP_STACKSIZE=512m
fi
done_testing
