"""Puts steps inside branches, loops, helpers, scopes and timed regions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from . import device_code, host_code, resources
from .context import HOST_VISIBLE, Context
from .model import Race
from .render import Renderer
from .syntax import (
    HEADER, OUTPUT, Block, Body, Buffer, Call, Form, Function, HostAccess,
    Lines, Memory, Node, Resource, Runs, Scope, Statement, Stream)
from .writer import Step, Writer

Steps = Sequence[Step]
Construct = Callable[[Writer, Steps], object]

_MAX_DEPTH = 4
_PRINTS = (HostAccess(writes=(OUTPUT,)),)


def arrange(out: Writer, steps: Steps) -> None:
    """Writes the steps, with a random run of them inside some construct."""
    dice = out.at.dice
    if not steps or out.at.depth >= _MAX_DEPTH or not dice.chance(
            0.6 / out.at.depth):
        for step in steps:
            step(out)
        return
    begin = dice.choice([0, dice.randrange(len(steps))])
    end = dice.choice([len(steps), dice.randint(begin + 1, len(steps))])
    arrange(out, steps[:begin])
    constructs: list[tuple[float, Construct]] = [
        (3, branch), (2, loop), (7, helper), (1, local_lambda), (1, try_block),
        (0.7, labelled_block), (1.2, conditional_text), (2, timed),
        (1.2, guarded), (0.3, shadowing), (0.5, repeated_in_second_build)]
    dice.weighted(constructs)(out, steps[begin:end])
    arrange(out, steps[end:])


def _block(out: Writer, at: Context, steps: Steps, block: Block) -> None:
    inner = out.nested(at)
    arrange(inner, steps)
    out.enclose(inner, lambda body: replace(block, body=body))


def _with_jumps(at: Context, *added: tuple[str, str]) -> Context:
    return replace(at, jumps=(*at.jumps, *added))


def _with_a_jump(out: Writer, steps: Steps, probability: float) -> Steps:
    dice = out.at.dice
    if not dice.chance(probability):
        return steps
    place = dice.randint(0, len(steps))
    return [*steps[:place], jump, *steps[place:]]


def jump(out: Writer) -> None:
    """A conditional break, continue, goto, return, throw or exit."""
    at = out.at
    target, line = at.dice.choice([*at.jumps, *at.jumps[-1:] * 3])
    condition = at.condition()
    if target == "throw" and at.dice.chance(0.5):
        out.add(Statement((f"require(!({condition}));",), jumps_to=target))
        return
    inner = out.nested(at)
    if at.dice.chance(0.3):
        inner.add(host_code.read(at, at.buffer(*HOST_VISIBLE)))
    if line in ("return 0;", "exit(0);") and at.dice.chance(0.6):
        inner.add(device_code.wait_for_device(at))
    inner.add(Statement((line,), jumps_to=target))
    out.add(Block((f"if ({condition}) {{",), tuple(inner.body),
                  runs=Runs.MAYBE, omits_braces=at.dice.chance(0.7)))


def branch(out: Writer, steps: Steps) -> None:
    at = out.at
    block = Block((f"if ({at.condition()}) {{",), (), runs=Runs.MAYBE,
                  omits_braces=at.dice.chance(0.6))
    form = at.dice.weighted([(4, "if"), (2, "else"), (1, "switch"),
                             (1, "on data")])
    if form == "else":
        other = out.nested(at)
        arrange(other, at.dice.sample(steps, at.dice.randint(1, len(steps))))
        block = replace(
            block, separator=("} else {",), otherwise=tuple(other.body))
    elif form == "switch":
        block = replace(
            block, opening=("switch (mode) {", "case 0:", "case 5: {"),
            closing=("}", "}"), catches=("break",))
        at = _with_jumps(at, ("break", "break;"))
    elif form == "on data":
        buffer = at.buffer(*HOST_VISIBLE)
        block = replace(block, opening=(f"if ({buffer.name}[0] % 4 != 3) {{",),
                        on_entry=(HostAccess((buffer,)),))
    _block(out, at, steps, block)


def loop(out: Writer, steps: Steps) -> None:
    at = out.at
    i = at.dice.fresh("step")
    forms: list[tuple[float, tuple[Lines, str, Runs]]] = [
        (5, ((f"for (int {i} = 0; {i} < steps; ++{i}) {{",), "}",
             Runs.REPEATEDLY)),
        (2, ((f"for (int {i} = 0; {i} < 3; ++{i}) {{",), "}",
             Runs.AT_LEAST_ONCE)),
        (1, ((f"int {i} = 0;", f"while ({i}++ < steps) {{"), "}",
             Runs.REPEATEDLY)),
        (1, ((f"int {i} = 0;", "do {"), f"}} while (++{i} < steps);",
             Runs.AT_LEAST_ONCE))]
    opening, closing, runs = at.dice.weighted(forms)
    inside = replace(
        _with_jumps(at, ("continue", "continue;"), ("break", "break;")),
        local_conditions=(f"{i} == 1", f"{i} % 2 == 0"))
    _block(out, inside, _with_a_jump(out, steps, 0.2),
           Block(opening, (), (closing,), runs, catches=("continue", "break"),
                 omits_braces=at.dice.chance(0.5)))


def try_block(out: Writer, steps: Steps) -> None:
    _block(out, _with_jumps(out.at, ("throw", "throw 1;")),
           _with_a_jump(out, steps, 0.9),
           Block(("try {",), (), ("} catch (int) {", "  total += 9;", "}"),
                 catches=("throw",)))


def labelled_block(out: Writer, steps: Steps) -> None:
    label = out.at.dice.fresh("done")
    _block(out, _with_jumps(out.at, (label, f"goto {label};")),
           _with_a_jump(out, steps, 1),
           Block(("{",), (), ("}", f"{label}:;"), catches=(label,)))


def conditional_text(out: Writer, steps: Steps) -> None:
    directive = out.at.dice.choice(
        ["#ifdef VERBOSE", "#ifndef VERBOSE", "#if defined(VERBOSE)", "#if 1"])
    _block(out, out.at, steps,
           Block((directive,), (), ("#endif",), Runs.MAYBE, indents=False))


def repeated_in_second_build(out: Writer, steps: Steps) -> None:
    # These two would mean another loop in each build.
    jumps = tuple(jump for jump in out.at.jumps
                  if jump[0] not in ("break", "continue"))
    _block(out, replace(out.at, jumps=jumps), steps,
           Block(("BEGIN_PASSES;",), (), ("END_PASSES;",), Runs.AT_LEAST_ONCE,
                 indents=False))


def shadowing(out: Writer, steps: Steps) -> None:
    """A call that moves across these braces gets another size."""
    _block(out, out.at, steps,
           Block(("{", "  const size_t bytes = BYTES / 2;"), ()))


def timed(out: Writer, steps: Steps) -> None:
    at = out.at
    if at.dice.chance(0.3) and at.device == 0:
        _timed_by_events(out, steps)
        return
    start = at.dice.fresh("start")
    clocks = [("double", "%f", "seconds()"), ("long", "%ld", "clock()"),
              ("long", "%ld", "nanoseconds()"),
              ("long", "%ld", "unseenClock()")]
    if at.uses_standard_library:
        clocks = [("long", "%ld", "std::chrono::steady_clock::now()"
                   ".time_since_epoch().count()")]
    kind, pattern, now = at.dice.choice(clocks)
    opening = f"const {kind} {start} = {now};"
    closing = f'printf("{pattern}\\n", {now} - {start});'
    if at.dice.chance(0.2):
        opening, closing = 'nvtxRangePushA("stage");', "nvtxRangePop();"
    if at.dice.chance(0.5):
        out.add(device_code.wait_for_device(at))
    if at.dice.chance(0.5):
        steps = [*steps, lambda w: w.add(device_code.wait_for_device(w.at))]
    _block(out, at, steps,
           Block((opening,), (), (closing,), on_exit=_PRINTS, indents=False))


def _timed_by_events(out: Writer, steps: Steps) -> None:
    at = out.at
    start, stop = resources.new_event(at), resources.new_event(at)
    stream, elapsed = at.stream(), at.dice.fresh("elapsed")
    # Only this region may record the events, or the interval means nothing.
    start, stop = replace(start, events=()), replace(stop, events=())
    stamps = Buffer.distinct(elapsed, Memory.DEVICE)
    report = Statement(
        (f"float {elapsed};",
         *at.checked(
             f"cudaEventElapsedTime(&{elapsed}, {start.name}, {stop.name})"),
         f'printf("%f\\n", {elapsed});'),
        (HostAccess((stamps,), (OUTPUT,)),))
    recording = device_code.record(at, stop.name, stream, stamps)

    def region(inner: Writer) -> None:
        split = at.dice.randint(1, len(steps))
        inner.add(device_code.record(at, start.name, stream, stamps))
        arrange(inner, steps[:split])
        inner.add(recording)
        inner.add(device_code.wait_for_event(at, stop.name))
        arrange(inner, steps[split:])
        inner.add(report)

    scope(out, (start, stop), region, braced=False)


def scope(out: Writer, declared: tuple[Resource, ...], fill: Step,
          braced: bool = True) -> None:
    for waits in out.waits():
        try:
            ready = out.model().run(waits, out.pending).pending
            pending = out.model().set_up(Scope(declared, ()), ready)
        except Race:
            continue
        out.body += waits
        out.pending = ready
        inner = out.nested(
            replace(out.at, resources=out.at.resources + declared))
        inner.pending = pending
        fill(inner)
        out.enclose(inner, lambda body: Scope(declared, body, braced))
        return


def guarded(out: Writer, steps: Steps) -> None:
    guard = resources.new_guard(out.at, out.at.buffer(*HOST_VISIBLE))
    scope(out, (guard,), lambda w: arrange(w, _with_a_jump(w, steps, 0.2)))


def on_other_device(out: Writer, fill: Step) -> None:
    at = out.at
    shared = tuple(
        r for r in at.resources if not (r.streams or r.events or r.offers)
        and all(buffer.memory in HOST_VISIBLE for buffer in r.buffers))
    inside = replace(at, device=1, resources=shared, depth=at.depth + 1)
    guard = f"  DeviceGuard {at.dice.fresh('guard')}(1);"
    block = Block(("{", guard), (), device=1)
    if at.dice.chance(0.5):
        select = at.dice.weighted([(3, "cudaSetDevice"), (1, "unseenSelect")])
        block = Block((f"{select}(1);",), (), (f"{select}(0);",),
                      device=1, indents=False)
        inside = replace(inside, jumps=(("exit", "exit(0);"),))
    inner = out.nested(inside)
    # Every episode counts on these kinds of memory.
    scope(inner, tuple(
        resources.new_buffer(inside, memory)
        for memory in (Memory.DEVICE, Memory.PAGEABLE, Memory.PINNED)
        if not inside.buffers(memory)), fill)
    out.add(replace(block, body=tuple(inner.body)))


def _callee_context(at: Context, may_throw: bool) -> Context:
    kept = ("exit", "throw") if may_throw else ("exit",)
    return replace(at, local_conditions=(), jumps=(
        *(jump for jump in at.jumps if jump[0] in kept),
        ("return", "return;")))


def local_lambda(out: Writer, steps: Steps) -> None:
    name = out.at.dice.fresh("action")
    calls = out.at.dice.randint(1, 2)
    _block(out, replace(_callee_context(out.at, True), in_lambda=True),
           _with_a_jump(out, steps, 0.2),
           Block((f"const auto {name} = [&] {{",), (),
                 ("};", *[f"{name}();"] * calls),
                 Runs.ONCE if calls == 1 else Runs.AT_LEAST_ONCE,
                 catches=("return",)))


def helper(out: Writer, steps: Steps, exported_from: str = "") -> None:
    """Moves the steps into a new function, and calls it."""
    at, dice, units = out.at, out.at.dice, out.layout.units
    form = Form.EXPORTED if exported_from else dice.weighted([
        (6, Form.STATIC), (2 if len(units) == 1 else 20, Form.EXPORTED),
        (1.5, Form.INLINE), (2, Form.TEMPLATE), (1, Form.RECURSIVE),
        (0.5, Form.POINTER), (1.5, Form.METHOD), (0.5, Form.VIRTUAL),
        (0.7, Form.DESTRUCTOR)])
    file = at.file
    if form is Form.EXPORTED:
        file = exported_from or dice.choice(units)
    elif form in (Form.INLINE, Form.TEMPLATE) and out.layout.has_header:
        file = HEADER

    inside = replace(_callee_context(at, form is not Form.DESTRUCTOR),
                     file=file, in_lambda=False)
    if form is Form.TEMPLATE:
        inside = replace(inside, local_conditions=("Variant == 1",))
    inner = out.nested(inside)
    arrange(inner, _with_a_jump(out, steps, 0.15))
    name = dice.fresh("stage")

    def define(body: Body) -> Node:
        out.functions[name] = Function(
            name, form, file, at.resources, body, at.device, dice.chance(0.5))
        return Call(name)

    if not out.enclose(inner, define):
        del out.functions[name]
    elif dice.chance(0.5 if form is Form.TEMPLATE else 0.15):
        _call_again(out, out.functions[name])


def _substitute(at: Context, parameter: Resource,
                taken: list[Buffer | Stream]) -> Buffer | Stream | None:
    if parameter.streams:
        return at.stream()
    memory = parameter.buffers[0].memory
    if memory is Memory.PAGEABLE:
        return at.buffer(memory, Memory.PINNED)
    # A copy within device memory must not overlap itself.
    unused = [buffer for buffer in at.buffers(memory)
              if memory is Memory.PINNED or not any(
                  isinstance(other, Buffer) and other.regions & buffer.regions
                  for other in taken)]
    return at.dice.choice(unused) if unused else None


def _call_again(out: Writer, callee: Function) -> None:
    at = out.at
    parameters = Renderer(out.functions).parameters(callee)
    taken: list[Buffer | Stream] = [
        buffer for parameter in parameters for buffer in parameter.buffers]
    substitutes = []
    for parameter in parameters:
        argument = None
        if parameter.interchangeable and at.dice.chance(0.6):
            argument = _substitute(at, parameter, taken)
        if argument:
            substitutes.append((parameter, argument))
            taken.append(argument)
        elif parameter not in at.resources:
            return
    out.add(Call(callee.name, tuple(substitutes), instantiation=1))


def call_earlier_helper(out: Writer) -> None:
    at = out.at
    callable_here = [
        function for function in out.functions.values()
        if function.device == at.device and (
            function.form is Form.EXPORTED
            or function.file in (at.file, HEADER))]
    if callable_here:
        _call_again(out, at.dice.choice(callable_here))
