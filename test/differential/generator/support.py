"""Finds the definitions and includes that a piece of code needs."""

import re
from pathlib import Path

from .syntax import identifiers

_INCLUDES = {
    "errno.h": {"errno"},
    "math.h": {"exp"},
    "stdio.h": {"printf", "fprintf", "puts", "fopen", "fwrite"},
    "stdlib.h": {"atoi", "malloc", "calloc", "free", "exit", "abort", "atexit",
                 "rand"},
    "string.h": {"memset", "memmove", "strtok"},
    "sys/time.h": {"gettimeofday"},
    "time.h": {"clock", "clock_gettime"},
    "nvtx3/nvToolsExt.h": {"nvtxRangePushA"},
    "thrust/device_vector.h": {"device_vector"},
    "chrono": {"chrono"},
    "iostream": {"cout"},
    "memory": {"unique_ptr"},
    "new": {"new"},
    "numeric": {"accumulate"},
    "vector": {"vector"},
}

UNSEEN_FILE = "unseen.cu"

_FOLDER = Path(__file__).parent
_HEADERS = {header.name: header.read_text()
            for header in sorted(_FOLDER.glob("headers/*.h"))}

# Each definition's names, its lines and the names that it uses.
Library = list[tuple[set[str], list[str], set[str]]]


def _read_library(name: str) -> Library:
    definitions = []
    for entry in re.split(r"^@ ", (_FOLDER / name).read_text(), flags=re.M)[1:]:
        names, *lines = entry.strip().split("\n")
        definitions.append((set(names.split()), lines, identifiers(lines)))
    return definitions


_SUPPORT = _read_library("support.txt")
_UNSEEN = _read_library("unseen.txt")


def _definitions(library: Library, needed: set[str]) -> list[str]:
    chosen: list[str] = []
    for names, lines, uses in reversed(library):
        if names & needed:
            chosen = ["", *lines, *chosen]
            needed = needed | uses
    return chosen


def _includes(code: list[str]) -> list[str]:
    named = identifiers(code)
    return ["#include <cuda_runtime.h>", *(
        f"#include <{header}>"
        for header, names in _INCLUDES.items() if names & named)]


def preamble(code: list[str]) -> list[str]:
    definitions = _definitions(_SUPPORT, identifiers(code))
    return [*_includes(definitions + code), *definitions]


def further_files(code: list[str]) -> dict[str, str]:
    """The headers that the code includes, and what it calls unseen."""
    files = {name: text for name, text in _HEADERS.items()
             if f'#include "{name}"' in code}
    if unseen := _definitions(_UNSEEN, identifiers(code)):
        files[UNSEEN_FILE] = "\n".join([*_includes(unseen), *unseen, ""])
    return files
