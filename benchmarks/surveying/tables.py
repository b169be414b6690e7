"""Sums up a survey in Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from .reading import CRASH, MISSING_FILE, MISSING_HEADER
from .results import Finding, Result, position

Row = Sequence[str | int]


def table(title: str, header: Sequence[str], rows: Iterable[Row]) -> str:
    """Is empty without rows."""
    body = list(rows)
    if not body:
        return ""
    rule = ["--:" if isinstance(cell, int) else "---" for cell in body[0]]
    return f"## {title}\n\n" + "".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in row)
        + " |\n" for row in (header, rule, *body)) + "\n"


def without_names(message: str) -> str:
    return re.sub(r"(?<!\w)'[^']*'", "'...'", re.sub(r" \(.*\)$", "", message))


def ranked(items: Iterable[tuple[str, Result, str]]) -> list[Row]:
    """From (cause, project, place) to (cause, places, projects, a place)."""
    groups = defaultdict(set)
    for cause, result, place in items:
        groups[cause].add((result["key"], place))
    return [(cause, len(places), len({key for key, _ in places}),
             min(places)[1])
            for cause, places in sorted(
                groups.items(), key=lambda group: (-len(group[1]), group[0]))]


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.1%})" if whole else "")


def totals(results: list[Result]) -> Iterator[Row]:
    analysed = [result for result in results if result["analysed"]]
    kinds = Counter(failure["kind"] for result in analysed
                    for failure in result["failures"])
    files = sum(result["files"] for result in analysed)
    parsed = files - kinds.total()
    stopped = sum(result["stopped_at"] is not None for result in results)
    yield "Projects analysed", share(len(analysed), len(results))
    yield "Their files that parse", share(parsed, files)
    yield "The same, of those that lack no file or header", share(
        parsed, files - kinds[MISSING_HEADER] - kinds[MISSING_FILE])
    yield "Crashes", kinds[CRASH] + sum(
        "gsohc crashed" in result["error"] for result in results)
    yield "Time-outs", stopped
    yield "Blocking calls without a finding", sum(
        len(result["refusals"]) for result in results)


def counts(findings: Iterable[Finding]) -> tuple[int, int]:
    fixed = [bool(found["fix"]) for found in findings]
    return len(fixed), sum(fixed)


def per_check(results: list[Result]) -> Iterator[Row]:
    checks = {found["check"] for result in results
              for found in result["findings"]}
    for check in [*sorted(checks), "All"]:
        found, fixed = zip(*(
            counts(f for f in result["findings"]
                   if check in (f["check"], "All")) for result in results))
        yield (check, sum(found), sum(map(bool, found)), sum(fixed),
               sum(map(bool, fixed)))


def per_project(results: list[Result]) -> Iterator[Row]:
    for result in results:
        if findings := result["findings"]:
            checks = Counter(found["check"] for found in findings)
            yield result["name"], *counts(findings), ", ".join(
                f"{check} {count}" for check, count in sorted(checks.items()))


def reasons(results: list[Result]) -> list[Row]:
    return ranked((without_names(note["message"]), result, position(call))
                  for result in results for call in result["refusals"]
                  for note in call["notes"])


def summary(results: list[Result], top: int) -> str:
    causes = ranked(
        (f"{failure['kind']}: {failure['cause']}", result, failure["file"])
        for result in results for failure in result["failures"])
    limits = ranked((without_names(limit["message"]), result, position(limit))
                    for result in results for limit in result["limits"])
    slowest = sorted(results, key=lambda result: -result["seconds"])[:5]
    return "".join([
        table("Totals", ["Measure", "Count"], totals(results)),
        table("Projects that failed", ["Project", "Cause"],
              [(r["name"], r["error"]) for r in results if r["error"]]),
        table("Files that were not analysed",
              ["Cause", "Files", "Projects", "Example"], causes),
        table("Findings by check",
              ["Check", "Findings", "Projects", "Fixes", "Projects with a fix"],
              per_check(results)),
        table("Findings by project", ["Project", "Findings", "Fixes", "Checks"],
              per_project(results)),
        table("Reasons for refusal", ["Reason", "Calls", "Projects", "Example"],
              reasons(results)[:top]),
        table("Limits of the analysis",
              ["Limit", "Functions", "Projects", "Example"], limits),
        table("Slowest projects", ["Project", "Files", "Seconds"],
              [(r["name"], r["files"], round(r["seconds"])) for r in slowest]),
    ])
