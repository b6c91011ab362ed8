# test-deadline: 300
"""OMPT, as a tool sees it that checks every callback."""
import os
import subprocess

from observe import EMULATOR, TEAMS, build, case, check, done, row, run, same

tool = os.path.abspath(build("tool.c", "tool.so", "-shared", "-fPIC", "-fno-openmp", "-ldl"))
program = build("processes.c", "processes")
orderings = build("orderings.c", "orderings")
NAMES = "threads regions implicit tasks dependences locks open".split()


def counts(*command, **settings):
    said = run(*command, OMP_TOOL_LIBRARIES="absent.so::" + tool, **settings).stderr
    return dict(zip(NAMES, map(int, said.splitlines()[0].split())))


@case
def everything_is_counted_and_ends():
    for size in TEAMS:
        same(counts(program, "every_kind", OMP_NUM_THREADS=size, OMP_MAX_ACTIVE_LEVELS=1),
             dict(threads=size, regions=2, implicit=size + 1, tasks=50734, dependences=3, locks=0,
                  open=0))
        same(counts(program, "recursion", OMP_NUM_THREADS=size)["tasks"], 2 * 121393 - 2)


@case
def the_programs_threads_come_and_go():
    seen = counts(program, "threads_in_turn", OMP_NUM_THREADS=3, TOOL_LINGERS=1)
    same((seen["regions"], seen["implicit"], seen["tasks"], seen["open"]), (20, 60, 200, 0))


@case
def beside_the_reports():
    said = run(program, "few", OMP_TOOL_LIBRARIES=tool, FJ_STATS=1, OMP_NUM_THREADS=2).stderr
    same((said.splitlines()[0], row(said, "tasks created")), ("2 1 2 10 0 0 0", ["10"]))


@case
def a_linked_tool_is_found():
    linked = build("processes.c", "linked", "-Wl,--no-as-needed", tool)
    same(run(linked, "few", OMP_NUM_THREADS=2).stderr, "2 1 2 10 0 0 0\n")
    same(run(linked, "few", OMP_TOOL=" Disabled ").stderr, "")


@case
def a_tool_may_decline_or_call_openmp():
    same(run(program, "few", OMP_TOOL_LIBRARIES=tool, TOOL_DECLINES=1).stderr, "")
    same(counts(program, "few", TOOL_ASKS=1)["tasks"], 10)


@case
def a_missing_tool_is_pointed_out():
    assert "names no tool" in run(program, "few", OMP_TOOL_LIBRARIES="absent.so").stderr
    log = run(program, "few", OMP_TOOL_LIBRARIES="absent.so", OMP_TOOL_VERBOSE_INIT="stdout").stdout
    assert "absent.so: cannot open" in log, log


def nests_and_ends(scene):
    for size in (2, 8):
        same(counts(orderings, scene, OMP_NUM_THREADS=size, OMP_CANCELLATION="true")["open"], 0)


for scene in subprocess.check_output([*EMULATOR, orderings], text=True).split():
    check("callbacks of " + scene, nests_and_ends, scene)
done()
