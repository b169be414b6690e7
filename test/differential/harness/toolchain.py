"""Where the compilers and the product are, and how to run them."""

from __future__ import annotations

import argparse
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

INCLUDE = Path(__file__).resolve().parent.parent / "include"
MODULE = "lib/libGSOHCTidy.so"
DRIVER = "bin/gsohc"
ORACLE = "lib/libGSOHCOracle.so"

_DRIVER_DATA = "share/gsohc"
_TIME_LIMIT_SECONDS = 300


class ToolFailure(Exception):
    pass


@dataclass(frozen=True)
class Toolchain:
    build: Path
    clang: str
    clang_tidy: str
    cuda_path: Path
    real_headers: bool = False
    overlaps_timers: bool = False

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--build", type=Path, default=Path("build"),
                            help="the CMake build folder")
        parser.add_argument("--clang", default="clang++-22",
                            help="the compiler for programs under test")
        parser.add_argument("--clang-tidy", default="clang-tidy-22",
                            help="the clang-tidy that loads the module")
        parser.add_argument("--cuda-path", type=Path,
                            default=Path("/usr/local/cuda"),
                            help="the toolkit, for runs with its own headers")

    @staticmethod
    def from_options(options: argparse.Namespace) -> Toolchain:
        return Toolchain(options.build.resolve(), options.clang,
                         options.clang_tidy, options.cuda_path.resolve())

    def snapshot(self, folder: Path) -> Toolchain:
        """Copies the build, so that rebuilding does not disturb a long run."""
        for part in (MODULE, DRIVER, ORACLE):
            (folder / part).parent.mkdir(exist_ok=True)
            shutil.copy(self.build / part, folder / part)
        if (self.build / _DRIVER_DATA).exists():
            shutil.copytree(self.build / _DRIVER_DATA, folder / _DRIVER_DATA)
        return replace(self, build=folder)

    def libc_flags(self) -> list[str]:
        return [] if self.real_headers else ["-isystem", f"{INCLUDE}/libc"]

    def cuda_flags(self) -> list[str]:
        """The flags with which the product parses a program."""
        common = ["-std=c++17", "-w", "-nocudalib", "--cuda-host-only"]
        if self.real_headers:
            return [*common, f"--cuda-path={self.cuda_path}",
                    "-isystem", f"{self.cuda_path}/include"]
        # Looking for a toolkit costs as much as parsing the program. Its
        # version decides how clang parses a launch, so give that directly.
        return [*common, "-nocudainc", f"--cuda-path={INCLUDE}",
                "-Xclang", "-target-sdk-version=12.0",
                "-isystem", f"{INCLUDE}/cuda", *self.libc_flags()]


def run(command: Sequence[str | Path], folder: Path, stdin: str = "",
        accepted: Sequence[int] = (0,)) -> subprocess.CompletedProcess[str]:
    """Raises ToolFailure unless the exit status is an accepted one."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, cwd=folder, input=stdin, capture_output=True, text=True,
            errors="replace", timeout=_TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired as timeout:
        raise ToolFailure(f"{name} does not finish") from timeout
    if done.returncode not in accepted:
        lines = (done.stdout + done.stderr).splitlines()
        errors = [line for line in lines if "error:" in line]
        raise ToolFailure("\n".join(
            [f"{name} exits with {done.returncode}", *(errors or lines)[:30]]))
    return done


def in_one_batch(items: Sequence[Item],
                 action: Callable[[Sequence[Item]], Sequence[Result]]
                 ) -> list[Result | ToolFailure]:
    """Starts a tool once for all items, and bisects to place a failure."""
    if not items:
        return []
    try:
        return list(action(items))
    except ToolFailure as failure:
        if len(items) == 1:
            return [failure]
    half = len(items) // 2
    return (in_one_batch(items[:half], action)
            + in_one_batch(items[half:], action))
