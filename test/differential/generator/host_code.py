"""Statements that run on the host alone."""

from .context import Context
from .syntax import OUTPUT, Buffer, HostAccess, Lines, Statement


def heavy_work(at: Context, buffer: Buffer) -> Statement:
    """Work that looks long to the analysis, and is short when it runs."""
    data = buffer.name
    options: list[tuple[float, Lines]] = [
        (4, (f"refine({data}, n);",)),
        (2, (f"simulate({data});",)),
        (3, ("for (int i = 0; i < n; ++i)",
             "  for (int j = 0; j < n; ++j)",
             f"    {data}[i] = {data}[i] * 7 + j;")),
        (1, ("for (int pass = 0; pass < n; ++pass) {",
             f"  total += sum({data});",
             f"  {data}[pass] = total;",
             "}"))]
    return Statement(at.dice.weighted(options),
                     (HostAccess(writes=(buffer,)),))


def read(at: Context, buffer: Buffer) -> Statement:
    data = buffer.name
    options: list[tuple[float, Lines]] = [
        (4, (f'printf("%u\\n", sum({data}));',)),
        (2, (f"total += sum({data});",)),
        (2, (f"total = total * 3 + {data}[{at.dice.randrange(4)}];",)),
        (1, (f"total += *({data} + 2);",)),
        (1, (f"total += sumFrom({data}, 0);",)),
        (1, (f"total += applyTo(sum, {data});",)),
        (1, (f"total += View{{{data}}}[1];",)),
        (1, (f"total += *(const unsigned *)((size_t){data} + 4);",)),
        (1, (f"forEach({data}, [&](unsigned value) {{ total += value; }});",)),
        (1, (f"TRACE(sum({data}));",)),
        (1, ("#ifdef VERBOSE", f'printf("%u\\n", {data}[0]);', "#endif"))]
    if at.uses_standard_library:
        options += [
            (4, (f'std::cout << sum({data}) << "\\n";',)),
            (4, (f"total += std::accumulate({data}, {data} + n, 0u);",))]
    lines = at.dice.weighted(options)
    quiet = lines[0].startswith(("total", "forEach"))
    return Statement(
        lines, (HostAccess((buffer,), () if quiet else (OUTPUT,)),))


def write(at: Context, buffer: Buffer) -> Statement:
    data, value = buffer.name, at.dice.randrange(1, 99)
    line = at.dice.choice([
        f"{data}[{at.dice.randrange(4)}] = {value};",
        f"++*{data};",
        f"initialize({data}, {value});",
        f"memset({data}, {value}, BYTES);",
        f"memmove({data}, {data} + 1, BYTES / 2);",
        f"View{{{data}}}[0] = {value};",
        f"exchange({data}[0], {data}[3]);",
        f"forEach({data}, [](unsigned &value) {{ value += 5; }});",
        f"unseenUpdate({data});"])
    return Statement((line,), (HostAccess(writes=(buffer,)),))


def unrelated(at: Context) -> Statement:
    """Cheap code that touches no buffer."""
    if at.dice.chance(0.4):
        return Statement((f"total += {at.dice.randrange(99)};",))
    line = at.dice.weighted([
        (3, f'puts("{at.dice.fresh("stage ")}");'),
        (3, 'printf("at %ld\\n", clock());'), (1, "save(total);"),
        (1, "checkpoint();"), (1, "unseenLog(mode);"), (1, "unseenIdle();"),
        (1, 'printf("%d\\n", rand());')])
    return Statement((line,), (HostAccess(writes=(OUTPUT,)),))
