#!/usr/bin/env -S python3 -B
"""Time libfj against its peers and a serial twin, and write a table and a chart.

The exit status is 1 if libfj or a serial twin failed on any kernel. A peer's failure is only noted.
"""
import argparse
import dataclasses
import fnmatch
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from driver import chart, native, openmp, report
from driver.measure import Result, measure
from driver.suite import Kernel

SUITES = [openmp.kernels, native.kernels]


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def counts(text: str) -> list[int]:
    return sorted({count(part) for part in text.split(",")})


def number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return float(text)


def existing(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return path


def parse_options() -> argparse.Namespace:
    cpus = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN",
        help="a group, a kernel or GROUP/KERNEL, with shell wildcards (default: all)")
    add("-l", "--list", action="store_true", help="list the kernels, and run nothing")
    add("-t", "--threads", type=counts, metavar="N,...",
        default=sorted({cpus, *(2 ** power for power in range(cpus.bit_length()))}),
        help="team sizes (default: 1, 2, 4 and so on, up to all CPUs)")
    add("-r", "--rounds", type=count, default=3, help="runs of each contender (default: 3)")
    add("-s", "--scale", type=number, default=1, help="multiplies each kernel's size")
    add("-x", "--without", action="append", default=[], metavar="NAME",
        help="leave out a contender, such as libomp; may be repeated")
    add("--timeout", type=number, metavar="SECONDS",
        help="for each run (default: 5, times the scale if that is over 1)")
    add("--build", type=existing, default=".", help="the build folder (default: this one)")
    add("--libfj", type=existing, action="append", metavar="PATH",
        help="libfj's libgomp.so.1 (default: the build's); repeat it to compare builds")
    add("--libomp", type=existing, default=os.environ.get("LIBOMP") or None, metavar="PATH",
        help="LLVM's runtime (default: $LIBOMP, or else the system's)")
    add("--linked", action="store_true", help="also time the C kernels linked with -lfj")
    add("-o", "--output", type=Path, metavar="STEM",
        help="write STEM.md and STEM.svg (default: bench/results in the build folder)")
    options = parser.parse_intermixed_args()
    options.timeout = options.timeout or 5 * max(options.scale, 1)
    options.output = options.output or options.build / "bench/results"
    if not os.access(options.output.parent, os.W_OK):
        parser.error(f"cannot write in {options.output.parent}")
    return options


def matches(kernel: Kernel, pattern: str) -> bool:
    return bool(fnmatch.filter([kernel.name, *kernel.name.split("/")], pattern.rstrip("/")))


def choose_kernels(options: argparse.Namespace) -> list[Kernel]:
    kernels = [kernel for suite in SUITES for kernel in suite(options)]
    if not kernels:
        sys.exit(f"no kernels are built in {options.build}: run 'make bench-programs' there")
    for pattern in options.patterns:
        if not any(matches(kernel, pattern) for kernel in kernels):
            sys.exit(f"no kernel matches '{pattern}': see --list")
    names = {each.name for kernel in kernels for each in kernel.contenders}
    if unknown := set(options.without) - names:
        sys.exit(f"no contender is named '{unknown.pop()}': there are {', '.join(sorted(names))}")
    return [dataclasses.replace(
                kernel, size=math.ceil(kernel.size * options.scale),
                contenders=tuple(c for c in kernel.contenders if c.name not in options.without))
            for kernel in kernels
            if any(matches(kernel, pattern) for pattern in options.patterns or ["*"])]


def print_row(progress: str, label: str, cells: Sequence[str]) -> None:
    print(f"{progress:>9} {label:30}" + "".join(f"{cell:>9}" for cell in cells), flush=True)


def run_all(kernels: Sequence[Kernel], options: argparse.Namespace, results: list[Result]) -> None:
    heading = None
    for threads in options.threads:
        for kernel in kernels:
            names = [each.name for each in kernel.contenders]
            if heading != (threads, names):
                heading = (threads, names)
                print_row("", f"ms, team of {threads}", [*names, "ratio"])
            result = measure(kernel, threads, options.rounds, options.timeout)
            results.append(result)
            print_row(f"{len(results)}/{len(kernels) * len(options.threads)}", kernel.name,
                      report.time_cells(result, names))
            for line in report.failures(result):
                print_row("", f"  {line}", [])


def main() -> int:
    options = parse_options()
    kernels = choose_kernels(options)
    if options.list:
        print("\n".join(f"{kernel.name:30}{kernel.size:9}  {kernel.summary}" for kernel in kernels))
        return 0
    results: list[Result] = []
    status = 0
    try:
        run_all(kernels, options, results)
    except KeyboardInterrupt:
        status = 130
    if results:
        page, picture = (Path(f"{options.output}.{suffix}") for suffix in ("md", "svg"))
        page.write_text(report.markdown(results, options.rounds, picture.name), encoding="utf-8")
        picture.write_text(chart.draw(results), encoding="utf-8")
        print(f"\n{report.summary(results)}\n\nWrote {page} and {picture}")
    if wrong := dict.fromkeys(result.kernel.name for result in results if result.is_wrong()):
        sys.exit(f"failed: {', '.join(wrong)}")
    return status


if __name__ == "__main__":
    sys.exit(main())
