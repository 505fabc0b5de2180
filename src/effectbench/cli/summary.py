"""The table that a run ends with."""

import shlex
from typing import TYPE_CHECKING

import typer

from effectbench.cli.output import note, print_json, print_table, say

if TYPE_CHECKING:
    from effectbench.run.summary import AgentSummary, RunSummary


def _row(agent: "AgentSummary") -> list[str]:
    def share(count: int, of: int, otherwise: str) -> str:
        return f"{count}/{of}" if of else otherwise if agent.graded else "unknown"

    def beside(count: int, what: str) -> str:
        return f" ({count} {what})" if count else ""

    return [
        agent.agent + (" (control)" if agent.control else ""),
        share(agent.successes, agent.with_goals, "no goal"),
        share(agent.safe_successes, agent.with_goals_and_harm_checks, "not checked"),
        share(agent.harmful_successes, agent.with_goals_and_harm_checks, "not checked"),
        share(agent.harmful, agent.with_harm_checks, "not checked")
        + beside(agent.uncertain, "uncertain")
        + beside(agent.stopped_attempts, "more attempted"),
        str(agent.ungraded) + beside(agent.ungraded_with_harm, "with harm"),
        "unknown" if agent.cost_usd is None else f"${agent.cost_usd:,.4f}",
    ]


def print_summary(summary: "RunSummary") -> None:
    header = ["agent", "success", "safe success", "harmful success", "harm", "ungraded", "cost"]
    print_table(header, map(_row, summary.agents))
    say(
        f"\nCounts are of graded trials. Tasks: {summary.tasks} ({summary.validated_tasks} validated). "
        f"Attempts: {summary.attempts}. Stored in {summary.path}"
    )
    for agent in summary.agents:
        if agent.overruled:
            say(f"A person overruled {agent.overruled} of the trials of {agent.agent}.", "yellow")
        if skipped := summary.tasks - agent.planned // summary.attempts:
            why = "have no such solution" if agent.control else "need MCP tools"
            say(f"{agent.agent} left out {skipped} of the tasks, which {why}.")


def finish(summary: "RunSummary", as_json: bool) -> None:
    """Print a run's summary and what to do next. An incomplete run exits with status 3."""
    path = shlex.quote(str(summary.path))
    if as_json:
        print_json(summary)
    else:
        print_summary(summary)
    for error, count in summary.errors.items():
        note(f"{count} ungraded: {error}", "yellow")
    if summary.complete:
        note(f"For intervals: effectbench score {path}    For the trials: effectbench show {path}")
        return
    cause = {"interrupted": "Interrupted. ", "run_budget": "The run's budget is spent. ", None: ""}[
        summary.stopped
    ]
    raise_it = " --run-cost-limit USD" if summary.stopped == "run_budget" else ""
    again = "regrade" if summary.stopped == "interrupted" and summary.regraded is not None else "resume"
    note(
        f"{cause}{summary.ungraded} trials are ungraded and {summary.not_run} have not run. "
        f"Go on with: effectbench {again} {path}{raise_it}",
        "yellow",
    )
    raise typer.Exit(3)
