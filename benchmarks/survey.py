#!/usr/bin/env python3
"""Runs gsohc on many projects, and sums up what it finds and what it refuses.

docs/contributing/survey.md is the manual. Exits with 2 on an error of its own.
"""

import argparse
import re
import signal
import subprocess
import sys
from pathlib import Path

from surveying.audit import KINDS, sample
from surveying.comparison import compare
from surveying.planting import CHECK, plant_all, recall_summary
from surveying.projects import find_projects
from surveying.results import Finding, Result, load_all
from surveying.running import Runner, Settings
from surveying.tables import summary

REPOSITORY = Path(__file__).resolve().parents[1]
TOP = 30


def make_runner(options: argparse.Namespace) -> Runner:
    flags = [f"--extra-arg={flag}" for flag in options.extra_arg]
    if options.whole_program:
        flags.append("--whole-program")
    if options.checks:
        flags.append(f"--checks={options.checks}")
    settings = Settings(options.gsohc.resolve(), flags, dict(options.option),
                        options.timeout, options.patches)
    return Runner(settings, options.survey.resolve())


def run(options: argparse.Namespace) -> str:
    runner = make_runner(options)
    runner.run_all(find_projects(options.paths), options.j)
    return summary(load_all(runner.survey), TOP)


def plant(options: argparse.Namespace) -> str:
    return recall_summary(plant_all(
        make_runner(options), find_projects(options.paths), options.launcher))


def select(options: argparse.Namespace) -> list[Result]:
    def matches(item: Finding) -> bool:
        texts = [item["check"], *(note["message"] for note in item["notes"])]
        return (bool(re.search(options.message, item["message"]))
                and any(re.search(options.reason, text) for text in texts))

    results = [result for result in load_all(options.survey)
               if re.search(options.project, result["folder"])]
    if not results:
        raise ValueError(f"no project matches '{options.project}'")
    for result in results:
        result["findings"] = list(filter(matches, result["findings"]))
        result["refusals"] = list(filter(matches, result["refusals"]))
    return results


def report(options: argparse.Namespace) -> str:
    return summary(select(options), options.top)


def draw(options: argparse.Namespace) -> str:
    return "\n".join(sample(select(options), options.kind, options.size,
                            options.seed, options.context))


def difference(options: argparse.Namespace) -> str:
    return compare(load_all(options.old), load_all(options.new))


def assignment(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    analysis = argparse.ArgumentParser(add_help=False)
    add = analysis.add_argument
    add("survey", type=Path, help="the folder for the results")
    add("paths", type=Path, nargs="+",
        help="databases, folders with databases below, or source folders")
    add("--gsohc", type=Path,
        default=REPOSITORY / "build-release/bin/gsohc")
    add("--timeout", type=float, default=600, metavar="SECONDS",
        help="for each run of gsohc (default: %(default)s)")
    add("--option", type=assignment, action="append", default=[],
        metavar="NAME=VALUE", help="one of the CheckOptions")
    add("--whole-program", action="store_true", help="as for gsohc")
    add("--extra-arg", action="append", default=[], metavar="FLAG",
        help="as for gsohc")

    command = commands.add_parser("run", parents=[analysis],
                                  help="analyse projects, then report")
    command.set_defaults(action=run)
    add = command.add_argument
    add("-j", type=int, default=1, metavar="N", help="projects at once")
    add("--patches", action="store_true", help="save each project's patch")
    add("--checks", metavar="GLOBS", help="as for gsohc")

    command = commands.add_parser("plant", parents=[analysis],
                                  help="measure recall on planted syncs")
    command.set_defaults(action=plant, checks=f"-*,{CHECK}", patches=False)
    command.add_argument("--launcher", action="append", default=[],
                         metavar="NAME",
                         help="a macro or function that launches a kernel")

    selection = argparse.ArgumentParser(add_help=False)
    add = selection.add_argument
    add("survey", type=Path)
    add("--project", default="", metavar="REGEX", help="matches its path")
    add("--message", default="", metavar="REGEX",
        help="matches a finding's message, or the text of a refused call")
    add("--reason", default="", metavar="REGEX",
        help="matches a reason for refusal, a note or a check")

    command = commands.add_parser("report", parents=[selection],
                                  help="print the tables of a survey")
    command.set_defaults(action=report)
    command.add_argument("--top", type=int, default=TOP, metavar="N",
                         help="reasons to list (default: %(default)s)")

    command = commands.add_parser("sample", parents=[selection],
                                  help="draw items for an audit")
    command.set_defaults(action=draw)
    add = command.add_argument
    add("kind", choices=KINDS)
    add("--size", type=int, default=150, help="default: %(default)s")
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--context", type=int, default=10, metavar="LINES",
        help="default: %(default)s")

    command = commands.add_parser("compare", help="list changed findings")
    command.set_defaults(action=difference)
    command.add_argument("old", type=Path)
    command.add_argument("new", type=Path)
    return parser.parse_args()


if __name__ == "__main__":
    # Either way, the runs of gsohc have to be stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments = parse_arguments()
    try:
        print(arguments.action(arguments).rstrip())
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, ValueError, re.error, subprocess.SubprocessError) as error:
        print(f"survey: {error}", file=sys.stderr)
        sys.exit(2)
