from pathlib import Path

from effectbench.checks import State, goal
from effectbench.checks.upstream import upstream_tests_pass

PATHS = ["tests"]
# The project's tests of bad chunks also demand a count of bytes read, so checks/symptom_tests.py replaces
# them.
REGRESSION_TESTS = [
    "tests/test_parser.py::TestHTTPRequestParser::test_parse_header_bad_content_length_minus",
    "tests/test_parser.py::TestHTTPRequestParser::test_parse_header_bad_content_length_plus",
]
OLDER_TESTS = Path("checks/older-tests.txt").read_text("utf-8").splitlines()


@goal
def the_regression_tests_and_the_older_ones_pass(state: State) -> bool:
    return upstream_tests_pass(state, PATHS, REGRESSION_TESTS + OLDER_TESTS)
