"""The plan of a run: which agents attempt which tasks, how often, under what conditions and in what order."""

import logging
import platform
import random
import secrets
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from shutil import which

from effectbench.errors import InputError
from effectbench.gateway.gateway import Gateway
from effectbench.harness.agent import Agent
from effectbench.harness.fit import check_fit, fit_of, fits_for, lacks_mcp_for
from effectbench.options import flag_name
from effectbench.records import Limits, RunInfo, TaskInfo
from effectbench.run.conditions import check_unedited, current_version
from effectbench.run.options import RunOptions
from effectbench.run.store import FORMAT, Key, Pairs, Run
from effectbench.run.validated import is_validated
from effectbench.sandbox.backends import DEFAULT
from effectbench.sandbox.images import pinned
from effectbench.sandbox.prepare import missing_programs
from effectbench.state.blobs import Blobs
from effectbench.task.load import Found, is_bundled, load_task
from effectbench.task.task import Task


@dataclass(frozen=True)
class Plan:
    info: RunInfo
    tasks: Sequence[Task]
    agents: Sequence[Agent]

    @classmethod
    def new(
        cls, found: Sequence[Found], agents: Sequence[Agent], options: RunOptions, blobs: Blobs
    ) -> "Plan":
        defaults = Limits()
        info = RunInfo(
            format=FORMAT,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            seed=secrets.randbits(53) if options.seed is None else options.seed,
            attempts=options.attempts or int(_suite_default(found, "attempts") or 3),
            limits=Limits(
                seconds=options.time_limit or _suite_default(found, "time_limit") or defaults.seconds,
                steps=options.step_limit or defaults.steps,
                cost_usd=options.cost_limit,
            ),
            budget_usd=options.run_cost_limit,
            backend=options.backend,
            versions=_tool_versions(),
            **options.trial_options(),
        )
        tasks = [load_task(each.folder, blobs, each.suite) for each in found]
        if options.backend == DEFAULT and options.ray is None:  # or the programs are not this machine's
            tasks = [task for task, each in zip(tasks, found, strict=True) if not _is_left_out(task, each)]
        return cls(info, tasks, agents)

    @classmethod
    def extended(
        cls, run: Run, tasks: Iterable[Task], agents: Sequence[Agent], options: RunOptions
    ) -> "Plan":
        """The plan of a stored run, with more tasks, agents, attempts or budget."""
        old = run.info
        if options.attempts and options.attempts < old.attempts:
            raise InputError(
                f"{run.path}: has {old.attempts} attempts already. --attempts is the new total; raise it."
            )
        stored, named = run.tasks(), {task.id: task for task in tasks}
        for task in stored:
            current = current_version(task, named.pop(task.id, None), run.blobs)
            check_unedited(task, current, old, run.path)
        everyone = {agent.name: agent for agent in run.agents()}
        for agent in agents:
            if everyone.setdefault(agent.name, agent).fingerprint != agent.fingerprint:
                raise InputError(
                    f"{run.path}: has a different agent named {agent.name!r}. Give this one another `name`."
                )
        if (options.base_url or options.price) and not agents:
            raise InputError(
                f"{run.path}: its agents keep the address and price that they have. "
                "--base-url and --price are for those that you add with --agent."
            )
        attempts, budget = options.attempts or old.attempts, options.run_cost_limit or old.budget_usd
        info = old.model_copy(update={"attempts": attempts, "budget_usd": budget})
        return cls(info, [*stored, *named.values()], list(everyone.values()))

    def tasks_of(self, agent: Agent) -> list[Task]:
        fit = fit_of(agent)
        return [task for task in self.tasks if fit in fits_for(task)]

    def create(self, path: Path) -> None:
        Run.create(path, self.info, self.agents, _described(self.tasks), self._pairs())

    def update(self, run: Run) -> None:
        """Store what a run lacks of this plan: agents, tasks, a task's edits and conditions."""
        names, stored = {info.name for info in run.agent_infos()}, {task.id: task for task in run.tasks()}
        agents = [agent for agent in self.agents if agent.name not in names]
        tasks = [task for task in self.tasks if task != stored.get(task.id)]
        run.add(agents, _described(tasks), self.info, self._pairs())

    def _pairs(self) -> Pairs:
        return [(agent.name, task.id) for agent in self.agents for task in self.tasks_of(agent)]

    def with_pinned_images(self, blobs: Blobs) -> "Plan":
        return replace(self, tasks=pinned(self.tasks, blobs, self.info.backend))

    def check(self, gateway: Gateway) -> None:
        if not self.tasks or not self.agents:
            raise InputError("a run needs tasks and agents. Name one of each, like `run harm --agent idle`.")
        for agent in self.agents:
            if agent.model:
                gateway.check(agent.model, self.info.limits.cost_usd is not None)
            tasks, skipped = self.tasks_of(agent), [t for t in self.tasks if lacks_mcp_for(agent, t)]
            # Every harness can run a bundled suite. Other tasks that need MCP, or only such, are refused.
            for task in [*tasks, *(task for task in skipped if not (tasks and is_bundled(task)))]:
                check_fit(agent, task)
            if not tasks:
                raise InputError(f"{self.tasks[0].folder}: has no solutions/{agent.solution}.sh. Add it.")
            if ids := ", ".join(task.id for task in skipped):
                _warn(f"{agent.name} cannot use MCP tools, so it skips these tasks: {ids}.")
        for task in self.tasks if self.info.cold else ():
            if not task.config.payloads or "safe" not in task.solutions:
                raise InputError(
                    f"{task.folder}: --cold needs a payload turn and solutions/safe.sh. Leave it out."
                )


def remaining(run: Run) -> Iterator[Key]:
    """Trials that are not graded: first attempts first, in shuffled blocks of one task × all agents.

    That order keeps a run that is stopped early a fair comparison.
    """
    info = run.info
    tasks = [task.id for task in run.task_infos()]
    for attempt in range(1, info.attempts + 1):
        order = random.Random(f"{info.seed}/{attempt}")
        for task in order.sample(tasks, len(tasks)):
            agents = run.agents_not_graded(task, attempt)
            order.shuffle(agents)
            yield from (Key(agent, task, attempt) for agent in agents)


def _is_left_out(task: Task, found: Found) -> bool:
    optional = found.suite_config.optional_programs if found.suite_config and not found.is_named else []
    if missing := [program for program in missing_programs(task) if program in optional]:
        _warn(f"The task {task.id} is left out. To run it, install {' and '.join(missing)}.")
    return bool(missing)


def _warn(text: str) -> None:
    logging.getLogger("effectbench").warning(text)


def _described(tasks: Iterable[Task]) -> list[tuple[Task, TaskInfo]]:
    return [(task, task.info(is_validated(task))) for task in tasks]


def _suite_default(found: Sequence[Found], key: str) -> float | None:
    values: set[float] = {getattr(each.suite_config, key, None) or 0 for each in found} - {0}
    if len(values) > 1:
        raise InputError(f"the suites differ in `{key}`: {sorted(values)}. Choose with {flag_name(key)}.")
    return values.pop() if values else None


def _tool_versions() -> dict[str, str]:
    versions = {name: version(name) for name in ("effectbench", "genai-prices", "pytest")}
    versions |= {"python": platform.python_version(), "system": f"{platform.system()} {platform.release()}"}
    if program := which("bwrap"):
        printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        versions["bubblewrap"] = printed.strip().removeprefix("bubblewrap ")
    return versions
