"""Measures recall: plants needless syncs in a copy, and sees what is found."""

import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from .projects import DATABASE, HEADERS, SOURCES, Project, walk
from .reading import Reports
from .results import Result, contents
from .running import Failed, Runner
from .sites import BETWEEN, PAIR, find_sites
from .tables import Row, share, table

CHECK = "cuda-redundant-sync"
SYNC = "cudaDeviceSynchronize();\n"
SYNCS = {PAIR: 2, BETWEEN: 1}
OUTCOMES = "planted.json"
# In place of a code, for a miss that has no refusal.
NOT_PARSED = "(not parsed)"
NO_REFUSAL = "(no refusal)"


@dataclass(frozen=True)
class Site:
    kind: str
    file: Path
    offset: int


class Outcome(TypedDict):
    project: str
    kind: str
    # In the original source.
    place: str
    reported: bool
    fixed: bool
    # The message for each code of a miss.
    reasons: dict[str, str]


class Plot:
    """The scratch copies of one project."""

    def __init__(self, runner: Runner, project: Project) -> None:
        self.runner, self.project, self.root = runner, project, project.root
        if runner.survey.is_relative_to(self.root):
            raise ValueError(f"{runner.survey} is inside {self.root}")
        self.folder = runner.survey / project.key
        # Latin-1 keeps every byte, and makes offsets those of the file.
        self.texts = {
            file.relative_to(self.root): file.read_bytes().decode("latin-1")
            for folder, _, names in walk(self.root) for name in names
            if (file := folder / name).suffix in SOURCES | HEADERS
            and file.is_file() and not file.is_symlink()}

    def copy(self, name: str) -> tuple[Path, Project]:
        top = self.folder / name
        shutil.copytree(self.root, top, symlinks=True,
                        ignore=shutil.ignore_patterns(".git", ".gsohc"))
        # A finding in a header counts, whatever the project would display.
        (top / ".clang-tidy").unlink(missing_ok=True)
        (top / ".clang-tidy").write_text("HeaderFilterRegex: '.*'\n")
        old, new = (json.dumps(str(path))[1:-1] for path in (self.root, top))
        commands = re.sub(re.escape(old) + r"(?![\w.+-])", lambda _: new,
                          json.dumps(self.project.commands))
        return top, Project(top, json.loads(commands))

    def plant(self, top: Path, sites: list[Site],
              text: Callable[[Site], str]) -> dict[Site, range]:
        """Returns the lines that each site has in the copy."""
        lines = {}
        for file in {site.file for site in sites}:
            source, planted, done = self.texts[file], "", 0
            for site in sorted((site for site in sites if site.file == file),
                               key=lambda site: site.offset):
                planted += source[done:site.offset] + "\n"
                first = planted.count("\n") + 1
                lines[site] = range(first, first + text(site).count("\n"))
                planted, done = planted + text(site), site.offset
            (top / file).unlink()  # It may be read-only.
            (top / file).write_bytes(
                (planted + source[done:]).encode("latin-1"))
        return lines

    def compiled(self, sites: list[Site]) -> list[Site]:
        """Those that this build compiles, which an #error gives away."""
        top, project = self.copy("probe")
        numbers = {site: number for number, site in enumerate(sites)}
        self.plant(top, sites, lambda site: f"#error site {numbers[site]}\n")
        (top / DATABASE).unlink(missing_ok=True)
        (top / DATABASE).write_text(json.dumps(project.commands))
        _, log = self.runner.check(
            project, self.folder / "probe/probe.json",
            ["--format=json", "--extra-arg=-ferror-limit=0",
             *(str(file) for file in project.files if file.is_file())])
        shutil.rmtree(top)
        seen = set(map(int, re.findall(r"error: site (\d+)", log)))
        return [site for site in sites if numbers[site] in seen]

    def measure(self, kind: str, sites: list[Site]) -> Iterator[Outcome]:
        top, project = self.copy(kind)
        lines = self.plant(top, sites, lambda _: SYNC * SYNCS[kind])
        folder = self.folder / f"{kind}-results"
        result = self.runner.resume(project, folder)
        self.runner.analyse(project, folder, result)
        codes = Reports(folder).codes()
        for site in sites:
            file = str(top / site.file)
            found = [found for found in result["findings"]
                     if found["check"] == CHECK and found["file"] == file
                     and found["line"] in lines[site]]
            # Of a pair, it is the second that is needless in any program.
            reasons = {} if found else (codes.get((file, lines[site][-1]))
                                        or unexplained(result, top, site.file))
            yield self.outcome(site, bool(found),
                               any(one["fix"] for one in found), reasons)

    def outcome(self, site: Site, reported: bool, fixed: bool,
                reasons: dict[str, str]) -> Outcome:
        line = self.texts[site.file].count("\n", 0, site.offset) + 1
        return Outcome(project=self.project.name, kind=site.kind,
                       place=f"{self.root / site.file}:{line}",
                       reported=reported, fixed=fixed, reasons=reasons)

    def run(self, launchers: Sequence[str]) -> list[Outcome]:
        if self.folder.exists():
            shutil.rmtree(self.folder)
        self.folder.mkdir(parents=True)
        contents.cache_clear()
        sites = [Site(kind, file, offset) for file, text in self.texts.items()
                 for kind, offset in find_sites(text, launchers)]
        sites = self.compiled(sites) if sites else []
        outcomes: list[Outcome] = []
        for kind in SYNCS:
            if chosen := [site for site in sites if site.kind == kind]:
                try:
                    outcomes += self.measure(kind, chosen)
                except (Failed, TimeoutError) as error:
                    reasons = {"(no result)": str(error) or "timed out"}
                    outcomes += (self.outcome(site, False, False, reasons)
                                 for site in chosen)
        (self.folder / OUTCOMES).write_text(json.dumps(outcomes, indent=1))
        return outcomes


def unexplained(result: Result, top: Path, file: Path) -> dict[str, str]:
    for failure in result["failures"]:
        if (top / failure["file"]).resolve() == top / file:
            return {NOT_PARSED: failure["cause"]}
    return {NO_REFUSAL: "the index has nothing on this call"}


def plant_all(runner: Runner, projects: list[Project],
              launchers: Sequence[str]) -> list[Outcome]:
    outcomes = []
    for count, project in enumerate(projects, 1):
        print(f"[{count}/{len(projects)}] {project.name}", file=sys.stderr)
        try:
            outcomes += Plot(runner, project).run(launchers)
        except (Failed, TimeoutError) as error:
            # Leaving the project out would flatter the totals.
            raise ValueError(f"cannot tell what {project.name} compiles: "
                             f"{str(error) or 'timed out'}") from error
    return outcomes


def recall(outcomes: list[Outcome]) -> Iterator[Row]:
    for kind in SYNCS:
        sites = [site for site in outcomes if site["kind"] == kind]
        groups = [(name, [site for site in sites if site["project"] == name])
                  for name in sorted({site["project"] for site in sites})]
        for name, group in [*groups, ("All", sites)]:
            yield (kind, name,
                   share(sum(site["reported"] for site in group), len(group)),
                   sum(site["fixed"] for site in group))


def misses(outcomes: list[Outcome]) -> Iterator[Row]:
    for kind in SYNCS:
        sites = [site for site in outcomes if site["kind"] == kind]
        codes = Counter(code for site in sites for code in site["reasons"])
        for code, count in codes.most_common():
            first = next(site for site in sites if code in site["reasons"])
            yield kind, code, count, first["place"], first["reasons"][code]


def recall_summary(outcomes: list[Outcome]) -> str:
    return (table("Planted syncs", ["Kind", "Project", "Reported", "Fixed"],
                  recall(outcomes))
            + table("Misses by code",
                    ["Kind", "Code", "Sites", "Example", "Its reason"],
                    misses(outcomes)))
