"""Runs a kernel of bench/scaling once, on simulated cores or on real ones."""
import hashlib
import os
import shlex
import subprocess
from pathlib import Path

from .openmp import find_libomp

SOURCES = Path(__file__).resolve().parent.parent / "scaling/kernels"
CPUS = len(os.sched_getaffinity(0))
TIMEOUT = 600  # seconds
LEAST = 0.01  # percent; what a run that finished no work counts as


class Failure(Exception):
    pass


class Cores:
    title: str
    runs_at_once: int

    def __init__(self, programs: Path, count: int, environment: dict[str, str]) -> None:
        self.programs, self.count, self.environment = programs, count, environment

    def program(self, kernel: str) -> Path:
        return self.programs / kernel.partition("/")[0]

    def kernels(self) -> list[str]:
        groups = sorted(source.stem for source in SOURCES.glob("*.c"))
        return [f"{group}/{name}" for group in groups
                for name in self.run([str(self.program(group))], {}).split()]

    def runtimes(self, kernel: str) -> list[str]:
        return ["libfj"] if kernel.startswith("native") else ["libgomp", "libomp", "libfj"]

    def efficiency(self, kernel: str, runtime: str, seed: int) -> float:
        raise NotImplementedError

    def run(self, command: list[str], settings: dict[str, str]) -> str:
        environment = self.environment | settings
        line = shlex.join(["env", "-i", *(f"{k}={v}" for k, v in environment.items()), *command])
        try:
            done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8",
                                  timeout=TIMEOUT)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(f"{line}\n{error}") from None
        if done.returncode:
            raise Failure(f"{line}\nended with status {done.returncode}: {done.stderr.strip()}")
        return done.stdout

    def percentage(self, output: str, library: str) -> float:
        """LIBRARY is part of the path that the runtime must have come from."""
        path, figures = output.splitlines()
        if library not in path:
            raise Failure(f"the kernel ran on {path}, not on {library}")
        elapsed, work = map(float, figures.split())
        return max(100 * work / elapsed / self.count, LEAST)


class SimulatedCores(Cores):
    runs_at_once = CPUS

    def __init__(self, build: Path, peers: Path, machine: str, scatter: bool) -> None:
        shape, count = machine.split("-")
        super().__init__(build / "bench/scaling/simulated", int(count), {
            "MACHINE_SHAPE": shape, "MACHINE_CORES": count, "MACHINE_SCATTER": str(int(scatter)),
            "KMP_AFFINITY": "disabled", "KMP_WARNINGS": "off"})
        self.build, self.peers = build, peers.resolve()
        self.title = f"{machine}, simulated{', scattered' if scatter else ''}"

    def simulate(self, kernel: str, folder: Path, seed: int) -> str:
        # Addresses decide which data share a line, so they must not be random.
        return self.run(
            ["/usr/bin/setarch", "-R", str(self.program(kernel)), kernel.partition("/")[2]],
            {"LD_LIBRARY_PATH": str(folder), "MACHINE_SEED": str(seed)})

    def efficiency(self, kernel: str, runtime: str, seed: int) -> float:
        if runtime == "libfj":
            folder = self.build / "proof/simulated/lib"
            return self.percentage(self.simulate(kernel, folder / "libfj", seed), str(folder))
        # A peer never changes, so its figures are kept.
        inputs = hashlib.sha256(repr((kernel, runtime, seed, self.environment)).encode())
        for file in [SOURCES / f"{self.program(kernel).name}.c",
                     *sorted(SOURCES.parent.glob("*.[ch]")),
                     *sorted(SOURCES.parent.glob("machine/*"))]:
            inputs.update(file.read_bytes())
        kept = self.peers / "figures" / inputs.hexdigest()
        if not kept.exists():
            output = self.simulate(kernel, self.peers / runtime, seed)
            kept.parent.mkdir(exist_ok=True)
            partial = kept.with_suffix(f".{os.getpid()}")
            partial.write_text(output, encoding="utf-8")
            partial.replace(kept)
        return self.percentage(kept.read_text(encoding="utf-8"), f"/{runtime}/")


class RealCores(Cores):
    runs_at_once = 1

    def __init__(self, build: Path, libomp: str) -> None:
        super().__init__(build / "bench/scaling/real", CPUS, {"OMP_NUM_THREADS": str(CPUS)})
        self.title = f"{CPUS} real CPUs"
        self.preloads = {"libgomp": "", "libfj": str(build / "lib/libfj/libgomp.so.1")}
        if libomp := libomp or find_libomp():
            self.preloads["libomp"] = libomp

    def runtimes(self, kernel: str) -> list[str]:
        return [runtime for runtime in super().runtimes(kernel) if runtime in self.preloads]

    def efficiency(self, kernel: str, runtime: str, seed: int) -> float:
        preload = self.preloads[runtime]
        output = self.run([str(self.program(kernel)), kernel.partition("/")[2]],
                          {"LD_PRELOAD": preload})
        return self.percentage(output, preload if runtime == "libomp" else f"/{runtime}.so")
