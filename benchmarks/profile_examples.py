#!/usr/bin/env python3
"""Profiles the examples, and prints their tables. Needs a GPU.

The tests read the profiles, so record them anew when an example changes.
"""

import argparse
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
PROGRAMS = {"jacobi": "jacobi.cu", "matmul": "matmul.cu", "heat": "heat/src/*",
            "fusion": "barriers/fusion.cu",
            "benchmark": "barriers/benchmark.cu"}


def build(name: str, directory: Path) -> None:
    sources = sorted((directory / "examples").glob(PROGRAMS[name]))
    subprocess.run(["nvcc", "-O2", "-g", "-arch=native",
                    "-Iexamples/heat/include", *sources, "-o", name],
                   cwd=directory, check=True)


def record(gsohc: Path, examples: Path, output: Path) -> None:
    """Works beside a copy, so that all paths in the profiles are relative."""
    with tempfile.TemporaryDirectory() as directory:
        shutil.copytree(examples, Path(directory, "examples"))
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda name: build(name, Path(directory)), PROGRAMS))
        for name in PROGRAMS:
            subprocess.run([gsohc, "profile", "-o", output / f"{name}.json",
                            "--", f"./{name}"], cwd=directory, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build-release"),
                        help="gsohc's build directory (default: build)")
    parser.add_argument("--examples", type=Path,
                        default=REPOSITORY / "examples",
                        help="the examples, or a fixed copy of them")
    parser.add_argument("--output", type=Path,
                        default=REPOSITORY / "test/tool/profiles",
                        help="where to write (default: test/tool/profiles)")
    options = parser.parse_args()
    gsohc = options.build.resolve() / "bin/gsohc"
    if not gsohc.exists():
        parser.error(f"{gsohc} is missing; scripts/run builds it")
    options.output.mkdir(parents=True, exist_ok=True)
    record(gsohc, options.examples, options.output.resolve())


if __name__ == "__main__":
    main()
