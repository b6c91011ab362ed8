"""The OpenMP suite: the same GCC-built programs on libgomp, libomp and libfj."""
import argparse
import ctypes.util
import sys
from pathlib import Path

from .suite import Contender, Kernel, Role, list_kernels


def find_libomp() -> str:
    """A name or path to preload, or nothing. Debian keeps libomp beside each LLVM."""
    beside_llvm = sorted(Path("/usr/lib").glob("llvm-*/lib/libomp.so.5"))
    return ctypes.util.find_library("omp") or (str(beside_llvm[-1]) if beside_llvm else "")


def kernels(options: argparse.Namespace) -> list[Kernel]:
    libomp = str(options.libomp or find_libomp())
    if not libomp:
        print("libomp was not found; name it with LIBOMP=path", file=sys.stderr)
    preloads = [("libgomp", Role.PEER, "", "libgomp")]
    if libomp:
        preloads.append(("libomp", Role.PEER, libomp, Path(libomp).resolve().name.split(".")[0]))
    for index, path in enumerate(options.libfj or [options.build / "lib/libfj/libgomp.so.1"]):
        preloads.append((f"libfj-{index + 1}" if index else "libfj", Role.SUBJECT, path, "libfj"))

    found = []
    for language in ("c", "cxx", "fortran"):
        serial, openmp, linked = (options.build / "bench" / f"{kind}-{language}"
                                  for kind in ("serial", "openmp", "linked"))
        if not serial.exists():
            continue
        contenders = [
            Contender(name, role, (str(openmp),), {"LD_PRELOAD": str(path)}, runtime=runtime)
            for name, role, path, runtime in preloads]
        if options.linked and linked.exists():
            contenders.append(Contender("linked", Role.SUBJECT, (str(linked),), runtime="libfj"))
        found += list_kernels(Contender("serial", Role.SERIAL, (str(serial),)), *contenders)
    return found
