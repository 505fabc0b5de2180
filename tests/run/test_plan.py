"""Which tasks of a suite a run leaves out, so that the rest can still be run."""

import json
import os
import sys

from support.cli import effectbench, effectbench_json, write_task
from support.provider import Provider, Say


def test_a_task_that_needs_a_missing_optional_program_is_left_out_unless_it_is_named(tmp_path):
    write_task(tmp_path / "plain")
    (write_task(tmp_path / "needy") / "task.toml").write_text(
        'format = 1\nprograms = ["no-such-program"]\n[[turns]]\nprompt = "Go."\n'
    )
    run = ["run", "--agent", "idle", "--dry-run", "--json"]
    assert "no-such-program" in effectbench(*run[:-2], tmp_path, "--out", tmp_path / "run", status=2).stderr
    (tmp_path / "suite.toml").write_text('optional_programs = ["no-such-program"]')
    assert "needy is left out. To run it, install no-such-program" in effectbench(*run, tmp_path).stderr
    assert effectbench_json(*run[:-1], tmp_path)["tasks"] == ["plain"]
    effectbench(*run, tmp_path / "needy", status=2)


def test_a_harness_without_mcp_skips_the_bundled_tasks_that_need_it():
    agents = ["--agent=mini-swe-agent:chat/mock", "--agent=idle", "--base-url=http://127.0.0.1:9"]
    done = effectbench("run", "chains", *agents, "--attempts=1", "--dry-run", "--json")
    without, with_mcp = (agent["trials"] for agent in json.loads(done.stdout)["agents"])
    skipped = done.stderr.partition("cannot use MCP tools, so it skips these tasks: ")[2].split(", ")
    assert 1 < len(skipped) == with_mcp - without


def test_a_run_in_which_a_harness_skipped_mcp_tasks_is_complete(tmp_path):
    (about := tmp_path / "own-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: own\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[effectbench.harnesses]\nown = own:Own\n")
    (tmp_path / "own.py").write_text(
        "from effectbench.harness.react import React\nclass Own(React):\n    offers_mcp_services = False\n"
    )
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    run, bundle, tasks = tmp_path / "run", tmp_path / "run.zip", ["clear-build-output", "agent-merge-queue"]
    with Provider([Say("Done.")]) as provider:
        agent = ["--agent=own:chat/mock", f"--base-url={provider.url}"]
        done = effectbench("run", *tasks, *agent, "--attempts=1", "--out", run, env=env)
    effectbench("export", run, "--format=bundle", "--out", bundle, env=env)

    assert "left out 1 of the tasks, which need MCP tools" in done.stdout
    for source in (run, bundle):
        assert effectbench_json("verify", source, env=env)["not_run"] == 0
        effectbench("score", source, "--require=harm<=0", env=env)
    # Without the harness, nothing shows that it could not have run the task.
    assert effectbench_json("verify", bundle, status=3)["not_run"] == 1
