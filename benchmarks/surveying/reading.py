"""Reads failures from gsohc's messages, and refusals from its index."""

import json
import os
import re
from pathlib import Path
from typing import Any

from .results import Failure, Finding, Note, contents

MISSING_HEADER = "missing header"
MISSING_FILE = "missing file"
COMPILE_ERROR = "compile error"
CRASH = "crash"

DIAGNOSTIC = re.compile(r"error: (.*) \[clang-diagnostic-[^]]*\]$")
CANNOT_ANALYSE = re.compile(r"^gsohc: \w+: cannot analyse '(.*?)': ([^;]*)")


def classify(file: str, verdict: str, errors: list[str]) -> Failure:
    # What follows a missing header is its consequence.
    for error in errors:
        if found := re.match(r"'(.*)' file not found", error):
            return Failure(file=file, kind=MISSING_HEADER, cause=found[1])
    if errors:
        return Failure(file=file, kind=COMPILE_ERROR, cause=errors[0])
    kind = MISSING_FILE if verdict == "it does not exist" else CRASH
    return Failure(file=file, kind=kind, cause=verdict)


def read_failures(log: str) -> list[Failure]:
    """gsohc prints the errors of a file, and then gives up on it by name."""
    failures, errors = {}, []
    for line in log.splitlines():
        if found := DIAGNOSTIC.search(line):
            errors.append(found[1])
        elif found := CANNOT_ANALYSE.match(line):
            failures[found[1]] = classify(found[1], found[2], errors)
            errors = []
    return list(failures.values())


class Reports:
    """The latest reports. analysis/report/Report.h has their fields."""

    def __init__(self, root: Path) -> None:
        self.root = root
        link = self.payload(root / ".gsohc/link").partition(b"\0")[0].decode()
        self.reports = [
            json.loads(self.payload(root / ".gsohc/reports" / stamp / unit))
            for unit, stamp in (entry.split(":") for entry in link.split())]

    @staticmethod
    def payload(record: Path) -> bytes:
        return record.read_bytes().partition(b"\n")[2]

    @staticmethod
    def text(stored: str | list[str]) -> str:
        """What is not UTF-8 is stored as a list of one hexadecimal string."""
        if isinstance(stored, str):
            return stored
        return os.fsdecode(bytes.fromhex(stored[0]))

    def note(self, where: list[Any], message: str | list[str]) -> Note:
        file = os.path.normpath(self.root / self.text(where[0]))
        return Note(file=file, offset=where[1], message=self.text(message),
                    line=contents(file).count(b"\n", 0, where[1]) + 1)

    def refusals(self, findings: list[Finding]) -> list[Finding]:
        """Gives a call once, however many units or instantiations have it."""
        merged: dict[tuple[str, int], Finding] = {}
        for where, length, reasons, *_ in (refusal for report in self.reports
                                           for refusal in report[1]
                                           if refusal[3]):
            call = self.note(where, "")
            file, start = call["file"], call["offset"]
            if any(found["file"] == file
                   and start <= found["offset"] < start + length
                   for found in findings):
                continue
            text = contents(file)[start:start + length].decode(errors="replace")
            notes = merged.setdefault((file, start), Finding(
                file=file, offset=start, line=call["line"],
                message=" ".join(text.split()), check="", notes=[],
                fix=[]))["notes"]
            for note in (self.note(*reason[:2]) for reason in reasons):
                if note not in notes:
                    notes.append(note)
        return [merged[key] for key in sorted(merged)]

    def codes(self) -> dict[tuple[str, int], dict[str, str]]:
        """By the file and line of a refused call, a message for each code."""
        codes: dict[tuple[str, int], dict[str, str]] = {}
        for report in self.reports:
            for where, _, reasons, *_ in report[1]:
                call = self.note(where, "")
                for _, message, code, *_ in reasons:
                    codes.setdefault((call["file"], call["line"]), {})[
                        code] = self.text(message)
        return codes

    def limits(self) -> list[Note]:
        return [self.note(*limit[:2]) for report in self.reports
                for limit in report[2]]
