#!/bin/bash
# Values as people type them. Each gives what libgomp gives, or one warning and the default.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
compile "$FJ_SOURCE/tests/settings/probe.c" -o probe || exit 99

# The libgomp that a row is compared with, if any.
peer='' new_peer=''
if [[ -z $FJ_TEST_EMULATOR$FJ_TEST_SANITIZED ]]; then
    peer=$($CC -print-file-name=libgomp.so.1)
    new_peer=${FJ_NEW_GCC:+$FJ_NEW_GCC/lib/libgomp.so.1}
fi

# probe LIBRARY SETTING...
probe() (
    (($# == 1)) || export "${@:2}"
    with_libraries "LD_PRELOAD=$1" ./probe 2>warnings
)
defaults=$(probe "$FJ_PRELOAD")

gives() {
    local want=$1 got differs='^threads=' # by default, under a cgroup quota
    shift
    got=$(probe "$FJ_PRELOAD" "$@") && tap_contains "$got" "$want;" || return
    tap_equal "$(<warnings)" '' || return
    [[ $* != *NUM_THREADS[=_][^D]* ]] || differs='^$'
    [[ -z $peer ]] || tap_equal "$(grep -v "$differs" <<<"$got")" \
        "$(probe "$peer" "$@" | grep -v "$differs")"
}

warns() {
    tap_equal "$(probe "$FJ_PRELOAD" "$1")" "$defaults" && tap_equal "$(wc -l <warnings)" 1 &&
        tap_contains "$(<warnings)" "libfj: ${1%%=*}=" || return
    [[ -z $peer ]] || { probe "$peer" "$1" >/dev/null && tap_contains "$(<warnings)" libgomp; }
}

row() { ok "${*:2} gives $1" gives "$@"; }
good() { for value in "${@:3}"; do row "$2" "$1=$value"; done; }
bad() { for value in "${@:2}"; do ok "$1=${value@Q} warns" warns "$1=$value"; done; }
# For values that some libgomp takes and then misbehaves on, and for variables that it lacks.
refused() { peer='' bad "$@"; }

good OMP_NUM_THREADS threads=3,3,3 3 ' 3 ' +3 03 $'\t3\r'
good OMP_NUM_THREADS threads=4,2,2 4,2 ' 4 , 2 '
good OMP_NUM_THREADS levels=255 4,3,2,1
good OMP_NUM_THREADS threads=65536,65536,65536 65536
bad OMP_NUM_THREADS '' ' ' 0 -1 3.0 3x '3 4' 4, ,4 4,0 4,,2 0x4 1e3 auto '"4"' $'1\n2' \
    99999999999999999999999
refused OMP_NUM_THREADS 4294967297 2,4294967297

good OMP_SCHEDULE schedule=80000001,0 static STATIC ' Static ' static,0 monotonic:static
good OMP_SCHEDULE schedule=1,7 nonmonotonic:static,7 ' NonMonotonic : static , 7 '
good OMP_SCHEDULE schedule=2,1 dynamic dynamic,0 nonmonotonic:dynamic,1
good OMP_SCHEDULE schedule=80000003,2147483647 monotonic:guided,2147483647
good OMP_SCHEDULE schedule=4,1 auto
bad OMP_SCHEDULE '' runtime 4 dynamic, dynamic,2.0 dynamic:4 'dynamic 4' 'monotonic dynamic' \
    monotonic: dynamic,4294967296 guided,x staticky '"static"'
refused OMP_SCHEDULE dynamic,-1

good OMP_DYNAMIC dynamic=1 true TRUE ' True '
good OMP_DYNAMIC dynamic=0 false
bad OMP_DYNAMIC '' 1 yes truely 'true false'
good OMP_CANCELLATION cancel=1 true
bad OMP_CANCELLATION on
good OMP_DISPLAY_AFFINITY cancel=0 false
bad OMP_DISPLAY_AFFINITY 1
bad OMP_DISPLAY_ENV '' 1 all

good OMP_NESTED levels=255 true
good OMP_MAX_ACTIVE_LEVELS levels=0 0
good OMP_MAX_ACTIVE_LEVELS nested=1 2
good OMP_MAX_ACTIVE_LEVELS levels=255 256 99999999999
row levels=1 OMP_NESTED=false OMP_NUM_THREADS=2,2
row levels=3 OMP_NESTED=false OMP_MAX_ACTIVE_LEVELS=3
row levels=1 OMP_NESTED=true OMP_MAX_ACTIVE_LEVELS=1
bad OMP_NESTED 1
bad OMP_MAX_ACTIVE_LEVELS -1 2.0 ''

good OMP_THREAD_LIMIT limit=5 5
good OMP_THREAD_LIMIT limit=2147483647 2147483647 2147483648
peer='' good OMP_THREAD_LIMIT limit=2147483647 4294967297
bad OMP_THREAD_LIMIT 0 -5 unlimited
good OMP_NUM_TEAMS teams=6 6
good OMP_TEAMS_THREAD_LIMIT per-team=7 ' 7'
good OMP_MAX_TASK_PRIORITY priority=2147483647 2147483647
good OMP_DEFAULT_DEVICE device=2 2
bad OMP_NUM_TEAMS 0 2147483648
bad OMP_TEAMS_THREAD_LIMIT -1
bad OMP_MAX_TASK_PRIORITY -1 2147483648
bad OMP_DEFAULT_DEVICE -1 host
good OMP_TARGET_OFFLOAD device=0 disabled ' DEFAULT '
bad OMP_TARGET_OFFLOAD true
bad ACC_DEVICE_NUM -1
bad GOMP_DEBUG yes

if [[ -z $FJ_TEST_SANITIZED ]]; then
    good OMP_STACKSIZE stack=3072K 3072 3M 3m ' 3 M ' 3072k 3145728B
    good OMP_STACKSIZE stack=1048576K 1g
    good GOMP_STACKSIZE stack=5120K 5M
    row stack=3072K OMP_STACKSIZE=3M GOMP_STACKSIZE=5M
fi
bad OMP_STACKSIZE '' 0 1 100B -1 16MB 1.5G 1T M unlimited 99999999999999999G
refused OMP_STACKSIZE 1025G 999999999999
bad GOMP_STACKSIZE big

good OMP_WAIT_POLICY dynamic=0 active ' PASSIVE '
good GOMP_SPINCOUNT dynamic=0 0 10k '5 M' 2g 99999999999T INFINITE infinity
bad OMP_WAIT_POLICY '' spin
bad GOMP_SPINCOUNT '' 1e6 3.0 10kk
refused GOMP_SPINCOUNT -1

cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
good OMP_PROC_BIND places= false
good OMP_PROC_BIND bind=1,1,1 true ' TRUE '
good OMP_PROC_BIND bind=2,2,2 master primary
good OMP_PROC_BIND bind=4,3,3 spread,close ' Spread , CLOSE'
good OMP_PROC_BIND levels=255 spread,primary,close
bad OMP_PROC_BIND '' 1 true,close close,false close, scatter
good OMP_PLACES bind=1,1,1 threads cores ' SOCKETS ' 'cores(1)' 'threads ( 99999 )'
good OMP_PLACES "places={$cpu}" 'threads(1)' "$cpu" "{$cpu}" " { $cpu : 1 } " "{$cpu,$cpu}"
good OMP_PLACES "places={$cpu}{$cpu}" "$cpu,$cpu" "{$cpu}:2:0" "{$cpu}:3:0,!{$cpu}"
bad OMP_PLACES '' core 'cores(' 'cores(0)' 'cores,threads' '{}' '{0' '{0-3}' '{0}:0' '{0},' -1 \
    '{999999}' '{0}:2:-1' '{0,!1}' '!{0}' "{$cpu},!{$cpu}" '{0}:70000:0'
row places= OMP_PLACES=cores OMP_PROC_BIND=false
row bind=4,4,4 OMP_PLACES=cores OMP_PROC_BIND=spread
good GOMP_CPU_AFFINITY "places={$cpu}{$cpu}" "$cpu $cpu" "$cpu, $cpu-$cpu" "$cpu $cpu-$((cpu + 1)):2"
bad GOMP_CPU_AFFINITY '' all 3-1 0-3:0 0, 65536
refused GOMP_CPU_AFFINITY 60000
row "places={$cpu}" "OMP_PLACES={$cpu}" "GOMP_CPU_AFFINITY=$cpu $cpu"

good OMP_AFFINITY_FORMAT 'format= %0.3n of %{num_threads}%%' ' %0.3n of %{num_threads}%%'
good OMP_AFFINITY_FORMAT format= ''
refused OMP_AFFINITY_FORMAT % %z '%{thread}' %03n %.n %9999999n

good OMP_ALLOCATOR allocator=4 omp_high_bw_mem_alloc ' OMP_HIGH_BW_MEM_ALLOC '
bad OMP_ALLOCATOR '' 1 malloc omp_default_mem_alloc:pinned=true omp_default_mem_space:alignment=3 \
    omp_default_mem_space:pinned=maybe omp_default_mem_space:alignment=8, \
    omp_default_mem_space:fb_data=1

peer='' good FJ_STATS dynamic=0 0 false no OFF ''
refused FJ_STATS 2
refused FJ_PROFILE 10
row dynamic=0 OMP_NUM_THREADS_SAVED=x OMP_DYNAMICS=true OMP_NUM_THREADS=1

# What GCC 13 to 16 added.
peer=$new_peer
good OMP_ALLOCATOR allocator=5 omp_low_lat_mem_space
good OMP_ALLOCATOR allocator=200 ompx_gnu_pinned_mem_alloc
good OMP_ALLOCATOR allocator=201 ompx_gnu_managed_mem_alloc
peer='' good OMP_ALLOCATOR allocator=201 ompx_gnu_managed_mem_space
good OMP_ALLOCATOR allocator=aligned,roomy omp_default_mem_space:alignment=4096,pool_size=9000
good OMP_ALLOCATOR allocator=aligned,full \
    omp_large_cap_mem_space:alignment=4096,pool_size=9000,fallback=null_fb,access=all
good OMP_NUM_THREADS_ALL threads=5,6,6 5,6
good OMP_SCHEDULE_ALL schedule=3,9 guided,9
good OMP_PROC_BIND_ALL bind=3,3,3 close
good OMP_DEFAULT_DEVICE_ALL device=3 3
row threads=3,3,3 OMP_NUM_THREADS_ALL=5 OMP_NUM_THREADS=3
row teams=0 OMP_NUM_TEAMS_DEV=5 OMP_NUM_TEAMS_DEV_0=6
row device=-4 OMP_TARGET_OFFLOAD=mandatory
row device=0 OMP_TARGET_OFFLOAD=mandatory OMP_DEFAULT_DEVICE=0
bad OMP_NUM_THREADS_ALL 0
bad OMP_NUM_TEAMS_DEV_1 many
bad OMP_CANCELLATION_ALL true

done_testing
