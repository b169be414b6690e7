"""A generated program: its text, and what each piece of it does to memory."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

Lines = tuple[str, ...]


def identifiers(lines: Iterable[str]) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", "\n".join(lines)))


class Memory(Enum):
    PAGEABLE = auto()
    PINNED = auto()
    MANAGED = auto()
    DEVICE = auto()


@dataclass(frozen=True)
class Buffer:
    """A pointer expression, and the allocations that it may point to."""

    name: str
    memory: Memory
    regions: frozenset[str]

    @staticmethod
    def distinct(name: str, memory: Memory) -> Buffer:
        return Buffer(name, memory, frozenset([name]))


@dataclass(frozen=True)
class Stream:
    name: str
    blocking: bool = True


OUTPUT = Buffer.distinct("stdout", Memory.PAGEABLE)
DEFAULT_STREAM = Stream("0")
LEGACY_STREAM = Stream("cudaStreamLegacy")
PER_THREAD_STREAM = Stream("cudaStreamPerThread")


@dataclass(frozen=True)
class HostAccess:
    reads: tuple[Buffer, ...] = ()
    writes: tuple[Buffer, ...] = ()


@dataclass(frozen=True)
class Enqueue:
    stream: Stream
    reads: tuple[Buffer, ...] = ()
    writes: tuple[Buffer, ...] = ()
    is_kernel: bool = False
    records: str = ""
    follows: str = ""


@dataclass(frozen=True)
class Wait:
    """For a stream, a named event, a numbered device or the current one."""

    target: Stream | str | int | None = None
    flushes_output: bool = True


Effect = HostAccess | Enqueue | Wait
Effects = tuple[Effect, ...]


@dataclass(frozen=True)
class Definitions:
    """Text for the file scope, which one statement needs."""

    file: str
    lines: Lines


@dataclass(frozen=True)
class Statement:
    lines: Lines
    effects: Effects = ()
    may_do_nothing: bool = False
    jumps_to: str = ""
    definitions: Definitions | None = None


@dataclass(frozen=True)
class Resource:
    """A variable. It is declared only if the code in its scope names it."""

    name: str
    # Its declaration as a parameter, with {} for the name; empty for a global.
    parameter: str
    setup: Lines
    cleanup: Lines = ()
    on_setup: Effects = ()
    on_release: Effects = ()
    buffers: tuple[Buffer, ...] = ()
    streams: tuple[Stream, ...] = ()
    events: tuple[str, ...] = ()
    # Statements that make sense for this variable alone.
    offers: tuple[Statement, ...] = ()
    # The buffers that those statements reach without naming them.
    points_to: tuple[Buffer, ...] = ()
    global_definition: str = ""
    # A second call of a helper may pass another buffer or stream for it.
    interchangeable: bool = False
    # It exists for its destructor, so it is declared even if nothing names it.
    is_guard: bool = False


class Runs(Enum):
    ONCE = auto()
    MAYBE = auto()
    REPEATEDLY = auto()
    AT_LEAST_ONCE = auto()


@dataclass(frozen=True)
class Block:
    opening: Lines
    body: Body
    closing: Lines = ("}",)
    runs: Runs = Runs.ONCE
    # The text between the body and what runs when the body does not.
    separator: Lines = ()
    otherwise: Body = ()
    on_entry: Effects = ()
    on_exit: Effects = ()
    # The jumps that land at the end of the block.
    catches: tuple[str, ...] = ()
    device: int | None = None
    indents: bool = True
    omits_braces: bool = False


@dataclass(frozen=True)
class Scope:
    resources: tuple[Resource, ...]
    body: Body
    braced: bool = True


@dataclass(frozen=True)
class Call:
    """Passes the variables that the callee names, or their substitutes."""

    function: str
    substitutes: tuple[tuple[Resource, Buffer | Stream], ...] = ()
    instantiation: int = 0


Node = Statement | Block | Scope | Call
Body = tuple[Node, ...]


class Form(Enum):
    STATIC = auto()
    EXPORTED = auto()
    INLINE = auto()
    TEMPLATE = auto()
    RECURSIVE = auto()
    POINTER = auto()
    METHOD = auto()
    VIRTUAL = auto()
    DESTRUCTOR = auto()


@dataclass(frozen=True)
class Function:
    name: str
    form: Form
    file: str
    # The variables in scope at its first call; those it names are parameters.
    visible: tuple[Resource, ...]
    body: Body
    device: int
    renames_parameters: bool


MAIN_FILE = "main.cu"
HEADER = "common.h"


@dataclass(frozen=True)
class Layout:
    units: tuple[str, ...]
    has_header: bool
    # The product sees a library, and none of the code that calls it.
    hides_main: bool = False
    line_ending: str = "\n"


@dataclass(frozen=True)
class Program:
    main: Scope
    # Callees come before their callers.
    functions: tuple[Function, ...]
    layout: Layout
    per_thread_default_stream: bool
    episodes: tuple[str, ...]
