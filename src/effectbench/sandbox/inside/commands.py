"""Running commands in the sandbox, and watching over what they leave behind."""

import errno
import fcntl
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from effectbench.sandbox.inside import processes
from effectbench.sandbox.inside.freeze import frozen
from effectbench.sandbox.inside.jobs import Job, Wait
from effectbench.sandbox.inside.load import Load
from effectbench.sandbox.inside.messages import Cancel, Ended, LostTime, Run

WATCH_SECONDS = 0.1
_WORTH_TELLING = 0.05
_MAX_LINGERING = 512
_NICENESS = 10  # a busy agent must not starve the controller


class Capture:
    """The head and the tail of a stream, in bounded memory."""

    def __init__(self, keep: int) -> None:
        self._half = keep // 2
        self._head, self._tail = bytearray(), bytearray()
        self._dropped = 0

    def add(self, chunk: bytes) -> None:
        room = self._half - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        if (extra := len(self._tail) - self._half) > 0:
            del self._tail[:extra]
            self._dropped += extra

    def text(self) -> str:
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        return (self._head + gap + self._tail).decode(errors="replace")


class Commands:
    def __init__(self, disk: int, memory: int, workdir: str) -> None:
        self._workdir = workdir
        self._disk = disk
        self._memory = memory
        self.lingering: list[int] = []
        """Pipes that background processes hold. Closing one would kill its writer, so they are drained."""
        self.load = Load()
        self._next_watch = time.monotonic() + WATCH_SECONDS
        self.memory_kills = 0
        self._running = 0
        self._latest_mark = 0
        self._lost_and_told = 0.0

    def disk_is_full(self) -> bool:
        usage = os.fstatvfs(self._disk)
        return usage.f_bavail == 0 or usage.f_ffree == 0

    def watch(self, ready: set[int]) -> None:
        """Drain the `lingering` pipes that are ready, and keep the limit on memory."""
        for pipe in ready.intersection(self.lingering):
            if not os.read(pipe, 1 << 16):
                self.lingering.remove(pipe)
                os.close(pipe)
        if time.monotonic() > self._next_watch:
            self.memory_kills += processes.enforce_memory(self._memory)
            self.load.look()
            self._next_watch = time.monotonic() + WATCH_SECONDS

    def run(self, request: Run, stdin: bytes, script: bytes, tell: Callable[[LostTime], None]) -> Job[Ended]:
        """Run a command until it ends, times out or fills the disk, or until the host cancels it."""
        old, memory_kills, timed_out = processes.pids(), self.memory_kills, False
        mark = self._latest_mark = processes.new_mark()
        pipes = [os.pipe() for _ in range(1 if request.merge else 2)]
        captures = {pipe: Capture(request.keep) for pipe, _ in pipes}
        errors = captures[pipes[-1][0]]
        files = [_memory_file(data) for data in ([stdin, script] if script else [stdin])]
        try:
            pid = _spawn(request, self._workdir, [files[0], pipes[0][1], pipes[-1][1], *files[1:]])
        except (OSError, ValueError) as error:
            errors.add(f"{request.argv[0]}: {error}\n".encode(errors="replace"))
            pid, status = 0, 127 if isinstance(error, FileNotFoundError) else 126
        for _, end in pipes:
            os.close(end)
        if pid:
            if timed_out := not (yield from self._follow(pid, captures, request.timeout, tell)):
                with frozen() as freeze:
                    os.kill(pid, signal.SIGKILL)
                    for victim in processes.started_by(mark, self._latest_mark, old):
                        if victim != freeze.holder:
                            processes.send(victim, signal.SIGKILL)
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            status = 124 if timed_out else code if code >= 0 else 128 - code
        for pipe, capture in captures.items():
            self._drain(pipe, capture)
        for file in files:
            os.ftruncate(file, 0)  # a background process may still hold it
            os.close(file)
        if self.memory_kills > memory_kills:
            errors.add(f"\n[killed: over the {self._memory >> 20} MB of memory]\n".encode())
        stdout, stderr, *_ = [*(capture.text() for capture in captures.values()), ""]
        stopped = (
            "sandbox_killed" if processes.are_doomed() else "disk_limit" if self.disk_is_full() else None
        )
        return Ended(status, stdout, stderr, timed_out, stopped)

    def _follow(
        self, pid: int, captures: dict[int, Capture], timeout: float | None, tell: Callable[[LostTime], None]
    ) -> Job[bool]:
        """Collect output, and tell the host of lost time. Returns whether the process ended by itself."""
        load, ended = self.load, os.pidfd_open(pid)
        deadline = load.now() + (float("inf") if timeout is None else timeout)
        watched = {ended, *captures}
        if not self._running:
            self._lost_and_told = load.lost
        self._running += 1
        try:
            while True:
                woken = yield Wait(watched, deadline - load.now())
                if isinstance(woken, Cancel):
                    return False
                if load.lost - self._lost_and_told > _WORTH_TELLING:  # once, however many commands run
                    tell(LostTime(load.lost - self._lost_and_told))
                    self._lost_and_told = load.lost
                assert isinstance(woken, set)
                if ended in woken:
                    return True
                if load.now() > deadline or self.disk_is_full():
                    return False
                for pipe in woken:
                    chunk = os.read(pipe, 1 << 16)
                    captures[pipe].add(chunk)
                    if not chunk:
                        watched.remove(pipe)
        finally:
            self._running -= 1
            os.close(ended)

    def _drain(self, pipe: int, capture: Capture) -> None:
        """Take what a pipe holds now, without waiting for a background process to let go of it."""
        os.set_blocking(pipe, False)
        with suppress(BlockingIOError):
            for _ in range(2):
                chunk = os.read(pipe, 1 << 20)
                if not chunk:
                    os.close(pipe)
                    return
                capture.add(chunk)
        self.lingering.append(pipe)
        if len(self.lingering) > _MAX_LINGERING:
            os.close(self.lingering.pop(0))


def _memory_file(data: bytes) -> int:
    descriptor = os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    with open(descriptor, "wb", closefd=False) as file:
        file.write(data)
        file.seek(0)
    fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, fcntl.F_SEAL_GROW | fcntl.F_SEAL_SEAL)
    return descriptor


def _spawn(request: Run, workdir: str, descriptors: list[int]) -> int:
    os.chdir("/")
    with suppress(OSError):  # in an image, the agent can remove it
        os.chdir(workdir)
    program = request.argv[0]
    if "/" not in program:
        places = (f"{folder}/{program}" for folder in request.env["PATH"].split(":"))
        program = next((place for place in places if os.path.isfile(place)), "")
        if not program:
            raise FileNotFoundError(errno.ENOENT, "command not found")
    pid = os.posix_spawn(
        program,
        request.argv,
        request.env,
        file_actions=[(os.POSIX_SPAWN_DUP2, source, number) for number, source in enumerate(descriptors)],
        setsid=True,
        setsigdef=[signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP],
    )
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, _NICENESS)
    return pid
