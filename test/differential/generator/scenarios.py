"""Episodes that are written out in scenarios/, where common.txt has the form.

They hold what the model of pending work has no terms for, such as handlers.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import resources, structure
from .context import Context
from .syntax import (
    DEFAULT_STREAM, OUTPUT, Definitions, Effects, Enqueue, HostAccess, Lines,
    Memory, Resource, Statement)
from .writer import Writer

Slots = Mapping[str, Sequence[str]]

_FOLDER = Path(__file__).with_name("scenarios")
_SLOT = re.compile(r"\$([A-Za-z]+)")
_BUFFERS = {"device": Memory.DEVICE, "spare": Memory.DEVICE,
            "host": Memory.PAGEABLE, "reference": Memory.PAGEABLE,
            "pinned": Memory.PINNED}


class _Instance:
    """Fills in slots, each in the same way wherever it occurs."""

    def __init__(self, at: Context, slots: Slots) -> None:
        self._at, self._slots = at, slots
        self._values = {"id": at.dice.fresh(""), "here": str(at.device),
                        "there": str(1 - at.device)}
        self.resources: list[Resource] = []

    def lines(self, template: str) -> Lines:
        lines: list[str] = []
        for line in self._expand(template).split("\n"):
            code = line.lstrip()
            indent = "" if code.startswith("#") else line.removesuffix(code)
            if code.startswith("? "):
                lines += (indent + part for part in self._at.checked(code[2:]))
            elif code:
                lines.append(indent + code)
        return tuple(lines)

    def _expand(self, template: str) -> str:
        def expand_line(line: str) -> str:
            indent = line.removesuffix(line.lstrip())
            return _SLOT.sub(lambda slot: self._value(slot[1]), line).replace(
                "\n", "\n" + indent)

        return "\n".join(map(expand_line, template.split("\n")))

    def _value(self, slot: str) -> str:
        if slot not in self._values:
            self._values[slot] = self._choose(slot)
        return self._values[slot]

    def _choose(self, slot: str) -> str:
        if slot in _BUFFERS:
            self.resources.append(
                resources.new_buffer(self._at, _BUFFERS[slot]))
            return self.resources[-1].buffers[0].name
        if slot == "stream":
            self.resources.append(resources.new_stream(self._at))
            return self.resources[-1].name
        return self._expand(self._at.dice.choice(self._slots[slot]))


def _effects(own: Sequence[Resource]) -> Effects:
    on_device = tuple(buffer for resource in own for buffer in resource.buffers
                      if buffer.memory is Memory.DEVICE)
    # A stream of its own need not follow the code that fills its buffers.
    idle = on_device if any(resource.streams for resource in own) else ()
    return (HostAccess(writes=(OUTPUT, *idle)),
            Enqueue(DEFAULT_STREAM, writes=on_device, is_kernel=True))


@dataclass(frozen=True)
class Scenario:
    slots: Slots
    definitions: str
    body: str

    def write(self, out: Writer) -> None:
        instance = _Instance(out.at, self.slots)
        definitions = Definitions(out.at.file, instance.lines(self.definitions))
        body = instance.lines(self.body)
        statement = Statement(body, _effects(instance.resources),
                              definitions=definitions)
        structure.scope(out, tuple(instance.resources),
                        lambda inner: inner.add(statement))


def _read_slots(text: str) -> Slots:
    slots: dict[str, list[str]] = {}
    for name, choice in re.findall(r"^\$(\w+) = ?(.*(?:\n  .*)*)", text, re.M):
        slots.setdefault(name, []).append(choice.replace("\n  ", "\n"))
    return slots


def _read_scenarios() -> dict[str, Scenario]:
    common = _read_slots((_FOLDER / "common.txt").read_text())
    scenarios = {}
    for file in sorted(_FOLDER.glob("*.txt")):
        for entry in re.split(r"^@ ", file.read_text(), flags=re.M)[1:]:
            head, body = entry.split("-- body\n")
            head, _, definitions = head.partition("-- definitions\n")
            scenarios[head.split()[0]] = Scenario(
                {**common, **_read_slots(head)}, definitions, body)
    return scenarios


SCENARIOS = _read_scenarios()
