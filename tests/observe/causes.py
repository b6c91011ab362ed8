"""The profile's answer, on programs whose answer is known, and the reports' other forms."""
import glob
import json
import os
import signal
import subprocess

from observe import EMULATOR, ENV, HAS_NAMES, HERE, build, case, check, done, run, same, skip_all

if EMULATOR or ENV["FJ_TEST_SANITIZED"]:
    skip_all("needs a native, unsanitized build")

FJRUN = ENV["FJ_BUILD"] + "/bin/fjrun"
program = build("losses.c", "losses", "-g")
os.mkdir("tmp")
ENV.update(OMP_NUM_THREADS="2", TMPDIR=os.path.abspath("tmp"))


def report(*command, **settings):
    return json.loads(run(*command, FJ_PROFILE=1, FJ_STATS=1, FJ_REPORT_JSON=1, **settings).stderr)


def is_at(site, mark):
    with open(os.path.join(HERE, "losses.c")) as source:
        line = next(number for number, text in enumerate(source, 1) if f"/* {mark} */" in text)
    if HAS_NAMES:
        same(site["source"], f"losses.c:{line}")


def blames(scene, cause, kind):
    profile = report(program, scene)["profile"]
    top, seconds = profile["losses"][0], profile["seconds"]
    same((top["cause"], top["kind"]), (cause, kind))
    is_at(top, scene)
    assert sum(seconds.values()) >= 0.999 * 2 * profile["elapsed_seconds"], profile


for row in (("serial_code", "serial_code", "serial"), ("small_team", "serial_code", "parallel"),
            ("uneven_threads", "imbalance", "parallel"), ("uneven_phase", "imbalance", "barrier"),
            ("hot_lock", "locks", "lock"), ("long_chain", "lack_of_tasks", "parallel"),
            ("eager_maker", "throttling", "creation")):
    check("the cause of " + row[0], blames, *row)


@case
def a_chain_has_most_of_the_span():
    constructs = report(program, "long_chain")["profile"]["constructs"]
    is_at(max(constructs, key=lambda site: site["share_of_span"]), "the chain")
    same(round(sum(site["share_of_span"] for site in constructs), 2), 1)


@case
def the_text_leads_with_the_answer():
    lines = run(program, "hot_lock", FJ_PROFILE=1).stderr.splitlines()
    assert "waiting for locks       lock in " in lines[5], lines


@case
def native_pools_are_covered():
    pool = build("pool.c", "pool", "-g", "-fno-openmp", "-L" + ENV["FJ_BUILD"] + "/lib", "-lfj",
                 "-Wl,-rpath," + ENV["FJ_BUILD"] + "/lib")
    whole = report(pool)
    same(whole["stats"]["pool_tasks"], 10)
    same(whole["profile"]["losses"][0]["cause"], "lack_of_tasks")
    tasks = [site for site in whole["profile"]["constructs"] if site["kind"] == "task"]
    same([site["count"] for site in tasks], [1, 9])


def a_leak_checker_finds_nothing():
    subprocess.run(["setarch", "-R", FJRUN, "--profile", "--trace", "t.json", "./checked",
                    "long_chain"], check=True)


try:
    subprocess.run(["setarch", "-R", build("losses.c", "checked", "-fsanitize=address")],
                   check=True, capture_output=True)
except subprocess.CalledProcessError:
    print("# AddressSanitizer does not work here")
else:
    case(a_leak_checker_finds_nothing)


def cxx_names_are_short():
    constructs = report(build("names.cc", "names", compiler="CXX"))["profile"]["constructs"]
    same(sorted(site["function"].split("._omp_fn")[0] for site in constructs
                if site["kind"] == "parallel"),
         [("_ZN5outer7refusedI" + "SD_" * 30)[:80] + "...",
          "main::{lambda#1}::operator()", "outer::Solver::operator<", "outer::Solver::step"])


if ENV["CXX"] and HAS_NAMES:
    case(cxx_names_are_short)


def slices(path, category):
    with open(path) as file:
        return [event for event in json.load(file)["traceEvents"] if event.get("cat") == category]


def reports_when_ended(scene, number, status):
    with subprocess.Popen([FJRUN, "--stats", "--profile", "--json", "--output", scene + str(number),
                           "--trace", "t.json", program, scene], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as job:
        job.stdout.readline()
        job.send_signal(number)
        same(job.wait(), status)
    with open(scene + str(number)) as file:
        whole = json.load(file)
    same((whole["exited_normally"], whole["stats"]["tasks_created"]), (False, 2))
    same((len(slices("t.json", "task")), len(slices("t.json", "region"))), (2, 1))
    same(os.listdir("tmp"), [])


check("SIGTERM", reports_when_ended, "killed", signal.SIGTERM, -signal.SIGTERM)
check("SIGUSR1", reports_when_ended, "killed", signal.SIGUSR1, -signal.SIGUSR1)
check("a handler of its own", reports_when_ended, "handles_its_signal", signal.SIGTERM, 15)


@case
def children_that_call_underscore_exit_report_and_merge():
    said = subprocess.run([FJRUN, "--stats", "--trace", "job", program, "children_that_skip_exit"],
                          check=True, capture_output=True, text=True).stderr
    same(said.count("which did not exit normally"), 2)
    with open("merged", "w") as merged:
        subprocess.run([FJRUN, "--merge", *glob.glob("job*")], check=True, stdout=merged)
    tasks = slices("merged", "task")
    same((len(tasks), len({task["pid"] for task in tasks})), (3, 2))
    refused = subprocess.run([FJRUN, "--merge", program], capture_output=True, text=True)
    assert refused.returncode == 125 and "is not the trace" in refused.stderr, refused


@case
def ranks_are_named_and_keep_their_traces():
    said = run(program, "hot_lock", FJ_STATS=1, FJ_TRACE="rank", PMI_RANK=3).stderr
    assert f"rank 3 on {os.uname().nodename})" in said, said
    same((os.path.exists("rank"), len(glob.glob("rank.*"))), (False, 1))


def keeps_the_log(redirection, path):
    with open("log", "w") as log:
        log.write("precious\n")
    run("bash", "-c", f"FJ_TRACE={path} {program} uneven_phase {redirection}")
    with open("log") as log:
        same(log.readline(), "precious\n")
        assert '"traceEvents"' in log.read()


os.symlink("/dev/fd/7", "link")
for redirection, path in ((">>log", "/dev/stdout"), ("2>>log", "/dev/stderr"), (">>log", "log"),
                          ("7>>log", "/dev/fd/7"), ("7>>log", "link")):
    check(f"{path} {redirection} is appended to", keeps_the_log, redirection, path)


@case
def only_the_named_file_is_replaced():
    run("bash", "-c", f"echo precious >t.$$; PMI_RANK=1 FJ_TRACE=t exec {program} uneven_phase")
    with open(min(glob.glob("t.[0-9]*"))) as file:
        same(file.read(), "precious\n")


done()
