#!/usr/bin/env python3
"""Puts mistakes into generated programs, and checks on the oracle that the
opt-in fixes of cuda-missing-sync and cuda-default-stream mend them.

Exits with 1 if too few are mended, and with 2 if a fixed program does not
compile or the script cannot run.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from campaign import SEEDS_PER_BATCH, seed_range
from generator.generate import generate
from generator.mutate import (
    FORGETFUL, Mistake, delete_wait, forget_stream, mutate)
from harness.fixes import Fix, apply_fixes
from harness.product import Product
from harness.races import find_races
from harness.sources import Sources
from harness.toolchain import Toolchain, ToolFailure
from harness.trial import MAX_EDITING_RUNS

# The program of each seed.
Programs = Mapping[int, Sources]


def insert_waits(tools: Toolchain, racy: Programs) -> Programs:
    """One wait may have served work on several streams, so this repeats."""
    check = "cuda-missing-sync"
    product = Product(tools, (f"{check}.Fix",))
    fixed: dict[int, Sources] = {}
    for _ in range(MAX_EDITING_RUNS):
        outcomes = product.outcomes(list(racy.values()), check)
        racy = {seed: outcomes[program].fixed
                for seed, program in racy.items() if outcomes[program].fixes}
        fixed.update(racy)
    return fixed


def is_at_mistake(program: Sources, fix: Fix) -> bool:
    path, offset, length, _ = fix.replacements[0]
    text = dict(program.files)[path.name]
    return FORGETFUL in text[text.rfind("\n", 0, offset):
                             text.find("\n", offset + length)]


def add_streams(tools: Toolchain, racy: Programs) -> Programs:
    """Leaves the other calls, which use the default stream on purpose."""
    check = "cuda-default-stream"
    outcomes = Product(tools, (f"{check}.Fix",)).outcomes(
        list(racy.values()), check)
    return {seed: apply_fixes(program, [fix])
            for seed, program in racy.items()
            for fix in outcomes[program].fixes if is_at_mistake(program, fix)}


def try_seeds(tools: Toolchain, seeds: range, mistake: Mistake,
              output: Path | None) -> Counter[str]:
    # Few of the other episodes have a stream to forget.
    episodes = ("*" if mistake is delete_wait else
                "asynchronous-pipeline,hand-over-between-streams")
    mutants = {seed: Sources.of(mutant).whole() for seed in seeds
               if (mutant := mutate(generate(seed, episodes=episodes),
                                    mistake, seed))}
    races = find_races(tools, list(mutants.values()))
    racy = {seed: mutant for seed, mutant in mutants.items() if mutant in races}
    repair = insert_waits if mistake is delete_wait else add_streams
    fixed = repair(tools, racy)
    left = find_races(tools, list(fixed.values()))
    for seed, program in fixed.items():
        if program in left:
            print(f"seed {seed}: {mistake.__name__}: {left[program]}")
            if output:
                folder = output / f"{mistake.__name__}-{seed}"
                racy[seed].write(folder / "before")
                program.write(folder / "after")
    return Counter(races=len(racy), fixed=len(fixed),
                   mended=len(fixed) - len(left))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    Toolchain.add_options(parser)
    add = parser.add_argument
    add("--seeds", type=seed_range, default="0:1000", metavar="FIRST[:END]",
        help="one seed, or a range that excludes END")
    add("--min-share", type=float, default=1, metavar="SHARE",
        help="fail if a smaller share of the fixed programs is race-free")
    add("--output", type=Path,
        help="a new folder for the fixed programs that still race")
    options = parser.parse_args()
    tools, seeds = Toolchain.from_options(options), options.seeds

    falls_short = False
    for mistake in (delete_wait, forget_stream):
        tally: Counter[str] = Counter()
        for start in range(0, len(seeds), SEEDS_PER_BATCH):
            tally += try_seeds(tools, seeds[start:start + SEEDS_PER_BATCH],
                               mistake, options.output)
        print(f"{mistake.__name__}: {tally['races']} programs race, "
              f"{tally['fixed']} get a fix, and {tally['mended']} of those "
              "are then race-free", flush=True)
        falls_short |= (
            tally["mended"] < options.min_share * max(tally["fixed"], 1))
    return int(falls_short)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ToolFailure) as error:
        print(f"repairs: {error}", file=sys.stderr)
        sys.exit(2)
