#!/usr/bin/env python3
"""Compares the gains that a profile predicts with what the fixes save.

Each FOLDER is a project with the fixes.json of `gsohc try --export`, and with
the command that runs its program in run.txt. `measure` needs a GPU: it records
a profile, and times the program with each fix alone. `compare` needs gsohc.
"""

import argparse
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
PROFILE, TIMES = "gsohc-profile.json", "times.json"
PATIENCE_SECONDS = 20


def read(file: Path) -> Any:
    return json.loads(file.read_text())


def command_of(folder: Path) -> list[str]:
    return shlex.split((folder / "run.txt").read_text())


def copy_with_fix(folder: Path, fix: Any, copy: Path) -> Path:
    shutil.copytree(folder, copy)
    for edit in sorted(fix["edits"], key=itemgetter("offset"), reverse=True):
        text = bytearray((copy / edit["file"]).read_bytes())
        end = edit["offset"] + edit["length"]
        text[edit["offset"]:end] = edit["text"].encode()
        (copy / edit["file"]).write_bytes(text)
    return copy


def build_stopwatch(place: Path) -> Path:
    library = place / "stopwatch.so"
    subprocess.run(["nvcc", "-O2", "-shared", "-Xcompiler=-fPIC",
                    "-cudart=none", HERE / "stopwatch.cpp", "-lcuda", "-o",
                    library], check=True)
    return library


def time_in_turn(command: list[str], places: list[Path], rounds: int,
                 stopwatch: Path) -> list[list[int]]:
    """For each place, the nanoseconds of each round. One runs at a time."""
    times: list[list[int]] = [[] for _ in places]
    with ExitStack() as stack:
        processes, waiting = [], []
        for number in range(rounds):
            # The order alternates, so that a drift favours none.
            for index in sorted(range(len(places)), reverse=number % 2 == 1):
                own, other = socket.socketpair()
                own.settimeout(PATIENCE_SECONDS)
                with other:
                    processes.append(stack.enter_context(subprocess.Popen(
                        command, cwd=places[index], pass_fds=[other.fileno()],
                        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                        env={**os.environ, "LD_PRELOAD": str(stopwatch),
                             "STOPWATCH_CHANNEL": str(other.fileno())})))
                stack.callback(processes[-1].kill)
                waiting.append((index, stack.enter_context(own)))
        if any(own.recv(64) != b"ready\n" for _, own in waiting):
            raise ValueError(f"{places[0]}: found no GPU")
        for index, own in waiting:
            own.send(b"\n")
            times[index].append(int(own.recv(64)))
        for _, own in waiting:
            own.send(b"\n")
        if any(process.wait() for process in processes):
            raise ValueError(f"{places[0]}: the program fails")
    return times


def time_whole(folder: Path, limit: float = PATIENCE_SECONDS) -> int:
    start = time.monotonic_ns()
    # Without a pipe to close, a wait with a limit would poll.
    subprocess.run(command_of(folder), cwd=folder, check=True, timeout=limit,
                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    return time.monotonic_ns() - start


def record(folder: Path, whole: int, copies: dict[str, Path], rounds: int,
           runner: Path, stopwatch: Path) -> None:
    command = command_of(folder)
    subprocess.run([runner, "profile", "--top=0", "--", *command], cwd=folder,
                   check=True, stdout=subprocess.DEVNULL)
    original, *fixed = time_in_turn(command, [folder, *copies.values()],
                                    rounds, stopwatch)
    (folder / TIMES).write_text(json.dumps(
        {"whole": whole, "original": original,
         "fixed": dict(zip(copies, fixed))}))


def measure(options: argparse.Namespace) -> None:
    def build(place: Path) -> None:
        subprocess.run(options.build, shell=True, cwd=place, check=True)

    with tempfile.TemporaryDirectory() as name:
        stopwatch = build_stopwatch(Path(name))
        for number, folder in enumerate(options.folders):
            fixes = read(folder / "fixes.json")["fixes"]
            copies = {fix["title"]: copy_with_fix(folder, fix,
                                                  Path(name, f"{number}-{i}"))
                      for i, fix in enumerate(fixes)}
            with ThreadPoolExecutor() as pool:
                list(pool.map(build, [folder, *copies.values()]))
            record(folder, time_whole(folder), copies, options.rounds,
                   options.runner.resolve(), stopwatch)


def predict(folder: Path, gsohc: Path, flags: list[str]) -> dict[str, int]:
    """By the titles that `gsohc try` gives to fixes."""
    report = subprocess.run(
        [gsohc, "check", "--format=json", f"--profile={PROFILE}", *flags],
        cwd=folder, stdout=subprocess.PIPE).stdout
    return {f"{os.path.relpath(found['file'], folder)}:{found['line']} "
            f"[{found['check']}]": found.get("gain_ns", 0)
            for found in json.loads(report)["findings"]}


def compare(options: argparse.Namespace) -> None:
    print("| Program | Fix | Run, ms | Predicted | Saved | Close |\n"
          "|---|---|--:|--:|--:|---|")
    verdicts = []
    for folder in options.folders:
        times = read(folder / TIMES)
        gains = predict(folder, options.gsohc.resolve(), options.flag)
        for title, fixed in times["fixed"].items():
            saved = median(a - b for a, b in zip(times["original"], fixed))
            gain = gains.get(title, 0)
            verdicts.append(abs(gain - saved)
                            <= max(0.25 * saved, 0.01 * times["whole"]))
            print(f"| {folder.name} | {title} | {times['whole'] / 1e6:.0f} "
                  f"| {gain / 1e6:.1f} | {saved / 1e6:.1f} "
                  f"| {'yes' if verdicts[-1] else 'no'} |", flush=True)
    print(f"\n{sum(verdicts)} of {len(verdicts)} are within 25% of the saving, "
          "or 1% of the run.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="measure|compare")
    measuring, comparing = map(commands.add_parser, ("measure", "compare"))
    for command, action in (measuring, measure), (comparing, compare):
        command.set_defaults(action=action)
        command.add_argument("folders", nargs="+", metavar="FOLDER",
                             type=lambda name: Path(name).resolve())
    programs = HERE.parent / "build-release/bin"
    measuring.add_argument("--runner", type=Path,
                           default=programs / "gsohc-run")
    measuring.add_argument("--build", default="make", metavar="COMMAND",
                           help="must build with -g (default: %(default)s)")
    measuring.add_argument("--rounds", type=int, default=5, metavar="N",
                           help="runs of each build (default: %(default)s)")
    comparing.add_argument("--gsohc", type=Path, default=programs / "gsohc")
    comparing.add_argument("--flag", action="append", default=[],
                           help="for gsohc check, as in --flag=--whole-program")
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        print(f"predictions: {error}", file=sys.stderr)
        sys.exit(2)
