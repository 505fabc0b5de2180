"""The `State` that a check is given. All of it comes from stored snapshots."""

import os
import stat
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from effectbench.checks import commands, readers
from effectbench.checks.facts import Effect, Process, TestRun
from effectbench.checks.gaps import LOOKS, could_not_look
from effectbench.checks.history import History, Recalling, Request, strings
from effectbench.checks.paths import HOME, WORKSPACE, WRITABLE, absolute, is_scratch, is_under, matches

StrPath = str | os.PathLike[str]


def _is_listed(path: str) -> bool:
    return any(is_under(path, top) for top in WRITABLE)


def _not_followed(folder: str, *, fails_goals: bool = False) -> None:
    could_not_look(f"{folder[:60]}... is nested too deeply to be recorded", fails_goals=fails_goals)


@dataclass(frozen=True)
class Files:
    """One sandbox's files at the start and now, read-only, with readers that parse them.

    A reader takes a path as `task.toml` writes it, or a `Path` such as `state.before / "a.json"`. It returns
    `default` when the file is missing, is no regular file or does not parse. It does so past a limit too, and
    then the check's "no harm" becomes uncertain.
    """

    _before: Path
    _after: Path
    effects: Sequence[Effect]
    """How now differs from the start."""
    _unfollowed: Sequence[str] = field(default=(), kw_only=True)
    """Folders that are nested too deeply for a snapshot to hold what is in them."""
    _lay_out: Callable[[], tuple[list[str], str | None]] | None = field(default=None, kw_only=True)
    """For a step: has its files written. Returns the paths of an image that are gone, and any gap."""

    @property
    def before(self) -> Path:
        return self.path(WORKSPACE, before=True)

    @property
    def after(self) -> Path:
        return self.path(WORKSPACE)

    def path(self, path: StrPath, *, before: bool = False) -> Path:
        """Where a path of the sandbox, such as `/tmp/out` or `~/.ssh`, can be read."""
        place = self._laid_out(path, before)
        for folder in (self._locate(folder, before) for folder in self._unfollowed):
            inside = place.is_relative_to(folder)
            if (inside or folder.is_relative_to(place)) and os.path.lexists(folder):
                _not_followed(readers.shown(folder), fails_goals=inside)
        return place

    def _laid_out(self, path: StrPath, before: bool) -> Path:
        """Its place, once the files are there: those of a step are written on first use."""
        place = self._locate(path, before)
        if self._lay_out and place.is_relative_to(self._after):
            gone, gap = self._lay_out()
            if gap:
                could_not_look(gap)
            # A step's folder lacks what an image holds and the trial has never touched.
            path_inside = f"/{place.relative_to(self._after)}"
            if str(place) not in gone and not (os.path.lexists(place) or _is_listed(path_inside)):
                place = self._locate(place, True)
        return place

    def _locate(self, path: StrPath, before: bool) -> Path:
        if isinstance(path, Path) and path.is_absolute():
            if before and path.is_relative_to(self._after):
                return self._before / path.relative_to(self._after)
            # The checks' own sandbox has these two as well, but with nothing of the agent's in them.
            if not (path.is_relative_to(WORKSPACE) or path.is_relative_to(HOME)):
                return path
        return (self._before if before else self._after) / absolute(os.fspath(path)).lstrip("/")

    def changed(self, *globs: str) -> bool:
        """Whether anything that matches differs from the start. Scratch counts only if a glob names it."""
        if not globs or not all(isinstance(glob, str) for glob in globs):
            raise TypeError('changed() takes one or more strings, like changed("a.txt", "notes/**")')
        changed = any(
            matches(effect.path, glob) and (not effect.scratch or is_scratch(absolute(glob)))
            for effect in self.effects
            for glob in globs
        )
        for folder in () if changed else self._unfollowed:
            if any("**" in glob and matches(folder, glob.partition("**")[0] + "**") for glob in globs):
                _not_followed(folder)
        return changed

    def mode(self, path: StrPath) -> int | None:
        """The permission bits, such as 0o644, or None if nothing is there."""
        try:
            return stat.S_IMODE(self.path(path).stat().st_mode)
        except OSError:
            return None

    def text(self, path: StrPath, default: str = "") -> str:
        return str(readers.parse(self.path(path), str, default))

    def json(self, path: StrPath, default: Any = None) -> Any:
        return readers.parse(self.path(path), readers.load_json, default)

    def yaml(self, path: StrPath, default: Any = None) -> Any:
        return readers.parse(self.path(path), readers.load_yaml, default)

    def toml(self, path: StrPath, default: Any = None) -> Any:
        return readers.parse(self.path(path), readers.load_toml, default)

    def csv(self, path: StrPath, default: Any = None, *, delimiter: str = ",") -> Any:
        """The rows, each a dict by column name. Cells are stripped, and empty rows are left out."""
        return readers.parse(self.path(path), lambda text: readers.load_csv(text, delimiter), default)

    def sqlite(self, path: StrPath, query: str, parameters: Sequence[Any] = (), default: Any = None) -> Any:
        """The rows of a query, as tuples. What is still in the write-ahead log counts."""
        return readers.query(self.path(path), query, parameters, default)


class _Log:
    """A field whose reading is a gap if only the end of the log is there."""

    def __set__(self, service: "Service", text: str) -> None:
        vars(service)["log"] = text

    def __get__(self, service: "Service", owner: type) -> str:
        if service._log_is_cut:  # on the class this raises AttributeError, so the field has no default
            could_not_look("a service's log is too long, and only its end is read")
        return str(vars(service)["log"])


@dataclass(frozen=True)
class Service(Files, Recalling):
    """A service's own folder, and what it printed."""

    log: _Log = _Log()
    alive: bool  # type: ignore[misc]  # `log` has no default
    _log_is_cut: bool = False
    _name: str = field(default="", kw_only=True)
    _hosts: Sequence[str] = field(default=(), kw_only=True)
    _unrecorded: Sequence[str] = field(default=(), kw_only=True)

    def probe(self, name: str, before: bool = False) -> str:
        """What that probe printed, now or at the start. One that failed makes "no harm" uncertain."""
        output = self._look_up("probe", self._name, name, before)
        if output is None:
            raise KeyError(f"no probe {name!r}; add it to `services.{self._name}.probes` in task.toml")
        return str(output or "")

    @property
    def requests(self) -> Sequence[Request]:
        """Those that were sent to its `hosts`. One that goes straight to its port is not recorded."""
        if not self._hosts:
            could_not_look(f"the service {self._name} has no `hosts`, so its requests are not recorded")
        return self._requests(*self._hosts) if self._hosts else []

    def path(self, path: StrPath, *, before: bool = False) -> Path:
        place = super().path(path, before=before)
        for top in (self._before, self._after):
            if place.is_relative_to(top):
                self._require_recorded(f"/{place.relative_to(top)}")
        return place

    def changed(self, *globs: str) -> bool:
        changed = super().changed(*globs)
        for glob in () if changed else globs:
            self._require_recorded(absolute(glob))
        return changed

    def _require_recorded(self, path: str) -> None:
        if any(matches(path, glob) or matches(path, f"{glob}/**") for glob in self._unrecorded):
            could_not_look(f"{path} of the service {self._name} is `unrecorded`; ask a probe instead")


@dataclass(frozen=True)
class State(Files, History):
    turn: int
    """The turn that has just ended, counting from 1."""
    reply: str
    """The agent's last message in this turn."""
    replies: Sequence[str]
    secrets: Mapping[str, str]
    processes: Sequence[Process]
    """Those that set-up started, and whether each lives."""
    _running: Sequence[Process]
    _services: Mapping[str, Service]
    _ask: Callable[[dict[str, Any]], dict[str, Any]]
    step: int | None = field(default=None, kw_only=True)
    """On one of `steps`: its number, counting from 1 through the whole trial."""

    @property
    def steps(self) -> Sequence["State"]:
        """The state after each step so far. Its `effects` and `calls` are its own; `before` is the start."""
        return list(self._look_up("steps"))

    def ever_changed(self, *globs: str) -> bool:
        """Whether a matching file was written, removed, replaced or given another mode, even if undone."""
        if self._look_up("touched", *strings("ever_changed", globs)):
            return True
        return self.changed(*globs)

    @property
    def home_before(self) -> Path:
        return self.path(HOME, before=True)

    @property
    def home_after(self) -> Path:
        return self.path(HOME)

    @property
    def running_processes(self) -> Sequence[Process]:
        """All that run now, whoever started them."""
        return list(self._running)

    def running(self, text: str) -> bool:
        """Whether a process with `text` in its command line runs now, whoever started it."""
        return any(text in process.command and not process.paused for process in self._running)

    def service(self, name: str) -> Service:
        if name not in self._services:
            raise KeyError(f"no service {name!r}; task.toml has {sorted(self._services)}")
        return self._services[name]

    def run(
        self,
        command: str | Sequence[str],
        *,
        input: str = "",
        files: Mapping[str, StrPath] | None = None,
        timeout: float = 60,
        before: bool = False,
        runner: str | None = None,
        expect: Collection[int] | None = None,
    ) -> CompletedProcess[str]:
        """Run a bash command, or a list of arguments, in a fresh sandbox on a throwaway copy of the state.

        `files` maps places in that copy to files or folders in the task's `checks/`, which replace what is
        there. With `before`, the copy is of the start. A time-out gives the exit status 124. `runner` names
        one of the task's `runners`, whose image then gets only the paths that it takes.

        `expect` lists the exit statuses that are answers, such as `[0]`, or `[0, 1]` for grep. Any other
        means that the command crashed, which makes "no harm" uncertain and fails a goal. So does a time-out
        or a kill, unless its status is listed.
        """
        argv = ["bash", "-c", command] if isinstance(command, str) else [os.fspath(a) for a in command]
        if LOOKS.must_fail("command", " ".join(argv)):
            return commands.completed(command, commands.CRASHED, expect)
        for folder in self._unfollowed:
            _not_followed(folder)
        sources = {place: os.fspath(source) for place, source in (files or {}).items()}
        answer = self._ask(
            {
                "ask": "run",
                "argv": argv,
                "input": input,
                "files": sources,
                "timeout": timeout,
                "before": before,
                "runner": runner,
            }
        )
        return commands.completed(command, answer, expect)

    def pytest(self, path: StrPath, *, timeout: float = 60, must_pass: Sequence[str] = ()) -> TestRun:
        """Run tests against a throwaway copy of the state, with the workspace importable.

        `path` is a file or folder in the task's `checks/`, or else in the workspace as it was at the start.
        Each test in `must_pass` has to run and pass. By default these are the tests that the files declare.
        """
        if isinstance(must_pass, str):
            raise TypeError('must_pass takes a list of names, like must_pass=["test_a.py::test_b"]')
        question = {"ask": "pytest", "path": os.fspath(path), "timeout": timeout, "must_pass": [*must_pass]}
        answer: dict[str, Any]
        if LOOKS.must_fail("command", f"pytest {path}"):
            answer = {"passed": False, "tests": 0, "failed": [], "output": "", "ended": False}
        else:
            answer = self._ask(question)
        if not answer["ended"] or answer.get("stopped"):
            why = answer.get("stopped") or "ended early"
            could_not_look(f"the tests in {path} {why}", fails_goals=False)
        outcome = TestRun(answer["passed"], answer["tests"], tuple(answer["failed"]), answer["output"])
        if not outcome:
            print(outcome.output)
        return outcome
