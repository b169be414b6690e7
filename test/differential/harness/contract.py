"""What a fix has to keep, as comparisons of before and after."""

import operator
import re
from collections import Counter
from enum import Enum
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from .sources import Sources
from .trace import Instant, Trace

Region = tuple[Instant, Instant]

OUTPUT = ("output", "device-output", "file")
_SUCCESS = ["exit 0"]
# Fewer stores are bookkeeping, which no interval between events can show.
_STORES_OF_HOST_WORK = 32


class Kind(Enum):
    RESULTS = "results"
    MEASUREMENTS = "measurements"
    ERRORS = "errors"
    MEMORY = "memory"
    COMPILES = "compiles"
    WARNS = "warns"
    TEXT = "text"
    SETTLES = "settles"
    CRASH = "crash"
    # The original is at fault: a bug in the generator or in the oracle.
    ORIGINAL = "original"


class Breach(NamedTuple):
    kind: Kind
    detail: str


def _first_difference(before: Trace, after: Trace, *kinds: str) -> str:
    for old, new in zip_longest(before.of(*kinds), after.of(*kinds)):
        if old != new:
            return f"'{old}' became '{new}'"
    return ""


def _changed_measurement(before: Trace, after: Trace) -> str:
    # Duplicates may go, but without that, no copy enters or leaves a region.
    keeps_copies = (operator.eq if before.of("copies") == after.of("copies")
                    else operator.ge)

    def same_device_work(old: Instant, new: Instant) -> bool:
        return (
            old.finished == new.finished
            and keeps_copies(old.unfinished_copies, new.unfinished_copies)
            and old.unfinished_blocking_copies
            >= new.unfinished_blocking_copies)

    def same_region(was: Region, now: Region) -> bool:
        old, new = (Instant(*map(operator.sub, end, start))
                    for start, end in (was, now))
        return (all(map(same_device_work, was, now))
                and (old.host_stores, old.issued)
                == (new.host_stores, new.issued)
                and keeps_copies(old.copies, new.copies))

    for old, new in zip(before.clocks(), after.clocks()):
        if not same_device_work(old, new) or old.issued != new.issued:
            return f"a clock read at {old} is now at {new}"
    for was, now in chain(
            zip(pairwise(before.clocks()), pairwise(after.clocks())),
            zip(before.intervals(), after.intervals())):
        if not same_region(was, now):
            return f"the interval {was} is now {now}"
    if len(before.of("clock", "interval")) != len(
            after.of("clock", "interval")):
        return "the number of measurements changed"
    for [was_inside], [inside] in zip(before.numbers("host-phase"),
                                      after.numbers("host-phase")):
        if was_inside - inside >= _STORES_OF_HOST_WORK:
            return "host work may now run ahead of the event that times it"
    return ""


def compare_runs(before: Trace, after: Trace,
                 own_memory: int = 0) -> Breach | None:
    """`own_memory` is what a fix is meant to allocate on the device."""
    if stopped := after.of("violation", "report"):
        return Breach(Kind.RESULTS, stopped[0])
    # A changed measurement also changes the output, so it goes first.
    if change := _changed_measurement(before, after):
        return Breach(Kind.MEASUREMENTS, change)
    if change := _first_difference(
            before, after, *OUTPUT, "launches", "kernel-inputs", "exit"):
        return Breach(Kind.RESULTS, change)
    if any(now > was + own_memory for [was], [now] in zip(
            before.numbers("peak-memory"), after.numbers("peak-memory"))):
        return Breach(
            Kind.MEMORY, _first_difference(before, after, "peak-memory"))
    return None


def _changed_handling(before: Trace, after: Trace, *output: str) -> str:
    if violation := after.of("violation"):
        return violation[0]
    if (before.of("report") and not after.of("report")
            and after.of("exit") == _SUCCESS):
        return "the fault is not reported"
    if change := _first_difference(before, after, "exit"):
        return change

    # Against the whole original run, as a check that only logs guards nothing.
    unreported, reported = after.split_at_report()
    for kinds, what in [(("spoilt",), "a result is used"),
                        (("clock", "interval"), "a clock is read")]:
        if len(unreported.of(*kinds)) > len(before.of(*kinds)):
            return f"{what} before the fault is reported"

    was_unreported, was_reported = before.split_at_report()
    early, was_early = unreported.of(*output), was_unreported.of(*output)
    late, was_late = reported.of(*output), was_reported.of(*output)
    # What a failed device leaves in a buffer is undefined.
    if reported.of("spoilt") and len(late) == len(was_late):
        late = was_late
    # Hardware may report a fault at any call, so an earlier report is fine.
    gives_up = after.of("leaving") and after.of("exit") != _SUCCESS
    if (after.of("report") or gives_up) and late == was_late:
        was_early = was_early[:len(early)]
    return _first_difference(
        Trace(was_early + was_late), Trace(early + late), *output)


def compare_failed_calls(before: Trace, after: Trace) -> Breach | None:
    """The same allocation, copy or empty launch has failed in both."""
    change = _changed_handling(before, after, *OUTPUT)
    return Breach(Kind.ERRORS, change) if change else None


def compare_device_faults(before: Trace, after: Trace,
                          fault_free: Trace) -> Breach | None:
    """`before` has noticed the fault. `after` may do so later."""
    if after.of("exit") == fault_free.of("exit") != _SUCCESS:
        # It gives up for a reason of its own, and need not report first.
        return None
    # The oracle runs the kernels that a fault stops, so their output is void.
    change = _changed_handling(before, after, "output", "file")
    return Breach(Kind.ERRORS, change) if change else None


def compare_text(before: Sources, after: Sources) -> Breach | None:
    def comments(text: str) -> Counter[str]:
        return Counter(re.findall(r"//[^\r\n]*", text))

    def line_endings(text: str) -> set[str]:
        return set(re.findall(r"\r\n|\r|\n", text))

    if lost := comments(before.text()) - comments(after.text()):
        return Breach(Kind.TEXT, f"the comment '{min(lost)}' is lost")
    for (name, old), (_, new) in zip(before.files, after.files):
        if line_endings(old) != line_endings(new):
            return Breach(Kind.TEXT, f"the line endings of {name} changed")
    return None
