"""What the tests of the reports share: building and running programs, and TAP."""
import os
import re
import shlex
import subprocess
import sys
import traceback

ENV = os.environ
HERE = os.path.dirname(os.path.abspath(__file__))
EMULATOR = shlex.split(ENV["FJ_TEST_EMULATOR"])
TEAMS = (1, 2, 3, 8, 64)
with open(ENV["FJ_BUILD"] + "/Makefile") as makefile:
    HAS_NAMES = "-DHAVE_LIBDW" in makefile.read()
results = []


def build(source, output, *flags, compiler="CC"):
    """Compiles with plain -fopenmp, as for libgomp."""
    sanitizers = [flag for flag in shlex.split(ENV["CFLAGS"]) if flag.startswith("-fsanitize")]
    subprocess.run([*shlex.split(ENV[compiler]), "-O1", "-fopenmp", "-D_GNU_SOURCE", "-Wall",
                    "-I" + ENV["FJ_SOURCE"], *sanitizers, os.path.join(HERE, source), "-o", output,
                    *flags], check=True)
    return "./" + output


def run(*command, status=0, **settings):
    """Runs a program with libfj preloaded. A status of None accepts any."""
    settings = {name: str(value) for name, value in settings.items()}
    if EMULATOR:
        settings["QEMU_SET_ENV"] = "LD_PRELOAD=" + ENV["FJ_PRELOAD"]
    else:
        settings["LD_PRELOAD"] = ENV["FJ_PRELOAD"]
    done = subprocess.run([*EMULATOR, *map(str, command)], env={**ENV, **settings},
                          capture_output=True, text=True, errors="replace")
    assert status in (None, done.returncode), f"status {done.returncode}\n{done.stderr}"
    return done


def row(report, label):
    """The words after a label that starts a line."""
    found = re.search(rf"^ +{label}  +(.*)$", report, re.M)
    assert found, f"no '{label}' in\n{report}"
    return found[1].split()


def same(got, want):
    assert got == want, f"got {got!r}, want {want!r}"


def check(name, test, *arguments):
    if ENV.get("FJ_TEST_ONLY", "") not in name:
        return
    try:
        test(*arguments)
        failure = ""
    except Exception:
        failure = traceback.format_exc()
    results.append(not failure)
    print(f"{'not ' * bool(failure)}ok {len(results)} - {name}")
    for line in failure.splitlines()[:60]:
        print("#   " + line)


def case(test):
    check(test.__name__, test)


def skip_all(reason):
    print("1..0 # SKIP " + reason)
    sys.exit(0)


def done():
    print(f"1..{len(results)}")
    sys.exit(not all(results))
