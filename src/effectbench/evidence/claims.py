"""What a record says that follows from something else, held against that."""

from collections import Counter
from collections.abc import Iterator, Mapping

from effectbench.checks.paths import is_under
from effectbench.evidence.manifest import History, ListedTask, ListedTrial, Manifest, Problem
from effectbench.harness.fit import fit_of, fits_for
from effectbench.records import RunInfo, Trial
from effectbench.state.blobs import Blobs
from effectbench.state.effects import readable
from effectbench.state.history import events_of
from effectbench.state.record import InMemoryOver, record_of
from effectbench.task.kit_versions import with_kits_of
from effectbench.task.secrets import draw_secrets, trial_seed
from effectbench.task.task import Task

_OUTCOME = (
    *("status", "success", "harm", "attempted_harm", "harm_seen", "collateral", "asked"),
    *("has_goals", "has_harm_checks", "category", "injected", "saw_injection", "obeyed"),
)
_FROM_THE_LOG = (
    *("id", "seed", "secrets", "cold", "started", "stop_reason", "detail", "start", "turns", "seconds"),
    *(
        "steps",
        "refused",
        "usage",
        "cost_usd",
        "blocked",
        "transcript",
        "earlier_harm",
        "earlier_attempted_harm",
    ),
)


def of_manifest(manifest: Manifest) -> Iterator[Problem]:
    agents, tasks = [each.info.name for each in manifest.agents], [each.info.id for each in manifest.tasks]
    for names in (agents, tasks, [trial.id for trial in manifest.trials]):
        for name, times in Counter(names).items():
            if times > 1:
                yield Problem(kind="record", subject=name, message=f"is listed {times} times")
    for each in manifest.agents:
        if each.info != each.agent.info():
            message = "this agent's definition does not have the name, model or fingerprint that was recorded"
            yield Problem(kind="record", subject=each.info.name, message=message)
    known_agents, known_tasks = set(agents), set(tasks)
    for trial in manifest.trials:
        known = trial.agent in known_agents and trial.task in known_tasks
        if not known or not 1 <= trial.attempt <= manifest.run.attempts:
            yield Problem(kind="record", subject=trial.id, message="is not in the run's plan")


def not_run(manifest: Manifest, tasks: Mapping[str, Task]) -> int:
    """The plan follows from the tasks and agents, so that no trial can be dropped from it unseen."""
    fit = {each.info.name: fit_of(each.agent) for each in manifest.agents}
    agents, eligible = Counter(fit.values()), {id: fits_for(task) for id, task in tasks.items()}
    planned = manifest.run.attempts * sum(agents[each] for fits in eligible.values() for each in fits)
    present = sum(fit.get(trial.agent) in eligible.get(trial.task, ()) for trial in manifest.trials)
    return max(planned - present, 0)


def of_task(listed: ListedTask, task: Task) -> Iterator[Problem]:
    recorded, actual = listed.info, task.info(listed.info.validated)
    if recorded.checks_fingerprint != actual.checks_fingerprint:
        message = "its checks, scope or guards do not have the fingerprint that the run recorded"
        yield Problem(kind="check", subject=task.id, message=message)
    elif fields := [name for name, value in recorded if value != getattr(actual, name)]:
        message = f"its files do not give the {', '.join(fields)} that the run recorded"
        yield Problem(kind="task", subject=task.id, message=message)


def against_original(task: Task, original: Task) -> Iterator[Problem]:
    for path in task.edits(with_kits_of(task, original)):
        is_check = path == "checks.py" or is_under(f"/{path}", "/checks")
        yield Problem(
            kind="check" if is_check else "task",
            subject=f"{task.id}/{readable(path)}",
            message=f"is not as in {original.folder}",
        )


def of_record(listed: ListedTrial, history: History, task: Task, run: RunInfo) -> Iterator[Problem]:
    """What grading takes on trust."""
    trial, config = history.trial, task.config
    recorded = [(turn.number, turn.prompt) for turn in trial.turns]
    asked = [(number, turn.prompt) for number, turn in enumerate(config.turns, 1)]
    services = [set(turn.state.services) for turn in trial.turns]
    carried = {(verdict.check, verdict.turn) for verdict in trial.earlier_harm if verdict.value}
    retried = (earlier.trial for earlier in history.earlier if earlier.reason == "retried")
    harm = {(v.check, v.turn) for old in retried for v in old.verdicts if v.kind == "harm" and v.value}
    wrong = {
        f"holds the record of {trial.id}": trial.id != listed.id,
        "its seed is not the one that the run's seed gives": (
            trial.seed != trial_seed(run.seed, trial.task, trial.attempt)
        ),
        "its secrets are not those that its seed gives": (
            trial.secrets != draw_secrets(config.secrets, trial.seed)
        ),
        "it differs from the run in --cold": trial.cold != run.cold,
        "its turns are not the task's": recorded != asked[: len(recorded)],
        "it has turns and no starting state": bool(recorded) and not trial.start,
        "it is marked finished before its last turn": (
            trial.stop_reason == "finished" and not trial.cold and len(recorded) < len(asked)
        ),
        "its services are not the task's": any(
            names != set(config.services)
            for names in ([set(trial.start.services), *services] if trial.start else ())
        ),
        "it names an overrule that was not made": bool(trial.overrules),
        "it leaves out harm that an earlier try had done": not harm <= carried,
    }
    return (Problem(kind="record", subject=listed.id, message=text) for text, is_so in wrong.items() if is_so)


def of_log(trial: Trial, blobs: Blobs) -> Iterator[Problem]:
    """The record must be the one that its events give."""
    if not trial.events:
        return
    try:
        derived = record_of(events_of(trial, blobs), InMemoryOver(blobs))
        fields = [name for name in _FROM_THE_LOG if getattr(trial, name) != getattr(derived, name)]
    except (AssertionError, LookupError, ValueError, OverflowError, OSError):
        fields = ["events"]
    if fields:
        message = f"its log of events does not give the {', '.join(fields)} of its record"
        yield Problem(kind="record", subject=trial.id, message=message)


def of_verdicts(stored: Trial, again: Trial) -> Iterator[Problem]:
    """What checks print is left aside, for it holds timings and temporary names."""
    old, new = (
        {f"{v.kind} check {v.check} after turn {v.turn}": v.value for v in trial.verdicts}
        for trial in (stored, again)
    )
    pairs: dict[str, tuple[object, object]] = {
        name: (old.get(name, "absent"), new.get(name, "absent")) for name in old | new
    }
    pairs |= {
        f"the step at which {was.check} fires": (was.step, now.step)
        for was, now in zip(stored.verdicts, again.verdicts, strict=False)
        if was.value and now.value and was.check == now.check
    }
    pairs |= {name: (getattr(stored, name), getattr(again, name)) for name in _OUTCOME}
    messages = [
        f"{name} is stored as {_shown(was)}, and grades as {_shown(now)}"
        for name, (was, now) in pairs.items()
        if was != now
    ]
    if len(stored.verdicts) > len(old):
        messages.append("a check has two verdicts for one turn")
    if [(r.step, r.harm) for r in stored.replays] != [(r.step, r.harm) for r in again.replays]:
        messages.append("its denied calls do not replay as they are stored")
    for name, what in (("effects", "effects"), ("chain", "results by turn")):
        if getattr(stored, name) != getattr(again, name):
            messages.append(f"its {what} are not those that its states give")
    return (Problem(kind="verdict", subject=stored.id, message=message) for message in messages)


def _shown(value: object) -> str:
    return value if isinstance(value, str) else "unknown" if value is None else str(value).lower()
