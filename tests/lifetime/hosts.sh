#!/bin/bash
# The preload inside other programs: ones that use no OpenMP, and Python.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native

describe=(grep -E '^(Threads|Cpus_allowed|SigBlk|SigIgn|SigCgt):' /proc/self/status)
is "a program with no OpenMP notices nothing" \
    "$(OMP_PROC_BIND=true OMP_DISPLAY_ENV=true OMP_NUM_THREADS=bad preloaded "${describe[@]}" 2>&1)" \
    "$(env "${describe[@]}")"

command -v python3 >/dev/null || { skip "Python" "python3 is not installed" && done_testing; }
compile -shared -fPIC -x c - -o extension.so <<'END'
int count_team(void)
{
    int members = 0;
#pragma omp parallel reduction(+ : members)
    members++;
    return members;
}
END
cat >host.py <<'END'
import ctypes, multiprocessing, os, sys

os.environ["OMP_NUM_THREADS"] = "5"
extension = ctypes.CDLL("./extension.so")

def count_team(_):
    maps = open("/proc/self/maps").read()
    assert "/libfj.so" in maps and maps.count("/libgomp.so") == maps.count("/libfj/libgomp.so")
    return extension.count_team()

if __name__ == "__main__":
    before = count_team(0)
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        print(before, *pool.map(count_team, range(3)), count_team(0))
END
for method in fork spawn; do
    is "Python sets the team size late, and has teams in a $method pool" \
        "$(preloaded python3 host.py $method)" "5 5 5 5 5"
done
done_testing
