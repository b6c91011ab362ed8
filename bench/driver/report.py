"""Turns results into rows for the terminal and a Markdown page."""
import math
import os
import platform
import re
import statistics
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Optional, TypeVar

from .measure import Result
from .suite import Role

Key = TypeVar("Key")
GRAIN = re.compile(r"grain/(\w+)_\d+[nu]s")


def split(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    parts: dict[Key, list[Result]] = {}
    for result in results:
        parts.setdefault(key(result), []).append(result)
    return parts


def contender_names(results: Iterable[Result]) -> list[str]:
    return list(dict.fromkeys(each.name for r in results for each in r.kernel.contenders))


def times_text(ratio: Optional[float]) -> str:
    return "-" if ratio is None else f"{ratio:.2f}x"


def length_text(seconds: float) -> str:
    return f"{seconds * 1e9:.0f} ns" if seconds < 1e-6 else f"{seconds * 1e6:.1f} µs"


def time_cells(result: Result, names: Sequence[str]) -> list[str]:
    """Milliseconds for each contender, then the ratio."""
    cells = [f"{result.seconds(name) * 1e3:.2f}" if name in result.times
             else "failed" if name in result.failures else "-" for name in names]
    return [*cells, times_text(result.ratio())]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Pads the cells, so that the table also reads well in a terminal."""
    lines = [[cell.replace("|", "\\|") for cell in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def summary(results: Sequence[Result]) -> str:
    rows = []
    for (threads, group), members in split(results, lambda r: (r.threads, r.kernel.group)).items():
        ratios = {r.kernel.name: ratio for r in members if (ratio := r.ratio())}
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            mean = statistics.geometric_mean(ratios.values())
            rows.append([str(threads), group, times_text(mean), times_text(ratios[worst]), worst])
    return table(["Threads", "Group", "Geometric mean", "Worst", "Worst kernel"], rows)


def task_length(result: Result) -> float:
    return result.seconds(result.finishers(Role.SERIAL)[0]) / result.kernel.size


def efficiency(result: Result, name: str) -> float:
    if name not in result.times:
        return 0
    return task_length(result) * result.kernel.size / (result.threads * result.seconds(name))


def half_efficient_length(series: Sequence[Result], name: str) -> str:
    """The task length from which efficiency stays at 50% or more, interpolated on a log scale."""
    points = [(task_length(result), efficiency(result, name)) for result in series]
    if points[-1][1] < 0.5:
        return f"over {length_text(points[-1][0])}"
    for (short, below), (long, above) in reversed(list(zip(points, points[1:]))):
        if below < 0.5:
            return length_text(short * math.pow(long / short, (0.5 - below) / (above - below)))
    return f"under {length_text(points[0][0])}"


def efficiency_table(results: Sequence[Result]) -> list[str]:
    grains = [r for r in results if GRAIN.fullmatch(r.kernel.name) and r.finishers(Role.SERIAL)]
    if not grains:
        return []
    names = [each.name for each in grains[0].kernel.contenders if each.role is not Role.SERIAL]
    rows = []
    for shape, series in split(grains, lambda r: GRAIN.sub(r"\1", r.kernel.name)).items():
        rows += [[shape, length_text(task_length(r)), *(f"{efficiency(r, n):.0%}" for n in names)]
                 for r in series]
        rows.append([f"**{shape}**", "**reaches 50% at**",
                     *(f"**{half_efficient_length(series, name)}**" for name in names)])
    return ["### Efficiency against task length",
            "Efficiency is the serial twin's time over the product of time and threads. "
            "A task's length is as measured in the serial twin.",
            table(["Shape", "Task", *names], rows)]


def failures(result: Result) -> list[str]:
    return [f"{result.kernel.name}: {name} {reason}" for name, reason in result.failures.items()]


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    settings = [f"`{name}={text}`" for name, text in sorted(os.environ.items())
                if re.match("(G?OMP|KMP|FJ)_", name) and name != "OMP_NUM_THREADS"]
    return (f"Measured on {len(os.sched_getaffinity(0))} CPUs "
            f"({model[1] if model else platform.machine()}) with "
            f"{' '.join(platform.libc_ver())} and {', '.join(settings) or 'default settings'}.")


def markdown(results: Sequence[Result], rounds: int, chart: str) -> str:
    blocks = ["# Benchmark results",
              f"{describe_machine()} Times are in milliseconds, the median of {rounds} interleaved "
              "rounds. A ratio is the faster peer's time over libfj's, so above 1 libfj is faster.",
              f"![Each kernel's ratio](<{chart}>)", summary(results)]
    for threads, part in split(results, lambda r: r.threads).items():
        blocks.append(f"## {threads} thread{'s' if threads > 1 else ''}")
        for group, members in split(part, lambda r: r.kernel.group).items():
            names = contender_names(members)
            rows = [[r.kernel.name.partition("/")[2], *time_cells(r, names), str(r.kernel.size),
                     r.kernel.summary] for r in members]
            blocks += [f"### {group}", table(["Kernel", *names, "Ratio", "Size", "What"], rows)]
            if notes := [f"- `{line}`" for r in members for line in failures(r)]:
                blocks.append("\n".join(notes))
        blocks += efficiency_table(part)
    return "\n\n".join(blocks) + "\n"
