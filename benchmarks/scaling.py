#!/usr/bin/env python3
"""Measures how gsohc's time and memory grow with the number of files."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import generate, source_name

COLUMNS = ["Files", "Step", "Wall (s)", "CPU (s)", "Peak (MiB)", "Summary"]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def measure(command: list[str], root: Path) -> list[str]:
    """CPU time counts all processes; the peak is that of the largest."""
    with tempfile.TemporaryFile("w+") as messages:
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=root, stderr=messages,
                                   stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        text = messages.read()
    if process.returncode not in (0, 1):
        sys.exit(f"gsohc failed:\n{text}")
    return [f"{wall:.2f}", f"{usage.ru_utime + usage.ru_stime:.2f}",
            f"{usage.ru_maxrss / 1024:.0f}",
            text.splitlines()[-1].removeprefix("gsohc: ")]


def benchmark(gsohc: Path, count: int, jobs: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)

        def step(title: str, subcommand: str) -> None:
            command = [str(gsohc), subcommand, "-p", ".", f"-j{jobs}",
                       "--whole-program"]
            print_row([str(count), title, *measure(command, root)])

        generate(root, count)
        step("first index", "index")
        step("index, no change", "index")
        with (root / source_name(count // 2)).open("a") as source:
            source.write("\nint added() { return 1; }\n")
        step("index, one edit", "index")
        step("check", "check")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000],
                        help="numbers of files (default: 200 2000)")
    parser.add_argument("--build", type=Path, default=Path("build-release"),
                        help="gsohc's build directory (default: build)")
    parser.add_argument("-j", "--jobs", type=int, default=0,
                        help="files to parse at once (default: one per core)")
    options = parser.parse_args()
    gsohc = options.build.resolve() / "bin/gsohc"
    if not gsohc.exists():
        parser.error(f"{gsohc} is missing; scripts/run builds it")
    if min(options.sizes) < 1:
        parser.error("a project needs at least one file")

    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    for count in options.sizes:
        benchmark(gsohc, count, options.jobs)


if __name__ == "__main__":
    main()
