"""The variables of a generated program."""

from dataclasses import replace

from .context import HOST_VISIBLE, Context
from .syntax import (
    DEFAULT_STREAM, OUTPUT, Buffer, Effects, Enqueue, HostAccess, Lines,
    Memory, Resource, Statement, Stream, Wait)

# Values for n, part, steps and mode. Between them, they take each generated
# condition both ways, and include an empty copy and a loop with no trips.
INPUTS = ("8 8 3 0", "8 0 2 5", "8 3 3 2", "8 0 0 3")

SCALARS = (
    Resource("n", "int {}", ("const int n = atoi(argv[1]);",)),
    Resource("part", "int {}", ("const int part = atoi(argv[2]);",)),
    Resource("steps", "int {}", ("const int steps = atoi(argv[3]);",)),
    Resource("mode", "int {}", ("const int mode = atoi(argv[4]);",)),
    Resource("bytes", "size_t {}",
             ("const size_t bytes = n * sizeof(unsigned);",)),
    Resource("total", "unsigned &{}", ("unsigned total = 0;",),
             ('printf("total %u\\n", total);',),
             on_release=(HostAccess(writes=(OUTPUT,)),)),
)

_STEMS = {Memory.PAGEABLE: "host", Memory.PINNED: "pinned",
          Memory.MANAGED: "managed", Memory.DEVICE: "device"}


def _allocate(at: Context, name: str, memory: Memory) -> tuple[Lines, Lines]:
    """The code that allocates and fills a buffer, and that which frees it."""
    dice = at.dice
    address = dice.choice([f"&{name}", f"(void **)&{name}"])
    size = dice.choice(["BYTES", "n * sizeof(unsigned)"])
    if memory is Memory.DEVICE:
        allocation = at.checked(f"cudaMalloc({address}, {size})")
        if dice.chance(0.2):
            allocation = (f"{name} = deviceArray();",)
        return (allocation + at.checked(f"cudaMemset({name}, 1, BYTES)"),
                at.checked(f"cudaFree({name})"))

    with_malloc = (f"{name} = (unsigned *)malloc({size});",)
    if memory is Memory.MANAGED:
        setup = at.checked(f"cudaMallocManaged({address}, {size})")
        cleanup = at.checked(f"cudaFree({name})")
    elif memory is Memory.PINNED and dice.chance(0.2):
        setup = with_malloc + at.checked(
            f"cudaHostRegister({name}, BYTES, cudaHostRegisterDefault)")
        cleanup = (*at.checked(f"cudaHostUnregister({name})"),
                   f"free({name});")
    elif memory is Memory.PINNED:
        setup = at.checked(dice.choice([
            f"cudaMallocHost({address}, {size})",
            f"cudaHostAlloc({address}, {size}, cudaHostAllocMapped)"]))
        cleanup = at.checked(f"cudaFreeHost({name})")
    elif dice.chance(0.5):
        setup, cleanup = with_malloc, (f"free({name});",)
    else:
        setup = (f"{name} = new unsigned[COUNT];",)
        cleanup = (f"delete[] {name};",)
    return (*setup, f"initialize({name}, {dice.randrange(99)});"), cleanup


def _owner(name: str, parameter: str, setup: Lines, cleanup: Lines,
           *buffers: Buffer) -> Resource:
    memory = buffers[0].memory
    write = HostAccess(writes=buffers)
    on_setup: Effects = (write,)
    if memory is Memory.DEVICE:
        on_setup = (Enqueue(DEFAULT_STREAM, writes=buffers),)
    freed_safely = memory in (Memory.DEVICE, Memory.MANAGED)
    return Resource(name, parameter, setup, cleanup, on_setup,
                    () if freed_safely else (write,), buffers)


def new_pointer(at: Context, name: str, memory: Memory) -> Resource:
    setup, cleanup = _allocate(at, name, memory)
    return replace(
        _owner(name, "unsigned *{}", (f"unsigned *{name};", *setup), cleanup,
               Buffer.distinct(name, memory)), interchangeable=True)


def _global(at: Context, name: str, memory: Memory) -> Resource:
    return replace(
        _owner(name, "", *_allocate(at, name, memory),
               Buffer.distinct(name, memory)),
        global_definition=f"unsigned *{name};")


def _stack_array(at: Context, name: str, memory: Memory) -> Resource:
    setup = f"unsigned {name}[COUNT] = {{{at.dice.randrange(99)}}};"
    return replace(
        _owner(name, "unsigned *{}", (setup,), (),
               Buffer.distinct(name, memory)), interchangeable=True)


def _object(at: Context, name: str, memory: Memory) -> Resource:
    kind = {Memory.PAGEABLE: "HostArray", Memory.PINNED: "PinnedArray",
            Memory.DEVICE: "DeviceArray"}[memory]
    initializer, pointer = "", f"{name}.data"
    if memory is Memory.PAGEABLE and at.uses_standard_library:
        kind, initializer, pointer = at.dice.choice([
            ("std::vector<unsigned>", "(COUNT)", f"{name}.data()"),
            ("std::vector<unsigned>", "(n, 3)", f"(&{name}[0])"),
            ("std::unique_ptr<unsigned[]>", "(new unsigned[COUNT]())",
             f"{name}.get()")])
    return _owner(name, kind + " &{}", (f"{kind} {name}{initializer};",), (),
                  Buffer.distinct(pointer, memory))


def _two_buffers(at: Context, name: str, kind: str, declaration: str,
                 first: Buffer, second: Buffer) -> Resource:
    setup, cleanup = _allocate(at, first.name, first.memory)
    more_setup, more_cleanup = _allocate(at, second.name, second.memory)
    return _owner(name, kind, (declaration, *setup, *more_setup),
                  cleanup + more_cleanup, first, second)


def _struct(at: Context, name: str, memory: Memory) -> Resource:
    return _two_buffers(
        at, name, at.dice.choice(["Job &{}", "Job {}"]), f"Job {name};",
        Buffer.distinct(f"{name}.input", memory),
        Buffer.distinct(f"{name}.output", memory))


def _swapped_pair(at: Context, name: str, memory: Memory) -> Resource:
    pair = _two_buffers(
        at, name, "unsigned **{}", f"unsigned *{name}[2];",
        Buffer(f"{name}[0]", memory, frozenset([name])),
        Buffer(f"{name}[1]", memory, frozenset([name])))
    swap = Statement((f"exchange({name}[0], {name}[1]);",))
    return replace(pair, offers=(swap,))


def _from_pool(at: Context, name: str, memory: Memory) -> Resource:
    buffer, stream = Buffer.distinct(name, memory), at.stream()
    use = Enqueue(stream, writes=(buffer,))
    setup = (
        f"unsigned *{name};",
        *at.checked(f"cudaMallocAsync(&{name}, BYTES, {stream.name})"),
        *at.checked(f"cudaMemsetAsync({name}, 2, BYTES, {stream.name})"))
    in_order = at.dice.chance(0.4)
    free = f"cudaFreeAsync({name}, {stream.name})" if in_order else (
        f"cudaFree({name})")
    return Resource(
        name, "unsigned *{}", setup, at.checked(free), (use,),
        (use if in_order else HostAccess(writes=(buffer,)),), (buffer,),
        interchangeable=True)


def new_buffer(at: Context, memory: Memory, stem: str = "") -> Resource:
    pageable = memory is Memory.PAGEABLE
    make = at.dice.weighted([
        (8, new_pointer),
        (1 if at.depth == 0 else 0, _global),
        (5 if pageable else 0, _stack_array),
        (0 if memory is Memory.MANAGED else 1.5, _object),
        (10 if pageable and at.uses_standard_library else 0, _object),
        (0.7, _struct),
        (0.7, _swapped_pair),
        (1 if memory is Memory.DEVICE else 0, _from_pool)])
    return make(at, at.dice.fresh(stem or _STEMS[memory]), memory)


def new_scratch(at: Context) -> Resource:
    """Memory that is allocated and nothing more."""
    name = at.dice.fresh("scratch")
    pinned = at.dice.chance(0.2)
    buffer = Buffer.distinct(name, Memory.PINNED if pinned else Memory.DEVICE)
    allocate, free = ("cudaMallocHost", "cudaFreeHost") if pinned else (
        "cudaMalloc", "cudaFree")
    size = at.dice.weighted([(4, at.size()), (1, "BYTES + total % 4 * 4")])
    # An inner block may halve this variable.
    size = size.replace("bytes", "2 * bytes")
    return Resource(
        name, "unsigned *{}",
        (f"unsigned *{name}{at.dice.choice(['', ' = nullptr'])};",
         *at.checked(f"{allocate}(&{name}, {size})")),
        at.checked(f"{free}({name})"),
        on_release=(HostAccess(writes=(buffer,)),) if pinned else (),
        buffers=(buffer,))


def new_stream(at: Context) -> Resource:
    name, blocking = at.dice.fresh("stream"), at.dice.chance(0.5)
    flags = "cudaStreamDefault" if blocking else "cudaStreamNonBlocking"
    create = f"cudaStreamCreateWithFlags(&{name}, {flags})"
    if blocking and at.dice.chance(0.8):
        create = f"cudaStreamCreate(&{name})"
    setup = (f"cudaStream_t {name};", *at.checked(create))
    if not blocking and at.dice.chance(0.1):
        setup = (f"cudaStream_t {name} = unseenStream();",)
    return Resource(
        name, "cudaStream_t {}", setup,
        at.checked(f"cudaStreamDestroy({name})"),
        streams=(Stream(name, blocking),), interchangeable=True)


def new_event(at: Context) -> Resource:
    name = at.dice.fresh("event")
    return Resource(
        name, "cudaEvent_t {}",
        (f"cudaEvent_t {name};", *at.checked(f"cudaEventCreate(&{name})")),
        at.checked(f"cudaEventDestroy({name})"), events=(name,))


def new_alias(at: Context) -> Resource:
    """A second name for one buffer, or for either of two."""
    name = at.dice.fresh("alias")
    first = at.buffer(*Memory)
    second = at.dice.choice([first, at.buffer(first.memory)])
    target = first.name
    if second != first:
        target = f"mode & 1 ? {first.name} : {second.name}"
    regions = first.regions | second.regions
    form = at.dice.choice(["local", "field", "global"])
    if form == "global":
        return Resource(name, "", (f"{name} = {target};",),
                        buffers=(Buffer(name, first.memory, regions),),
                        global_definition=f"unsigned *{name};")
    if form == "field":
        return Resource(
            name, "const View &{}", (f"View {name}{{{target}}};",),
            buffers=(Buffer(f"{name}.data", first.memory, regions),))
    return Resource(name, "unsigned *{}", (f"unsigned *{name} = {target};",),
                    buffers=(Buffer(name, first.memory, regions),))


def new_watcher(at: Context) -> Resource:
    """Code that the product cannot see keeps a pointer, and reads it later."""
    name, watched = at.dice.fresh("handle"), at.buffer(*HOST_VISIBLE)
    peek = Statement((f"total += unseenPeek({name});",),
                     (HostAccess((replace(watched, name=name),)),))
    return Resource(
        name, "int {}", (f"const int {name} = unseenWatch({watched.name});",),
        offers=(peek,), points_to=(watched,))


def new_pointer_table(at: Context) -> Resource:
    """A kernel reaches host memory through a pointer in device memory."""
    name = at.dice.fresh("table")
    pointee = at.buffer(Memory.PINNED, Memory.MANAGED)
    table = Buffer.distinct(name, Memory.DEVICE)
    launch = Statement(
        (f"advanceFirst<<<1, COUNT>>>({name});",),
        (Enqueue(DEFAULT_STREAM, (table,), (replace(pointee, name=name),),
                 is_kernel=True),))
    setup = (
        f"unsigned **{name}, *{name}Entry = {pointee.name};",
        *at.checked(f"cudaMalloc(&{name}, sizeof *{name})"),
        *at.checked(f"cudaMemcpy({name}, &{name}Entry, sizeof *{name}, "
                    "cudaMemcpyHostToDevice)"))
    return Resource(name, "unsigned **{}", setup,
                    at.checked(f"cudaFree({name})"),
                    (Enqueue(DEFAULT_STREAM, writes=(table,)),),
                    offers=(launch,), points_to=(pointee,))


def new_guard(at: Context, watched: Buffer) -> Resource:
    """An object whose destructor waits, reads a clock or reads `watched`."""
    name = at.dice.fresh("guard")
    options: list[tuple[str, Effects]] = [
        (f"WaitOnExit {name};", (Wait(),)),
        (f"Stopwatch {name};", (HostAccess(writes=(OUTPUT,)),)),
        (f"Reporter {name}{{{watched.name}}};",
         (HostAccess((watched,), (OUTPUT,)),))]
    setup, on_release = at.dice.choice(options)
    return Resource(name, "", (setup,), on_release=on_release, is_guard=True)
