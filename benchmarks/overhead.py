#!/usr/bin/env python3
"""Measures what the cuda-* checks add to clang-tidy's time and peak memory.

Each file is parsed by clang-tidy alone, with a check that does nothing, and
with the module and all its checks, which analyse it without an index. The two
run at once on one core, so that other load slows both alike, and their CPU
times are compared. Of several such pairs, the median is kept.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from surveying.projects import DATABASE, Command, find_projects
from surveying.running import parts_of
from surveying.tables import Row, table

REPOSITORY = Path(__file__).resolve().parents[1]
# clang-tidy needs a check. This one matches nothing in C or C++.
IDLE_CHECK = "objc-forbidden-subclassing"
# The module gives clang-tidy these itself.
HOST_SIDE = ["--extra-arg=--cuda-host-only", "--extra-arg=-Qunused-arguments",
             "--extra-arg=-Wno-unknown-cuda-version"]


@dataclass
class Usage:
    seconds: float
    mebibytes: float


def start(command: list[str]) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(command, stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL)


def finish(process: "subprocess.Popen[bytes]") -> Usage:
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def measure(command: Command, gsohc: Path, parts: dict[str, str],
            runs: int) -> list[Usage]:
    """Gives the usage without and with the module, or nothing on a failure."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, DATABASE).write_text(json.dumps([command]))
        if subprocess.run([gsohc, "compdb", "-p", folder],
                          stderr=subprocess.DEVNULL).returncode:
            return []
        config = {"InheritParentConfig": True,
                  "CheckOptions": {"gsohc.IndexDirectory": f"{folder}/none"}}
        shared = ["--quiet", "--warnings-as-errors=-*", f"-p={folder}/.gsohc",
                  f"--config={json.dumps(config)}", path_of(command)]
        variants = [[f"--checks=-*,{IDLE_CHECK}", *HOST_SIDE],
                    ["--checks=-*,cuda-*", f"--load={parts['module']}"]]
        pairs = []
        for _ in range(runs):
            both = [start([parts["clang-tidy"], *flags, *shared])
                    for flags in variants]
            pairs.append([finish(process) for process in both])
            if any(process.returncode < 0 for process in both):
                raise ValueError(f"clang-tidy crashed on {path_of(command)}")
            if any(process.returncode for process in both):
                return []
    pairs.sort(key=lambda pair: pair[1].seconds / pair[0].seconds)
    return pairs[len(pairs) // 2]


def path_of(command: Command) -> str:
    return os.path.normpath(os.path.join(command["directory"], command["file"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", type=Path, nargs="+", help="as for survey.py")
    add("--gsohc", type=Path,
        default=REPOSITORY / "build-release/bin/gsohc")
    add("--files", default="", metavar="TEXT", help="only paths that hold it")
    add("--sample", type=int, metavar="N",
        help="stop after so many files that parse, in a random order")
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--runs", type=int, default=3, choices=range(1, 101), metavar="N",
        help="pairs for each file (default: %(default)s)")
    options = parser.parse_args()

    commands = {path_of(command): command
                for project in find_projects(options.paths)
                for command in project.commands}
    files = sorted(file for file in commands if options.files in file)
    random.Random(options.seed).shuffle(files)
    parts = parts_of(options.gsohc)
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    rows: list[Row] = []
    times, memories = [], []
    for file in files:
        if len(rows) == options.sample:
            break
        usages = measure(commands[file], options.gsohc, parts, options.runs)
        print(file + ("" if usages else " does not parse"), file=sys.stderr)
        if usages:
            alone, checked = usages
            times.append(checked.seconds / alone.seconds - 1)
            memories.append(checked.mebibytes / alone.mebibytes - 1)
            rows.append((file, f"{alone.seconds:.2f}", f"{times[-1]:+.1%}",
                         f"{alone.mebibytes:.0f}", f"{memories[-1]:+.1%}"))
    if not rows:
        raise ValueError("no file parses")
    header = ["File", "Seconds alone", "Added", "MiB alone", "Added"]
    print(table("Files", header,
                (row for _, row in sorted(zip(times, rows), reverse=True)))
          + table(f"Added, over {len(rows)} files", ["To", "Median", "Worst"],
                  [(name, f"{median(added):+.1%}", f"{max(added):+.1%}")
                   for name, added in (("CPU time", times),
                                       ("Peak memory", memories))]).rstrip())


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        print(f"overhead: {error}", file=sys.stderr)
        sys.exit(2)
