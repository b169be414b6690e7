#!/usr/bin/env python3
"""Measures a one-file commit against clang-tidy's parse of that file."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from scaling import print_row

REPOSITORY = Path(__file__).resolve().parents[1]
FILE = "src/main.cu"
COLUMNS = ["File", "Parse (s)", "Hook (s)", "Ratio", "`git commit` (s)",
           "Ratio"]


def processor_time() -> float:
    """Unlike the clock, it does not count other work on the machine."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(root: Path, *command: str | Path, status: int = 0) -> float:
    """Returns the processor seconds that the command took."""
    start = processor_time()
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if result.returncode != status:
        sys.exit(f"{command} failed:\n{result.stdout}{result.stderr}")
    return processor_time() - start


def prepare(root: Path) -> None:
    """Makes a repository of examples/heat, with the hook as committed here."""
    shutil.copytree(REPOSITORY / "examples/heat", root)
    revision = subprocess.check_output(["git", "rev-parse", "HEAD"],
                                       cwd=REPOSITORY, text=True).strip()
    (root / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [{
        "repo": REPOSITORY.as_uri(), "rev": revision,
        "hooks": [{"id": "gsohc-check"}]}]}))
    run(root, "sh", "-ec", "git init; git config user.name Benchmark;"
        "git config user.email benchmark@example.org; git add .;"
        "git commit -m Start; pre-commit install --install-hooks;"
        'cmake -B build; "$GSOHC" index')


def measure(root: Path, title: str, status: int,
            options: argparse.Namespace) -> None:
    # clang-tidy needs one check, and this one matches nothing here.
    parse = [options.clang_tidy, "-p", "build/.gsohc",
             "--checks=-*,misc-unused-alias-decls", FILE]
    hook = [str(REPOSITORY / "scripts/pre-commit-hook"), FILE]
    commit = ["git", "commit", "-m", "Edit"]

    def after_an_edit(command: list[str], status: int) -> float:
        with (root / FILE).open("a") as source:
            source.write("// An edit.\n")
        run(root, "git", "add", FILE)
        return run(root, *command, status=status)

    rounds = [(after_an_edit(parse, 0), after_an_edit(hook, status),
               after_an_edit(commit, status)) for _ in range(options.rounds)]
    base, *others = (statistics.median(times) for times in zip(*rounds))
    cells = [title, f"{base:.2f}"]
    for seconds in others:
        cells += [f"{seconds:.2f}", f"{seconds / base:.2f}"]
    print_row(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build-release"),
                        help="gsohc's build directory "
                        "(default: build-release)")
    parser.add_argument("--clang-tidy", default="clang-tidy-22",
                        help="the clang-tidy that gsohc was built for")
    parser.add_argument("--rounds", type=int, default=15,
                        help="runs behind each median (default: 15)")
    parser.add_argument("--thrust", action="store_true",
                        help="also measure a file that is slow to parse")
    options = parser.parse_args()
    gsohc = options.build.resolve() / "bin/gsohc"
    if not gsohc.exists():
        parser.error(f"{gsohc} is missing; scripts/run builds it")
    if options.rounds < 1:
        parser.error("a median needs at least one round")

    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(GSOHC=str(gsohc), PRE_COMMIT_HOME=f"{name}/cache")
        root = Path(name, "heat")
        prepare(root)
        measure(root, "With findings", 1, options)
        run(root, gsohc, "check", "--fix", status=1)
        measure(root, "Clean", 0, options)
        if options.thrust:
            source = root / FILE
            source.write_text("#include <thrust/device_vector.h>\n"
                              + source.read_text())
            measure(root, "Clean, including Thrust", 0, options)


if __name__ == "__main__":
    main()
