#!/bin/bash
# Under fjrun, threadpoolctl sees and controls libfj, also behind a wheel's renamed libgomp.
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"

for python in python3 /usr/bin/python3 ''; do
    [[ $python ]] || skip_all "needs Python's threadpoolctl"
    ! "$python" -c 'import threadpoolctl' 2>/dev/null || break
done

cat >extension.c <<'END'
#include <dlfcn.h>
#include <omp.h>
#include <string.h>
int count_team(void)
{
    int members = 0;
#pragma omp parallel reduction(+ : members)
    members++;
    return members;
}
int is_on_libfj(void)
{
    Dl_info info;
    return dladdr(omp_get_num_threads, &info) && strstr(basename(info.dli_fname), "libfj.so");
}
END
cat >host.py <<'END'
import ctypes, sys, threadpoolctl

extension = ctypes.CDLL(sys.argv[1])
print(extension.is_on_libfj(), extension.count_team(), end=" ")
with threadpoolctl.threadpool_limits(2, user_api="openmp"):
    print(extension.count_team(), end=" ")
ours = [pool for pool in threadpoolctl.threadpool_info() if "/libfj/libgomp" in pool["filepath"]]
print(extension.count_team(), [pool["num_threads"] for pool in ours])
END
compile -shared -fPIC extension.c -o plain.so
# As auditwheel does, give the copy of libgomp a new name, here one of the same length.
mkdir wheel
rename_libgomp() { sed 's/libgomp\.so\.1/libgomp-a.so/g' "$1" >"wheel/$2"; }
compile -shared -fPIC extension.c -o unnamed.so -Wl,--disable-new-dtags,-rpath,"$PWD/wheel"
rename_libgomp unnamed.so bundled.so
rename_libgomp "$($CC -print-file-name=libgomp.so.1)" libgomp-a.so

export OMP_NUM_THREADS=5
has "the wheel has its own libgomp" "$(ldd wheel/bundled.so)" wheel/libgomp-a.so
for extension in ./plain.so wheel/bundled.so; do
    is "$extension alone is on libgomp" "$("$python" host.py $extension)" "0 5 2 5 []"
    is "$extension under fjrun is on libfj, which threadpoolctl controls" \
        "$(fjrun "$python" host.py $extension 2>&1)" "1 5 2 5 [5]"
done
if have pkg-config; then
    read -ra flags < <(PKG_CONFIG_PATH=$FJ_BUILD/lib/pkgconfig pkg-config --libs libfj)
    compile -shared -fPIC extension.c -o linked.so "${flags[@]}"
    is "an extension that links libfj is controlled too" "$("$python" host.py ./linked.so 2>&1)" "1 5 2 5 [5]"
fi
gives "--compare sees OpenMP that Python loads" 0 "libfj agrees" fjrun --compare --no-libomp --runs 2 \
    "$python" -c 'import ctypes; print(ctypes.CDLL("wheel/bundled.so").count_team())'
done_testing
