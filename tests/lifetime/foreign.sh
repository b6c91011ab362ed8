#!/bin/bash
# Beside a runtime that libfj cannot replace, a program is right, or stops and names both.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native

cat >runtime.c <<'END'
#include <pthread.h>
static __thread int number, size = 1;
int omp_get_thread_num(void) { return number; }
int omp_get_num_threads(void) { return size; }
static void *work(void *body)
{
    number = 1, size = 2;
    ((void (*)(void))body)();
    return 0;
}
void FORK(void (*body)(void))
{
    pthread_t worker;
    pthread_create(&worker, 0, work, body);
    pthread_join(worker, 0);
}
END
cat >user.c <<'END'
int omp_get_thread_num(void), omp_get_num_threads(void);
void FORK(void (*)(void));
static int seen;
static void body(void) { seen = QUERY; }
int compute(int forks)
{
    forks ? FORK(body) : body();
    return seen;
}
END
cat >host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int members = 0;
#pragma omp parallel num_threads(2) reduction(+ : members)
    members++;
    int (*compute)(int) = dlsym(dlopen(argv[1], RTLD_LAZY), "compute");
    compute(0);
    printf("%d %d\n", members, compute(argc == 2));
}
END
compile host.c -o host -ldl
library() { $CC -O2 -shared -fPIC -pthread -Wl,--no-as-needed,-rpath,"$PWD" -L. "$@"; }
number=-DQUERY='omp_get_thread_num()' size=-DQUERY='omp_get_num_threads() - 1'

right() { is "$1" "$(preloaded ./host "${@:3}" 2>&1)" "$2"; }
stops() { # NAME LIBRARY TEXT
    local said
    said=$(preloaded ./host "$2" 2>&1)
    is "$1: exits" "$?" 1
    has "$1: names the other runtime" "$said" "$3"
    has "$1: names libfj" "$said" "libfj.so.1"
}

library -DFORK=vendor_fork runtime.c -o libvendor.so
library -DFORK=vendor_fork "$number" user.c -o number.so -lvendor
library -DFORK=vendor_fork "$size" user.c -o size.so -lvendor
stops "an unknown ABI" ./number.so "runtime in $PWD/libvendor.so"
stops "an unknown ABI, asked for the team's size" ./size.so "runtime in $PWD/libvendor.so"
right "which is harmless while it has no team" "2 0" ./number.so serial

library -DFORK=__kmpc_fork_future runtime.c -o libfuture.so -Wl,--hash-style=sysv
library -DFORK=__kmpc_fork_future "$number" user.c -o future.so -lfuture
stops "an entry point that libfj lacks" ./future.so "__kmpc_fork_future from $PWD/libfuture.so"

echo 'GOMP_9.0 { GOMP_parallel; }; OMP_1.0 { omp_*; };' >newer.map
library -DFORK=GOMP_parallel runtime.c -o libnewer.so -Wl,--version-script=newer.map
library -DFORK=GOMP_parallel "$number" user.c -o newer.so -lnewer
stops "a version that libfj lacks" ./newer.so "GOMP_parallel@GOMP_9.0 from $PWD/libnewer.so"

echo '{ global: compute; omp_*; local: *; };' >leaky.map
echo '{ global: compute; local: *; };' >tight.map
static=(-DFORK=__kmpc_fork_call "$number" runtime.c user.c)
library "${static[@]}" -o leaky.so -Wl,--version-script=leaky.map
library "${static[@]}" -o tight.so -Wl,--version-script=tight.map
library "${static[@]}" -o symbolic.so -Wl,-Bsymbolic-functions
stops "a static runtime that exports its routines" ./leaky.so "runtime in ./leaky.so"
right "its routines serve as stubs outside its teams" "2 0" ./leaky.so serial
right "a static runtime that hides them keeps them" "2 1" ./tight.so
right "and so does one that binds them itself" "2 1" ./symbolic.so
cat >stubs.c <<'END'
#include <pthread.h>
static int asks;
int omp_get_thread_num(void) { return asks++, 0; }
int compute(int sum)
{
    pthread_t thread;
    for (int i = 0; i < 1000; i++)
        sum += omp_get_thread_num();
    return sum > 1 ? pthread_create(&thread, 0, 0, 0) : asks;
}
END
library stubs.c -o stubs.so
right "stubs in a library that has threads are asked only once" "2 1" ./stubs.so

done_testing
