"""FJ_STATS."""
import re

from observe import EMULATOR, TEAMS, build, case, done, row, run, same

program = build("processes.c", "processes")


def stats(scene, size, **settings):
    return run(program, scene, FJ_STATS=1, OMP_NUM_THREADS=size, **settings).stderr


def counts(report, *labels):
    return [int(row(report, label)[0]) for label in labels]


def workers(report):
    return [line.split() for line in report.splitlines() if re.match(r" +\d", line)]


def has_tasks(report, count):
    created, deferred, at_once = counts(report, "tasks created", "deferred", "run at once")
    ran = sum(int(worker[6]) for worker in workers(report))
    same((created, deferred + at_once, ran), (count, count, count))


@case
def recursion_is_counted_exactly():
    for size in TEAMS:
        report = stats("recursion", size)
        has_tasks(report, 2 * 121393 - 2)
        same(counts(report, "parallel regions", "largest team"), [1, size])
        same(len(workers(report)), size)


@case
def every_kind_of_task_is_counted():
    for size in TEAMS:
        report = stats("every_kind", size, OMP_MAX_ACTIVE_LEVELS=1)
        has_tasks(report, 4 + 50000 + 700 + 30)
        same(counts(report, "parallel regions", "nested"), [2, 1])


@case
def the_policy_shows():
    same(counts(stats("few", 1), "deferred", "run at once", "steals"), [10, 0, 0])
    assert counts(stats("flood", 1), "run at once")[0] > 0
    same(counts(stats("theft", 2), "deferred", "run at once", "tasks moved", "steals"), [1] * 4)


def a_waiting_thread_is_idle_and_sleeps():
    waiter = workers(stats("sleeper", 2))[1]
    assert float(waiter[3]) > 0 and int(waiter[8]) > 0, waiter


@case
def new_threads_take_over_rows():
    report = stats("threads_in_turn", 3)
    has_tasks(report, 200)
    same(len(workers(report)), 3)


def each_process_reports_its_own():
    same(re.findall(r"tasks created +(\d+)", stats("children", 2)), ["10", "10", "7", "3"])


@case
def closed_standard_error():
    has_tasks(stats("untidy", 2), 10)


@case
def silent_unless_asked_and_used():
    same(run(program, "few").stderr, "")
    same(run(program, "nothing", FJ_STATS=1, FJ_PROFILE=1).stderr, "")


# An emulator cannot exec its own programs, and makes its own system calls.
if not EMULATOR:
    case(a_waiting_thread_is_idle_and_sleeps)
    case(each_process_reports_its_own)
done()
