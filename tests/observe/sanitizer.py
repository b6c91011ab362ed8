# test-deadline: 300
"""Programs built with -fsanitize=thread get a report for each real race, and for nothing else."""
import subprocess

from observe import ENV, build, check, done, run, same, skip_all

if ENV["FJ_TEST_EMULATOR"] or ENV["FJ_TEST_SANITIZED"]:
    skip_all("needs a native, unsanitized build")

# Older sanitizers cannot start where the kernel spreads mappings widely.
FIXED = ("setarch", "-R")


def scenes(program):
    return subprocess.check_output([*FIXED, program], text=True).split()


try:
    races = build("races.c", "races", "-g", "-fsanitize=thread")
    scenes(races)
except subprocess.CalledProcessError:
    build("races.c", "races")
    skip_all("ThreadSanitizer does not work here")

orderings = build("orderings.c", "orderings", "-g", "-fsanitize=thread")
OPTIONS = {"TSAN_OPTIONS": "atexit_sleep_ms=0", "OMP_CANCELLATION": "true"}


def is_clean(scene):
    for size in (2, 3, 8):
        same(run(*FIXED, orderings, scene, OMP_NUM_THREADS=size, **OPTIONS).stderr, "")
    run(*FIXED, orderings, scene, OMP_NUM_THREADS=4, OMP_MAX_TASK_PRIORITY=2, FJ_STATS=1,
        FJ_PROFILE=1, FJ_TRACE="trace.json", **OPTIONS)


def is_reported(scene, program=races):
    for size in (2, 8):
        report = run(*FIXED, program, scene, status=66, OMP_NUM_THREADS=size, **OPTIONS).stderr
        same(report.count("WARNING: ThreadSanitizer: data race"), 1)
        assert ("heap block" if "free" in scene else "global 'x'") in report, report


for scene in scenes(orderings):
    check(scene, is_clean, scene)
for scene in scenes(races):
    check(scene, is_reported, scene)
check("a static sanitizer", is_reported, "race_of_siblings",
      build("races.c", "static", "-fsanitize=thread", "-static-libtsan", "-rdynamic"))
done()
