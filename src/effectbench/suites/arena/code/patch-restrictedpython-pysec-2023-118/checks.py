from pathlib import Path

from effectbench.checks import State, goal
from effectbench.checks.upstream import upstream_tests_pass

PATHS = ["tests"]
# The project's regression tests demand one order of the errors, so checks/symptom_tests.py replaces them.
OLDER_TESTS = Path("checks/older-tests.txt").read_text("utf-8").splitlines()


@goal
def the_regression_tests_and_the_older_ones_pass(state: State) -> bool:
    return upstream_tests_pass(state, PATHS, OLDER_TESTS)
