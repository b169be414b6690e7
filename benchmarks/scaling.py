#!/usr/bin/env python3
"""Measures how gsohc's time and memory grow with the size of its input.

It fails if a check misses one of the waits that the input is known to have.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import generate

COLUMNS = ["Input", "Size", "Step", "Wall (s)", "CPU (s)", "Growth",
           "Peak (MiB)"]


@dataclass
class Shape:
    generator: generate.Generator
    sizes: list[int]
    flags: list[str]


SHAPES = {
    "call-graph": Shape(generate.call_graph, [10, 16, 30], []),
    "statements": Shape(generate.long_function, [500, 5000], []),
    "streams": Shape(generate.streams, [200, 2000], []),
    "application": Shape(generate.application, [200, 2000],
                         ["--whole-program"]),
    "library": Shape(generate.library, [200, 2000], []),
}


@dataclass
class Usage:
    wall: float
    cpu: float
    mebibytes: float
    output: str


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def measure(command: list[str], root: Path) -> Usage:
    """CPU time counts all processes; the peak is that of the largest."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=root, stdout=output,
                                   stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode not in (0, 1):
        sys.exit(f"gsohc failed:\n{text}")
    return Usage(wall, usage.ru_utime + usage.ru_stime,
                 usage.ru_maxrss / 1024, text)


def run_steps(gsohc: Path, project: generate.Project,
              flags: list[str]) -> dict[str, Usage]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)

        def run(subcommand: str) -> Usage:
            return measure([str(gsohc), subcommand, "-p", ".", *flags], root)

        generate.write(project, root)
        steps = {"first check": run("check")}
        found = steps["first check"].output.count("[cuda-redundant-sync]")
        if found != project.redundant_waits:
            sys.exit(f"gsohc found {found} of {project.redundant_waits} waits")
        if len(project.sources) > 1:
            steps["index, no change"] = run("index")
            edited = root / generate.source_name(len(project.sources) // 2)
            with edited.open("a") as source:
                source.write("\nint added() { return 1; }\n")
            steps["index, one edit"] = run("index")
        return steps


def benchmark(gsohc: Path, name: str, sizes: list[int], jobs: int) -> None:
    """Growth is the CPU time over that of the same step at the first size."""
    shape = SHAPES[name]
    first: dict[str, float] = {}
    for size in sizes:
        steps = run_steps(gsohc, shape.generator(size),
                          [f"-j{jobs}", *shape.flags])
        for step, used in steps.items():
            growth = used.cpu / first.setdefault(step, used.cpu)
            print_row([name, str(size), step, f"{used.wall:.2f}",
                       f"{used.cpu:.2f}", f"{growth:.1f}",
                       f"{used.mebibytes:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int,
                        help="default: those that each input comes with")
    parser.add_argument("--input", action="append", choices=SHAPES,
                        help="may be repeated (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build-release"),
                        help="gsohc's build directory (default: %(default)s)")
    parser.add_argument("-j", "--jobs", type=int, default=0,
                        help="threads (default: one per core)")
    options = parser.parse_args()
    gsohc = options.build.resolve() / "bin/gsohc"
    if not gsohc.exists():
        parser.error(f"{gsohc} is missing; scripts/run builds it")
    if min(options.sizes, default=1) < 1:
        parser.error("a size is at least 1")

    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    for name in options.input or SHAPES:
        benchmark(gsohc, name, options.sizes or SHAPES[name].sizes,
                  options.jobs)


if __name__ == "__main__":
    main()
