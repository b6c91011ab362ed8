"""What a suite is: kernels, and the contenders that can run each of them."""
import enum
import subprocess
from dataclasses import dataclass, field


class Role(enum.Enum):
    SERIAL = enum.auto()  # defines the right checksum, and perfect efficiency
    PEER = enum.auto()  # may fail, which the report notes
    SUBJECT = enum.auto()  # is compared with the fastest peer, and must not fail


@dataclass(frozen=True)
class Contender:
    """A command that, given a kernel's name and size, prints seconds and a checksum."""

    name: str
    role: Role
    command: tuple[str, ...]
    environment: dict[str, str] = field(default_factory=dict)
    threads_variable: str = "OMP_NUM_THREADS"
    # If set, the library that serves the command's OpenMP calls must have a name that starts so.
    runtime: str = ""


@dataclass(frozen=True)
class Kernel:
    name: str  # GROUP/NAME
    size: int
    summary: str
    contenders: tuple[Contender, ...]

    @property
    def group(self) -> str:
        return self.name.partition("/")[0]


def list_kernels(serial: Contender, *others: Contender) -> list[Kernel]:
    """The kernels that the serial twin lists when it is run with no arguments."""
    listing = subprocess.check_output(serial.command, encoding="utf-8")
    rows = (line.split("\t") for line in listing.splitlines())
    return [Kernel(name, int(size), summary, (serial, *others)) for name, size, summary in rows]
