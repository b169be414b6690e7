"""Runs one build of gsohc on projects, without writing to them."""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import with_options
from .projects import DATABASE, Project
from .reading import Reports, read_failures
from .results import PATCH, RESULT, Result, load, save


@dataclass
class Settings:
    gsohc: Path
    flags: list[str]
    options: dict[str, str]
    timeout: float
    saves_patches: bool


class Failed(Exception):
    """gsohc gave no answer for a project."""


def parts_of(gsohc: Path) -> dict[str, str]:
    """The paths of its "clang-tidy" and its "module", among others."""
    version = subprocess.check_output([gsohc, "--version"], text=True)
    return dict(re.findall(r"^ +(\S+): +(.*)$", version, re.MULTILINE))


class Runner:
    def __init__(self, settings: Settings, survey: Path) -> None:
        self.settings, self.survey = settings, survey
        self.flags, self.environment = list(settings.flags), dict(os.environ)
        parts = parts_of(settings.gsohc)
        if settings.options:
            self.flags.append(f"--clang-tidy={with_options.__file__}")
            self.environment |= {
                with_options.PROGRAM: parts["clang-tidy"],
                with_options.OPTIONS: json.dumps(settings.options)}
        self.digest = hashlib.sha256(
            settings.gsohc.read_bytes() + Path(parts["module"]).read_bytes()
            + json.dumps([settings.flags, settings.options],
                         sort_keys=True).encode())
        self.interrupted = threading.Event()

    def wait(self, process: "subprocess.Popen[bytes]") -> int:
        deadline = time.monotonic() + self.settings.timeout
        try:
            while not self.interrupted.is_set() and time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(0.2)
        finally:
            # In the main thread, an interrupt arrives as an exception.
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        raise InterruptedError if self.interrupted.is_set() else TimeoutError

    def check(self, project: Project, output: Path,
              arguments: list[str]) -> tuple[int, str]:
        """Returns the status and the log of a `gsohc check`."""
        log = output.with_suffix(".log")
        with (output.open("wb") as stdout, log.open("wb") as stderr,
              tempfile.TemporaryDirectory() as scratch):
            status = self.wait(subprocess.Popen(
                [self.settings.gsohc, "check", "-p", output.parent, "-j1",
                 "--skip-unbuilt", *self.flags, *arguments],
                cwd=project.root, env=self.environment | {"TMPDIR": scratch},
                stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr,
                start_new_session=True))
        if status < 0:
            raise Failed(f"gsohc crashed: {signal.strsignal(-status)}")
        return status, log.read_text(errors="replace")

    def analyse(self, project: Project, folder: Path, result: Result) -> None:
        # A file that is named is checked as it is indexed, and parsed a second
        # time only if it has findings.
        named = [str(file) for file in project.files if file.is_file()]
        output = folder / "check.json"
        status, log = self.check(project, output, ["--format=json", *named])
        if not output.stat().st_size:
            raise Failed(last_error(log) or f"gsohc exited with {status}")
        reports = Reports(folder)
        # The module's own warnings, about its options, have no place.
        result["findings"] = [
            found for found in json.loads(output.read_text())["findings"]
            if "file" in found]
        result["failures"] = read_failures(log)
        result["refusals"] = reports.refusals(result["findings"])
        result["limits"] = reports.limits()
        result["analysed"] = True

    def write_patch(self, project: Project, patch: Path,
                    result: Result) -> None:
        fixed = {found["file"] for found in result["findings"] if found["fix"]}
        partial = patch.with_suffix(".tmp")
        _, log = self.check(project, partial, ["--diff", *sorted(fixed)])
        if not partial.stat().st_size:
            raise Failed(f"no patch: {last_error(log)}")
        partial.replace(patch)

    def resume(self, project: Project, folder: Path) -> Result:
        """Returns the stored result if it still holds, or else a blank one."""
        digest = self.digest.copy()
        digest.update(json.dumps(project.commands).encode())
        if (folder / RESULT).exists():
            stored = load(folder)
            if stored["settings"] == digest.hexdigest() and (
                    stored["stopped_at"] is None
                    or stored["stopped_at"] >= self.settings.timeout):
                return stored
        # An old index would not notice that the options have changed.
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        (folder / DATABASE).write_text(json.dumps(project.commands))
        return Result(
            key=project.key, name=project.name, folder=str(project.folder),
            settings=digest.hexdigest(), files=len(project.files), seconds=0,
            stopped_at=None, error="", analysed=False, failures=[], findings=[],
            refusals=[], limits=[])

    def run(self, project: Project) -> Result:
        folder = self.survey / project.key
        result = self.resume(project, folder)
        if result["error"]:
            return result
        start = time.monotonic()
        try:
            if not result["analysed"]:
                self.analyse(project, folder, result)
                result["seconds"] = time.monotonic() - start
            if (self.settings.saves_patches and not (folder / PATCH).exists()
                    and any(found["fix"] for found in result["findings"])):
                self.write_patch(project, folder / PATCH, result)
        except TimeoutError:
            result["stopped_at"] = self.settings.timeout
            result["error"] = (("no patch: " if result["analysed"] else "")
                               + f"timed out after {self.settings.timeout:g} s")
        except Failed as failure:
            result["error"] = str(failure)
        save(result, folder)
        return result

    def run_all(self, projects: list[Project], jobs: int) -> None:
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = [pool.submit(self.run, project) for project in projects]
            for count, future in enumerate(as_completed(futures), 1):
                result = future.result()
                outcome = result["error"] or (
                    f"{len(result['findings'])} found, "
                    f"{len(result['failures'])} not parsed")
                print(f"[{count}/{len(projects)}] {result['name']}: {outcome}",
                      file=sys.stderr)
        finally:
            self.interrupted.set()
            pool.shutdown(cancel_futures=True)


def last_error(log: str) -> str:
    return str(["", *re.findall(r"^gsohc: error: (.*)", log, re.MULTILINE)][-1])
