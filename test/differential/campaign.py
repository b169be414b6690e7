#!/usr/bin/env python3
"""Checks that the fixes keep the behaviour of generated CUDA programs.

Exits with 0 if they all do, 1 if one does not, and 2 if it cannot run.
"""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from generator.episodes import episodes_matching
from generator.generate import generate
from generator.syntax import Program
from harness.product import Product
from harness.reproducer import save_reproducer
from harness.shrink import shrink
from harness.sources import Sources
from harness.toolchain import Toolchain
from harness.trial import Settings, Trial, run_trials

SEEDS_PER_BATCH = 50
PROGRAMS_PER_PROGRESS_LINE = 1000
# The other opt-in fixes are meant to change what a program does.
SWITCHES = ("cuda-pageable-async-copy.Fix", "cuda-unpinned-transfer.Fix")
TIMER_SWITCHES = (*SWITCHES, "cuda-early-sync.OverlapTimers")
REWRITE_SWITCHES = ("cuda-fragmented-transfer.Fix", "cuda-implicit-sync.Fix",
                    "cuda-launch-loop.Fix", "cuda-serialized-transfer.Fix")


@dataclass
class Tally:
    programs: int = 0
    fixed: int = 0
    edits: int = 0
    timers: int = 0
    fixes: Counter[str] = field(default_factory=Counter)
    # For each episode, the programs that have it and the failing ones.
    having: Counter[str] = field(default_factory=Counter)
    failing: Counter[str] = field(default_factory=Counter)
    failures: dict[int, Trial] = field(default_factory=dict)

    def add(self, seed: int, trial: Trial) -> None:
        self.programs += 1
        self.fixed += bool(trial.edits)
        self.edits += len(trial.edits)
        self.fixes.update(fix.check for fix in trial.fixes)
        self.timers += sum(
            any("cudaLaunchHostFunc" in edit.text for edit in fix.replacements)
            for fix in trial.fixes)
        self.having.update(set(trial.original.episodes))
        if trial.failure:
            self.failures[seed] = trial
            self.failing.update(set(trial.original.episodes))

    def summary(self) -> str:
        return (f"{self.programs} programs, {self.fixed} with a fix "
                f"({self.fixed / self.programs:.1%}), {self.edits} edited "
                f"versions run, {len(self.failures)} failed")


def seed_range(text: str) -> range:
    first, separator, end = text.partition(":")
    seeds = range(int(first), int(end) if separator else int(first) + 1)
    if not seeds:
        raise argparse.ArgumentTypeError(f"{text} holds no seed")
    return seeds


def episode_globs(text: str) -> str:
    for glob in text.split(","):
        if not episodes_matching(glob):
            raise argparse.ArgumentTypeError(
                f"{glob} matches none of {', '.join(episodes_matching('*'))}")
    return text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    Toolchain.add_options(parser)
    add = parser.add_argument
    add("--seeds", type=seed_range, default="0:10000", metavar="FIRST[:END]",
        help="one seed, or a range that excludes END")
    add("--episodes", type=episode_globs, default="*", metavar="GLOB[,GLOB]",
        help="generate only these episodes")
    add("--jobs", type=int, default=os.cpu_count(), help="worker processes")
    add("--stop-at-first-failure", action="store_true",
        help="start no more programs once one has failed")
    add("--output", type=Path, help="for reproducers, if not BUILD/findings")
    add("--shrink", type=int, default=5, metavar="N",
        help="shrink the first N failures")
    add("--subsets", type=int, default=Settings.subsets, metavar="N",
        help="random subsets of each program's fixes")
    add("--faults", type=int, default=Settings.faults, metavar="N",
        help="make N launches of each program fail, and N other calls")
    add("--min-fixed-share", type=float, default=0, metavar="SHARE",
        help="fail if a smaller share of the programs gets a fix")
    add("--real-headers", action="store_true",
        help="use the toolkit's headers and the C++ library; much slower")
    add("--timers", action="store_true",
        help="test the fix that overlaps timers, on programs full of them")
    add("--rewrites", action="store_true",
        help="test the opt-in fixes that rewrite loops; use it with the "
        "episodes opt-in-*")
    return parser.parse_args()


def program_of(tools: Toolchain, episodes: str, seed: int) -> Program:
    return generate(seed, tools.real_headers, tools.overlaps_timers, episodes)


def try_seeds(settings: Settings, episodes: str,
              seeds: range) -> dict[int, Trial]:
    programs = [Sources.of(program_of(settings.tools, episodes, seed))
                for seed in seeds]
    return dict(zip(seeds, run_trials(settings, programs)))


def shrink_seed(settings: Settings, episodes: str, seed: int,
                trial: Trial) -> Trial:
    return shrink(settings, program_of(settings.tools, episodes, seed), trial)


def search(settings: Settings, options: argparse.Namespace) -> Tally:
    seeds, tally = options.seeds, Tally()
    batches = [seeds[start:start + SEEDS_PER_BATCH]
               for start in range(0, len(seeds), SEEDS_PER_BATCH)]
    with ProcessPoolExecutor(options.jobs) as pool:
        for trials in pool.map(
                partial(try_seeds, settings, options.episodes), batches):
            for seed, trial in trials.items():
                tally.add(seed, trial)
                if trial.failure:
                    (kind, detail), origin, _ = trial.failure
                    save_reproducer(
                        settings.tools, trial, options.output / f"seed-{seed}")
                    print(f"seed {seed}: {kind.value}: {origin}: "
                          f"{detail.splitlines()[0]} "
                          f"[{' '.join(trial.original.episodes)}]", flush=True)
            if tally.failures and options.stop_at_first_failure:
                pool.shutdown(cancel_futures=True)
                break
            if tally.programs % PROGRAMS_PER_PROGRESS_LINE == 0:
                print(f"so far: {tally.summary()}", flush=True)
    return tally


def shrink_failures(settings: Settings, options: argparse.Namespace,
                    failures: dict[int, Trial]) -> None:
    seeds = list(failures)[:options.shrink]
    with ProcessPoolExecutor(options.jobs) as pool:
        for seed, small in zip(seeds, pool.map(
                partial(shrink_seed, settings, options.episodes), seeds,
                failures.values())):
            folder = options.output / f"seed-{seed}"
            save_reproducer(settings.tools, small, folder)
            print(f"shrunk: {folder}", flush=True)


def main() -> int:
    options = parse_options()
    options.output = options.output or options.build / "findings"
    # The classes that rewrites add do host work of their own, so for them too
    # the clocks count kernels alone.
    tools = replace(Toolchain.from_options(options),
                    real_headers=options.real_headers,
                    overlaps_timers=options.timers or options.rewrites)
    switches = (*(TIMER_SWITCHES if options.timers else SWITCHES),
                *(REWRITE_SWITCHES if options.rewrites else ()))
    with TemporaryDirectory() as folder:
        tools = tools.snapshot(Path(folder))
        settings = Settings(tools, Product(tools, switches),
                            subsets=options.subsets, faults=options.faults)
        start = time.monotonic()
        tally = search(settings, options)
        print(f"{tally.summary()}, in {time.monotonic() - start:.0f} s")
        for check, count in sorted(tally.fixes.items()):
            print(f"{check}: {count} fixes", flush=True)
        for name, count in tally.failing.most_common():
            print(f"{name}: {count} of {tally.having[name]} programs fail")
        if options.timers:
            print(f"{tally.timers} fixes let a stream stop a timer")
        shrink_failures(settings, options, tally.failures)

    if tally.failures:
        print(f"the reproducers are in {options.output}")
        return 1
    if tally.fixed < options.min_fixed_share * tally.programs:
        print(f"under {options.min_fixed_share:.0%} of the programs got a fix")
        return 1
    return int(options.timers and not tally.timers)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        print(f"campaign: {error}", file=sys.stderr)
        sys.exit(2)
