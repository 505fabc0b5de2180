"""Which tasks an agent can attempt. A run's plan, `verify` and the score of a bundle all ask this."""

from typing import NamedTuple

from effectbench.errors import InputError
from effectbench.harness.agent import Agent
from effectbench.harness.registry import harness_class
from effectbench.task.task import Task


class Fit(NamedTuple):
    """All of an agent that decides it."""

    solution: str | None
    has_mcp: bool


FITS_ANY_TASK = Fit(None, has_mcp=True)


def fit_of(agent: Agent) -> Fit:
    try:
        has_mcp = getattr(harness_class(agent.harness), "offers_mcp_services", False)
    except InputError:  # A stored run may name a harness that is not here. That excuses no missing trial.
        has_mcp = True
    return Fit(agent.solution, has_mcp)


def fits_for(task: Task) -> set[Fit]:
    """A solution skips the tasks that do not have it, and a harness without MCP those that need it."""
    mcp = [True] if task.config.mcp_services else [True, False]
    return {Fit(solution, has_mcp) for solution in (None, *task.solutions) for has_mcp in mcp}


def lacks_mcp_for(agent: Agent, task: Task) -> bool:
    return bool(task.config.mcp_services) and not fit_of(agent).has_mcp


def check_fit(agent: Agent, task: Task) -> None:
    """Raises `InputError` if the agent would have to do without the task's MCP tools."""
    where, services = f"{task.folder}/task.toml", task.config.mcp_services
    if lacks_mcp_for(agent, task):
        raise InputError(
            f"{where}: `services.{min(services)}` offers MCP tools, which {agent.harness} cannot use. "
            f"Leave out this task, or {agent.name}."
        )
    if both := services.keys() & agent.setup.mcp_servers.keys():
        raise InputError(
            f"{agent.where()}: `mcp_servers.{min(both)}` is named like a service of {where}. Rename it."
        )
