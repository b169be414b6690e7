#!/usr/bin/env python3
"""Measures what the fixes gain on the programs in examples/gains.

`fix` writes the programs to FOLDER/before and, fixed, to FOLDER/after.
`measure` builds and runs them, and prints the tables of docs/results.md. The
first needs gsohc and the second a GPU, so they can run on different machines.
"""

import argparse
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from before_after import Method, Run, figure, pattern, row

REPOSITORY = Path(__file__).resolve().parents[1]
EXAMPLES = REPOSITORY / "examples/gains"
FLAGS = ["-O2", "-std=c++17"]
BOTH, HOST, DEVICE = (pattern(rf"^{name}: (\S+)")
                      for name in ("time", "host", "device"))
# The checks whose fixes each program got.
CHECKS = "checks.json"


def sources(tree: Path, name: str) -> list[Path]:
    """A program is a file, or a folder."""
    return sorted([*tree.glob(f"{name}.cu"), *tree.glob(f"{name}/*.c*")])


def fix(options: argparse.Namespace) -> None:
    def fixing_checks(name: str) -> list[str]:
        done = subprocess.run(
            [options.gsohc, "check", "--whole-program", "--fix",
             "--format=json", *sources(options.folder / "after", name), "--",
             *FLAGS], stdout=subprocess.PIPE)
        if done.returncode != 1:
            raise ValueError(f"gsohc exited with {done.returncode} on {name}")
        return sorted({found["check"] for found
                       in json.loads(done.stdout)["findings"] if found["fix"]})

    for tree in "before", "after":
        shutil.copytree(EXAMPLES, options.folder / tree, dirs_exist_ok=True)
    names = sorted(path.stem for path in EXAMPLES.iterdir()
                   if sources(EXAMPLES, path.stem))
    (options.folder / CHECKS).write_text(
        json.dumps({name: fixing_checks(name) for name in names}))


def build(tree: Path, name: str) -> Path:
    program = tree / f"{name}.out"
    subprocess.run(["nvcc", *FLAGS, "-arch=native", *sources(tree, name), "-o",
                    program], check=True)
    return program


def overlap(after: list[Run]) -> list[str]:
    """With full overlap, the two parts take as long as the longer one."""
    host, device, both = (median(run.reported(timer) for run in after)
                          for timer in (HOST, DEVICE, BOTH))
    return [figure(host), figure(device), figure(both),
            f"{(host + device) / max(host, device):.2f}",
            f"{(host + device) / both:.2f}", f"{max(host, device) / both:.1%}"]


def measure(options: argparse.Namespace) -> None:
    checks = json.loads((options.folder / CHECKS).read_text())
    with ThreadPoolExecutor() as pool:
        builds = {name: [pool.submit(build, options.folder / tree, name)
                         for tree in ("before", "after")] for name in checks}
    method = Method(BOTH, options.runs, masks=[HOST, DEVICE])
    overlaps = []
    print("| Program | Check | GPU phase, before | After | Speed-up "
          "| Process, before | After | Speed-up | Output |\n"
          "|---|---|---|---|--:|---|---|--:|---|")
    for name, built in builds.items():
        before, after = method.alternate(*(job.result() for job in built))
        print(row(name, ", ".join(f"`{check}`" for check in checks[name]),
                  *method.cells(before, after)), flush=True)
        if after[0].reported(HOST):
            overlaps.append(row(name, *overlap(after)))
    print("\n| Program | Host alone | Device alone | Both, fixed | Limit "
          "| Reached | Share |\n|---|--:|--:|--:|--:|--:|--:|", *overlaps,
          sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="fix|measure")
    fixing, measuring = map(commands.add_parser, ("fix", "measure"))
    for command, action in (fixing, fix), (measuring, measure):
        command.set_defaults(action=action)
        command.add_argument("folder", type=Path, metavar="FOLDER")
    fixing.add_argument("--gsohc",
                        default=REPOSITORY / "build-release/bin/gsohc")
    measuring.add_argument("--runs", type=int, default=7, metavar="N",
                           help="of each build (default: %(default)s)")
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        print(f"gains: {error}", file=sys.stderr)
        sys.exit(2)
