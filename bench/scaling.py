#!/usr/bin/env -S python3 -B
"""Run the kernels of bench/scaling on libgomp, LLVM's libomp and libfj, on simulated or real cores.

A cell is efficiency: the percentage of the cores' time that went to the kernel's work. A ratio is
libfj's efficiency over its best peer's. Use `make scaling` or `make bench-scaling` to start it.
"""
import argparse
import fnmatch
import os
import re
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from driver import curves
from driver.cores import Cores, Failure, RealCores, SimulatedCores

PEERS = ["libgomp", "libomp"]


def machine_name(text: str) -> str:
    match = re.fullmatch(r"(?:chiplets|mesh)-([1-9]\d*)", text)
    if not match or int(match[1]) > 256:
        raise argparse.ArgumentTypeError(f"{text} is not chiplets-N or mesh-N, with N up to 256")
    return text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN",
        help="a group, a kernel or GROUP/KERNEL, with shell wildcards (default: all)")
    add("-m", "--machine", type=machine_name, action="append",
        help="chiplets-N or mesh-N; may be repeated (default: chiplets-128)")
    add("--scatter", action="store_true", help="place the threads on the cores at random")
    add("--real", action="store_true", help="run on this machine's cores instead")
    add("-r", "--rounds", type=int, choices=range(1, 100), metavar="N",
        help="a figure is the median of this many runs (default: 1 simulated, 3 real)")
    add("--alone", action="store_true", help="leave out the peers")
    add("--chart", type=Path, metavar="FILE",
        help="draw the groups' means against cores, for several machines of one shape, in SVG")
    add("--build", type=Path, default=".", help="the build folder (default: this one)")
    add("--peers", type=Path, default=".", help="the folder that build-peers filled")
    add("--libomp", default=os.environ.get("LIBOMP"), metavar="PATH",
        help="LLVM's runtime for --real (default: $LIBOMP, or else the system's)")
    options = parser.parse_intermixed_args()
    options.machine = options.machine or ["chiplets-128"]
    if options.chart and (options.real or len(set(options.machine)) < 2 or
                          len({name.partition("-")[0] for name in options.machine}) > 1):
        parser.error("--chart needs two or more simulated machines of one shape")
    options.rounds = options.rounds or (3 if options.real else 1)
    return options


def choose_kernels(cores: Cores, patterns: list[str]) -> list[str]:
    def matches(kernel: str, pattern: str) -> bool:
        return bool(fnmatch.filter([kernel, *kernel.split("/")], pattern))

    kernels = cores.kernels()
    for pattern in patterns:
        if not any(matches(kernel, pattern) for kernel in kernels):
            raise Failure(f"no kernel matches '{pattern}': there are {', '.join(kernels)}")
    return [kernel for kernel in kernels if any(matches(kernel, p) for p in patterns or ["*"])]


def print_row(label: str, figures: dict[str, float]) -> None:
    peers = [figures[peer] for peer in PEERS if peer in figures]
    cells = [f"{figures[name]:9.1f}" if name in figures else f"{'-':>9}"
             for name in [*PEERS, "libfj"]]
    ratio = f"{figures['libfj'] / max(peers):9.2f}" if peers else ""
    print(f"{label:40}{''.join(cells)}{ratio}", flush=True)


def print_table(cores: Cores, options: argparse.Namespace) -> dict[str, dict[str, float]]:
    """Returns each group's geometric means."""
    def measure(kernel: str) -> dict[str, float]:
        runtimes = ["libfj"] if options.alone else cores.runtimes(kernel)
        rounds = [{runtime: cores.efficiency(kernel, runtime, seed) for runtime in runtimes}
                  for seed in range(options.rounds)]
        return {runtime: statistics.median(each[runtime] for each in rounds)
                for runtime in runtimes}

    kernels = choose_kernels(cores, options.patterns)
    print(f"{'% of ' + cores.title:40}" + "".join(f"{n:>9}" for n in [*PEERS, "libfj", "ratio"]))
    groups: dict[str, list[dict[str, float]]] = {}
    with ThreadPoolExecutor(cores.runs_at_once) as pool:
        for kernel, figures in zip(kernels, pool.map(measure, kernels)):
            groups.setdefault(kernel.partition("/")[0], []).append(figures)
            print_row(kernel, figures)
    means = {group: {name: statistics.geometric_mean(row[name] for row in rows) for name in rows[0]}
             for group, rows in groups.items()}
    for group, figures in means.items():
        if len(groups[group]) > 1:
            print_row(f"{group}, geometric mean", figures)
    return means


def simulate(build: Path, options: argparse.Namespace) -> None:
    panels: dict[str, curves.Panel] = {}
    for machine in options.machine:
        cores = SimulatedCores(build, options.peers, machine, options.scatter)
        for group, figures in print_table(cores, options).items():
            panels.setdefault(group, {})[cores.count] = figures
    if options.chart:
        in_order = {group: dict(sorted(panel.items())) for group, panel in panels.items()}
        title = f"Efficiency on simulated cores ({machine.partition('-')[0]}), not measured"
        options.chart.write_text(curves.draw(in_order, title), encoding="utf-8")


def main() -> None:
    options = parse_options()
    build = options.build.resolve()
    try:
        if options.real:
            print_table(RealCores(build, options.libomp), options)
        else:
            simulate(build, options)
    except (Failure, OSError) as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
