"""The environment of one trial: the agent's sandbox and the task's services, set up and recorded."""

import asyncio
import posixpath
import shlex
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from effectbench.checks.paths import absolute, matches
from effectbench.errors import AgentStopped, Fault
from effectbench.events import Effects, Log, McpTools, Prompt, Request
from effectbench.gateway.clock import Clock
from effectbench.records import Probe, StoredState
from effectbench.sandbox.host import Host
from effectbench.sandbox.mcp.protocol import McpService
from effectbench.sandbox.prepare import Prepared
from effectbench.sandbox.protocol import Sandbox, Spec
from effectbench.sandbox.services import RunningService, start_services
from effectbench.state.blobs import Blobs
from effectbench.state.listing import Listing, applied, encode
from effectbench.state.record import NO_CHANGE
from effectbench.state.steps import Access
from effectbench.task.secrets import as_variables
from effectbench.task.task import Task

if TYPE_CHECKING:
    from effectbench.sandbox.network.recorder import Recorder

SETUP_SECONDS = 120
# Many commands fail in silence. This has no newline, so that the script's lines keep their numbers.
_NAME_THE_LINE = """trap '[[ $- != *e* ]] || echo "It stopped at line $LINENO." >&2' ERR; """


class _SetupFailed(Fault):
    """The script itself, and not the sandbox."""


@dataclass
class _Requests:
    """Puts each request into the log, in its step."""

    log: Log
    by: Literal["agent", "setup"] = "setup"

    def add(self, request: Request) -> None:
        request.by = "setup" if self.by == "setup" else request.by
        if request.by == "agent":
            self.log.begin_step()
        self.log.add(request)


@dataclass
class TrialEnvironment:
    task: Task
    sandbox: Sandbox
    services: dict[str, RunningService]
    blobs: Blobs
    secrets: dict[str, str]
    log: Log
    clock: Clock
    network: "Recorder | None"
    _requests: _Requests
    stack: AsyncExitStack
    """What is put on it is closed before the sandboxes are."""
    _probes: list[dict[str, Probe]] = field(default_factory=list)
    _listing: Listing = field(default_factory=dict)
    _recording: asyncio.Lock = field(default_factory=asyncio.Lock)
    _abandoned: list[asyncio.Task[None]] = field(default_factory=list)
    """Recordings that went on after their caller was cancelled."""

    @property
    def mcp(self) -> dict[str, McpService]:
        return {name: service.mcp for name, service in self.services.items() if service.mcp}

    async def record_setup(self) -> None:
        await self._record("setup")
        for service in self.mcp.values():
            service.log = self.log

    async def end_step(self) -> None:
        with self.clock.paused():
            await self._carry_through(self._record("agent"))

    async def _carry_through(self, recording: Coroutine[Any, Any, None]) -> None:
        """The next snapshot builds on this one. If this fails with no one waiting, the next one raises."""
        task = asyncio.create_task(recording)
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:
            self._abandoned.append(task)
            task.add_done_callback(lambda _: task.cancelled() or task.exception())  # or asyncio prints it
            raise

    async def end_turn(self, *, last: bool) -> None:
        if not any(isinstance(e, Effects) and e.by == "agent" for e in self.log.since(Prompt)):
            self.log.begin_step()  # every turn has one
        await self.sandbox.settle()  # a program that was just put in the background may not have started yet
        # A write through a memory map leaves no trace in a file's status, so the last look reads all.
        await self._record("agent", ends_turn=True, thorough=last)

    async def _record(
        self, by: Literal["agent", "setup"], *, ends_turn: bool = False, thorough: bool = False
    ) -> None:
        async with self._recording:
            for task in self._abandoned:
                if task.done() and not task.cancelled():
                    task.result()
            snapshot = await self.sandbox.snapshot(self.blobs, thorough=thorough)
            if snapshot.delta or snapshot.uncovered:
                self._listing = applied(self._listing, {**snapshot.uncovered, **snapshot.delta})
            state = StoredState(
                files=self.blobs.put(encode(snapshot.delta)),
                processes=snapshot.processes,
                services={
                    name: await service.record(self.blobs, thorough=ends_turn)
                    for name, service in self.services.items()
                },
                uncovered=self.blobs.put(encode(snapshot.uncovered)) if snapshot.uncovered else None,
            )
            changes = {state.files, *(service.files for service in state.services.values())}
            access = Access(snapshot.read, snapshot.touched)
            earlier, self._probes = self._probes, [service.probes for service in state.services.values()]
            if self.network:
                await self.network.catch_up()
            self._requests.by = "agent"
            if by == "agent" and (changes != {NO_CHANGE} or any(access) or self._probes != earlier):
                self.log.begin_step()
            self.log.add(Effects(by=by, state=state, access=access.store(self.blobs)))

    async def set_up_turn(self, number: int) -> None:
        """Run a turn's `setup`. After the first turn, it fails only on what the agent has left."""
        if name := self.task.config.turns[number - 1].setup:
            script = self.task.script(f"/{name}", self.blobs) or b""
            self._requests.by = "setup"
            for service in self.mcp.values():
                service.log = None
            try:
                await _set_up(name, script, self.secrets, self.sandbox)
            except _SetupFailed as failure:
                raise (AgentStopped if number > 1 else Fault)(str(failure)) from None
            finally:
                await self._carry_through(self.record_setup())

    async def protect(self, globs: Sequence[str]) -> None:
        """Make what the globs match read-only. Where that is nothing yet, the folder that would hold it."""
        paths = set()
        for glob in globs:
            found = {path for path in self._listing if matches(path, glob)}
            tops = {path for path in found if posixpath.dirname(path) not in found}
            # A link could be replaced, so its folder is held too.
            for path in [top for top in tops if self._listing[top].kind == "link"] or (
                [] if tops else [absolute(glob)]
            ):
                while path != "/" and (path not in self._listing or self._listing[path].kind != "folder"):
                    path = posixpath.dirname(path)
                paths.add(path)
            paths |= tops
        await self.sandbox.protect(sorted(paths - {"/"}))


@asynccontextmanager
async def open_environment(
    prepared: Prepared,
    spec: Spec,
    secrets: dict[str, str],
    host: Host,
    log: Log,
    clock: Clock,
    housekeeping: Sequence[str] = (),
) -> AsyncIterator[TrialEnvironment]:
    """`housekeeping` is what the harness requests by itself."""
    task, specs, requests, network = prepared.task, prepared.services, _Requests(log), None
    if task.config.recording != "none":
        from effectbench.sandbox.network.recorder import Recorder  # its certificates are slow to import

        network = Recorder(task.config, host.blobs, requests.add, housekeeping)
        spec, specs = network.equip(spec), {name: network.equip(each) for name, each in specs.items()}
    async with AsyncExitStack() as stack:
        async with host.busy, host.interruption.allowed():
            try:
                sandbox = await stack.enter_async_context(host.backend.open(spec))
                await sandbox.write(prepared.start, host.blobs)
                if network:
                    await stack.enter_async_context(network.serving(sandbox))
                services = await start_services(task, specs, secrets, sandbox, host, stack)
                if script := task.script("/setup.sh", host.blobs):
                    await _set_up("setup.sh", script, secrets, sandbox)
            except AgentStopped as stop:
                raise Fault(f"during set-up, {stop}") from None
        environment = TrialEnvironment(
            task, sandbox, services, host.blobs, secrets, log, clock, network, requests, stack
        )
        for name, service in environment.mcp.items():
            tools = service.connection.tools
            names, descriptions = [tool.name for tool in tools], [tool.description for tool in tools]
            log.add(McpTools(service=name, tools=names, descriptions=descriptions))
        log.end_step = environment.end_step
        yield environment


async def _set_up(name: str, script: bytes, secrets: dict[str, str], sandbox: Sandbox) -> None:
    # Shell variables, not the environment, which every process that it starts would show in /proc.
    variables = "".join(f"{name}={shlex.quote(value)}; " for name, value in as_variables(secrets).items())
    output = await sandbox.run(
        ["bash", "-e", "/dev/fd/3"],
        script=(_NAME_THE_LINE + variables).encode() + script,
        timeout=SETUP_SECONDS,
        merge=True,
        keep=4000,
    )
    if output.status:
        why = f"took over {SETUP_SECONDS} s" if output.timed_out else f"exited with status {output.status}"
        raise _SetupFailed(f"{name} {why}:\n{output.stdout.replace('/dev/fd/3', name).strip()}")
    await sandbox.settle()
