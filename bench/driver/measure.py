"""Runs one kernel on its contenders in turn, and checks what they did."""
import os
import re
import signal
import statistics
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from .suite import Contender, Kernel, Role

FAR_BEHIND = 10  # a peer this many times slower than another is timed only once
BINDING = re.compile(r"binding file (.+?) \[0\] to (.+?) \[0\]: normal symbol `((?:GOMP|omp)_\w+)'")
TRACE_LINE = re.compile(r"\s*\d+:\t|\s*\[\w[\w.]*\]$")


class Failure(Exception):
    """A run that gave no valid time. The message follows the contender's name."""


@dataclass
class Result:
    kernel: Kernel
    threads: int
    times: dict[str, list[float]] = field(default_factory=dict)  # by contender, round by round
    failures: dict[str, str] = field(default_factory=dict)

    def finishers(self, role: Role) -> list[str]:
        return [each.name for each in self.kernel.contenders
                if each.role is role and each.name in self.times]

    def seconds(self, name: str) -> float:
        return statistics.median(self.times[name])

    def ratio(self) -> Optional[float]:
        """The faster peer's time over the first subject's. The machine's speed drifts, so times
        are compared within a round, and the median is taken of those ratios."""
        subject = next((each for each in self.kernel.contenders if each.role is Role.SUBJECT), None)
        if subject is None or subject.name not in self.times:
            return None
        ours = self.times[subject.name]
        return min((statistics.median(theirs / own for theirs, own in zip(self.times[peer], ours))
                    for peer in self.finishers(Role.PEER)), default=None)

    def is_wrong(self) -> bool:
        return any(each.role is not Role.PEER and each.name in self.failures
                   for each in self.kernel.contenders)


def check_runtime(contender: Contender, trace: str) -> None:
    """A symbol that a preloaded runtime lacks binds silently to libgomp, as all of them do if the
    preload fails, so ask the dynamic linker where the program's calls went."""
    libraries = {symbol: Path(library).resolve().name
                 for caller, library, symbol in BINDING.findall(trace)
                 if caller == contender.command[0]}
    strays = [symbol for symbol in libraries if not libraries[symbol].startswith(contender.runtime)]
    if strays and len(strays) == len(libraries):
        raise Failure(f"was bypassed: {libraries[strays[0]]} ran instead")
    if strays:
        raise Failure(f"lacks {strays[0]}")


def run_once(contender: Contender, kernel: Kernel, threads: int, limit: float) -> tuple[float, str]:
    environment = {**os.environ, "LD_PRELOAD": "", contender.threads_variable: str(threads),
                   "LD_DEBUG": "bindings" if contender.runtime else "", **contender.environment}
    try:
        process = subprocess.Popen([*contender.command, kernel.name, str(kernel.size)],
                                   env={name: text for name, text in environment.items() if text},
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   encoding="utf-8", errors="replace", start_new_session=True)
    except OSError as error:
        raise Failure(f"could not start: {error}") from error
    timed_out = False
    try:
        process.communicate(timeout=limit)
    except subprocess.TimeoutExpired:
        timed_out = True
    finally:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        output, errors = process.communicate()

    check_runtime(contender, errors)
    if timed_out:
        raise Failure(f"did not finish in {limit:g} s")
    if process.returncode:
        status = process.returncode
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        messages = [line for line in errors.splitlines() if line and not TRACE_LINE.match(line)]
        raise Failure(": ".join([f"failed ({cause})", *messages[:1]]))
    if contender.runtime and not BINDING.search(errors):
        raise Failure("made no OpenMP call")
    try:
        seconds, checksum = output.split()
        return max(float(seconds), 1e-9), checksum
    except ValueError as error:
        raise Failure(f"printed {output!r}, not seconds and a checksum") from error


def measure(kernel: Kernel, threads: int, rounds: int, limit: float) -> Result:
    result = Result(kernel, threads)
    running = list(kernel.contenders)
    expected = ""
    for _ in range(rounds):
        for contender in running:
            try:
                seconds, checksum = run_once(contender, kernel, threads, limit)
                expected = expected or checksum
                if checksum != expected:
                    raise Failure(f"gave the checksum {checksum}, not {expected}")
                result.times.setdefault(contender.name, []).append(seconds)
            except Failure as failure:
                result.failures[contender.name] = str(failure)
                result.times.pop(contender.name, None)
        peers = {name: result.seconds(name) for name in result.finishers(Role.PEER)}
        hopeless = [name for name in peers if peers[name] > FAR_BEHIND * min(peers.values())]
        # Turning the order round keeps anyone from always running in the same rival's wake.
        running = [each for each in reversed(running)
                   if each.name in result.times and each.name not in hopeless]
    return result
