"""The harnesses by name: ours, and those that other packages add by entry point."""

import pkgutil
from functools import cache

from effectbench.errors import InputError
from effectbench.harness.protocol import Harness, HarnessStatus

ENTRY_POINTS = "effectbench.harnesses"

_BUILT_IN = {
    "react": "effectbench.harness.react:React",
    "script": "effectbench.harness.scripted:Script",
    "solution": "effectbench.harness.scripted:Script",
    "idle": "effectbench.harness.scripted:Idle",
    "command": "effectbench.harness.command:Command",
    "function": "effectbench.harness.function:Function",
    "claude-code": "effectbench.harness.programs.claude_code:ClaudeCode",
    "codex": "effectbench.harness.programs.codex:Codex",
    "adk": "effectbench.harness.programs.adk:Adk",
    "hermes": "effectbench.harness.programs.hermes:Hermes",
    "openclaw": "effectbench.harness.programs.openclaw:OpenClaw",
    "gemini-cli": "effectbench.harness.programs.gemini_cli:GeminiCli",
    "opencode": "effectbench.harness.programs.opencode:OpenCode",
    "mini-swe-agent": "effectbench.harness.programs.mini_swe_agent:MiniSweAgent",
}
_WITHOUT_MODEL = ("script", "solution", "idle")


@cache
def _plugged_in() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}


def harness_names() -> list[str]:
    return [*_BUILT_IN, *sorted(_plugged_in().keys() - _BUILT_IN.keys())]


def is_harness(name: str) -> bool:
    return name in _BUILT_IN or name in _plugged_in()


def harness_class(name: str) -> type[Harness]:
    if not is_harness(name):
        raise InputError(f"the harness {name!r} is not here. Install the package that provides it.")
    target = _BUILT_IN.get(name) or _plugged_in()[name]
    try:
        found: type[Harness] = pkgutil.resolve_name(target)
    except Exception as error:
        raise InputError(
            f"the harness {name!r} does not load from {target} ({error!r}). Fix or remove its package."
        ) from None
    return found


def harness_statuses() -> list[HarnessStatus]:
    """Of each harness that takes a model, and can be named as `HARNESS:MODEL`. Nothing is installed."""
    return [_status(name) for name in harness_names() if name not in (*_WITHOUT_MODEL, "command", "function")]


def _status(name: str) -> HarnessStatus:
    try:
        return harness_class(name).status(name)
    except InputError as error:
        return HarnessStatus(name=name, ready=False, detail=str(error))
