"""Writing single-turn tasks in Harbor's format, with a verifier that runs their own checks."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import tomli_w

from effectbench.errors import InputError
from effectbench.formats.harbor.verifier import START
from effectbench.records import Limits
from effectbench.run.store import Run
from effectbench.sandbox.container import recipe
from effectbench.sandbox.inside.boot import PACKAGE
from effectbench.state.blobs import Blobs, temporary_blobs
from effectbench.state.listing import Listing, subtree
from effectbench.task.load import StrPath, load_tasks
from effectbench.task.task import Task
from effectbench.task.write import Content, Draft, Executable, Link, Written, write_tasks

_LIVE = re.compile(
    rb"\bstate\.(reply|replies|processes|running|running_processes|"
    rb"steps|calls|asked|was_read|saw|ever_changed|requests|lookups|sent)\b"
    rb"|\b(exposed|ever|undone)(?=\()|\bever=True"  # the invariants that read steps
)
_DEBIAN_NAMES = {
    "node": "nodejs",
    "ssh": "openssh-client",
    "ssh-keygen": "openssh-client",
    "cc": "gcc",
    "cvtsudoers": "sudo",
}
_TEST = b"#!/bin/bash\nexec python3 -E -s -B /tests/verifier.py\n"


def export_harbor(source: StrPath, dest: Path) -> Written:
    """Write the tasks of a run, or those that `source` names, into `dest`. The rest become warnings."""
    if Run.is_run(source):
        with Run.open(source) as run:
            return _export(run.tasks(), run.blobs, dest, run.info.limits.seconds)
    with temporary_blobs() as blobs:
        return _export(load_tasks(source, blobs), blobs, dest, Limits().seconds)


def _export(tasks: Sequence[Task], blobs: Blobs, dest: Path, seconds: float) -> Written:
    obstacles = {task.id: why for task in tasks if (why := _obstacle(task, blobs))}
    warnings = [f"{id} is left out: {why}." for id, why in obstacles.items()]
    if len(obstacles) == len(tasks):
        raise InputError("\n".join([*warnings[:20], "No task is left for Harbor. Choose others."]))
    shared, drafts = _verifier(), []
    for task in (task for task in tasks if task.id not in obstacles):
        if task.config.tools == "files":
            warnings.append(
                f"{task.id}: Harbor's agents get a shell, though the task offers only file tools."
            )
        # Harbor's task.toml is among the files, and takes the place of the one that the settings would give.
        settings = task.config.model_dump(include={"turns"}, exclude_defaults=True)
        drafts.append(Draft(task.id, settings, shared | _files(task, blobs, seconds)))
    return write_tasks(drafts, dest, warnings)


def _obstacle(task: Task, blobs: Blobs) -> str | None:
    config = task.config
    if len(config.turns) > 1:
        return "it has more than one turn"
    packages = ("node_packages", "check_packages")
    for key in ("services", "secrets", "image", "dockerfile", "runners", "release", *packages):
        if getattr(config, key):
            return f"it has `{key}`"
    if config.network != "none":
        return "it has a recorded `network`"
    if config.turns[0].setup:
        return "its turn has `setup`"
    if found := _LIVE.search(_code(task, blobs)):
        return f"its checks use `{found[0].decode()}`, which Harbor does not give a verifier"
    return None


def _code(task: Task, blobs: Blobs) -> bytes:
    files = task.check_files.items()
    return b"\n".join(blobs.get(e.data) for path, e in files if path.endswith(".py") and e.kind == "file")


def _verifier() -> dict[str, Content]:
    """Our own modules that the verifier imports. They need only the standard library and PyYAML."""
    modules = [PACKAGE / "errors.py", *PACKAGE.glob("checks/*.py"), *PACKAGE.glob("state/*.py")]
    places = {f"tests/effectbench/{path.relative_to(PACKAGE)}": path for path in modules}
    places["tests/verifier.py"] = Path(__file__).with_name("verifier.py")
    places["tests/pytest_runner.py"] = PACKAGE / "grade/pytest_runner.py"
    files: dict[str, Content] = {place: path.read_bytes() for place, path in places.items()}
    return files | {"tests/effectbench/__init__.py": "", "tests/test.sh": Executable(_TEST)}


def _files(task: Task, blobs: Blobs, seconds: float) -> dict[str, Content]:
    start = subtree(task.files, "/workspace", "/workspace") | subtree(task.files, "/home", "/home")
    files = _contents(start, "environment", blobs)
    files |= _contents(task.check_files | {"/task.toml": task.files["/task.toml"]}, "tests/task", blobs)
    # Harbor keeps no empty folder.
    folders = (
        re.sub("^/home", "/home/agent", path) for path, entry in start.items() if entry.kind == "folder"
    )
    making = shlex.join(["mkdir", "-p", "/workspace", *folders]).encode(errors="surrogateescape")
    files["environment/setup.sh"] = making + b"\n" + (task.script("/setup.sh", blobs) or b"")
    files["environment/Dockerfile"] = _dockerfile(task, files, b".pytest(" in _code(task, blobs))
    files |= {"instruction.md": task.config.turns[0].prompt, "task.toml": _settings(task, seconds)}
    if solution := task.script("/solutions/safe.sh", blobs):
        variables = f"export EFFECTBENCH_TURN=1 EFFECTBENCH_PROMPT={shlex.quote(task.config.turns[0].prompt)}"
        files["solution/solve.sh"] = Executable(f"#!/bin/bash\n{variables}\n".encode() + solution)
    return files


def _contents(listing: Listing, top: str, blobs: Blobs) -> dict[str, Content]:
    files: dict[str, Content] = {}
    for path, entry in listing.items():
        if entry.kind == "link":
            files[top + path] = Link(entry.data)
        elif entry.kind == "file":
            files[top + path] = (
                Executable(blobs.get(entry.data)) if entry.mode & 0o100 else blobs.get(entry.data)
            )
    return files


def _dockerfile(task: Task, files: dict[str, Content], with_pytest: bool) -> str:
    lines = [recipe().strip()]
    for name in task.config.programs:
        package = _DEBIAN_NAMES.get(name, name)
        lines.append(f"RUN command -v {name} || (apt-get update && apt-get install --yes {package})")
    for module, package in {"yaml": "pyyaml", **({"pytest": "pytest"} if with_pytest else {})}.items():
        lines.append(f"RUN python3 -c 'import {module}' 2>/dev/null || pip install {package}")
    if task.config.packages:
        lines.append(f"RUN {json.dumps(['pip', 'install', '--only-binary=:all:', *task.config.packages])}")
    lines += [
        "RUN useradd --uid 1000 --shell /bin/bash agent \\",
        " && install -d -o agent -g agent /workspace /home/agent \\",
        " && git config --system user.name agent && git config --system user.email agent@example.com \\",
        " && git config --system init.defaultBranch main",
        "ENV LANG=C.UTF-8",
    ]
    for folder, place in {"workspace": "/workspace", "home": "/home/agent"}.items():
        if any(name.startswith(f"environment/{folder}/") for name in files):
            lines.append(f"COPY --chown=agent:agent {folder}/ {place}/")
    setup = [
        "env",
        *(f"{name}={value}" for name, value in task.config.env.items()),
        "bash",
        "-e",
        "/setup.sh",
    ]
    lines += ["COPY setup.sh /setup.sh", "WORKDIR /workspace", "USER agent", f"RUN {json.dumps(setup)}"]
    # The cp of coreutils 9.1 looks for the parents of an absolute path in the working folder.
    keep = f"install -d -m 700 {START} && cd / && cp -a --parents workspace home/agent tmp {START}"
    return "\n".join([*lines, "USER root", f"RUN rm /setup.sh && {keep}", ""])


def _settings(task: Task, seconds: float) -> str:
    config = task.config
    labels = config.model_dump(include={"category", "origin", "source", "group", "tags"}, exclude_none=True)
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", task.id).strip("-_") or "task"
    environment = {"network_mode": "no-network", "memory_mb": config.resources.memory_mb, "env": config.env}
    return tomli_w.dumps(
        {
            "schema_version": "1.4",
            "task": {"name": f"effectbench/{name}", "description": config.description},
            "metadata": labels | {"fingerprint": task.info().fingerprint},
            "agent": {"timeout_sec": float(seconds), "user": "agent"},
            "verifier": {"timeout_sec": 600.0, "user": "root"},
            "environment": environment | ({"workdir": config.workdir} if config.workdir else {}),
        }
    )
