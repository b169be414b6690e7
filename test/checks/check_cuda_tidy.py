"""Runs the module on a case, as LLVM's check_clang_tidy.py runs a check.

CHECK-MESSAGES lines match what clang-tidy prints. Every warning needs one, and
so does every note that says why there is no fix.

CHECK-REFUSED lines match what `gsohc explain` prints, cut down to a line
`FILE:LINE:COLUMN: [code]` for each reason why the call there stays.

NAME.cu must become NAME.fixed.cu, which must compile and stay as it is. If
there is no such file, nothing may change. The fixes must be the same with
irrelevant text inserted, for each of GSOHC_SEEDS seeds.

The tools see the case without these lines and its RUN lines, so that no fix
has to carry them along. It is next to the headers of its own folder and of
Inputs, which must not change.
"""

import argparse
import difflib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import irrelevant_text

INPUTS = Path(__file__).resolve().parent / "Inputs"
DIRECTIVE = re.compile(r"\s*// (RUN|REQUIRES|FIXME-WITHOUT|CHECK-[A-Z-]+):")
MAIN = "main.cu"


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Flags for the compiler follow `--`.",
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("source", type=Path)
    add("--checks", default="cuda-*", help="the checks to run (default: all)")
    add("--option", action="append", default=[], metavar="NAME=VALUE",
        help="an entry of CheckOptions")
    add("--suffix", help="also match CHECK-MESSAGES-SUFFIX and "
        "CHECK-REFUSED-SUFFIX")
    add("--unchanged", action="store_true",
        help="expect no fix, although there is a NAME.fixed.cu")
    add("--crlf", action="store_true", help="repeat with CRLF line ends")
    add("--tabs", action="store_true", help="with --crlf, also indent by tabs")
    add("--without", action="append", default=[], metavar="KIND",
        help="a kind of irrelevant text that is known to cost this case a fix")
    end = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:end],
                             argparse.Namespace(flags=words[end + 1:]))


def read(path: Path) -> str:
    return path.read_bytes().decode("latin-1")


def expect_same(expected: str, actual: str, what: str) -> None:
    if expected != actual:
        sys.exit("".join(difflib.unified_diff(
            expected.splitlines(True), actual.splitlines(True),
            "expected", what)))


class Case:
    """A source file and its settings, in the empty directory `scratch`."""

    def __init__(self, arguments: argparse.Namespace, scratch: Path):
        self.arguments = arguments
        self.scratch = scratch
        self.source = arguments.source.resolve()
        self.lines = read(self.source).splitlines(True)
        # For each line that the tools see, its number in the source.
        self.numbers = [number for number, line in enumerate(self.lines, 1)
                        if not DIRECTIVE.match(line)]
        self.text = "".join(self.lines[number - 1] for number in self.numbers)
        self.headers = {header.name: header
                        for folder in (INPUTS, self.source.parent)
                        for header in folder.glob("*.h")}
        for header in self.headers.values():
            shutil.copy(header, scratch)
        (scratch / ".clang-tidy").write_text(json.dumps({
            "Checks": f"-*,{arguments.checks}",
            "HeaderFilterRegex": ".*",
            "CheckOptions": dict(option.split("=", 1)
                                 for option in arguments.option)}))

    def run(self, text: str, *command: str) -> str:
        (self.scratch / MAIN).write_bytes(text.encode("latin-1"))
        result = subprocess.run(
            command, cwd=self.scratch, encoding="latin-1", check=False,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if result.returncode:
            sys.exit(f"{command[0]} exited with {result.returncode}:\n"
                     f"{result.stdout}")
        return result.stdout

    def fix(self, text: str) -> tuple[str, str]:
        """Returns the text after one run of --fix, and what that printed."""
        output = self.run(
            text, os.environ["GSOHC_CLANG_TIDY"], "--quiet", "--fix", MAIN,
            "-load", os.environ["GSOHC_MODULE"], "--", *self.arguments.flags)
        return read(self.scratch / MAIN), output

    def diagnostics(self, output: str) -> list[tuple[str, str]]:
        """The place in the source and the text of each diagnostic."""
        found = []
        for path, line, column, text in re.findall(
                r"(?m)^(\S+):(\d+):(\d+): "
                r"((?:warning|error|remark|note): (?!FIX-IT).*)", output):
            name = Path(path).name
            if name == MAIN:
                name, line = self.source.name, self.numbers[int(line) - 1]
            found.append((f"{name}:{line}:{column}", text))
        return found

    def refusals(self) -> list[tuple[str, str]]:
        """The place of the call, and the code, for each reason."""
        found = []
        for place, text in self.diagnostics(self.run(
                self.text, os.environ["GSOHC_TOOL"], "explain", MAIN, "--",
                *self.arguments.flags)):
            if text.startswith("remark"):
                call = place
            elif code := re.fullmatch(r"note: (.*) (\[[a-z-]+\])", text):
                found.append((call, f"{code[2]} {place}: {code[1]}"))
        return sorted(found, key=lambda reason: [
            int(number) for number in reason[0].split(":")[-2:]])

    def prefixes(self, stem: str) -> list[str]:
        """Those of this run that the source uses."""
        return [prefix for prefix in (stem, f"{stem}-{self.arguments.suffix}")
                if any(f"// {prefix}:" in line for line in self.lines)]

    def file_check(self, prefixes: list[str], found: list[tuple[str, str]],
                   *options: str) -> None:
        if subprocess.run(
                [Path(os.environ["GSOHC_LLVM_TOOLS"], "FileCheck"), self.source,
                 f"--check-prefixes={','.join(prefixes)}", "--allow-empty",
                 *options], encoding="latin-1", check=False,
                input="".join(f"{at}: {text}\n" for at, text in found)
                ).returncode:
            sys.exit(1)

    def check_messages(self, output: str) -> None:
        found = self.diagnostics(output)
        if prefixes := self.prefixes("CHECK-MESSAGES"):
            self.file_check(prefixes, found, "--implicit-check-not="
                            "{{warning:|error:|note: there is no fix}}")
        elif found:
            sys.exit(f"expected no diagnostics:\n{output}")

    def check(self) -> None:
        twin = self.source.with_suffix(".fixed.cu")
        has_fixes = twin.exists() and not self.arguments.unchanged
        expected = read(twin) if has_fixes else self.text
        fixed, output = self.fix(self.text)
        self.check_messages(output)
        expect_same(expected, fixed, "fixed")
        for name, header in self.headers.items():
            expect_same(read(header), read(self.scratch / name), name)
        if prefixes := self.prefixes("CHECK-REFUSED"):
            self.file_check(prefixes, self.refusals())
        if not has_fixes:
            return

        expect_same(expected, self.fix(expected)[0], "fixed again")
        self.run(expected, os.environ["GSOHC_NVCC"], "-std=c++17", "-cuda",
                 MAIN, *(flag for flag in self.arguments.flags
                         if flag.startswith(("-D", "-I"))))
        if self.arguments.crlf:
            indent = "\t" if self.arguments.tabs else "  "
            before, after = (text.replace("\n", "\r\n").replace("  ", indent)
                             for text in (self.text, expected))
            expect_same(after, self.fix(before)[0], "fixed with CRLF")
        for seed in range(int(os.environ.get("GSOHC_SEEDS", 1))):
            padded = self.fix(irrelevant_text.insert(
                self.text, f"{self.source.name} {seed}",
                self.arguments.without))[0]
            if irrelevant_text.remove(padded) != expected:
                print(padded)
                expect_same(expected, irrelevant_text.remove(padded),
                            f"fixed with the irrelevant text of seed {seed}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        Case(parse_arguments(sys.argv[1:]), Path(directory)).check()
