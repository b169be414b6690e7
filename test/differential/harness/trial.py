"""Gets every edit that the product can make to a program, and judges each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from .comparison import compare
from .contract import Breach, Kind
from .fixes import ConflictingFixes, Fix, apply_fixes
from .product import Fixer, Outcome
from .sources import Sources
from .toolchain import Toolchain, ToolFailure

MAX_EDITING_RUNS = 3


@dataclass(frozen=True)
class Settings:
    tools: Toolchain
    fixer: Fixer
    checks: str = "cuda-*"
    # Run alone even where they add no fix to those of the other checks.
    checks_alone: tuple[str, ...] = ("cuda-early-sync", "cuda-redundant-sync")
    subsets: int = 1
    faults: int = 8


class Failure(NamedTuple):
    breach: Breach
    # How the edit came about.
    origin: str
    edit: Sources


@dataclass
class Trial:
    original: Sources
    fixes: Sequence[Fix] = ()
    # Each distinct edit, and how it first came about.
    edits: dict[Sources, str] = field(default_factory=dict)
    failure: Failure | None = None

    def fail(self, breach: Breach, origin: str, edit: Sources) -> None:
        self.failure = self.failure or Failure(breach, origin, edit)

    def note(self, edit: Sources, origin: str) -> None:
        if edit != self.original:
            self.edits.setdefault(edit, origin)

    def accept(self, given: Sources, outcome: Outcome | ToolFailure,
               origin: str) -> Sources:
        """Returns the program as the product left it."""
        if isinstance(outcome, Outcome):
            self.note(outcome.fixed, origin)
            return outcome.fixed
        rejected = given != self.original and "error:" in str(outcome)
        kind = Kind.COMPILES if rejected else Kind.CRASH
        self.fail(Breach(kind, str(outcome)), origin, given)
        return given


def _fix_until_settled(settings: Settings, trials: Sequence[Trial]) -> None:
    changing = [(trial, trial.original) for trial in trials]
    for number in range(1, MAX_EDITING_RUNS + 2):
        outcomes = settings.fixer.fix(
            [given for _, given in changing], settings.checks)
        previous, changing = changing, []
        for (trial, given), outcome in zip(previous, outcomes):
            if number == 1 and isinstance(outcome, Outcome):
                trial.fixes = outcome.fixes
            fixed = trial.accept(given, outcome, f"run {number} of --fix")
            if fixed != given:
                changing.append((trial, fixed))
    for trial, latest in changing:
        trial.fail(Breach(Kind.SETTLES, "the program is still changing"),
                   f"run {MAX_EDITING_RUNS + 1} of --fix", latest)


def _fix_with_each_check(settings: Settings, trials: Sequence[Trial]) -> None:
    def checks_for(trial: Trial) -> set[str]:
        fixing = {fix.check for fix in trial.fixes}
        # A check that made all the fixes has as good as run alone.
        return {check for check in (*settings.checks_alone, *fixing)
                if {check} != fixing}

    for check in sorted({c for trial in trials for c in checks_for(trial)}):
        chosen = [trial for trial in trials if check in checks_for(trial)]
        outcomes = settings.fixer.fix([t.original for t in chosen], check)
        for trial, outcome in zip(chosen, outcomes):
            trial.accept(trial.original, outcome, f"{check} alone")


def _apply_subsets(trial: Trial, count: int) -> None:
    dice, total = Random(trial.original.text()), len(trial.fixes)
    for _ in range(count if total > 1 else 0):
        chosen = sorted(dice.sample(range(total), dice.randrange(1, total)))
        origin = f"fixes {[index + 1 for index in chosen]} of {total}"
        try:
            trial.note(apply_fixes(
                trial.original, [trial.fixes[i] for i in chosen]), origin)
        except ConflictingFixes as conflict:
            trial.fail(Breach(Kind.TEXT, str(conflict)), origin,
                       trial.original)


def run_trials(settings: Settings, programs: Sequence[Sources]) -> list[Trial]:
    trials = [Trial(program) for program in programs]
    _fix_until_settled(settings, trials)
    _fix_with_each_check(settings, [trial for trial in trials if trial.edits])
    for trial in trials:
        _apply_subsets(trial, settings.subsets)

    # A program that the product leaves alone has nothing to be compared with.
    touched = [trial for trial in trials if trial.edits or trial.failure]
    verdicts = compare(
        settings.tools, {t.original: list(t.edits) for t in touched},
        settings.faults)
    for trial in touched:
        # A changed behaviour, or a bad original, outranks any other failure.
        if found := verdicts[trial.original]:
            edit, breach = min(
                found.items(), key=lambda item: item[1].kind is Kind.WARNS)
            trial.failure = Failure(
                breach, trial.edits.get(edit, "no edit"), edit)
    return trials
