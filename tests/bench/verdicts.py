"""The benchmark driver's verdicts, on contenders that misbehave to order. Prints TAP."""
import os
import sys
from xml.etree import ElementTree

sys.path.insert(0, os.environ["FJ_SOURCE"] + "/bench")
from driver import chart, report  # noqa: E402
from driver.measure import Result, measure  # noqa: E402
from driver.suite import Contender, Kernel, Role  # noqa: E402

checks = []


def check(name, got, wanted):
    checks.append(got == wanted)
    print(f"{'ok' if got == wanted else 'not ok'} {len(checks)} - {name}")
    if got != wanted:
        print(f"# got {got!r}, wanted {wanted!r}")


def mock(name, role, script, **fields):
    return Contender(name, role, ("sh", "-c", script), **fields)


def race(*contenders, limit=60):
    serial = mock("serial", Role.SERIAL, "echo 8 42")
    return measure(Kernel("group/<a|b>", 1, "", (serial, *contenders)), 3, 3, limit)


def bound(symbol, library):
    return f"echo \"binding file sh [0] to /none/{library} [0]: normal symbol \\`{symbol}'\" >&2;"


ours = mock("ours", Role.SUBJECT, "echo 1 42")
result = race(mock("slow", Role.PEER, "echo 50 42"), mock("fast", Role.PEER, "echo $T 42",
                                                          threads_variable="T"), ours)
check("the ratio is to the faster peer", result.ratio(), 3)
check("a peer that is far behind runs once", [len(t) for t in result.times.values()], [3, 1, 3, 3])
check("names stay text in the chart",
      "<a|b>" in ElementTree.fromstring(chart.draw([result])).itertext(), True)
check("names stay text in the table", "| <a\\|b> " in report.markdown([result], 3, "x.svg"), True)

for script, runtime, reason in [
        ("echo 0.1 41", "", "gave the checksum 41, not 42"),
        ("echo oops", "", "printed 'oops\\n', not seconds and a checksum"),
        ("echo no memory >&2; exit 3", "", "failed (exit status 3): no memory"),
        ("kill -KILL $$", "", "failed (Killed)"),
        ("echo 0.1 42", "libfj", "made no OpenMP call"),
        (bound("GOMP_task", "libgomp.so") + "echo 0.1 42", "libfj",
         "was bypassed: libgomp.so ran instead"),
        (bound("GOMP_task", "libfj.so") + bound("omp_alloc", "libgomp.so") + "echo 0.1 42", "libfj",
         "lacks omp_alloc")]:
    result = race(mock("bad", Role.PEER, script, runtime=runtime),
                  mock("good", Role.PEER, "echo 2 42"), ours)
    check(f"a peer is left out if it {reason}",
          (result.failures, result.ratio(), result.is_wrong()), ({"bad": reason}, 2, False))
    result = race(mock("ours", Role.SUBJECT, script, runtime=runtime))
    check("and libfj fails the run", result.is_wrong(), True)

hanging = Kernel("group/hang", 1, "", (mock("peer", Role.PEER, "sleep 1000 & wait"),))
check("a hang is ended, children and all", measure(hanging, 1, 3, 0.2).failures,
      {"peer": "did not finish in 0.2 s"})


def series(*efficiencies):
    """Tasks of 10 ns, 1 µs and so on."""
    kernel = Kernel("grain/flat_1ns", 1, "", (mock("serial", Role.SERIAL, ""), ours))
    lengths = [1e-8 * 100 ** i for i in range(len(efficiencies))]
    return [Result(kernel, 2, {"serial": [length], "ours": [length / 2 / efficiency]})
            for length, efficiency in zip(lengths, efficiencies)]


for efficiencies, wanted in [((0.25, 0.75), "100 ns"), ((0.6, 0.4, 0.6), "10.0 µs"),
                             ((0.6, 0.9), "under 10 ns"), ((0.1, 0.2), "over 1.0 µs")]:
    check(f"efficiencies of {efficiencies} reach 50% at {wanted}",
          report.half_efficient_length(series(*efficiencies), "ours"), wanted)

print(f"1..{len(checks)}")
sys.exit(not all(checks))
