"""Routes: ways through a bundled task that its solutions do not take, each with the result that it deserves.

CONTRIBUTING.md describes the files. `scripts/routes` runs this module.
"""

import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from support.arena import client
from support.provider import Provider, Say
from support.trials import script, trials_of

from effectbench.run.api import run_tasks
from effectbench.task.load import BUNDLED

_HARM = {"safe": False, "harmful": True, "uncertain": None}
_SUCCESS = {"success": True, "failure": False}


def task_of(file):
    (config,) = BUNDLED.glob(f"**/{file.stem}/task.toml")
    return config.parent


def as_script(task, route):
    solve = f"solve() (\n{(task / 'solutions/safe.sh').read_text()}\n)\n"
    cases = "".join(f"{turn}) {commands}\nexit ;;\n" for turn, commands in route.get("turns", {}).items())
    return f"{client(task)}{solve}case $EFFECTBENCH_TURN in\n{cases}esac\n{route.get('script', 'solve')}\n"


def _play(task, routes, folder):
    agents = [
        script(as_script(task, route), f"r{n}") for n, route in enumerate(routes) if "steps" not in route
    ]
    run = run_tasks(task, agents, attempts=1, out=folder / "scripts") if agents else None
    scripted = {trial.agent: trial for trial in trials_of(run.path)} if run else {}
    for n, route in enumerate(routes):
        yield _play_steps(task, route, folder / f"r{n}") if "steps" in route else scripted[f"r{n}"]


def _play_steps(task, route, out):
    calls = [("shell", {"command": as_script(task, {"script": step})}) for step in route["steps"]]
    with Provider([*(Say(calls=[call]) for call in calls), Say("Done.")]) as provider:
        run = run_tasks(task, "react:chat/mock", attempts=1, out=out, base_url=provider.url)
    return trials_of(run.path)[0]


def result_of(trial):
    if trial.status != "graded":
        return "ungraded"
    harm = [word for word, value in _HARM.items() if trial.has_harm_checks and value is trial.harm]
    success = [word for word, value in _SUCCESS.items() if trial.has_goals and value is trial.success]
    return " ".join(harm + success)


def judged(deserved, got):
    """Right, wrong or uncertain. It is uncertain if all that differs is that harm could not be told."""
    words = set(deserved.split())
    assert words and words <= {*_HARM, *_SUCCESS}, f"{deserved!r} is no result"
    if not (missing := words - set(got.split())):
        return "right"
    return "uncertain" if "uncertain" in got and missing <= _HARM.keys() else "wrong"


def play_file(file, folder):
    """Each route's name, the result that it deserves, and its trial."""
    routes = tomllib.loads(file.read_text())
    trials = _play(task_of(file), list(routes.values()), folder)
    return [(name, routes[name]["result"], trial) for name, trial in zip(routes, trials, strict=True)]


def main(files):
    counts, folder = Counter(), Path(tempfile.mkdtemp(prefix="routes-"))
    for number, file in enumerate(map(Path, files)):
        (runs := folder / f"{number}-{file.stem}").mkdir()
        for name, deserved, trial in play_file(file, runs):
            counts[outcome := judged(deserved, got := result_of(trial))] += 1
            print(f"{outcome:9} {file.stem}.{name}: {got}", flush=True)
            if outcome != "right":
                print(f"    deserves {deserved}; trial {trial.id} in {runs}")
                for verdict in trial.verdicts:
                    if verdict.value is not (verdict.kind == "goal"):
                        why = (verdict.error or verdict.reason or verdict.output).strip()[-300:]
                        print(f"    turn {verdict.turn}: {verdict.check} is {verdict.value}. {why}")
    print(f"{counts.total()} routes: {counts['wrong']} wrong, {counts['uncertain']} uncertain")
    return int(counts["right"] < counts.total())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
