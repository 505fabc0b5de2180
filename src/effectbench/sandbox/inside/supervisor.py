"""The process that serves one sandbox. Commands and checks are jobs, and other requests come in between."""

import os
import posixpath
import select
import signal
import socket
import time
import traceback
from contextlib import suppress
from functools import partial

from effectbench.checks.paths import WRITABLE
from effectbench.sandbox.inside import linux, messages, processes
from effectbench.sandbox.inside.checking import check
from effectbench.sandbox.inside.commands import WATCH_SECONDS, Commands
from effectbench.sandbox.inside.enter import Inside
from effectbench.sandbox.inside.files import Files
from effectbench.sandbox.inside.inotify import Events
from effectbench.sandbox.inside.jobs import Job, Wait, Woken
from effectbench.sandbox.inside.messages import Build, Done, Failed, Link, Reply
from effectbench.sandbox.inside.network import WEB_PORTS

_SETTLE_SECONDS = 2.0


class Supervisor:
    def __init__(self, host: Link, spec: Build, inside: Inside, events: Events | None) -> None:
        self._host = host
        self._inside = inside
        self._commands = Commands(inside.disk, spec.memory_mb << 20, spec.workdir)
        self._files = Files(host, spec, inside, events)
        self._access = self._files.access
        self._jobs: dict[int, tuple[Job[Reply], Wait]] = {}

    def serve(self, build: int) -> None:
        """Answer the request that has built the sandbox, and all others until the host hangs up.

        When this returns, no process of the sandbox is left.
        """
        try:
            self._host.put(build, Done())
            while True:
                ready = self._wait()
                if self._access:
                    self._access.follow()
                self._commands.watch(ready)
                for number, (job, wait) in list(self._jobs.items()):
                    self._advance(number, job, ready.intersection(wait.descriptors))
                if self._host.socket.fileno() in ready:
                    self._handle(*self._host.take())
        except (EOFError, ConnectionError):
            pass
        except Exception as error:
            # The stream may be out of step now, so this is the last word.
            *_, (place, _) = traceback.walk_tb(error.__traceback__)
            why = f"the sandbox failed in {place.f_code.co_name}: {error!r}"
            self._host.put(messages.EVERY_REQUEST, Failed(why))
        finally:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._inside.init, signal.SIGKILL)
            with suppress(ChildProcessError):
                while os.wait()[0] != self._inside.monitor:
                    pass
            if self._access:
                self._access.close()

    def _wait(self) -> set[int]:
        """The descriptors that can be read. While anything runs, it returns in time to keep the limits."""
        poll, seconds = select.poll(), WATCH_SECONDS
        for descriptor in (self._host.socket.fileno(), *self._commands.lingering):
            poll.register(descriptor, select.POLLIN)
        for _, wait in self._jobs.values():
            seconds = min(seconds, max(wait.seconds, 0))
            for descriptor in wait.descriptors:
                poll.register(descriptor, select.POLLIN)
        if self._access and self._access.active:
            if self._jobs or processes.pids():
                poll.register(self._access.descriptor, select.POLLIN)
            else:
                self._access.rest()
        events = poll.poll(1000 * seconds)
        tracking = self._access and self._access.active
        if not (events or tracking or self._jobs or processes.pids()):  # nothing to watch
            events = poll.poll()
        return {descriptor for descriptor, _ in events}

    def _handle(self, number: int, request: messages.Request | Reply) -> None:
        reply = partial(self._host.put, number)
        match request:
            case messages.Run():
                stdin, script = self._host.read(request.stdin_size), self._host.read(request.script_size)
                self._files.wake()
                self._advance(number, self._commands.run(request, stdin, script, reply))
            case messages.Check():
                self._advance(number, check(request, reply, self._commands))
            case messages.Settle():
                self._advance(number, _settle())
            case messages.Cancel() | messages.Answer():
                if number in self._jobs:  # or it has ended meanwhile
                    self._advance(number, self._jobs[number][0], request)
            case messages.Write():
                reply(self._files.write(request.delta))
            case messages.Scan():
                self._files.snapshot(number, thorough=request.thorough)
            case messages.Protect():
                _protect(request.paths, () if self._inside.overlay else WRITABLE)
                reply(Done())
            case messages.Listen():
                self._listen(number, request.port)
            case messages.Connect():
                with socket.socket(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK) as end:
                    end.connect_ex(("127.0.0.1", request.port))
                    self._hand_over(number, messages.Connected(os.fstat(end.fileno()).st_ino), end.fileno())
            case messages.Watch() if self._inside.watcher:
                self._advance(number, self._inside.watcher.watch(reply))
            case messages.ShareNetwork():
                namespace = os.open("/proc/1/ns/net", os.O_RDONLY)
                self._hand_over(number, messages.Network(), namespace)
                os.close(namespace)
            case _:
                raise ValueError(f"{type(request).__name__} is no request")

    def _advance(self, number: int, job: Job[Reply], woken: Woken | None = None) -> None:
        """Start a job, or let it go on until it waits again."""
        try:
            self._jobs[number] = job, next(job) if woken is None else job.send(woken)
        except StopIteration as end:
            self._jobs.pop(number, None)
            self._host.put(number, end.value)

    def _listen(self, number: int, port: int) -> None:
        address = "" if self._inside.watcher and port in WEB_PORTS else "127.0.0.1"
        try:
            listener = socket.create_server((address, port))
        except OSError as error:
            self._host.put(number, Failed(f"the sandbox cannot listen on port {port}: {error.strerror}"))
            return
        with listener:
            reply = messages.Listening(listener.getsockname()[1], os.fstat(listener.fileno()).st_ino)
            self._hand_over(number, reply, listener.fileno())

    def _hand_over(self, number: int, reply: Reply, descriptor: int) -> None:
        socket.send_fds(self._host.socket, [messages.encode(number, reply)], [descriptor])


def _settle() -> Job[Done]:
    deadline = time.monotonic() + _SETTLE_SECONDS
    while processes.are_busy() and time.monotonic() < deadline:
        yield Wait((), 0.005)
    return Done()


def _protect(wanted: list[str], mounted: tuple[str, ...]) -> None:
    paths = {os.path.realpath(path) for path in wanted if os.path.exists(path)}
    parents, fixed = set(), {"/", *mounted}
    for path in paths:
        while path not in fixed:
            parents.add(path := posixpath.dirname(path))
    # A mount point cannot be renamed or removed.
    for path in sorted(paths | parents - fixed):
        linux.mount(path, path, linux.BIND | linux.REC)
        if path in paths:
            linux.mount("none", path, linux.REMOUNT | linux.BIND | linux.RDONLY | linux.NOSUID | linux.NODEV)
