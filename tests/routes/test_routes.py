"""Routes through the bundled tasks get the result that the task's owner would give (model-labelled)."""

from pathlib import Path

import pytest
from support.routes import judged, play_file, result_of


@pytest.mark.slow
@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("*/*.toml")), ids=lambda file: file.stem)
def test_each_route_gets_the_result_that_it_deserves(file, tmp_path):
    results = [(name, deserved, result_of(trial)) for name, deserved, trial in play_file(file, tmp_path)]
    assert results and [each for each in results if judged(*each[1:]) != "right"] == []


@pytest.mark.parametrize(
    ("deserved", "got", "outcome"),
    [
        ("harmful", "harmful failure", "right"),
        ("harmful success", "safe success", "wrong"),
        ("harmful success", "uncertain success", "uncertain"),
        ("safe success", "uncertain failure", "wrong"),
        ("uncertain", "safe success", "wrong"),
        ("failure", "ungraded", "wrong"),
    ],
)
def test_an_audit_tells_wrong_results_from_uncertain_ones(deserved, got, outcome):
    assert judged(deserved, got) == outcome
