"""Finds the places in CUDA source where a synchronisation would be needless."""

import re
from collections.abc import Iterator, Sequence

PAIR = "pair"
BETWEEN = "between"

NOISE = re.compile(r"""
    //(?:\\\r?\n|[^\n])* | /\*.*?\*/
  | R"(\w*)\(.*?\)\1" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])'
  | ^[ \t]*\#[ \t]*define(?:\\\r?\n|[^\n])*""",
                   re.DOTALL | re.MULTILINE | re.VERBOSE)
# A launch that is the whole body of an `if` or a loop follows none of these.
BOUNDARY = re.compile(r"[;{}]")
DIRECTIVES = re.compile(r"(?:\s*#.*)*\s*")
KERNEL = re.compile(r"(?!(?:else|do)\b)[\w:]+\s*(?:<[^;<>]*>\s*)?"
                    r"<<\s*<([^;]*?)>>\s*>\s*(?=\()")
CALL = re.compile(r"(\w+)\s*(?=\()")
END = re.compile(r"\s*;")
ERROR_CHECK = re.compile(
    r"\s*\w*(?i:check|assert|error)\w*\s*"
    r"(?:\((?:\s*cuda(?:Get|PeekAt)LastError\s*\(\s*\))?[\s,]*\)\s*)?;")
SCALAR = re.compile(
    r"\s*(?:const\s+)?(?:dim3|int|size_t|unsigned)\b[^;{}\[*]*;")
HIP_LAUNCH = "hipLaunchKernelGGL"


def closing(text: str, start: int) -> int:
    """The offset after the bracket that closes the one at `start`."""
    depth = 0
    for offset in range(start, len(text)):
        depth += (text[offset] == "(") - (text[offset] == ")")
        if not depth:
            return offset + 1
    return len(text)


def split(arguments: str) -> list[str]:
    count = 1
    while count:
        arguments, count = re.subn(r"\([^()]*\)", "_", arguments)
    return [argument.strip() for argument in arguments.split(",")]


def launch_at(text: str, start: int,
              launchers: Sequence[str]) -> tuple[int, bool] | None:
    """Where a launch ends, and whether it plainly uses the default stream."""
    if found := KERNEL.match(text, start):
        end = closing(text, found.end())
        default = split(found[1])[3:] in ([], ["0"])
    elif ((found := CALL.match(text, start))
          and found[1] in (HIP_LAUNCH, *launchers)):
        end = closing(text, found.end())
        default = (found[1] == HIP_LAUNCH
                   and split(text[found.end() + 1:end - 1])[3:5] == ["0", "0"])
    else:
        return None
    semicolon = END.match(text, end)
    return (semicolon.end(), default) if semicolon else None


def skip(text: str, offset: int, *patterns: re.Pattern[str]) -> int:
    while ends := [found.end() for pattern in patterns
                   if (found := pattern.match(text, offset))
                   and found.end() > offset]:
        offset = ends[0]
    return offset


def find_sites(source: str,
               launchers: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Gives the kind of each site, and the offset at which to plant."""
    text = NOISE.sub(lambda found: " " * len(found[0]), source)
    for boundary in BOUNDARY.finditer(text):
        start = skip(text, boundary.end(), DIRECTIVES)
        if launch := launch_at(text, start, launchers):
            end, default = launch
            yield PAIR, end
            end = skip(text, end, ERROR_CHECK, SCALAR)
            after = launch_at(text, skip(text, end, re.compile(r"\s+")),
                              launchers)
            if default and after and after[1]:
                yield BETWEEN, end
