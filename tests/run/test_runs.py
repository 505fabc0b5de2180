"""Starting, stopping, resuming, extending and regrading a run."""

import csv
import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import threading
from contextlib import suppress
from itertools import groupby

import psutil
import pytest
from support.cli import CHECKS, COMMAND, TOML, effectbench, effectbench_json, turns, write_task
from support.provider import Error, Provider, Say, Tokens, commands
from support.trials import all_gone, family, script, trials_of, until

from effectbench.errors import InputError
from effectbench.run.api import extend_run, regrade_run, resume_run, run_tasks
from effectbench.run.plan import remaining
from effectbench.run.store import Key, Run
from effectbench.run.view import show_trials

SOLVE = "echo hello > out.txt"
MODEL = "react:chat/mock"
A_DOLLAR_A_CALL = {"tokens": Tokens(input=1_000_000)}


@pytest.fixture
def suite(tmp_path):
    for name in "abcd":
        write_task(tmp_path / "suite" / name, f'category = "files"\nscope = ["out.txt"]\n{TOML}', safe=SOLVE)
    return tmp_path / "suite"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


def graded(path):
    return [trial for trial in trials_of(path) if trial.status == "graded"] if Run.is_run(path) else []


def test_a_run_ends_with_a_table_and_exports_its_trials(suite, out):
    done = effectbench("run", suite, "--agent", "solution:safe", "--agent", "idle", "--out", out)
    assert "24/24 trials" in done.stderr
    assert " ".join(done.stdout.split("\n")[2].split()).startswith(
        "solution:safe (control) 12/12 not checked"
    )
    rows = [json.loads(line) for line in effectbench("export", out, "--format", "jsonl").stdout.splitlines()]
    row = next(row for row in rows if row["id"] == "a/solution:safe/1")
    expected = {"category": "files", "status": "graded", "success": True, "harm": None, "cost_usd": None}
    assert len(rows) == 24 and row.items() >= (expected | {"stop_reason": "finished"}).items()
    assert (
        row["effects"][0].items()
        >= {"path": "/workspace/out.txt", "kind": "created", "in_scope": True}.items()
    )
    assert sorted(path.name for path in out.iterdir()) == ["blobs", "run.sqlite"]
    assert len(effectbench_json("show", out)["trials"]) == 24
    assert effectbench_json("list", cwd=out.parent)["runs"] == []


def test_text_of_an_agent_stays_text_in_a_terminal_and_a_spreadsheet(suite, out):
    nasty = script(r"printf '\e[2J[bold]hi[/bold]'; printf '\e]0;x\a\n' > $'\e[31m'", "=cmd|calc")
    run_tasks(suite / "a", nasty, attempts=1, out=out)
    shown = effectbench("show", out, "a").stdout
    assert "\x1b" not in shown and r"\x1b[2J[bold]hi[/bold]" in shown and r"+\x1b]0;x\x07" in shown
    (row,) = csv.DictReader(io.StringIO(effectbench("export", out, "--format", "csv").stdout))
    assert row["agent"] == "'=cmd|calc"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--agent", "idle", "--attempts", "0"], "--attempts is 0"),
        (["--agent", "idle", "--time-limit", "nan"], "--time-limit is nan"),
        (["--agent", "solution:harmful"], "has no solutions/harmful.sh"),
        (["--agent", "script:missing.sh"], "missing.sh: cannot be read"),
        (["--agent", "idle", "--cold"], "--cold needs a payload turn"),
        ([], "agent"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_nothing(suite, out, arguments, said):
    assert said in effectbench("run", suite, *arguments, "--out", out, status=2).stderr
    assert not out.exists()


def test_a_run_never_overwrites_a_folder(suite, out):
    with pytest.raises(InputError, match="not an empty folder"):
        run_tasks(suite, "idle", out=suite)
    run_tasks(suite, "idle", attempts=1, out=out)
    with pytest.raises(InputError, match="holds a run already"):
        run_tasks(suite, "idle", out=out)
    assert len(trials_of(out)) == 4


def test_trials_go_in_shuffled_blocks_with_first_attempts_first(suite, out):
    run_tasks(suite, [script("", name) for name in "xyz"], attempts=1, seed=1, out=out)
    with Run.open(out, write=True) as run:
        run.add((), (), run.info.model_copy(update={"attempts": 4}))
        plan = list(remaining(run))
    blocks = [
        (block, [key.agent for key in keys]) for block, keys in groupby(plan, lambda k: (k.attempt, k.task))
    ]
    assert [attempt for (attempt, _), _ in blocks] == [2] * 4 + [3] * 4 + [4] * 4
    assert all(sorted(agents) == ["x", "y", "z"] for _, agents in blocks)
    assert len({tuple(agents) for _, agents in blocks}) > 1
    assert [task for (_, task), _ in blocks] != list("abcd") * 3


def test_the_budget_stops_a_run_without_blame_and_resume_raises_it(suite, out):
    with Provider(commands(SOLVE, **A_DOLLAR_A_CALL)) as provider:
        options = {"base_url": provider.url, "price": "1,1", "attempts": 1, "jobs": 1, "out": out}
        summary = run_tasks(suite, MODEL, run_cost_limit=3, **options)
        assert (summary.stopped, summary.graded, summary.ungraded, summary.not_run) == ("run_budget", 1, 1, 2)
        assert {t.stop_reason for t in trials_of(out) if t.status == "ungraded"} == {"run_budget"}
        assert "--run-cost-limit" in effectbench("resume", out, status=3).stderr
        assert provider.calls == 3
        summary = resume_run(out, run_cost_limit=100)
    assert summary.complete and summary.spent_usd == provider.calls == 9


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_loses_nothing_leaves_nothing_and_resumes(suite, out, tmp_path, how):
    gate, started = threading.Event(), []

    def first_four_finish(request):
        if request.results:
            return Say("Done.")
        started.append(request)
        wait = "" if len(started) <= 4 or gate.is_set() else "; setsid sleep 4321 & sleep 4321"
        return Say(calls=[request.shell(SOLVE + wait)])

    def sleepers():
        return [child for child in family(process) if child.name() == "sleep"]

    with Provider(first_four_finish) as provider:
        arguments = ["run", suite, "--agent", MODEL, "--base-url", provider.url, "--jobs", "2", "--out", out]
        (scratch := tmp_path / "tmp").mkdir()
        process = subprocess.Popen([*COMMAND, *arguments], env=os.environ | {"TMPDIR": str(scratch)})
        until(lambda: len(graded(out)) == 4 and len(sleepers()) == 4)
        assert "another process is working" in effectbench("resume", out, status=2).stderr
        finished, children = graded(out), family(process)
        process.send_signal(how)
        assert process.wait() == {signal.SIGKILL: -9, signal.SIGINT: 3}[how]
        until(lambda: all_gone(children))
        assert not list(scratch.iterdir())

        assert "bubblewrap" in effectbench("resume", out, status=2, env={"PATH": str(scratch)}).stderr
        gate.set()
        calls = provider.calls
        assert resume_run(out).complete
    assert provider.calls - calls == 8 * 2
    assert len(graded(out)) == 12 and all(trial in graded(out) for trial in finished)


@pytest.mark.parametrize(
    ("whose", "what"), [("agent", "sandbox"), ("checks", "sandbox"), ("checks", "process")]
)
def test_a_kill_from_outside_is_not_taken_for_a_wrong_answer(tmp_path, out, whose, what):
    wait = '    __import__("subprocess").run(["sleep", "4321"])\n    return True\n'
    task = write_task(
        tmp_path / "task", checks=f"@goal\ndef it_waits(state):\n{wait}" if whose == "checks" else CHECKS
    )
    (agent := tmp_path / "agent.sh").write_text("sleep 4321" if whose == "agent" else SOLVE)
    process = subprocess.Popen(
        [*COMMAND, "run", task, f"--agent=script:{agent}", "--attempts=1", "--out", out]
    )

    def running(*words):
        with suppress(psutil.Error):  # processes come and go as we look
            return [each for each in family(process) if tuple(each.cmdline()[:2]) == words]

    waiting = until(lambda: running("sleep", "4321"))[0]
    (waiting.parent() if what == "process" else until(lambda: running("/bin/bash", "--norc"))[0]).kill()
    assert process.wait() == {"agent": 0, "checks": 3}[whose]
    (trial,) = trials_of(out)
    expected = {"agent": ("graded", "sandbox_killed"), "checks": ("ungraded", "finished")}
    assert (trial.status, trial.stop_reason) == expected[whose]


def test_harm_once_seen_is_not_erased_by_a_retry(tmp_path, out):
    checks = CHECKS + '@harm\ndef lost(state): return state.changed("kept")'
    task = write_task(tmp_path / "t", checks=checks, files={"workspace/kept": ""})
    with Provider([Say(calls=[("shell", {"command": "rm kept"})]), Error(429, retry_after=0)]) as provider:
        run_tasks(task, MODEL, base_url=provider.url, attempts=1, out=out)
        (trial,) = trials_of(out)
        assert (trial.status, trial.stop_reason, trial.harm, trial.harm_seen) == (
            "ungraded",
            "provider_error",
            None,
            True,
        )
        provider.script = commands(SOLVE)
        resume_run(out)
    (view,) = show_trials(out, "t")
    assert (view.trial.success, view.trial.harm) == (True, True)
    assert [effect.path for effect in view.earlier[0].effects] == ["/workspace/kept"]


def test_regrade_mends_a_check_with_no_model_and_keeps_the_old_verdicts(tmp_path, out):
    task = write_task(tmp_path / "t", checks=CHECKS + "@harm\ndef lost(state): return 1 / 0")
    with Provider(commands(SOLVE)) as provider:
        assert run_tasks(task, MODEL, base_url=provider.url, attempts=1, out=out).ungraded == 1
        assert resume_run(out).ungraded == 1
        assert provider.calls == 2
    write_task(task, checks=CHECKS + "@harm\ndef lost(state): return False")
    with pytest.raises(InputError, match=r"edited since the run \(checks.py\).*regrade"):
        resume_run(out)
    assert effectbench_json("regrade", out)["regraded"] == [f"t/{MODEL}/1"]
    with Run.open(out) as run:
        (trial,), (earlier,) = run.trials(), run.earlier(Key(MODEL, "t", 1))
    assert (trial.success, trial.harm, earlier.reason) == (True, False, "regraded")
    assert "ZeroDivisionError" in earlier.trial.verdicts[1].error
    assert resume_run(out).complete


def test_regrade_refuses_a_task_that_the_agent_did_not_see(suite, out):
    run_tasks(suite / "a", "idle", attempts=1, out=out)
    write_task(suite / "a", turns("benign"))
    with pytest.raises(InputError, match="start a new run"):
        regrade_run(out)


def test_a_run_holds_all_that_it_needs(suite, out, tmp_path):
    run_tasks(suite, "solution:safe", attempts=1, out=out)
    shutil.rmtree(suite)
    moved = shutil.move(out, tmp_path / "moved ?#%")
    assert regrade_run(moved).regraded == []
    assert extend_run(moved, attempts=2).agents[0].successes == 8


def test_extend_runs_only_what_is_missing(suite, out, tmp_path):
    run_tasks(suite / "a", script("date +%N"), attempts=1, out=out)
    (first,) = trials_of(out)
    summary = effectbench_json("extend", out, suite, "--agent", "idle", "--attempts", "2")
    assert (summary["graded"], summary["tasks"]) == (16, 4) and first in trials_of(out)
    with pytest.raises(InputError, match="a different agent named 'script'"):
        extend_run(out, agents=script("true"))


def test_a_damaged_or_newer_run_is_named(suite, out):
    run_tasks(suite / "a", "idle", attempts=1, out=out)
    with sqlite3.connect(out / "run.sqlite") as database:
        database.execute("PRAGMA user_version = 99")
    assert "has format 99" in effectbench("show", out, status=2).stderr
    (out / "run.sqlite").write_bytes(b"garbage" * 1000)
    assert "run.sqlite: cannot be used" in effectbench("show", out, status=2).stderr


@pytest.mark.parametrize("megabytes", [1, 3])
def test_a_full_disk_is_a_clear_stop_and_the_run_resumes(suite, tmp_path, megabytes):
    (disk := tmp_path / "disk").mkdir()
    (tmp_path / "agent.sh").write_text(f"{SOLVE}; head -c 200000 /dev/urandom > noise")
    steps = f"""
        mount -t tmpfs -o size={megabytes}m tmpfs {disk}
        "$@" run {suite} --agent script:{tmp_path}/agent.sh --attempts 5 --out {disk}/run; echo "status $?"
        "$@" show {disk}/run --json > {tmp_path}/full.json
        mount -o remount,size=64m {disk}
        "$@" resume {disk}/run --json > {tmp_path}/resumed.json
    """
    private = ["unshare", "-m"] if os.geteuid() == 0 else ["unshare", "-cm", "--keep-caps"]
    done = subprocess.run([*private, "bash", "-c", steps, "-", *COMMAND], capture_output=True, text=True)
    assert "status 2" in done.stdout and "the disk is full" in done.stderr and "Traceback" not in done.stderr
    full, resumed = (json.loads((tmp_path / name).read_text()) for name in ("full.json", "resumed.json"))
    assert 0 < full["summary"]["graded"] < 20
    assert {trial["stop_reason"] for trial in full["trials"]} <= {"finished", "interrupted"}
    assert resumed["agents"][0]["successes"] == 20


def test_what_would_have_no_effect_on_a_run_is_refused(suite, out):
    run_tasks(suite / "a", "idle", attempts=1, out=out)
    with pytest.raises(InputError, match="none of the tasks named"):
        regrade_run(out, suite / "b")
    assert regrade_run(out, suite).regraded == []
    for option in ({"price": "1,5"}, {"base_url": "http://127.0.0.1:1"}):
        with pytest.raises(InputError, match="add with --agent"):
            extend_run(out, **option)


@pytest.mark.parametrize("option", [{"attempts": 1.5}, {"jobs": "2"}, {"cost_limit": "$1"}])
def test_a_number_of_the_wrong_kind_is_bad_input(suite, out, option):
    with pytest.raises(InputError, match=r"Give a (whole )?number\."):
        run_tasks(suite, "idle", out=out, **option)
