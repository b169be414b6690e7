"""Inserts text that has no bearing on a case, and so must change no fix.

Every inserted line has the word `noise` in it, by which it is removed again.
"""

import random
import re

PRELUDE = """\
#include <cstdio> // noise
void noiseUnseen(int);
__attribute__((const)) int noiseConst(int);
#ifdef NOISE
#define NOISE_LEVEL 2
#else // NOISE
#define NOISE_LEVEL 0
#endif // NOISE
"""
# `@` becomes a number that makes the names unique.
AT_FILE_SCOPE = {
    "default": "#ifndef NOISE_@\n#define NOISE_@ 8\n#endif // NOISE\n",
    "hidden-function": "#ifdef NOISE\n"
    "static long noise@() { return clock(); }\n#endif // NOISE\n",
    "dead-function":
    "static long noise@(int *noise) { return *noise = clock(); }\n",
    "destructor": "static struct Noise@ { int noise; "
    '~Noise@() { printf("%d", noise); } } noise@;\n',
}
IN_ANY_FUNCTION = {
    "hidden-block": "#ifdef NOISE\n  int noise@ = 1;\n  noise@ += 2;\n"
    "#endif // NOISE\n",
    "setting": "  const int noise@ = NOISE_LEVEL;\n",
    "const-call": "  const int noise@ = noiseConst(@);\n",
}
# A helper may run between a wait and what covers it. There, output would get
# ahead of the check that guards it, and unseen code may read a clock.
IN_OUTERMOST_FUNCTION = {
    "log": '  printf("noise\\n");\n',
    "hidden-log": '#ifdef NOISE\n  printf("noise\\n");\n#endif // NOISE\n',
}
# Unseen code may leave work on a stream of its own. Only a wait for the whole
# device finishes that work, prints its output and uncovers its faults.
AHEAD_OF_NO_DEVICE_WAIT = {"unseen-call": "  noiseUnseen(@);\n"}

HOST_FUNCTION = re.compile(
    r"(?!.*(?:__global__|__device__|constexpr))\w.*?\b(\w+)\(.*\) \{$")


def is_outermost(name: str, text: str) -> bool:
    """Whether nothing runs the function, or only a case of main's switch."""
    uses = re.findall(rf"(?m)^.*\b{name}\b.*", text)
    return len(uses) <= 2 and all(
        re.fullmatch(rf"  case \d+: (return )?{name}\([^;]*;( break;)?", use)
        for use in uses[1:])


def device_waits(text: str) -> set[str]:
    """The names of the functions that may wait for the whole device."""
    names = {"cudaDeviceSynchronize", "cuCtxSynchronize"}
    bodies = re.findall(
        r"(?m)^\w.*?\b(\w+)\(.*\) \{(.*\}$|(?s:.*?)^\})", text)
    while callers := {name for name, body in bodies if name not in names
                      and names.intersection(re.findall(r"\w+", body))}:
        names |= callers
    return names


def insert(text: str, seed: str, without: list[str]) -> str:
    waits = device_waits(text)
    choose = random.Random(seed).choice
    lines = text.splitlines(True)
    # A fix may add an #include ahead of the first one.
    start = next((number + 1 for number, line in enumerate(lines[:3])
                  if line.startswith("#include")), 0)
    result = [*lines[:start], PRELUDE]
    for number, line in enumerate(lines[start:], start):
        result.append(line)
        if line == "}\n":
            kinds = AT_FILE_SCOPE
        elif function := HOST_FUNCTION.match(line):
            kinds = IN_ANY_FUNCTION
            if is_outermost(function[1], text):
                kinds = kinds | IN_OUTERMOST_FUNCTION
                if function[1] not in waits:
                    kinds |= AHEAD_OF_NO_DEVICE_WAIT
        else:
            continue
        if (kind := choose(list(kinds))) not in without:
            result.append(kinds[kind].replace("@", str(number)))
    return "".join(result)


def remove(text: str) -> str:
    return re.sub(r"(?im)^.*noise.*\n", "", text)
