"""Forking a checker, and carrying its questions to the host."""

import os
import select
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from effectbench.sandbox.inside import checker, processes
from effectbench.sandbox.inside.commands import Commands
from effectbench.sandbox.inside.jobs import Job, Wait
from effectbench.sandbox.inside.messages import Answer, Cancel, Check, Checked, Failed, Question
from effectbench.sandbox.inside.wire import Message, Wire

_MAX_MESSAGE = 64 << 20
_CANCELLED = "it was cancelled"
_ENDED = "its process ended: it exited, crashed or ran out of memory"
_EXIT_SECONDS = 2.0


def check(request: Check, ask: Callable[[Question], None], commands: Commands) -> Job[Checked | Failed]:
    now, memory_kills = commands.load.now, commands.memory_kills
    ours, theirs = socket.socketpair()
    pid = os.fork()
    if pid == 0:
        checker.main(theirs, request.request)
    theirs.close()
    seconds = request.request["timeout"]
    ours.settimeout(seconds)
    wire = Wire(ours)
    results: list[Message] = []
    try:
        while "done" not in (message := (yield from _hear(wire, seconds, now))):
            if "ask" not in message:
                results.append(message)
                continue
            ask(Question(message))
            while not isinstance(woken := (yield Wait((), float("inf"))), Answer):
                if isinstance(woken, Cancel):
                    return Checked(results, _CANCELLED)
            with suppress(OSError):
                wire.send(woken.data)
        if message["done"] and processes.are_doomed():  # no check can do that, and no agent
            return Failed("the checks' sandbox was killed")
        if message["done"] == _ENDED and commands.memory_kills == memory_kills and _was_killed(pid):
            return Failed("the checks' process was killed")  # as by a host that is out of memory
        return Checked(results, message["done"])
    finally:
        ours.close()
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _was_killed(pid: int) -> bool:
    """A process closes its socket a moment before its status can be read. This does not reap it."""
    process = os.pidfd_open(pid)
    select.select([process], [], [], _EXIT_SECONDS)
    os.close(process)
    ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    return ended is not None and (ended.si_code, ended.si_status) == (os.CLD_KILLED, signal.SIGKILL)


def _hear(wire: Wire, seconds: float, now: Callable[[], float]) -> Job[Message]:
    deadline = now() + seconds
    while now() < deadline:
        woken = yield Wait([wire.socket.fileno()], deadline - now())
        if isinstance(woken, Cancel):
            return {"done": _CANCELLED}
        if woken:
            try:
                return wire.receive(_MAX_MESSAGE)
            except (EOFError, OSError, TypeError, ValueError):
                return {"done": _ENDED}
    return {"done": f"it took over {seconds:g} s"}
