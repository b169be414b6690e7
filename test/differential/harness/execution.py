"""Builds programs against the oracle, and runs them.

Starting the compiler costs more than compiling a program, so a whole batch
goes into one executable, with each build of each program in its own namespace.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from .sources import SECOND_BUILD, Sources
from .toolchain import (
    INCLUDE, ORACLE, Toolchain, ToolFailure, in_one_batch, run)
from .trace import Run, Trace

_LAUNCH = re.compile(r"(\w+(?:<\w+>)?)\s*<<<(.*?)>>>", re.S)
_SYSTEM_INCLUDE = re.compile(r"^#include <.*>", re.M)
_LOCAL_INCLUDE = re.compile(r'^#include "(.*)"', re.M)
# The threads of a parallel region run one after another.
_REGION = re.compile(r"^#pragma omp parallel\b.*", re.M)
_EACH_THREAD = "for (int thread = 0; thread < ompThreads; ++thread)"
_PRELUDE = [
    "#include <oracle/Launch.h>",
    "inline int ompThreads = 1;",
    'extern "C" inline void omp_set_num_threads(int n) { ompThreads = n; }',
    "#define threadIdx oracle::threadPosition().Thread",
    "#define blockIdx oracle::threadPosition().Block",
    "#define blockDim oracle::threadPosition().BlockSize"]
_WRAPPED = ("free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "fopen", "perror", "exit",
            "abort", "atexit", "__cxa_atexit")
_WARNING = re.compile(r"^build(\d+)/\S+ warning: (.*)", re.M)
# Clean-up code for exceptions takes half of the compile time.
_NO_UNWINDING = ("-fignore-exceptions", "-mllvm",
                 "-tsan-handle-cxx-exceptions=0")


class _Build(NamedTuple):
    sources: Sources
    is_second: bool

    def unwinds(self) -> bool:
        return "catch" in self.sources.text()


class _Entry(NamedTuple):
    executable: Path
    number: int
    warnings: frozenset[str]


def builds_of(sources: Sources) -> list[bool]:
    """The values of Run.second_build that make sense for the program."""
    text = sources.text()
    varies = any(macro in text for macro in SECOND_BUILD)
    return [False, True] if varies else [False]


def _with_includes(files: Mapping[str, str], name: str, folder: str) -> str:
    """`folder` tells whose warning it is."""
    here = f'#line 1 "{folder}/{name}"'

    # With these markers, a constant that a header leaves unused is no warning.
    def included(include: re.Match[str]) -> str:
        text = _with_includes(files, include[1], folder)
        return f'# 1 "{include[1]}" 1\n{text}\n# 1 "" 2\n{here}'

    return f"{here}\n{_LOCAL_INCLUDE.sub(included, files[name])}"


def _as_host_code(build: _Build, unit: str, number: int) -> str:
    namespace = f"build{number}"
    text = _with_includes(dict(build.sources.files), unit, namespace)
    text = _SYSTEM_INCLUDE.sub("", text)
    text = re.sub(r"#pragma (once|GCC system_header)", "", text)
    text = _REGION.sub(_EACH_THREAD, text)
    text = _LAUNCH.sub(r"oracle::launch(\1, \2)", text)
    defined = SECOND_BUILD if build.is_second else {}
    macros = [*defined, *re.findall(r"#define (\w+)", text)]
    return "\n".join([
        *(f"#define {macro} {value}" for macro, value in defined.items()),
        f"namespace {namespace} {{",
        f"static const int Entered = oracle::enterProgram({number});",
        text, "}", *(f"#undef {macro}" for macro in macros)])


def _translation_units(builds: Sequence[_Build]) -> list[str]:
    """The n-th holds the n-th unit of every build, so statics stay apart."""
    includes = sorted({line for build in builds for line in
                       _SYSTEM_INCLUDE.findall(build.sources.text())})
    units: dict[int, list[str]] = defaultdict(lambda: includes + _PRELUDE)
    names = [f"build{number}" for number in range(len(builds))]
    for number, build in enumerate(builds):
        for position, unit in enumerate(build.sources.units()):
            units[position].append(_as_host_code(build, unit, number))
    for lines in units.values():
        lines.append(
            "static const int Left = oracle::enterProgram(oracle::NoProgram);")
    units[0] += [
        *(f"namespace {name} {{ int main(int, char **); }}" for name in names),
        "static const oracle::EntryPoint Programs[] = {",
        *(f"{name}::main," for name in names), "};",
        "int main() { return oracle::serve(Programs); }"]
    return ["\n".join(lines) for lines in units.values()]


class Executor:
    def __init__(self, tools: Toolchain, folder: Path,
                 programs: Iterable[Sources]) -> None:
        self._tools, self._folder = tools, folder
        builds = [_Build(sources, second)
                  for sources in dict.fromkeys(programs)
                  for second in builds_of(sources)]
        self._entries: dict[_Build, _Entry | ToolFailure] = {}
        for unwinds in (False, True):
            batch = [build for build in builds if build.unwinds() == unwinds]
            self._entries.update(
                zip(batch, in_one_batch(batch, self._compile)))

    def compile_error(self, sources: Sources) -> str:
        for second in builds_of(sources):
            entry = self._entries[_Build(sources, second)]
            if isinstance(entry, ToolFailure):
                return str(entry)
        return ""

    def warnings(self, sources: Sources) -> set[str]:
        """Those of -Wall -Wextra in either build, without their places."""
        entries = (self._entries[_Build(sources, second)]
                   for second in builds_of(sources))
        return {warning for entry in entries if isinstance(entry, _Entry)
                for warning in entry.warnings}

    def run(self, requests: Iterable[tuple[Sources, Run]]
            ) -> dict[tuple[Sources, Run], Trace]:
        queues: dict[Path, dict[tuple[Sources, Run], str]] = defaultdict(dict)
        for sources, how in requests:
            second = how.second_build and True in builds_of(sources)
            entry = self._entries[_Build(sources, second)]
            assert isinstance(entry, _Entry), "the program does not compile"
            queues[entry.executable][sources, how] = (
                f"{entry.number} {how.schedule} {how.schedule_seed} "
                f"{sources.per_thread_default_stream:d} {how.fault} "
                f"{how.faulty_call} {self._tools.overlaps_timers:d} "
                f"{how.arguments}\n")
        traces = {}
        for executable, queue in queues.items():
            done = run([executable], self._folder, "".join(queue.values()))
            answers = done.stdout.removesuffix("\n\n").split("\n\n")
            for request, answer in zip(queue, answers, strict=True):
                traces[request] = Trace(answer.split("\n"))
        return traces

    def _compile(self, builds: Sequence[_Build]) -> list[_Entry]:
        folder = Path(mkdtemp(dir=self._folder))
        tools, objects = self._tools, []
        flags = () if builds[0].unwinds() else _NO_UNWINDING
        warnings = defaultdict(set)
        for position, text in enumerate(_translation_units(builds)):
            objects.append(f"unit{position}.o")
            done = run(
                [tools.clang, "-std=c++17", "-Wall", "-Wextra",
                 "-fno-caret-diagnostics", "-fsanitize=thread", *flags,
                 "-mllvm", "-tsan-instrument-read-before-write",
                 "-fno-omit-frame-pointer", "-fno-pie", f"-I{INCLUDE}",
                 "-isystem", INCLUDE / "cuda", *tools.libc_flags(),
                 "-x", "c++", "-c", "-", "-o", objects[-1]], folder, text)
            for number, warning in _WARNING.findall(done.stderr):
                warnings[int(number)].add(re.sub(r"build\d+::", "", warning))
        oracle = tools.build / ORACLE
        run([tools.clang, "-fuse-ld=lld", "-no-pie", *objects, oracle,
             f"-Wl,-rpath,{oracle.parent},-z,now,--threads=1",
             *(f"-Wl,--wrap={name}" for name in _WRAPPED),
             "-o", "programs"], folder)
        return [
            _Entry(folder / "programs", number, frozenset(warnings[number]))
            for number in range(len(builds))]
