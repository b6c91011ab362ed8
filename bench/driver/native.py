"""The native suite: the same algorithms on Java's ForkJoinPool, oneTBB and libfj's own API."""
import argparse
from dataclasses import replace

from .suite import Contender, Kernel, Role, list_kernels


def kernels(options: argparse.Namespace) -> list[Kernel]:
    folder = options.build / "bench/native"
    contenders = [
        Contender(name, role, command or (str(folder / file),), threads_variable="FJ_THREADS")
        for name, role, file, command in [
            ("serial", Role.SERIAL, "serial", ()),
            ("java", Role.PEER, "Native.class", ("java", "-cp", str(folder), "Native")),
            ("tbb", Role.PEER, "tbb", ()),
            ("libfj", Role.SUBJECT, "libfj", ()),
            ("libfj++", Role.SUBJECT, "libfj-cxx", ()),
        ] if (folder / file).exists()]
    listed = list_kernels(*contenders) if (folder / "serial").exists() else []
    # A peer takes up to 40 seconds over this one, and shows nothing that native/fib does not.
    alone = tuple(contender for contender in contenders if contender.role != Role.PEER)
    return [replace(kernel, contenders=alone) if kernel.name == "native/large_fib" else kernel
            for kernel in listed]
