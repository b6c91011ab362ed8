#!/bin/bash
# fjrun as a launcher: the preload, arguments, statuses, signals, and programs that it cannot serve.
# shellcheck source=tests/fjrun/common.sh disable=SC2016 # the inner shells expand these
. "$FJ_SOURCE/tests/fjrun/common.sh"

is "without fjrun the program is on libgomp" "$(./subject)" libgomp
is "with it, on libfj, and fjrun is silent" "$(fjrun ./subject 2>&1)" libfj
is "the real libgomp is never loaded" \
    "$(LD_DEBUG=libs fjrun ./subject 2>&1 | grep 'calling init.*/libgomp' | grep -vc /libfj/)" 0
is "children are on libfj too" "$(fjrun sh -c './subject; true' 2>&1)" libfj
is "fjrun can nest" "$(fjrun fjrun ./subject 2>&1)" libfj
is "the program is found on the PATH" "$(PATH=$PATH:$PWD fjrun subject)" libfj
ln -s "$FJ_BUILD/bin/fjrun" link
is "fjrun works through a link" "$(./link ./subject)" libfj
has "an existing preload is kept" "$(LD_PRELOAD=libm.so.6 fjrun ./subject 'echo $LD_PRELOAD')" :libm.so.6
is "a preloaded libgomp is overridden" "$(LD_PRELOAD=libgomp.so.1 fjrun ./subject)" libfj
cp subject 'my subject'
is "the program's path may have spaces" "$(fjrun './my subject')" libfj
is "arguments arrive untouched" "$(fjrun sh -c 'printf "[%s]" "$@"' sh 'a b' '' --help '*')" \
    '[a b][][--help][*]'
is "standard input arrives" "$(echo hello | fjrun ./subject cat)" hello
printf './subject\n' >script && chmod +x script
is "a script needs no #! line" "$(fjrun ./script 2>&1)" libfj

gives "the exit status is the program's" 42 "" fjrun ./subject 'exit 42'
gives "so is a fatal signal" 143 "" fjrun ./subject 'kill -TERM $$'
fjrun ./subject 'echo $$' >pid &
wait $!
is "the program keeps fjrun's process, and so gets its signals" "$(<pid)" $!
gives "a missing program" 127 "cannot run './absent': No such file" fjrun ./absent
gives "a variable in its place" 127 "before 'fjrun'" fjrun OMP_NUM_THREADS=4 ./subject
gives "an empty name" 127 "No such file" fjrun ''
gives "a program here but not on the PATH" 127 "did you mean './subject'" fjrun subject
gives "a file that is not executable" 126 "Permission denied" fjrun "$subject"
gives "a folder" 126 "Permission denied" fjrun "$PWD"
gives "no program" 125 "no program to run" fjrun
gives "an unknown option" 125 "unrecognized option '--fast'" fjrun --fast ./subject
gives "--help" 0 "Usage: fjrun" fjrun --help
gives "--version" 0 "fjrun (libfj) " fjrun --version
for option in $(fjrun --help | grep -oE '^  --[a-z-]+'); do
    ok "the manual has $option" grep -qF -- "${option//-/\\-}" "$FJ_SOURCE/docs/fjrun.1"
done
mkdir -p alone/bin && cp "$FJ_BUILD/bin/fjrun" alone/bin
gives "fjrun without its library" 125 "cannot find libfj.so.1" alone/bin/fjrun ./subject

is "--stats and --profile set their variables" \
    "$(fjrun --stats --profile sh -c 'echo $FJ_STATS $FJ_PROFILE' 2>/dev/null)" "1 1"
is "--trace sets an absolute path" \
    "$(fjrun --trace 'a b.json' sh -c 'echo "$FJ_TRACE"' 2>/dev/null)" "$(pwd -P)/a b.json"
gives "a trace in a missing folder" 125 "cannot write the trace" fjrun --trace no/t.json ./subject
gives "a trace that is a folder" 125 "names a folder" fjrun --trace alone ./subject
printf '#!/bin/sh\n' >wrapper
for option in --trace --output; do
    gives "$option does not take the next option for its file" 125 "not '--stats'" \
        fjrun $option --stats ./subject
    for program in 'my subject' wrapper; do
        gives "nor a program, such as $program" 125 "'./$program' is a program" \
            fjrun --stats $option "./$program" ./subject
    done
done
ok "which is left as it was" cmp subject 'my subject'
has "- is standard output" "$(fjrun --stats --output - ./subject 2>/dev/null)" "largest team"
gives "a trace would replace a report in the same file" 125 "different files" \
    fjrun --stats --output both --trace both ./subject

# misfit NAME REASON: ./NAME still runs, is explained, and is not compared.
misfit() {
    gives "$1 runs, and is explained" 0 "libfj is not used: './$1' $2" fjrun "./$1"
    gives "$1 is not compared" 125 "libfj is not used: './$1' $2" fjrun --compare "./$1"
}
echo 'int main(void) { return 0; }' >empty.c
$CC empty.c -o serial
misfit serial "has no OpenMP"
gives "a program that may start OpenMP is explained with a report" 0 "has no OpenMP itself" \
    fjrun --stats sh -c true
if $CC -static empty.c -o static 2>/dev/null; then
    misfit static "is statically linked"
else
    skip "a static program" "no static libc"
fi
if cp subject setgid && chgrp 65534 setgid 2>/dev/null && chmod g+s setgid &&
    [[ $(preloaded ./setgid 2>/dev/null) == libgomp ]]; then
    misfit setgid "is setuid, setgid or has capabilities"
else
    skip "a setgid program" "cannot make one here"
fi
rm -f setgid
if clang -D_GNU_SOURCE -fopenmp "$subject" -o clang-built -ldl 2>/dev/null; then
    is "a program built by clang is on libfj, and fjrun is silent" "$(fjrun ./clang-built 2>&1)" libfj
else
    skip "a program built by clang" "clang or libomp is not installed"
fi
cp subject foreign && printf '\377\177' | dd of=foreign bs=1 seek=18 conv=notrunc status=none
gives "another processor's program" 125 "another processor" fjrun --compare ./foreign
for length in 4 70 1000; do
    head -c $length subject >truncated && chmod +x truncated
    is "a program cut to $length bytes fails as under env" \
        "$( (fjrun ./truncated; echo $?) 2>/dev/null)" "$( (env ./truncated; echo $?) 2>/dev/null)"
done

compile -shared -fPIC -Dmain=start "$subject" -o 'lib work.so'
echo 'int start(int, char **); int main(int n, char **v) { return start(n, v); }' >front.c
$CC front.c -L. '-l work' -Wl,-rpath,'$ORIGIN' -o front
ln -s ../front alone/front
is "OpenMP in a library is found" "$(fjrun ./front 2>&1)" libfj
is "also through a link to the program" "$(fjrun --stats alone/front 2>&1 | grep -c '^fjrun:')" 0

if compile -fsanitize=address "$subject" -o sanitized 2>/dev/null; then
    is "an AddressSanitizer program runs" "$(env -u ASAN_OPTIONS fjrun ./sanitized 2>&1)" libfj
    has "the user's ASAN_OPTIONS are kept" \
        "$(ASAN_OPTIONS=exitcode=7 fjrun ./subject 'echo $ASAN_OPTIONS')" :exitcode=7
else
    skip "an AddressSanitizer program" "libasan is not installed"
fi
done_testing
