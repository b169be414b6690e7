"""What the generator knows at one place in the program it is writing."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from .syntax import (
    DEFAULT_STREAM, LEGACY_STREAM, MAIN_FILE, PER_THREAD_STREAM, Buffer, Lines,
    Memory, Resource, Stream)

T = TypeVar("T")

HOST_ONLY = (Memory.PAGEABLE, Memory.PINNED)
HOST_VISIBLE = (*HOST_ONLY, Memory.MANAGED)
DEVICE_VISIBLE = (Memory.DEVICE, Memory.PINNED, Memory.MANAGED)

# The ways to treat the result of a call, and how common each is. CALL stands
# for the call and NAME for a new variable.
_CHECK_STYLES: dict[Lines, float] = {
    ("CALL;",): 12,
    ("CHECK(CALL);",): 10,
    ("checkCuda(CALL);",): 2,
    ("GPU_ASSERT(CALL);",): 2,
    ("throwOnError(CALL);",): 1,
    ("LOG_FAILURE(CALL);",): 1,
    ("DEBUG_CHECK(CALL);",): 1,
    ("RELEASE_CHECK(CALL);",): 0.7,
    ("PORTABLE_CHECK(CALL);",): 0.7,
    ("throwOtherError(CALL);",): 0.4,
    ("if (CALL != cudaSuccess)", "  exit(2);"): 0.4,
    ("(void)CALL;",): 0.5,
    ("CALL;", 'checkLast("call");'): 2,
    ("CALL;", "CHECK(cudaGetLastError());"): 1,
    ("CALL;", "cudaGetLastError();"): 0.3,
    ("status = CALL;", "checkCuda(status);"): 1,
    ("const cudaError_t NAME = CALL;", "CHECK(NAME);"): 1,
    ("if (CALL != cudaSuccess) {", '  fprintf(stderr, "failed\\n");',
     "  exit(1);", "}"): 1,
}


class Dice(Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._serials = itertools.count(1)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, options: Sequence[tuple[float, T]]) -> T:
        weights, values = zip(*options)
        chosen: T = self.choices(values, weights)[0]
        return chosen

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self._serials)}"

    def check_style(self) -> Lines:
        return self.weighted([(weight, style)
                              for style, weight in _CHECK_STYLES.items()])


@dataclass(frozen=True)
class Context:
    dice: Dice
    usual_check: Lines
    uses_standard_library: bool
    favours_timers: bool = False
    resources: tuple[Resource, ...] = ()
    file: str = MAIN_FILE
    device: int = 0
    depth: int = 0
    # The jumps that are legal here: a target, and the statement to get there.
    jumps: tuple[tuple[str, str], ...] = ()
    # Conditions that only make sense here, such as those on a loop's counter.
    local_conditions: tuple[str, ...] = ()
    in_lambda: bool = False

    def checked(self, call: str) -> Lines:
        style = self.usual_check
        if self.dice.chance(0.2):
            style = self.dice.check_style()
        # The oracle counts a store to a captured variable as host work.
        if self.in_lambda and style[0].startswith("status"):
            style = ("CHECK(CALL);",)
        name = self.dice.fresh("error")
        return tuple(line.replace("NAME", name).replace("CALL", call)
                     for line in style)

    def buffers(self, *kinds: Memory) -> list[Buffer]:
        return [buffer for resource in self.resources
                for buffer in resource.buffers if buffer.memory in kinds]

    def buffer(self, *kinds: Memory) -> Buffer:
        return self.dice.choice(self.buffers(*kinds))

    def alias_of(self, buffer: Buffer) -> Buffer:
        """The buffer, or another way to spell a pointer into it."""
        return self.dice.choice([buffer, *(
            other for other in self.buffers(buffer.memory)
            if other.regions & buffer.regions)])

    def stream(self) -> Stream:
        created = [s for resource in self.resources for s in resource.streams]
        return self.dice.weighted([
            (2, DEFAULT_STREAM), (0.2, LEGACY_STREAM),
            (0.4, PER_THREAD_STREAM), *((1, stream) for stream in created)])

    def events(self) -> list[str]:
        return [e for resource in self.resources for e in resource.events]

    def condition(self) -> str:
        return self.dice.choice([
            "mode & 1", "mode & 2", "mode & 4", "!(mode & 1)", "mode < 3",
            "part > 0", *self.local_conditions * 4])

    def size(self) -> str:
        """A number of bytes that is never zero."""
        return self.dice.weighted([
            (6, "BYTES"), (2, "bytes"), (1, "n * sizeof(unsigned)")])
