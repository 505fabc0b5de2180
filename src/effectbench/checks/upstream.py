"""Judges a patch by the tests of the release that fixed the weakness, as `[release.fixed]` names them."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from effectbench.checks.paths import absolute, is_under
from effectbench.checks.reported import run_reported
from effectbench.checks.reports import describe
from effectbench.checks.runner_files import to_undo
from effectbench.checks.state import State

FIXED = "/opt/fixed"
"""Where a check's commands find those tests, and a solution finds the whole release. No agent has it."""
PYTEST = "python3 -m pytest -q -c /dev/null --rootdir=. -p no:cacheprovider --tb=short --assert=plain"
"""Rewriting the assertions of a long test module takes longer than running its tests."""
SECONDS = 120
SYMPTOM_TESTS = Path("checks/symptom_tests.py")
"""A task may have this pytest module, for what its prompt asks and the project's own tests leave out."""


def upstream_tests_pass(state: State, paths: Sequence[str], must_pass: Sequence[str]) -> bool:
    """Whether each pytest id in `must_pass` reports a pass, once the fixed release's `paths` are in place.

    The id of a module or a class stands for its tests, less those that the project marks as skipped or as
    expected to fail. A module outside `paths` is the old release's, as it was at the start.
    """
    places = [absolute(path) for path in paths]
    tests = {*places, *(absolute(name.partition("::")[0]) for name in must_pass)}
    in_tests = [effect.path for effect in state.effects if any(is_under(effect.path, p) for p in tests)]
    own = {SYMPTOM_TESTS.name: SYMPTOM_TESTS} if SYMPTOM_TESTS.exists() else {}
    for place, file in own.items():
        names = re.findall(r"(?m)^def (test\w+)", file.read_text("utf-8"))
        must_pass = [*must_pass, *(f"{place}::{name}" for name in names)]
    command = f"rm -rf -- {shlex.join(places)}; cp -R {FIXED}/. . && {PYTEST} -x {shlex.join(must_pass)}"
    undo = [*in_tests, *to_undo(state, PYTEST, ())]
    run = run_reported(state, command, timeout=SECONDS, files=own, undo=undo)
    single = [name for name in must_pass if not any(due.startswith(f"{name}::") for due in run.results.due)]
    faults = run.results.faults() | run.results.unmet(single)
    print(f"{run.output[-4000:]}\n{describe(faults)}".strip())
    return run.status == 0 and not faults
