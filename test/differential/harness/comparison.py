"""Chooses the runs that show whether an edit keeps a program's behaviour."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from generator.resources import INPUTS

from .contract import (
    OUTPUT, Breach, Kind, compare_failed_calls, compare_runs, compare_text)
from .execution import Executor, builds_of
from .faults import (
    Traces, candidate_faults, compare_faulty_runs, handled_faults)
from .sources import Sources
from .toolchain import Toolchain
from .trace import Run, Trace

# For an original, what is wrong with it or with each of its edits.
Verdicts = dict[Sources, Breach]
Plans = dict[Sources, list[Run]]

# The bytes in which cuda-fragmented-transfer.Fix gathers downloads.
_GATHER_BUFFER = 4096


class _Laboratory:
    """Runs programs, and keeps their traces."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.traces: dict[Sources, dict[Run, Trace]] = defaultdict(dict)

    def run(self, plans: Plans) -> None:
        for (program, run), trace in self.executor.run(
                (program, run) for program, runs in plans.items()
                for run in runs if run not in self.traces[program]).items():
            self.traces[program][run] = trace


def _fault_free_runs(original: Sources) -> Iterator[Run]:
    """Only the earliest schedule detects races, so it gets every input."""
    dice = Random(original.text())
    for second in builds_of(original):
        for arguments in INPUTS:
            yield Run(arguments, second)
        yield Run(INPUTS[0], second, "latest")
        for schedule in ("reversed", "random"):
            yield Run(dice.choice(INPUTS), second, schedule,
                      dice.randrange(1, 1 << 30))


def _flaw_in_original(traces: Traces) -> str:
    for run, trace in traces.items():
        earliest = traces[Run(run.arguments, run.second_build)]
        if stopped := trace.of("violation"):
            return f"{stopped[0]} ({run.describe()})"
        if trace.of("report") and not trace.of("rejected"):
            return f"an error is reported ({run.describe()})"
        if trace.of(*OUTPUT, "exit") != earliest.of(*OUTPUT, "exit"):
            return f"the output depends on the schedule ({run.describe()})"
    return ""


def _compare_run(run: Run, before: Traces, after: Traces,
                 own_memory: int) -> Breach | None:
    if run.fault != "none":
        return compare_faulty_runs(run, before, after)
    if before[run].of("report"):
        return compare_failed_calls(before[run], after[run])
    return compare_runs(before[run], after[run], own_memory)


def _first_breach(lab: _Laboratory, original: Sources, edit: Sources,
                  runs: Sequence[Run]) -> Breach | None:
    if error := lab.executor.compile_error(edit):
        return Breach(Kind.COMPILES, error)
    own_memory = _GATHER_BUFFER * ("GatheredDownloads" in edit.text())
    for run in runs:
        if breach := _compare_run(
                run, lab.traces[original], lab.traces[edit], own_memory):
            return Breach(breach.kind, f"{breach.detail} ({run.describe()})")
    if new := lab.executor.warnings(edit) - lab.executor.warnings(original):
        return Breach(Kind.WARNS, min(new))
    return compare_text(original, edit)


def _add_faults(lab: _Laboratory, plans: Plans, count: int) -> None:
    candidates = {
        original: candidate_faults(
            {run: lab.traces[original][run]
             for run in runs if run.schedule == "earliest"},
            count, Random(original.text()))
        for original, runs in plans.items()}
    lab.run(candidates)
    for original, runs in candidates.items():
        plans[original] += handled_faults(
            runs, lab.traces[original], count, Random(original.text()))


def compare(tools: Toolchain, edits: Mapping[Sources, Sequence[Sources]],
            faults: int) -> dict[Sources, Verdicts]:
    """Up to `faults` launches of a program fail, and as many other calls."""
    verdicts: dict[Sources, Verdicts] = {original: {} for original in edits}
    with TemporaryDirectory() as folder:
        executor = Executor(tools, Path(folder), [
            *edits, *(edit for some in edits.values() for edit in some)])
        lab = _Laboratory(executor)
        plans = {original: list(_fault_free_runs(original))
                 for original in edits if not executor.compile_error(original)}
        lab.run(plans)
        for original in edits:
            if flaw := executor.compile_error(original) or _flaw_in_original(
                    lab.traces[original]):
                verdicts[original][original] = Breach(Kind.ORIGINAL, flaw)
                plans.pop(original, None)
        _add_faults(lab, plans, faults)

        pairs = [(original, edit)
                 for original in plans for edit in edits[original]]
        edit_plans: Plans = defaultdict(list)
        for original, edit in pairs:
            if not executor.compile_error(edit):
                edit_plans[edit] += plans[original]
        lab.run(edit_plans)

    for original, edit in pairs:
        if breach := _first_breach(lab, original, edit, plans[original]):
            verdicts[original][edit] = breach
    return verdicts
