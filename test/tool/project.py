"""A scratch project for the end-to-end tests of gsohc."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GSOHC_BUILD"])
GSOHC = BUILD / "bin/gsohc"
MODULE = BUILD / "lib/libGSOHCTidy.so"
CLANG_TIDY = os.environ["GSOHC_CLANG_TIDY"]
LLVM_TOOLS = Path(os.environ["GSOHC_LLVM_TOOLS"])
LLVM_VERSION = int(os.environ["GSOHC_LLVM_VERSION"])
NVCC = os.environ["GSOHC_NVCC"]
FLAGS = ["-nocudainc", "-isystem", str(REPOSITORY / "benchmarks/include")]

Result = subprocess.CompletedProcess[str]

SYNC = "  cudaDeviceSynchronize();\n"
LAUNCHER = """\
#include <tiny_cuda.h>
static __global__ void fill(int *Data) { *Data = 1; }
void launch(int *Data) { fill<<<1, 1>>>(Data); }
"""
# Its wait is redundant, which only the definition of `launch` shows.
CALLER = """\
#include <tiny_cuda.h>
void launch(int *Data);
int main() {
  int *Data, Result;
  cudaMalloc((void **)&Data, sizeof(int));
  launch(Data);
  cudaDeviceSynchronize();
  cudaMemcpy(&Result, Data, sizeof(int), cudaMemcpyDeviceToHost);
  return Result;
}
"""
PROGRAM = LAUNCHER + CALLER
# The wait is in the header, and the copy that makes it needless is not.
WAITER = """\
#include <tiny_cuda.h>
static __global__ void fill(int *Data) { *Data = 1; }
static void launch(int *Data) {
  fill<<<1, 1>>>(Data);
  cudaDeviceSynchronize();
}
"""
COPIER = CALLER.replace(SYNC, "").replace("<tiny_cuda.h>", '"{}"')


def fixed(text: str) -> str:
    return text.replace(SYNC, "")


def caller(name: str) -> str:
    """Another program of the same project."""
    return CALLER.replace("Result", f"ResultOf{name.title()}")


class ProjectTest(unittest.TestCase):
    """Commands run in `root`, whose database is in `build`."""

    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.top.resolve() / "project"
        (self.root / "build").mkdir(parents=True)
        if LLVM_VERSION < 22:
            self.write("../.clang-tidy", "HeaderFilterRegex: .*\n")

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def entry(self, name: str, *flags: str) -> dict[str, Any]:
        file = str(self.root / name)
        return {"directory": str(self.root / "build"), "file": file,
                "arguments": [NVCC, *FLAGS, *flags, "-c", file]}

    def database(self, *entries: str | dict[str, Any]) -> None:
        self.write("build/compile_commands.json", json.dumps(
            [self.entry(e) if isinstance(e, str) else e for e in entries]))

    def project(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            self.write(name, text)
        self.database(*(name for name in files if name.endswith(".cu")))

    def snapshot(self, directory: str) -> dict[str, bytes]:
        base = self.root / directory
        return {str(path.relative_to(base)): path.read_bytes()
                for path in base.rglob("*") if path.is_file()}

    def execute(self, status: int, *command: str | Path,
                **options: Any) -> Result:
        options = {"cwd": self.root, "stdout": subprocess.PIPE, **options}
        result = subprocess.run(command, stderr=subprocess.PIPE, text=True,
                                errors="replace", **options)
        self.assertEqual(result.returncode, status,
                         f"{command}\n{result.stdout}{result.stderr}")
        return result

    def gsohc(self, status: int, *arguments: str, **options: Any) -> Result:
        return self.execute(status, GSOHC, *arguments, **options)

    def check(self, status: int, *arguments: str, **options: Any) -> Result:
        return self.gsohc(status, "check", "-p", "build", *arguments,
                          **options)

    def attempt(self, *arguments: str) -> Result:
        """Runs gsohc, with or without findings."""
        return self.execute(0, "sh", "-c", '"$@"; [ $? -le 1 ]', "sh", GSOHC,
                            *arguments)

    def index(self, *arguments: str) -> str:
        return self.gsohc(0, "index", "-p", "build", *arguments).stderr

    def clang_tidy(self, name: str) -> str:
        """The output of clang-tidy with the module, and without gsohc."""
        result = self.execute(0, CLANG_TIDY, "-load", MODULE, "--quiet",
                              "-checks=-*,cuda-*", "-p", "build/.gsohc", name)
        return result.stdout + result.stderr
