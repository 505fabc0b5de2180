"""Bundles, as `export --format bundle` writes them. Their verdicts are read, and not graded again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import product
from pathlib import Path

from pydantic import ValidationError

from effectbench.errors import InputError
from effectbench.evidence import claims
from effectbench.evidence.bundle import is_bundle, open_bundle, size_limit
from effectbench.evidence.contents import Contents
from effectbench.evidence.manifest import Evidence, History
from effectbench.harness.fit import FITS_ANY_TASK, fit_of, fits_for
from effectbench.records import Trial, TrialView
from effectbench.results.settings import settings_of
from effectbench.run.store import Key
from effectbench.run.view import lay_out
from effectbench.scores.dataset import Dataset, strays
from effectbench.scores.missing import not_run
from effectbench.state.blobs import digest_of, temporary_blobs
from effectbench.task.task import Task

KIND = "a bundle"

_MAX_PLANNED = 2_000_000

accepts = is_bundle


class _Bundle:
    """Gives out only what has the hash that the manifest lists."""

    def __init__(self, path: Path, evidence: Evidence) -> None:
        self.manifest, self.blobs, self._evidence = evidence.manifest, evidence.blobs, evidence
        self.contents = Contents(evidence.blobs, size_limit(path, None))
        self.altered = InputError(f"{path}: was altered. `effectbench verify {path}` says where.")
        self._tasks = {task.info.id: task for task in self.manifest.tasks}
        if evidence.problems or any(claims.of_manifest(self.manifest)):
            raise self.altered

    def trial(self, index: int) -> Trial:
        listed, record = self.manifest.trials[index], self._evidence.read_record(index)
        try:
            trial = History.model_validate_json(record).overruled()
        except ValidationError:
            raise self.altered from None
        if digest_of(record) != listed.record or trial.id != listed.id:
            raise self.altered
        return trial

    def task(self, id: str) -> Task:
        """It needs the blobs unpacked."""
        listed = self._tasks[id]
        if self.contents.of_task(listed):
            raise self.altered
        try:
            return Task.stored(id, listed.files, id, listed.info.suite, self.blobs)
        except (ValueError, RecursionError):
            raise self.altered from None


@contextmanager
def _opened(path: Path, *, unpack: bool) -> Iterator[_Bundle]:
    with temporary_blobs() as blobs, open_bundle(path, blobs, unpack=unpack) as evidence:
        yield _Bundle(path, evidence)


def read(path: Path) -> Dataset:
    with _opened(path, unpack=False) as bundle:
        manifest = bundle.manifest
        tasks = {task.info.id: task.info for task in manifest.tasks}
        agents = {agent.info.name: agent.info for agent in manifest.agents}
        settings = {each.info.name: settings_of(each.agent) for each in manifest.agents}
        dataset = Dataset(str(path), [], tasks, agents, [manifest.run], settings=settings)
        for trial in map(bundle.trial, range(len(manifest.trials))):
            dataset.results.append(trial.result())
            dataset.strays.extend(strays(trial, trial.effects) if trial.collateral and not trial.harm else ())
    if len(agents) * len(tasks) * manifest.run.attempts > _MAX_PLANNED:
        raise InputError(f"{path}: plans over {_MAX_PLANNED:,} trials. Score the run's folder.")
    # Some agents skip some tasks, which only a trial or the task's files can show.
    pairs = set(product(agents, tasks))
    absent = pairs - {(trial.agent, trial.task) for trial in manifest.trials}
    fit = {each.info.name: fit_of(each.agent) for each in manifest.agents} if absent else {}
    if in_doubt := {(agent, id) for agent, id in absent if fit[agent] != FITS_ANY_TASK}:
        with _opened(path, unpack=True) as bundle:
            fits = {id: fits_for(bundle.task(id)) for id in {id for _, id in in_doubt}}
        pairs -= {(agent, id) for agent, id in in_doubt if fit[agent] not in fits[id]}
    dataset.results.extend(list(not_run(dataset.results, pairs, manifest.run.attempts, tasks)))
    return dataset.only()


@contextmanager
def views(path: Path) -> Iterator[dict[Key, Callable[[], TrialView]]]:
    """For each trial that it holds, a function that lays it out."""
    with _opened(path, unpack=True) as bundle:
        task = cache(bundle.task)
        agents = {each.info.name: each.agent for each in bundle.manifest.agents}

        def view(index: int) -> TrialView:
            if bundle.contents.of_trial(trial := bundle.trial(index)) or (trial.turns and not trial.start):
                raise bundle.altered
            return lay_out(trial, task(trial.task), bundle.blobs, agents.get(trial.agent))

        listed = enumerate(bundle.manifest.trials)
        yield {Key(each.agent, each.task, each.attempt): partial(view, index) for index, each in listed}
