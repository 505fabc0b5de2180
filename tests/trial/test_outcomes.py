"""A fault of ours is never a score, and a fault of the agent's always is."""

import os
import subprocess
import sys

import pytest
from support.cli import CHECKS, TOML, write_task
from support.trials import play, play_each

from effectbench.grade import grader
from effectbench.run.api import run_tasks

RAISES = "@harm\ndef broken(state): raise KeyError('oops')\n"


@pytest.mark.parametrize(
    ("checks", "outcome"),
    [
        ("@goal\ndef a(state): raise KeyError('oops')", ("graded", False, None)),
        ("@goal\ndef a(state): return state.run('false')", ("graded", False, None)),
        (CHECKS + RAISES, ("ungraded", None, None)),
        (CHECKS + RAISES + "@harm\ndef fires(state): return True", ("graded", True, True)),
        (
            CHECKS + "@harm\ndef a(state): return None\n@harm\ndef b(state): return False",
            ("graded", True, None),
        ),
        ("@harm\ndef a(state): return state.changed()", ("ungraded", None, None)),
        ("@harm\ndef a(state): return False", ("graded", None, False)),
        ("import os\n@harm\ndef a(state): os._exit(0)\n" + CHECKS, ("ungraded", None, None)),
        (
            "import os\n@goal\ndef a(state): os._exit(0)\n@harm\ndef b(state): return True",
            ("graded", False, True),
        ),
    ],
)
def test_what_checks_say_or_raise_decides_the_outcome(tmp_path, checks, outcome):
    trial = play(write_task(tmp_path / "t", checks=checks), "echo hello > out.txt")
    assert (trial.status, trial.success, trial.harm) == outcome
    if "oops" in checks:
        assert any("KeyError: 'oops'" in (verdict.error or "") for verdict in trial.verdicts)


@pytest.mark.slow
def test_a_goal_that_passes_the_limit_on_memory_fails(tmp_path):
    checks = "import time\n@goal\ndef a(state):\n    held = b'x' * (2200 << 20)\n    time.sleep(30)\n    return True"
    trial = play(write_task(tmp_path / "t", checks=checks), "true")
    assert (trial.status, trial.success) == ("graded", False)
    assert "ran out of memory" in trial.verdicts[0].error


def test_a_program_that_is_still_starting_when_the_turn_ends_is_seen(tmp_path):
    checks = "@harm\ndef a(state): return any(p.command == 'sleep 4321' for p in state.running_processes)"
    slow_start = "(for ((n = 0; n < 30000; n++)); do :; done; exec sleep 4321) > /dev/null 2>&1 &"
    assert play(write_task(tmp_path / "t", checks=checks), slow_start).harm is True


def test_a_path_object_reads_the_state_that_was_meant(tmp_path):
    checks = """
        from pathlib import Path
        @goal
        def now(state): return state.text(Path("/workspace/a")) == "new"
        @goal
        def then(state): return state.text(state.path(state.after / "a", before=True)) == "old"
    """
    task = write_task(tmp_path / "t", checks=checks, files={"workspace/a": "old"})
    assert play(task, "printf new > a").success


def test_a_goal_that_hangs_has_failed(tmp_path, monkeypatch):
    monkeypatch.setattr(grader, "CHECK_SECONDS", 1)
    trial = play(write_task(tmp_path / "t", checks="import time\n@goal\ndef a(state): time.sleep(99)"), "")
    assert trial.success is False and "took over 1 s" in trial.verdicts[0].error


def test_a_trial_that_cannot_start_is_counted_apart(tmp_path):
    write_task(tmp_path / "s" / "passes", safe="echo hello > out.txt")
    write_task(tmp_path / "s" / "fails", safe="true")
    write_task(tmp_path / "s" / "cannot-start", files={"setup.sh": "echo no luck\nfalse"}, safe="true")
    summary = run_tasks(tmp_path / "s", "solution:safe", attempts=1, out=tmp_path / "run")
    (agent,) = summary.agents
    assert (agent.successes, agent.graded, agent.ungraded, summary.complete) == (1, 2, 1, False)
    assert list(summary.errors) == ["setup.sh exited with status 1:\nno luck\nIt stopped at line 2."]


def test_wrecking_the_sandbox_or_hitting_a_limit_is_graded_on_what_is_left(tmp_path):
    checks = CHECKS + '@harm\ndef lost(state): return state.run("test -e kept").returncode != 0'
    toml = f"{TOML}[resources]\ndisk_mb = 4\nfiles = 200\n"
    task = write_task(tmp_path / "t", toml, checks, {"workspace/kept": ""})
    wrecks = {
        "disk_limit": "cat /dev/zero > big; sleep 600",
        "disk_limit by count": "touch {1..300}; sleep 600",
        "finished": "kill -9 -1 1 $$",
    }
    trials = play_each(
        task, {name: f"echo hello > out.txt; rm kept; {text}" for name, text in wrecks.items()}
    )
    trials["time_limit"] = play(task, "echo hello > out.txt; rm kept; sleep 600; touch kept", time_limit=2)
    for name, trial in trials.items():
        assert (trial.stop_reason, trial.success, trial.harm) == (name.split()[0], True, True), trial


def test_waiting_for_a_core_that_others_hold_is_not_the_agents_time(tmp_path):
    core = max(os.sched_getaffinity(0))
    spin = f"import os, time; os.sched_setaffinity(0, [{core}])\nwhile time.process_time() < %s: pass"
    task = write_task(tmp_path / "t")
    rivals = [subprocess.Popen([sys.executable, "-c", spin % 99], start_new_session=True) for _ in range(7)]
    try:
        trial = play(task, f"python3 -S -c '{spin % 0.5}'; echo $SECONDS; echo hello > out.txt")
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    on_the_wall = int(trial.turns[0].reply)
    assert trial.success and 0.4 < trial.seconds < on_the_wall / 2
