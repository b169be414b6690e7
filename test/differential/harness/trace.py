"""A run of a program on the oracle, and the record that it leaves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

# The faults of calls that do nothing, named as those calls' records are.
FAILED_CALLS = ("allocation", "copy")


class Run(NamedTuple):
    arguments: str
    second_build: bool = False
    schedule: str = "earliest"
    schedule_seed: int = 0
    fault: str = "none"
    faulty_call: int = 0

    def without_fault(self) -> Run:
        return self._replace(fault="none", faulty_call=0)

    def describe(self) -> str:
        parts = [f"arguments {self.arguments}", f"{self.schedule} schedule"]
        if self.second_build:
            parts.append("second build")
        if self.fault != "none":
            parts.append(f"{self.fault} fault in call {self.faulty_call}")
        return ", ".join(parts)


class Instant(NamedTuple):
    host_stores: int
    issued: int
    finished: int
    copies: int
    unfinished_copies: int
    unfinished_blocking_copies: int


class Trace:
    """Records, each a kind and a text. The kinds are:

    output         a line that the host printed
    device-output  a line that a kernel printed
    file           a file was opened, or a line was written to one
    clock          a clock read or a profiler range edge, as an Instant
    interval       the elapsed time between two events, as two Instants
    host-phase     the host's stores that are sure to lie in that interval
    allocation     an allocation's operands, and its place in the run
    copy           the same for a copy that is not empty
    rejected       a launch was empty
    spoilt         a read of something that the fault affects
    report         the program reported an error
    leaving        it called exit, or returned from main
    peak-memory    the most device memory that was held, in bytes
    launches       how many kernels were launched
    copies         how many copies and fills were issued
    kernel-inputs  a digest of every value that a kernel read
    exit           the exit status, or what else ended the program
    violation      a race, a use of freed memory or a crash
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def of(self, *kinds: str) -> list[str]:
        prefixes = tuple(kind + " " for kind in kinds)
        return [line for line in self._lines if line.startswith(prefixes)]

    def split_at_report(self) -> tuple[Trace, Trace]:
        """A handler that leaves without a word reports by leaving."""
        first = next((index for index, line in enumerate(self._lines)
                      if line.startswith(("report ", "leaving "))),
                     len(self._lines))
        return Trace(self._lines[:first]), Trace(self._lines[first:])

    def numbers(self, kind: str) -> list[list[int]]:
        return [[int(word) for word in line.split()[1:]]
                for line in self.of(kind)]

    def clocks(self) -> list[Instant]:
        return [Instant(*numbers) for numbers in self.numbers("clock")]

    def intervals(self) -> list[tuple[Instant, Instant]]:
        width = len(Instant._fields)
        return [(Instant(*numbers[:width]), Instant(*numbers[width:]))
                for numbers in self.numbers("interval")]
