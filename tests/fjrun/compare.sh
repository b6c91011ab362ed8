#!/bin/bash
# fjrun --compare, on programs that behave differently on each runtime on purpose.
# shellcheck source=tests/fjrun/common.sh disable=SC2016 # the inner shells expand these
. "$FJ_SOURCE/tests/fjrun/common.sh"
mkdir tmp && export TMPDIR=$PWD/tmp

compare() { fjrun --compare --no-libomp --runs 2 "$@"; }
agreed="libfj agrees with libgomp: the same exit status, and the same output"

gives "a sound program agrees" 0 "$agreed" compare ./subject team
has "the table has its columns" "$(compare ./subject team)" "wall time    CPU time  peak memory"
is "there is no progress off a terminal" "$(compare ./subject team 2>&1 >/dev/null)" ""
compare ./subject 'echo $RUNTIME >>order' >/dev/null
is "runs are interleaved, with libgomp first and last" "$(xargs <order)" \
    "libgomp libfj libgomp libfj libfj libgomp"

differ=$'different output\n    libgomp  libgomp\n    libfj    libfj'
gives "different output is shown" 1 "$differ" compare ./subject runtime
gives "stock libgomp is real under fjrun" 1 "$differ" fjrun fjrun --compare ./subject runtime
LD_LIBRARY_PATH=${FJ_PRELOAD%/*} gives "and with the filter on the library path" 1 "$differ" \
    compare ./subject runtime
compile -fPIE -pie "$subject" -o linked -L"$FJ_BUILD/lib" -Wl,-rpath,"$FJ_BUILD/lib" -lfj
gives "and for a program linked with libfj" 1 "$differ" compare ./linked runtime
gives "a different status is shown with its errors" 1 \
    $'exit status 3 instead of exit status 0, and no output\n    oops' \
    compare ./subject '[[ $RUNTIME == libgomp ]] || { echo oops >&2; exit 3; }'
gives "so is a crash" 1 "signal 11" compare ./subject '[[ $RUNTIME == libgomp ]] || kill -SEGV $$'
gives "one wrong run in many is enough" 1 DISAGREES \
    compare --runs 4 ./subject 'echo >>$RUNTIME.n; [[ $RUNTIME$(wc -l <$RUNTIME.n) != libfj3 ]]'
gives "a failure on both is pointed out" 0 $'itself the program ends with exit status 2\n    bad' \
    compare ./subject 'echo bad >&2; exit 2'
gives "a timestamp is no difference" 0 "apart from what varies on libgomp itself" \
    compare ./subject 'echo "at $(date +%s.%N) sum 10"'
gives "a difference beside a timestamp is found" 1 "different output" \
    compare ./subject 'echo "at $(date +%s.%N) sum $RUNTIME"'
gives "--ignore leaves lines out" 0 "$agreed" \
    compare --ignore '^took .*s$' ./subject 'echo "took ${#RUNTIME}s"; echo done'
gives "control characters are spelled out" 1 'libfj\x1b[2J' compare ./subject 'printf "$RUNTIME\e[2J"'

has "a crash has no speed-up" \
    "$(compare ./subject '[[ $RUNTIME == libfj ]] || kill -SEGV $$' | grep '^  libgomp ')" "none: the program"
hasnt_speed_up() { ! compare --json ./subject "$1" | grep -q libfj_speed_up; }
ok "nor has one on libfj" hasnt_speed_up '[[ $RUNTIME == libgomp ]] || kill -SEGV $$'
progress='echo >>calls; seq "$(wc -l <calls)" | sed s/$/%/'
gives "a wrong result amid progress lines is found" 1 DISAGREES \
    compare ./subject "$progress; echo sum \${#RUNTIME}; $progress"
gives "a right one is no full agreement" 0 "compared only in part with libgomp" \
    compare ./subject "$progress; echo sum 7; $progress"
gives "nor is silence" 0 "libfj has no result to compare" compare ./subject true

gives "a file that agrees" 0 $'agrees with libgomp: the same exit status, and no output\n    out: the same' \
    compare --file out ./subject 'echo 7 >out'
gives "one that does not" 1 $'out: different contents\n    libgomp  libgomp' \
    compare --file out ./subject 'echo $RUNTIME >out'
gives "a binary one" 1 "out: different contents" compare --file out ./subject 'printf "\0$RUNTIME" >out'
gives "one left by the run before" 1 "out: different contents" \
    compare --file out ./subject '[[ $RUNTIME == libfj ]] || echo 7 >out'
gives "one that nobody writes" 0 "out: NOT compared" compare --file out ./subject team
is "and it is left alone" "$(<out)" 7

teams() { "$@" | awk '/ MB/ { print $1, $2 }' | xargs; }
is "each row has its real team" "$(teams compare --threads 1,3 env OMP_THREAD_LIMIT=2 ./subject team)" \
    "libgomp 1 libfj 1 libgomp 2 libfj 2"
is "or admits that it is hidden" "$(teams compare sh -c './subject team 2>/dev/null')" "libgomp ? libfj ?"

gives "a launcher's children are compared" 0 "$agreed" compare sh -c './subject team; true'
gives "a launcher with no OpenMP is not" 125 "'sh' made no call" compare sh -c true
gives "nor is one that drops the preload" 125 "cannot be put on libfj: it ran on libgomp" \
    compare env -u LD_PRELOAD -u LD_LIBRARY_PATH ./subject team

seq 200000 >numbers
every_run() { uniq -c "$1" | xargs; }
seq 200000 | compare ./subject 'cksum >>piped' >/dev/null
is "a pipe is replayed" "$(every_run piped)" "6 $(cksum <numbers)"
{ read -r _ && compare ./subject 'cksum >>rewound' >/dev/null; } <numbers
is "a file is replayed from where it stood" "$(every_run rewound)" "6 $(seq 2 200000 | cksum)"
gives "endless input is no obstacle" 0 "$agreed" compare ./subject 'head -n 3' < <(yes)
mkfifo silent
gives "nor is input that never comes" 0 "$agreed" compare ./subject team 0<>silent
ok "nor is closed input" sh -c 'fjrun --compare --runs 2 ./subject cat <&-'

compare --threads '1, 3' ./subject 'echo $OMP_NUM_THREADS >>sizes' >table
is "--threads sets each team size" "$(every_run sizes)" "6 1 6 3"
is "and reports each" "$(grep ^With table | xargs)" "With 1 thread: With 3 threads:"

is_gone() {
    for _ in {1..200}; do
        [[ $(cut -d' ' -f3 "/proc/$1/stat" 2>/dev/null) == [RSD] ]] || return 0
        sleep 0.05
    done
    return 1
}
gives "--time-limit stops a hang" 124 "libfj    stopped at the time limit of 3 s" \
    compare --time-limit 3000ms ./subject '[[ $RUNTIME == libgomp ]] || { sleep 100 & echo $! >>hung; wait; }'
is "it is not run again" "$(wc -l <hung)" 1
ok "and its children are gone" is_gone "$(<hung)"

mkfifo started
fjrun --compare ./subject 'trap "echo TERM >got; exit" TERM; sleep 100 & echo $! >started; wait' &
sleeper=$(<started)
kill -TERM $!
wait $! 2>/dev/null
is "a signal reaches the program and ends fjrun" "$? $(<got)" "143 TERM"
ok "and leaves no child" is_gone "$sleeper"
is "nothing is left in TMPDIR" "$(ls -A tmp)" ""

for mistake in --runs={1,1001,two,3.5,} --threads={0,-1,1:2,,99999999999} \
    --time-limit={0,-1,nan,5x,} '--ignore=(' --libomp=absent "--libomp=$subject"; do
    gives "$mistake is refused" 125 "fjrun: ${mistake%%=*}" fjrun --compare "$mistake" ./subject
done
gives "--runs without --compare is refused" 125 "--runs needs --compare" fjrun --runs 3 ./subject
gives "so is --stats with it" 125 "would distort" compare --stats ./subject
gives "a missing program" 127 "No such file" compare ./absent
TMPDIR=absent gives "a missing TMPDIR" 125 "set TMPDIR" compare ./subject

if [[ $(LD_PRELOAD=libomp.so.5 ./subject 2>/dev/null) == libomp ]]; then
    gives "libomp joins in, and its faults leave the status alone" 0 "libomp DISAGREES" \
        fjrun --compare --runs 2 ./subject '[[ $RUNTIME != libomp ]]'
    printf 'int main(void) {\n#pragma omp target\n;\n}\n' | compile -x c - -o target
    gives "libomp is left out where it lacks an entry point" 0 "libomp is left out" \
        fjrun --compare --runs 2 ./target
    mkdir conda && cp "$(LD_PRELOAD=libomp.so.5 ldd ./subject | awk '/libomp.so.5/ { print $3 }')" conda/libgomp.so.1
    LD_LIBRARY_PATH=$PWD/conda gives "libomp is named, whatever its file is called" 0 \
        "libfj agrees with libomp" fjrun --compare --runs 2 ./subject team
    if clang -fopenmp -D_GNU_SOURCE -fPIE -pie "$subject" -o by_clang 2>/dev/null; then
        is "a clang program's own runtime is its baseline" \
            "$(teams fjrun --compare --runs 2 --threads 3 ./by_clang team)" "libomp 3 libfj 3"
    else
        skip "a clang program" "clang cannot build one"
    fi
else
    skip libomp "not installed"
fi

have python3 || { skip "JSON and progress" "python3 is not installed" && done_testing; }
json() { python3 -c "import json, sys; it = json.load(sys.stdin); trial = it['trials'][0]; print($1)"; }
is "JSON holds any argument" \
    "$(compare --json ./subject team $'"\\\n\xc3\xa9\xff\xed\xa0\x80' | json 'ascii(it["command"][2])')" \
    "'\"\\\\\\n\\xe9\\ufffd\\ufffd\\ufffd\\ufffd'"
compare --json --threads 3 ./subject 'echo $RUNTIME; head -c 40M /dev/zero | tail -c 40M >/dev/null' >out
is "JSON has the verdict" \
    "$(json 'trial["threads"], *map(trial["libfj"].get, ["agrees", "output", "found_line"])' <out)" \
    "3 False differs libfj"
is "and the figures" "$(json 'len(trial["libfj"]["wall_samples"]), trial["libfj"]["cpu_seconds"] > 0,
    40e6 < trial["libfj"]["peak_bytes"] < 80e6, *trial["libgomp"]["libfj_speed_up"]' <out)" \
    "2 True True ratio low high noise"
is "long output does not count as the program's memory" \
    "$(compare --json ./subject 'head -c 30M /dev/zero' | json 'trial["libfj"]["peak_bytes"] < 20e6')" True
has "a terminal shows progress" \
    "$(python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' fjrun --compare --runs 2 ./subject cat)" \
    "libfj: run 2 of 2"
done_testing
