#!/bin/bash
# The environment and the CPU mask count as they were when libgomp would have read them: at the
# start if the program needs it, and otherwise just before the dlopen.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native

cat >query.c <<'END'
#include <omp.h>
int team_size(void) { return omp_get_max_threads(); }
END
cat >meddler.c <<'END'
#include <stdlib.h>
int omp_get_max_threads(void);
int (*keep)(void) = omp_get_max_threads;
__attribute__((constructor)) static void meddle(void) { setenv("OMP_NUM_THREADS", "8", 1); }
END
cat >host.c <<'END'
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int (*team_size)(void);
static void pin(void)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
}
static void *call_pinned(void *unused)
{
    pin();
    team_size();
    return unused;
}
int main(int argc, char **argv)
{
    pthread_t helper;
    if (strcmp(argv[1], "setenv") == 0)
        setenv("OMP_NUM_THREADS", "7", 1);
    if (strcmp(argv[1], "pin") == 0)
        pin();
    team_size = dlsym(dlopen("./libquery.so", RTLD_NOW), "team_size");
    if (strcmp(argv[1], "helper") == 0 && pthread_create(&helper, NULL, call_pinned, NULL) == 0)
        pthread_join(helper, NULL);
    printf("%d\n", team_size());
}
END
plain() { $CC -D_GNU_SOURCE -pthread -Wl,--no-as-needed,-rpath,"$PWD" -L. "$@" -ldl; }
compile -shared -fPIC query.c -o libquery.so
compile -shared -fPIC meddler.c -o libmeddler.so
plain -shared -x c /dev/null -o libmiddle.so -lquery
plain host.c -o late
plain host.c -o indirect -lmiddle
plain host.c -o meddled -lmeddler

usual=$(preloaded ./late nothing)
for way in "LD_PRELOAD=$FJ_PRELOAD" "LD_LIBRARY_PATH=${FJ_PRELOAD%/*}" "LD_PRELOAD=$FJ_LIBRARY"; do
    name="${way%%=*} ${way##*/}"
    is "$name: a variable set before the dlopen counts" "$(env "$way" OMP_NUM_THREADS=3 ./late setenv)" 7
    is "$name: so does a mask" "$(env "$way" ./late pin)" 1
    is "$name: a pinned first caller's mask does not" "$(env "$way" ./late helper)" "$usual"
    is "$name: the real libgomp's binding does not" "$(env "$way" OMP_PROC_BIND=true ./late nothing)" "$usual"
    is "$name: with an indirect need, a variable is too late" \
        "$(env "$way" OMP_NUM_THREADS=3 ./indirect setenv)" 3
    is "$name: and so is a mask" "$(env "$way" ./indirect pin)" "$usual"
    is "$name: and a pinned first caller" "$(env "$way" ./indirect helper)" "$usual"
done
is "a library's constructor is too late" "$(OMP_NUM_THREADS=3 preloaded ./meddled nothing)" 3
done_testing
