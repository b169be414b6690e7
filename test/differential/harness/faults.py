"""Chooses the calls that are made to fail, and judges the runs with them."""

from collections.abc import Mapping, Sequence
from random import Random

from .contract import Breach, compare_device_faults, compare_failed_calls
from .trace import FAILED_CALLS, Run, Trace

# The runs of one version of a program.
Traces = Mapping[Run, Trace]


def candidate_faults(traces: Traces, count: int, dice: Random) -> list[Run]:
    """`traces` has the fault-free runs under the earliest schedule."""
    launches = [run._replace(fault="execution", faulty_call=launch)
                for run, trace in traces.items()
                for launch in range(trace.numbers("launches")[0][0])]
    chosen = dice.sample(launches, min(count, len(launches)))
    rejected = [run._replace(fault="launch")
                for run in chosen[:max(1, count // 4)]]
    # Few calls have a handler worth running, so try all those of one run.
    run, trace = max(dice.sample(list(traces.items()), 2),
                     key=lambda pair: len(pair[1].of(*FAILED_CALLS)))
    return [*chosen, *rejected, *(
        run._replace(fault=kind, faulty_call=call)
        for kind in FAILED_CALLS for call in range(len(trace.of(kind))))]


def _path(trace: Trace) -> list[str]:
    """What shows the way that the host took. Printed times would not."""
    output = trace.of("output", "file")
    if trace.of("clock", "interval"):
        output = [str(len(output))]
    return output + trace.of(*FAILED_CALLS, "launches", "exit")


def _is_handled(run: Run, traces: Traces) -> bool:
    trace = traces[run]
    if trace.of("violation"):
        return False
    changes_course = _path(trace) != _path(traces[run.without_fault()])
    if run.fault in FAILED_CALLS:
        return changes_course and not trace.of("spoilt")
    return changes_course or bool(trace.of("report"))


def handled_faults(candidates: Sequence[Run], traces: Traces, count: int,
                   dice: Random) -> list[Run]:
    """A program that ignores a failure has no behaviour for a fix to keep."""
    handled = [run for run in candidates if _is_handled(run, traces)]
    calls = [run for run in handled if run.fault in FAILED_CALLS]
    dice.shuffle(calls)
    # Those that do more than report and leave come first.
    calls.sort(key=lambda run: traces[run].of("exit") == ["exit 1"])
    return [run for run in handled if run not in calls] + calls[:count]


def _fails_the_same_call(run: Run, before: Trace, after: Trace) -> bool:
    """Not if a fix has deleted or moved it, or one ahead of it."""
    old, new = before.of(run.fault), after.of(run.fault)
    failing, end = old[run.faulty_call], run.faulty_call + 1
    return old[:end] == new[:end] and old.count(failing) == new.count(failing)


def compare_faulty_runs(run: Run, before: Traces,
                        after: Traces) -> Breach | None:
    clean = run.without_fault()
    if run.fault not in FAILED_CALLS:
        return compare_device_faults(before[run], after[run], before[clean])
    if _fails_the_same_call(run, before[clean], after[clean]):
        return compare_failed_calls(before[run], after[run])
    return None
