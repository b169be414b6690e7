"""The idioms of CUDA host code, each with room for a near miss.

An episode works on a few buffers. What it puts between a wait and the use of
the result is mostly independent work, which invites a fix, and sometimes a
disguised use of the same buffers, which forbids that fix.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial

from . import device_code as gpu
from . import host_code as cpu
from . import resources, structure, timers
from .context import HOST_ONLY, HOST_VISIBLE, Context
from .scenarios import SCENARIOS
from .syntax import DEFAULT_STREAM, Buffer, Memory, Resource, Statement, Stream
from .writer import Step, Writer

Maker = Callable[[Context], Statement]


def _step(make: Maker) -> Step:
    return lambda out: out.add(make(out.at))


def _concerns(resource: Resource, regions: frozenset[str]) -> bool:
    return any(buffer.regions & regions
               for buffer in resource.buffers + resource.points_to)


@dataclass(frozen=True)
class Episode:
    at: Context
    device: Buffer
    host: Buffer
    # Host memory that this episode's device work does not touch.
    reference: Buffer
    stream: Stream

    def _maybe(self, probability: float, *steps: Step) -> list[Step]:
        return list(steps) if self.at.dice.chance(probability) else []

    def _launch(self, out: Buffer | None = None) -> Step:
        return _step(lambda at: gpu.launch(
            at, at.alias_of(out or self.device), self.stream))

    def _wait(self) -> Step:
        return _step(lambda at: gpu.wait(at, self.stream))

    def _download(self) -> Step:
        return _step(lambda at: gpu.copy(at, self.host, self.device))

    def _near_miss(self, result: Buffer) -> Step:
        device, host, stream = self.device, self.host, self.stream
        offers = [offer for resource in self.at.resources
                  for offer in resource.offers
                  if _concerns(resource, result.regions | device.regions)]
        makers: list[tuple[float, Maker]] = [
            (4, lambda at: cpu.read(at, at.alias_of(result))),
            (3, lambda at: cpu.write(at, at.alias_of(result))),
            (2, lambda at: cpu.heavy_work(at, at.alias_of(result))),
            (1, lambda at: cpu.read(at, at.buffer(*HOST_VISIBLE))),
            (2, cpu.unrelated),
            (2, lambda at: gpu.launch(at, at.alias_of(device), at.stream())),
            (2, lambda at: gpu.launch_reading(
                at, at.dice.choice([device, result]), at.stream())),
            (1, lambda at: gpu.copy(at, device, at.alias_of(host))),
            (1, lambda at: gpu.copy_async(at, device, host, at.stream())),
            (0.7, lambda at: gpu.set_bytes(at, device, at.stream())),
            (0.7, lambda at: gpu.copy_symbol(at, host)),
            (0.7, lambda at: gpu.host_function(at, host, stream)),
            (3, lambda at: gpu.false_wait(at, stream)),
            (1.5, lambda at: gpu.wait(at, stream)),
            (8 if offers else 0, lambda at: at.dice.choice(offers))]
        return self.at.dice.weighted([
            *((weight, _step(make)) for weight, make in makers),
            (2, structure.jump), (1, structure.call_earlier_helper)])

    def _gap_and_use(self, result: Buffer) -> list[Step]:
        dice = self.at.dice
        work = _step(lambda at: cpu.heavy_work(at, self.reference))
        gap = [work] * dice.weighted([(1, 0), (6, 1), (2, 2)])
        for _ in range(dice.weighted([(4, 0), (4, 1), (2, 2)])):
            gap.insert(dice.randint(0, len(gap)), self._near_miss(result))
        return [*gap, _step(lambda at: cpu.read(at, at.alias_of(result))),
                *self._maybe(0.1, work),
                *self._maybe(0.5, _step(
                    lambda at: cpu.read(at, self.reference)))]

    def download_before_work(self) -> list[Step]:
        upload = _step(lambda at: gpu.copy(at, self.device, self.host))
        return [*self._maybe(0.3, upload), self._launch(),
                *self._maybe(0.6, self._wait()),
                *self._maybe(0.2, self._near_miss(self.host)),
                self._download(), *self._gap_and_use(self.host)]

    def wait_in_launch_loop(self) -> list[Step]:
        body = [self._launch(), self._wait(),
                *self._maybe(0.25, self._launch(), self._wait())]
        for step in self._maybe(0.45, self._near_miss(self.host)):
            body.insert(self.at.dice.randint(0, len(body)), step)
        return [lambda out: structure.loop(out, body),
                *self._maybe(0.8, self._download()),
                *self._gap_and_use(self.host)]

    def kernel_writes_host_memory(self) -> list[Step]:
        shared = self.at.buffer(Memory.PINNED, Memory.MANAGED)
        return [self._launch(shared), self._wait(), *self._gap_and_use(shared)]

    def asynchronous_pipeline(self) -> list[Step]:
        device, host, stream = self.device, self.host, self.stream
        stages = [
            *self._maybe(0.4, _step(lambda at: cpu.write(at, host))),
            *self._maybe(0.6, _step(
                lambda at: gpu.copy_async(at, device, host, stream))),
            self._launch(),
            *self._maybe(0.8, _step(
                lambda at: gpu.copy_async(at, host, device, stream))),
            self._wait()]
        if self.at.dice.chance(0.3):
            return [lambda out: structure.loop(out, stages),
                    *self._gap_and_use(host)]
        return stages + self._gap_and_use(host)

    def hand_over_between_streams(self) -> list[Step]:
        consumer = self.at.stream()
        edge = [self._wait()]
        if self.at.events() and self.at.dice.chance(0.4):
            event = self.at.dice.choice(self.at.events())
            edge = [_step(lambda at: gpu.record(at, event, self.stream)),
                    *self._maybe(0.4, self._wait()),
                    _step(lambda at: gpu.follow(at, event, consumer))]
        upload = _step(lambda at: gpu.copy(at, self.device, self.host))
        return [
            self._launch() if self.at.dice.chance(0.7) else upload, *edge,
            *self._maybe(0.5, _step(
                lambda at: cpu.heavy_work(at, self.reference))),
            _step(lambda at: gpu.launch_reading(at, self.device, consumer)),
            _step(lambda at: gpu.wait(at, consumer)),
            self._download(), *self._gap_and_use(self.host)]

    def false_wait_after_real_one(self) -> list[Step]:
        shared = self.at.buffer(Memory.PINNED, Memory.MANAGED)
        return [self._launch(shared), self._wait(),
                _step(lambda at: gpu.false_wait(at, self.stream)),
                _step(lambda at: cpu.read(at, shared))]

    def short_lived_buffer(self) -> list[Step]:
        """A buffer is released between the wait and the host work."""
        def use_scratch(out: Writer) -> None:
            at = out.at
            memory = at.dice.weighted([(3, Memory.DEVICE), (1, Memory.PINNED),
                                       (1, Memory.PAGEABLE)])
            owner = resources.new_buffer(at, memory, "scratch")
            scratch = owner.buffers[0]
            steps = [self._launch(scratch), *self._maybe(0.5, self._wait()),
                     _step(lambda at: gpu.copy(at, self.host, scratch))]
            if memory in HOST_ONLY:
                steps = [_step(lambda at: gpu.copy_async(
                    at, self.device, scratch, self.stream)),
                    self._launch(), self._wait()]
            structure.scope(
                out, (owner,), lambda inner: structure.arrange(inner, steps),
                braced=not owner.cleanup or at.dice.chance(0.3))

        return [use_scratch, *self._gap_and_use(self.host)]

    def _upload(self) -> Step:
        if self.stream != DEFAULT_STREAM and self.at.dice.chance(0.4):
            return _step(lambda at: gpu.copy_async(
                at, self.device, self.host, self.stream))
        return _step(lambda at: gpu.copy(at, self.device, self.host))

    def _use(self, source: Buffer | None = None) -> Step:
        return _step(lambda at: gpu.launch_using(
            at, source or self.device, self.stream))

    def _disturbed(self, steps: list[Step]) -> list[Step]:
        for step in self._maybe(0.4, self._near_miss(self.host)):
            steps.insert(self.at.dice.randint(0, len(steps)), step)
        return steps

    def _results(self) -> list[Step]:
        """Shows what the kernels computed, and what the copies left."""
        read = _step(lambda at: cpu.read(at, self.host))
        return [*self._maybe(0.5, read), *self._maybe(0.5, self._use()),
                *self._maybe(0.7, self._download(), read)]

    def repeated_copy(self) -> list[Step]:
        dice = self.at.dice
        first, second = (dice.choice([self._upload(), self._download()])
                         for _ in range(2))
        between = dice.choice([
            self._use(), self._launch(), _step(cpu.unrelated),
            _step(lambda at: cpu.read(at, self.host)),
            _step(lambda at: cpu.write(at, self.host))])
        return [self._launch(), first, *self._disturbed([between]), second,
                *self._results()]

    def copy_in_loop(self) -> list[Step]:
        body = self._disturbed(self.at.dice.weighted([
            (2, [self._upload(), self._use(),
                 *self._maybe(0.3, self._wait())]),
            (1, [_step(lambda at: cpu.write(at, self.host)), self._upload()]),
            (1, [self._launch(), *self._maybe(0.3, self._wait()),
                 self._download()])]))
        return [lambda out: structure.loop(out, body), *self._results()]

    def scratch_in_loop(self) -> list[Step]:
        def iteration(out: Writer) -> None:
            owner = resources.new_scratch(out.at)
            scratch = owner.buffers[0]
            fill = _step(
                lambda at: gpu.launch_filling(at, scratch, self.stream))
            rest = self._disturbed(
                [self._use(scratch), *self._maybe(0.3, self._wait())])

            def compute(inner: Writer) -> None:
                # Nothing may read the memory before it is filled.
                if fill(inner):
                    structure.arrange(inner, rest)
                else:
                    inner.body.clear()

            structure.scope(out, (owner,), compute, braced=False)

        return [lambda out: structure.loop(out, [iteration]), *self._results()]

    def wait_for_two_streams(self) -> list[Step]:
        def use_both(out: Writer) -> None:
            first, second = (resources.new_stream(out.at) for _ in range(2))
            needed, other = first.streams[0], second.streams[0]
            shared = out.at.buffer(Memory.PINNED)
            steps = [
                _step(lambda at: gpu.launch_filling(at, self.device, other)),
                _step(lambda at: gpu.launch_filling(at, shared, needed)),
                _step(gpu.wait_for_device),
                _step(lambda at: cpu.heavy_work(at, shared)),
                *self._disturbed([]), _step(lambda at: gpu.wait(at, other))]
            structure.scope(out, (first, second),
                            lambda inner: structure.arrange(inner, steps))

        return [use_both, *self._results()]

    def pageable_download(self) -> list[Step]:
        def download(out: Writer) -> None:
            owner = resources.new_pointer(
                out.at, out.at.dice.fresh("staging"), Memory.PAGEABLE)
            staging = owner.buffers[0]
            steps = [
                self._launch(),
                _step(lambda at: gpu.copy_async(
                    at, staging, self.device, self.stream, "bytes")),
                *[_step(lambda at: cpu.heavy_work(at, self.reference))] * 2,
                *self._maybe(0.4, self._near_miss(staging)), self._wait(),
                _step(lambda at: cpu.read(at, staging))]
            structure.scope(out, (owner,),
                            lambda inner: structure.arrange(inner, steps))

        return [download]

    def timed_offload(self) -> list[Step]:
        """A benchmark: timed kernels, and then a reference on the host."""
        result = self.at.dice.choice([self.host, self.at.buffer(Memory.PINNED)])
        kernels = self._disturbed([
            self._launch(result if result != self.host else None),
            *self._maybe(0.2, _step(
                lambda at: gpu.launch(at, self.device, at.stream())))])
        work = self._disturbed(
            [_step(lambda at: cpu.heavy_work(at, self.reference))])
        if self.at.dice.chance(0.5):
            work = [partial(timers.measure, steps=work)]
        later = [*self._maybe(0.5, self._download()),
                 *self._maybe(0.3, self._near_miss(result)), *work,
                 *self._gap_and_use(result)]
        return [partial(timers.measure_apart, steps=[*kernels, self._wait()],
                        later=later)]


_IDIOMS: dict[str, tuple[float, Callable[[Episode], list[Step]]]] = {
    method.__name__.replace("_", "-"): (weight, method) for weight, method in [
        (0.5, Episode.timed_offload),
        (5, Episode.download_before_work),
        (4, Episode.wait_in_launch_loop),
        (2, Episode.kernel_writes_host_memory),
        (2.5, Episode.asynchronous_pipeline),
        (2, Episode.hand_over_between_streams),
        (1.5, Episode.false_wait_after_real_one),
        (2, Episode.short_lived_buffer),
        (3, Episode.repeated_copy),
        (3, Episode.copy_in_loop),
        (1.5, Episode.scratch_in_loop),
        (2, Episode.wait_for_two_streams),
        (1.5, Episode.pageable_download)]}
_SCENARIO_WEIGHT = 0.4
_FAVOURED_WEIGHT = 90


def episodes_matching(globs: str) -> list[str]:
    """`globs` is separated by commas. Opt-in episodes have to be asked for."""
    return [name for name in (*_IDIOMS, *SCENARIOS)
            if any(fnmatchcase(name, glob) for glob in globs.split(","))
            and (globs != "*" or not name.startswith("opt-in-"))]


def choose_episode(at: Context, globs: str) -> str:
    def weight(name: str) -> float:
        if at.favours_timers and name == "timed-offload":
            return _FAVOURED_WEIGHT
        return _IDIOMS[name][0] if name in _IDIOMS else _SCENARIO_WEIGHT

    return at.dice.weighted(
        [(weight(name), name) for name in episodes_matching(globs)])


def new_episode(at: Context, name: str) -> list[Step]:
    if name in SCENARIOS:
        return [SCENARIOS[name].write]
    host = at.buffer(*HOST_ONLY)
    others = [buffer for buffer in at.buffers(*HOST_VISIBLE)
              if not buffer.regions & host.regions]
    reference = at.dice.weighted([
        (10 if "reference" in buffer.name else 1, buffer)
        for buffer in others or [host]])
    stream = DEFAULT_STREAM if at.dice.chance(0.4) else at.stream()
    episode = Episode(at, at.buffer(Memory.DEVICE), host, reference, stream)
    return _IDIOMS[name][1](episode)
