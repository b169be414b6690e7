"""A program as text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from generator.render import render
from generator.support import UNSEEN_FILE
from generator.syntax import MAIN_FILE, Program

# What the second build defines. The product never sees that build.
SECOND_BUILD = {"VERBOSE": 1, "TAIL_COUNT": 8, "WARM_UPS": 0, "LANES": 4,
                "TRIALS": 0}


@dataclass(frozen=True)
class Sources:
    files: tuple[tuple[str, str], ...]
    # Linked into the program, but kept from the product.
    hidden: frozenset[str] = frozenset([UNSEEN_FILE])
    per_thread_default_stream: bool = False
    episodes: tuple[str, ...] = ()

    @staticmethod
    def of(program: Program) -> Sources:
        hidden = [MAIN_FILE] if program.layout.hides_main else []
        return Sources(tuple(render(program).items()),
                       frozenset([UNSEEN_FILE, *hidden]),
                       program.per_thread_default_stream, program.episodes)

    def text(self) -> str:
        return "".join(text for _, text in self.files)

    def units(self) -> list[str]:
        return [name for name, _ in self.files if not name.endswith(".h")]

    def visible_units(self) -> list[str]:
        return [name for name in self.units() if name not in self.hidden]

    def whole(self) -> Sources:
        """With no file kept from the product."""
        return replace(self, hidden=frozenset())

    def flags(self) -> list[str]:
        macro = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
        return [macro] if self.per_thread_default_stream else []

    def edited(self, texts: Mapping[str, str]) -> Sources:
        return replace(self, files=tuple(
            (name, texts.get(name, text)) for name, text in self.files))

    def write(self, folder: Path, with_hidden: bool = False) -> None:
        folder.mkdir(parents=True)
        for name, text in self.files:
            if with_hidden or name not in self.hidden:
                (folder / name).write_bytes(text.encode())

    def read_back(self, folder: Path) -> Sources:
        return self.edited({
            name: (folder / name).read_bytes().decode(errors="replace")
            for name, _ in self.files if name not in self.hidden})
