#!/usr/bin/env python3
"""Measures the overhead and the accuracy of `gsohc profile`. Needs a GPU."""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from scaling import print_row

SOURCE = Path(__file__).resolve().with_suffix(".cu")
# A kernel of this size takes about 100 microseconds on an H100.
LARGE = 29_000_000


@dataclass
class Case:
    title: str
    arguments: tuple[str, int, int, int]
    options: tuple[str, ...] = ()


CALLS_ONLY, TRANSFERS = "--calls-only", "--transfers"
CASES = [
    Case("Long kernel, wait", ("waits", LARGE, 2000, 1),
         (TRANSFERS, CALLS_ONLY)),
    Case("Kernel ten times as long, wait", ("waits", 10 * LARGE, 200, 1)),
    Case("Long kernel, no wait", ("queue", LARGE, 2000, 1)),
    Case("Long kernel, wait, 4 threads", ("waits", LARGE, 500, 4)),
    Case("Long kernel, malloc, free", ("frees", LARGE, 500, 1)),
    Case("Long kernel, 111 MiB up and down", ("copies", LARGE, 10, 1),
         (TRANSFERS,)),
    Case("Short kernel, 1 MiB up and down", ("copies", 1 << 18, 1000, 1),
         (TRANSFERS,)),
    Case("Empty kernel, wait", ("waits", 256, 20000, 1), (CALLS_ONLY,)),
    Case("Empty kernel, no wait", ("queue", 256, 60000, 1)),
]


@dataclass
class Run:
    """Nanoseconds. The last two are by line."""
    whole: int
    loop: int
    clocked: dict[str, int]
    profiled: Counter[str]


def run(command: list[str], directory: Path) -> Run:
    profile = directory / "gsohc-profile.json"
    profile.unlink(missing_ok=True)
    start = time.monotonic_ns()
    output = subprocess.run(command, cwd=directory, check=True, text=True,
                            capture_output=True).stdout
    whole = time.monotonic_ns() - start
    clocked = json.loads(output)
    profiled: Counter[str] = Counter()
    if profile.exists():
        for site in json.loads(profile.read_text())["sites"]:
            line = str(site["stack"][0]["line"]) if site["stack"] else ""
            if line in clocked and "blocked_ns" in site["cost"]:
                profiled[line] += site["cost"]["blocked_ns"]
    return Run(whole, clocked.pop("loop"), clocked, profiled)


def ratios(pairs: list[tuple[int, int]]) -> str:
    if not all(base for _, base in pairs):
        return "-"
    values = [value / base for value, base in pairs]
    return f"{median(values):.3f} ({min(values):.2f} to {max(values):.2f})"


def report(case: Case, option: str, plain: list[Run], runs: list[Run]) -> None:
    def blocked(profiled: Run, clock: Run) -> tuple[int, int]:
        return (profiled.profiled.total(),
                sum(clock.clocked[line] for line in profiled.profiled))

    pairs = list(zip(runs, plain))
    step = median(p.loop for p in plain) / case.arguments[2] / 1000
    fixed = median(r.whole - r.loop - p.whole + p.loop for r, p in pairs)
    print_row([case.title, option, f"{step:.1f}",
               ratios([(r.loop, p.loop) for r, p in pairs]),
               f"{fixed / 1e6:.0f}",
               ratios([blocked(r, r) for r in runs]),
               ratios([blocked(r, p) for r, p in pairs])])


def benchmark(gsohc: Path, program: Path, case: Case, repeats: int) -> None:
    command = [str(program), *map(str, case.arguments)]
    plain: list[Run] = []
    runs: dict[str, list[Run]] = {o: [] for o in ("", *case.options)}
    for _ in range(repeats):
        plain.append(run(command, program.parent))
        for option, done in runs.items():
            done.append(run([str(gsohc), "profile", *option.split(), "--",
                             *command], program.parent))
    for option, done in runs.items():
        report(case, option, plain, done)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build-release"),
                        help="gsohc's build directory (default: build)")
    parser.add_argument("--repeats", type=int, default=5,
                        help="runs of each kind, taken in turn (default: 5)")
    options = parser.parse_args()
    gsohc = options.build.resolve() / "bin/gsohc"
    if not gsohc.exists():
        parser.error(f"{gsohc} is missing; scripts/run builds it")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    columns = ["Loop", "Option", "Iteration (us)", "Loop time / plain",
               "Added outside the loop (ms)", "Blocked / clock",
               "Blocked / plain clock"]
    with tempfile.TemporaryDirectory() as name:
        program = Path(name) / "loops"
        subprocess.run(["nvcc", "-O2", "-g", "-arch=native", SOURCE, "-o",
                        program], check=True)
        print_row(columns)
        print_row(["---"] * len(columns))
        for case in CASES:
            benchmark(gsohc, program, case, options.repeats)


if __name__ == "__main__":
    main()
