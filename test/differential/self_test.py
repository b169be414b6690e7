#!/usr/bin/env python3
"""Tests the oracle, the generator and the harness, without the checks."""

import argparse
import re
import sys
import unittest
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from generator.generate import generate
from generator.scenarios import SCENARIOS
from generator.support import preamble
from generator.syntax import MAIN_FILE
from harness.comparison import compare
from harness.contract import Kind
from harness.fixes import Fix, Replacement, apply_fixes, read_fixes
from harness.product import Fixer, Outcome
from harness.shrink import shrink
from harness.sources import Sources
from harness.toolchain import Toolchain, ToolFailure, run
from harness.trial import Settings, run_trials

TOOLS: Toolchain

CONSTRUCTS = [
    "while (", "do {", "switch", "break;", "continue;", "goto", "return;",
    "exit(0)", "catch", "alias", "Job &", "~Stage", "override", "depth - 1",
    "<int Variant>", "[&] {", '#include "common.h"', "unseenPeek(handle",
    "#ifndef VERBOSE", "TRACE(sum", "\r\n", "cudaStreamNonBlocking",
    "cudaStreamPerThread", "cudaStreamWaitEvent", "cudaEventElapsedTime",
    "cudaMallocManaged", "cudaHostRegister", "cudaMallocAsync", "announce<<<",
    "cudaLaunchHostFunc", "cudaMemcpyToSymbol", "DeviceGuard guard",
    "seconds() -", "nvtxRangePop", "throwOnError(cuda", "status = ",
    "#if 1", "BEGIN_PASSES;", "RELEASE_CHECK(cuda", "PORTABLE_CHECK(cuda"]

MAIN_OPENING = """\
int main(int, char **argv) {
const int n = atoi(argv[1]), part = atoi(argv[2]);
const int steps = atoi(argv[3]), mode = atoi(argv[4]);
unsigned host[COUNT] = {}, other[COUNT] = {}, *device, *pinned, *managed;
cudaMalloc(&device, BYTES);
cudaMallocHost(&pinned, BYTES);
cudaMallocManaged(&managed, BYTES);
cudaStream_t blocking, nonBlocking;
cudaStreamCreate(&blocking);
cudaStreamCreateWithFlags(&nonBlocking, cudaStreamNonBlocking);
cudaEvent_t start, stop;
cudaEventCreate(&start);
cudaEventCreate(&stop);""".split("\n")


def program_of(body: Sequence[str], per_thread: bool = False) -> Sources:
    code = [*MAIN_OPENING, *body, "return 0;", "}", ""]
    return Sources(((MAIN_FILE, "\n".join(preamble(code) + code)),),
                   per_thread_default_stream=per_thread)


def known_edits() -> Iterator[tuple[str, str, Sources, Sources]]:
    text = Path(__file__).with_name("known_edits.txt").read_text()
    for case in re.split(r"^@ ", text, flags=re.M)[1:]:
        heading, *diff = case.strip().split("\n")
        verdict, title = heading.split(": ")
        before, after = (
            program_of([line[1:] for line in diff if line[0] != other],
                       "per-thread" in title) for other in "+-")
        yield verdict, title, before, after


@dataclass(frozen=True)
class ScriptedFixer:
    """Stands in for the product: each match of a pattern is one fix."""

    pattern: str
    rewrite: Callable[[str], str] = lambda match: ""

    def fix(self, programs: Sequence[Sources],
            checks: str) -> list[Outcome | ToolFailure]:
        return [self._fix(program) for program in programs]

    def _fix(self, program: Sources) -> Outcome:
        fixes = [
            Fix("scripted", (Replacement(
                Path(name), match.start(), len(match[0]),
                self.rewrite(match[0])),))
            for name, text in program.files
            for match in re.finditer(self.pattern, text)]
        return Outcome(apply_fixes(program, fixes), fixes)


def settings_for(fixer: Fixer) -> Settings:
    return Settings(TOOLS, fixer, checks_alone=())


class OracleTest(unittest.TestCase):
    def test_known_edits_get_their_verdicts(self) -> None:
        cases = list(known_edits())
        edits: dict[Sources, list[Sources]] = {}
        for _, _, before, after in cases:
            edits.setdefault(before, []).append(after)
        verdicts = compare(TOOLS, edits, faults=16)
        self.assertGreater(len(cases), 40)
        for expected, title, before, after in cases:
            breach = verdicts[before].get(before, verdicts[before].get(after))
            with self.subTest(title):
                self.assertEqual(breach.kind.value if breach else "safe",
                                 expected, breach)


class GeneratorTest(unittest.TestCase):
    def assert_race_free(self, tools: Toolchain, seeds: range,
                         episodes: Sequence[str] = ("*",)) -> None:
        programs = {
            Sources.of(generate(seed, tools.real_headers, episodes=glob)):
            (glob, seed) for glob in episodes for seed in seeds}
        verdicts = compare(tools, {p: [] for p in programs}, faults=1)
        self.assertEqual({programs[program]: found[program]
                          for program, found in verdicts.items() if found}, {})

    def test_programs_are_race_free(self) -> None:
        self.assert_race_free(TOOLS, range(60))

    def test_every_scenario_is_race_free(self) -> None:
        self.assert_race_free(TOOLS, range(2), list(SCENARIOS))

    def test_a_glob_selects_episodes(self) -> None:
        chosen = {name for seed in range(20) for name in generate(
            seed, episodes="exit-h*,copy-in-loop").episodes}
        self.assertEqual(chosen, {"exit-handler", "copy-in-loop"})

    def test_programs_with_the_cxx_library_are_race_free(self) -> None:
        self.assert_race_free(replace(TOOLS, real_headers=True), range(10))

    def test_every_listed_construct_occurs(self) -> None:
        text = "".join(Sources.of(generate(s)).text() for s in range(400))
        missing = [word for word in CONSTRUCTS if word not in text]
        self.assertEqual(missing, [])

    def test_a_seed_gives_the_same_program_in_any_process(self) -> None:
        script = ("from self_test import *; print(ascii("
                  "[Sources.of(generate(seed)).files for seed in range(30)]))")
        output = run([sys.executable, "-BRc", script], Path(__file__).parent)
        self.assertEqual(output.stdout.strip(), ascii(
            [Sources.of(generate(seed)).files for seed in range(30)]))

    def test_programs_are_cuda_with_either_set_of_headers(self) -> None:
        for real_headers, seeds in [(False, range(10)), (True, range(2))]:
            flags = replace(TOOLS, real_headers=real_headers).cuda_flags()
            for seed in seeds:
                program = Sources.of(generate(seed, real_headers))
                with TemporaryDirectory() as name:
                    folder = Path(name) / "program"
                    program.write(folder)
                    # Raises if the compiler rejects the program.
                    run([TOOLS.clang, "-fsyntax-only", *flags,
                         *program.flags(), *program.visible_units()], folder)


class HarnessTest(unittest.TestCase):
    TWO_SYNCS = ["fill<<<1, COUNT>>>(pinned, 1);", "cudaDeviceSynchronize();",
                 "cudaStreamSynchronize(0);", 'printf("%u\\n", pinned[0]);']

    def failure_of(self, fixer: Fixer, body: Sequence[str],
                   subsets: int = 1) -> tuple[Kind, str] | None:
        settings = replace(settings_for(fixer), subsets=subsets)
        failure = run_trials(settings, [program_of(body)])[0].failure
        return (failure.breach.kind, failure.origin) if failure else None

    def test_a_safe_fix_passes(self) -> None:
        fixer = ScriptedFixer(r"cudaDeviceSynchronize\(\);")
        self.assertIsNone(self.failure_of(fixer, self.TWO_SYNCS))

    def test_fixes_that_lean_on_each_other_fail(self) -> None:
        fixer = ScriptedFixer(r"cuda\w+Synchronize\(0?\);")
        self.assertEqual(self.failure_of(fixer, self.TWO_SYNCS),
                         (Kind.RESULTS, "run 1 of --fix"))

    def test_fixes_that_need_each_other_fail(self) -> None:
        halves = {"cudaDeviceSynchronize();": "",
                  "n + 0;": "cudaStreamSynchronize(0);"}
        fixer = ScriptedFixer(
            "|".join(map(re.escape, halves)), halves.__getitem__)
        body = [*self.TWO_SYNCS[:2], "n + 0;", self.TWO_SYNCS[3]]
        self.assertEqual(self.failure_of(fixer, body, subsets=16),
                         (Kind.RESULTS, "fixes [1] of 2"))

    def test_three_runs_may_edit_and_a_fourth_may_not(self) -> None:
        fixer = ScriptedFixer(r"n(?: \+ 0)+;", lambda match: match[:-5] + ";")
        self.assertIsNone(self.failure_of(fixer, ["n + 0 + 0 + 0;"]))
        self.assertEqual(self.failure_of(fixer, ["n + 0 + 0 + 0 + 0;"]),
                         (Kind.SETTLES, "run 4 of --fix"))

    def test_a_careless_fix_is_caught_and_shrunk(self) -> None:
        settings = settings_for(ScriptedFixer(
            r"(?<=  )CHECK\(cudaDeviceSynchronize\(\)\)"))
        programs = [generate(seed, episodes="kernel-writes-host-memory")
                    for seed in range(12)]
        trials = run_trials(settings, [Sources.of(p) for p in programs])
        program, trial = min(
            (pair for pair in zip(programs, trials) if pair[1].failure),
            key=lambda pair: len(pair[1].original.text()))
        small = shrink(settings, program, trial)
        self.assertIsNotNone(small.failure)
        self.assertLess(len(small.original.text()),
                        0.7 * len(trial.original.text()))

    def test_exported_fixes_apply_as_clang_tidy_applies_them(self) -> None:
        program = program_of(["if (n)", "  puts(\"it's\");", "while (!n) ;"])
        with TemporaryDirectory() as name:
            folder = Path(name) / "program"
            program.write(folder)
            run([TOOLS.clang_tidy, "--fix", "--export-fixes=fixes.yaml",
                 "-checks=-*,readability-braces-around-statements,"
                 "readability-isolate-declaration", MAIN_FILE, "--",
                 *TOOLS.cuda_flags()], folder)
            fixes = read_fixes(folder / "fixes.yaml")
            self.assertEqual(len({fix.check for fix in fixes}), 2)
            self.assertEqual(apply_fixes(program, fixes),
                             program.read_back(folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    Toolchain.add_options(parser)
    options, remaining = parser.parse_known_args()
    TOOLS = Toolchain.from_options(options)
    unittest.main(argv=[sys.argv[0], *remaining])
