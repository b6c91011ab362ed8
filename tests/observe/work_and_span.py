"""FJ_PROFILE: work and span, on programs with a clock of their own, and the names of constructs."""
import os
import re
import subprocess

from observe import HAS_NAMES, HERE, TEAMS, build, case, check, done, row, run, same

UNIT = 10000
spans = build("spans.c", "spans", "-g", "-rdynamic")


def units(number, unit):
    return round(float(number) / UNIT) if unit == "s" else 0


def work_and_span(report, label):
    words = row(report, label)
    return units(*words[:2]), units(*words[2:4])


def has_known_span(scene, expected):
    for size in TEAMS:
        report = run(spans, scene, FJ_PROFILE=1, OMP_NUM_THREADS=size).stderr
        same((size, work_and_span(report, "whole program")), (size, eval(expected, {"P": size})))


for line in run(spans).stdout.splitlines():
    scene, expected = line.split(" ", 1)
    check(scene, has_known_span, scene, expected)


@case
def regions_and_speed_ups():
    report = run(spans, "fan", FJ_PROFILE=1, OMP_NUM_THREADS=2).stderr
    same(work_and_span(report, "parallel regions"), (300, 3))
    same(row(report, "whole program")[4], "30.70")
    same(row(report, "speed-up at most"), "2.0 4.0 8.0 16.0 30.7 30.7 30.7".split())
    same(row(report, "with no overhead, at least")[5], f"{307 / (297 / 64 + 10):.1f}")
    task = row(report, "task")
    same((task[0], units(*task[1:3]), units(*task[3:5])), ("100", 300, 3))
    assert "OMP_NUM_THREADS" not in report


@case
def static_loops_get_advice():
    assert "OMP_NUM_THREADS=N" in run(spans, "static_loop", FJ_PROFILE=1).stderr


def name_of(program, kind="task", scene="fan"):
    return " ".join(row(run(program, scene, FJ_PROFILE=1).stderr, kind)[8:])


def line_of(text):
    with open(os.path.join(HERE, "spans.c")) as source:
        return next(number for number, line in enumerate(source, 1) if text in line)


def has_name_and_line(*flags):
    name = name_of(build("spans.c", "named", "-rdynamic", *flags))
    assert re.fullmatch(rf"spawn\._omp_fn\.0 at \S*spans\.c:{line_of('omp task')}", name), name


def combined_loop_has_the_programs_name():
    assert name_of(spans, "parallel", "dynamic_loop").startswith("dynamic_loop._omp_fn.0 ")


def stripped_program_gives_an_address():
    plain = build("spans.c", "plain", "-rdynamic")
    same(name_of(plain), "spawn._omp_fn.0")
    symbols = subprocess.check_output(["nm", plain], text=True)
    address = int(re.search(r"(\w+) t spawn\._omp_fn\.0", symbols)[1], 16)
    same(name_of(build("spans.c", "bare", "-rdynamic", "-s")), f"bare+{address:#x}")


@case
def damaged_tables_do_no_harm():
    with open(spans, "rb") as file:
        image = file.read()
    sections = subprocess.check_output(["readelf", "-SW", spans], text=True)
    start = int(re.search(r"\.debug_line +PROGBITS +\w+ (\w+)", sections)[1], 16)
    places = [*range(start, start + 120, 3), 40, 60, 62, *range(len(image) - 448, len(image), 16)]
    for at in places:
        with open("damaged", "wb") as file:
            file.write(image[:at] + b"\xff\xff" + image[at + 2:])
        os.chmod("damaged", 0o755)
        assert name_of("./damaged")


if HAS_NAMES:
    for flags in ("-gdwarf-5 -O0", "-gdwarf-5 -O2", "-gdwarf-4 -O2 -no-pie", "-gdwarf-2 -Os",
                  "-g -gz"):
        check("name and line with " + flags, has_name_and_line, *flags.split())
    case(combined_loop_has_the_programs_name)
    case(stripped_program_gives_an_address)
done()
