"""FJ_TRACE: what the file holds, and who writes which file."""
import glob
import json
import os
import shutil
from decimal import Decimal

from observe import EMULATOR, HAS_NAMES, HERE, TEAMS, build, case, check, done, run, same

program = build("processes.c", "processes", "-g")


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file, parse_float=Decimal)


def trace(scene, size=2, program=program):
    run(program, scene, FJ_TRACE="t.json", OMP_NUM_THREADS=size)
    return load("t.json")["traceEvents"]


def of(events, category):
    return [event for event in events if event.get("cat") == category]


def end(event):
    return event["ts"] + event["dur"]


def assert_nested(events):
    """Viewers discard slices that overlap in part."""
    stacks = {}
    for event in sorted((e for e in events if e["ph"] == "X"), key=lambda e: (e["ts"], -e["dur"])):
        stack = stacks.setdefault(event["tid"], [])
        while stack and stack[-1] <= event["ts"]:
            stack.pop()
        assert not stack or end(event) <= stack[-1], event
        stack.append(end(event))


@case
def holds_every_task_on_a_track_a_worker():
    for size in TEAMS:
        events = trace("every_kind", size)
        same(len(of(events, "task")), 50734)
        same(len(of(events, "region")), 2)
        same(len(of(events, "implicit task")), size + 1)
        same(sum(event["name"] == "thread_name" for event in events), size)
        assert "taskgroup" in {event["name"] for event in of(events, "wait")}
        assert_nested(events)
    same(load("t.json")["otherData"]["dropped"], 0)


@case
def shows_waits():
    waits = [event["name"] for event in of(trace("theft"), "wait")]
    same((waits.count("barrier"), waits.count("taskwait")), (2, 2))


@case
def arrows_join_the_right_slices():
    events = trace("theft")

    def around(point):
        slices = [e for e in events if e["ph"] == "X" and e["tid"] == point["tid"]
                  and e["ts"] <= point["ts"] < end(e)]
        return min(slices, key=lambda e: e["dur"])["name"], point["tid"]

    first, second = (event["name"] for event in sorted(of(events, "task"), key=lambda e: e["ts"]))
    same([around(e) for e in of(events, "steal")], [("create", 1), (first, 2)])
    same([around(e) for e in of(events, "dependence")], [(first, 2), (second, 1)])


@case
def is_bounded_and_keeps_the_outline():
    said = run(program, "flood", FJ_TRACE="big.json", OMP_NUM_THREADS=1).stderr
    tasks = regions = 0
    with open("big.json") as file:
        header = json.loads(file.readline().rstrip(",\n") + "}")["otherData"]
        for line in file:
            tasks += '"cat":"task"' in line
            regions += '"cat":"region"' in line
    os.remove("big.json")
    assert 500000 < tasks < 2**20 and tasks + header["dropped"] >= 1500000, (tasks, header)
    assert f"dropped {header['dropped']} events" in said, said
    same(regions, 2)


@case
def names_stay_text():
    odd = b'a"b\\c\n\x01\xff\xc0\xaf\xed\xa0\x80\xe2\x82 \xc3\xa9\xf0\x9f\x98\x80'
    shown = 'a"b\\c\n\x01' + "\ufffd" * 8 + " \u00e9\U0001f600"
    stripped = build("processes.c", os.fsdecode(odd), "-s")
    events = trace("few", program=stripped)
    same(events[0]["args"]["name"], shown)
    assert of(events, "task")[0]["name"].startswith(shown + "+0x")
    source = shutil.copy(os.path.join(HERE, "processes.c"), os.path.abspath('q"\\.c'))
    task = of(trace("few", program=build(source, "quoted", "-g")), "task")[0]
    assert not HAS_NAMES or 'q"\\.c:' in task["args"]["source"], task


@case
def no_openmp_no_file():
    same(run(program, "nothing", FJ_TRACE="none.json").stderr, "")
    assert not os.path.exists("none.json")


@case
def survives_chdir_and_says_if_unfinished():
    same(len(of(trace("untidy"), "task")), 10)
    run(program, "crash", FJ_TRACE="t.json", status=3)
    assert "not exited" in load("t.json")["otherData"]["note"]


@case
def failures_are_named():
    for path, cause in (("missing/t", "No such file"), (".", "Is a directory"),
                        ("/dev/full", "No space left")):
        said = run(program, "few", FJ_TRACE=path).stderr
        assert "the trace is lost" in said and cause in said, said


@case
def goes_to_a_pipe():
    events = json.loads(run(program, "few", FJ_TRACE="/dev/stdout").stdout)["traceEvents"]
    same(len(of(events, "task")), 10)


def keeps_all_traces(scene, others, settings):
    directory = "own" if not settings else scene
    os.mkdir(directory)
    for _ in range(2):
        for old in glob.glob(directory + "/t.*"):
            os.remove(old)
        run(program, scene, OMP_NUM_THREADS=2, **settings)
        tasks = {path: len(of(load(path)["traceEvents"], "task"))
                 for path in glob.glob(directory + "/*")}
        if scene != "wrapper":
            same(tasks.pop(directory + "/t"), 3)
        else:
            assert directory + "/t" in tasks
        same(sorted(tasks.values()), others)


# An emulator cannot exec its own programs.
if not EMULATOR:
    for scene, others in (("children", [7, 10, 10]), ("wrapper", [3, 7, 10, 10, 10]),
                          ("orphan", [10])):
        check("traces of " + scene, keeps_all_traces, scene, others, {"FJ_TRACE": scene + "/t"})
    check("traces of own_setting", keeps_all_traces, "own_setting", [10], {})
done()
