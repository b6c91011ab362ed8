#!/bin/bash
# A team of one runs the random programs of traces.c in the same order as the system's libgomp.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

count=${FJ_TEST_LARGE:+5000}
count=${count:-256}

# Seeds on which libgomp itself crashes or hangs are left out, but they must be few.
same_order() (
    # Either setting keeps tasks off the fast paths.
    [[ $* != *priority* ]] || export OMP_MAX_TASK_PRIORITY=2
    [[ $* != *cancel* ]] || export OMP_CANCELLATION=true
    ./traces 0 "$count" "$@" >theirs 2>/dev/null && preloaded ./traces 0 "$count" "$@" >ours &&
        head -n 1 theirs | grep -v libfj | grep -q libgomp && head -n 1 ours | grep -q libfj &&
        paste -d '\n' theirs ours | awk -v count="$count" -v features="$*" '
            NR <= 2 { next }
            NR % 2 { theirs = $0; next }
            theirs ~ /fails/ && $2 != "fails" { next }
            { compared++ }
            ($0 != theirs || $2 == "fails") && differ++ == 0 {
                print "first difference: ./traces", $1, 1, features
                print "libgomp:", substr(theirs, 1, 400); print "libfj:  ", substr($0, 1, 400)
            }
            END {
                print differ + 0, "of", compared + 0, "programs differ"
                exit differ || compared < count * 3 / 4
            }'
)

ok "the program builds" compile -Wall -Wextra "$FJ_SOURCE/tests/tasks/traces.c" -o traces -ldl
# libgomp crashes when a wait meets a higher priority that is not its child's, hence "flat".
waits="taskwait groups undeferred"
while read -ra features; do
    ok "${features[*]}" same_order "${features[@]}"
done <<END
taskwait
$waits barriers nested
$waits flood
$waits flood copies settings
$waits taskloop
$waits taskloop flood
depend
depend flat taskwait
depend flat depend-wait
depend taskwait
depend depend-wait
depend depend-wait $waits
depend depend-wait $waits flood
priority barriers
priority groups depend depend-wait undeferred
priority flat taskwait undeferred taskloop
priority flat depend depend-wait taskwait undeferred
detach depend depend-wait $waits
cancel $waits taskloop
depend depend-wait $waits taskloop flood barriers nested detach cancel
END
done_testing
