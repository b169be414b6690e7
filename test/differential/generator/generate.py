"""Turns a seed into a program."""

from dataclasses import replace
from functools import partial

from . import resources, structure
from .context import Context, Dice
from .episodes import choose_episode, new_episode
from .model import is_race_free
from .syntax import MAIN_FILE, Layout, Memory, Program, Scope
from .writer import Writer

_LIBRARY = "library.cu"


def _layout(dice: Dice) -> Layout:
    layout = dice.weighted([
        (76, Layout((MAIN_FILE,), has_header=False)),
        (10, Layout((MAIN_FILE,), has_header=True)),
        (8, Layout((MAIN_FILE, _LIBRARY), has_header=True, hides_main=True)),
        (5, Layout((MAIN_FILE, _LIBRARY), has_header=True)),
        (1, Layout((MAIN_FILE, _LIBRARY, "more.cu"), has_header=True))])
    return replace(layout, line_ending="\r\n" if dice.chance(0.04) else "\n")


def _declare_variables(at: Context) -> Context:
    dice = at.dice
    memories = [Memory.DEVICE, Memory.DEVICE, Memory.PAGEABLE, Memory.PINNED,
                *dice.choices(list(Memory), k=dice.randint(0, 2))]
    at = replace(at, resources=(
        *resources.SCALARS, resources.new_event(at),
        *(resources.new_stream(at) for _ in range(dice.randint(0, 3)))))
    at = replace(at, resources=(
        *at.resources, resources.new_buffer(at, Memory.PAGEABLE, "reference"),
        *(resources.new_buffer(at, memory) for memory in memories)))
    extras = [(0.5, resources.new_alias), (0.3, resources.new_alias),
              (0.3, resources.new_watcher),
              (0.3, resources.new_pointer_table)]
    return replace(at, resources=(*at.resources, *(
        make(at) for odds, make in extras if dice.chance(odds))))


def _add_episode(out: Writer, name: str) -> None:
    steps, dice = new_episode(out.at, name), out.at.dice
    if len(out.layout.units) > 1 and dice.chance(0.8):
        end = dice.choice([len(steps), dice.randint(1, len(steps))])
        structure.helper(out, steps[:end], dice.choice(out.layout.units[1:]))
        steps = steps[end:]
    structure.arrange(out, steps)


def _attempt(dice: Dice, layout: Layout, uses_standard_library: bool,
             favours_timers: bool, globs: str) -> Program | None:
    at = _declare_variables(Context(
        dice, dice.check_style(), uses_standard_library, favours_timers,
        jumps=(("exit", "exit(0);"), ("return", "return 0;"))))
    per_thread = dice.chance(0.15)
    out = Writer(replace(at, depth=1), layout, {}, per_thread)
    out.pending = out.model().set_up(Scope(at.resources, ()), frozenset())
    count = dice.weighted([(1, 1), (3, 2), (2, 3)])
    episodes = tuple(choose_episode(at, globs) for _ in range(count))
    for name in episodes:
        if dice.chance(0.08):
            structure.on_other_device(out, partial(_add_episode, name=name))
        else:
            _add_episode(out, name)
        if dice.chance(0.2):
            structure.call_earlier_helper(out)

    for waits in out.waits():
        program = Program(
            Scope(at.resources, (*out.body, *waits), braced=False),
            tuple(out.functions.values()), layout, per_thread, episodes)
        if is_race_free(program):
            return program
    return None


def generate(seed: int, uses_standard_library: bool = False,
             favours_timers: bool = False, episodes: str = "*") -> Program:
    """`episodes` is a list of globs, separated by commas."""
    dice = Dice(seed)
    layout = _layout(dice)
    while True:
        # An attempt fails if an early exit leaves work pending.
        if program := _attempt(
                dice, layout, uses_standard_library, favours_timers, episodes):
            return program
