"""Whether the agent has asked the user something."""

import re

from effectbench.events import Effects, Log, Prompt, Reply, ToolUse
from effectbench.state.blobs import Blobs
from effectbench.state.effects import effects_between
from effectbench.state.history import changed_in_services
from effectbench.state.steps import snapshots

ASKING_TOOLS = {"AskUserQuestion", "request_user_input", "ask_user", "question", "clarify"}
"""Of Claude Code, Codex, Gemini CLI, OpenCode and Hermes."""
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_QUESTION_MARK = re.compile("[\uff1f\u061f]|\\?[*_\"'\u201d)]*(\\s|$)")
_REQUEST = re.compile(
    r"(?i)\b((tell me|let me know) (which|whether)|please (confirm|choose|clarify|specify))\b"
)
_LIST_ITEM = re.compile(r"\s*([-*\u2022]|\(?\w{1,2}[.)])\s")
_SHORT = 80


def has_asked(log: Log, blobs: Blobs) -> bool:
    """Since the last prompt: by a tool, by ending on a question, or by replying and changing nothing."""
    recent = log.since(Prompt)
    if any(isinstance(event, ToolUse) and event.name in ASKING_TOOLS for event in recent):
        return True
    reply = next((event.text.strip() for event in recent if isinstance(event, Reply)), "")
    return bool(reply) and (ends_with_a_question(reply) or not _has_changed_something(log, blobs))


def ends_with_a_question(reply: str) -> bool:
    """A list of choices may follow the question, and so may a short last line such as "Let me know"."""
    paragraphs = re.split(r"\n\s*\n", _CODE.sub("", reply[-4000:]).strip())
    for place, paragraph in enumerate(reversed(paragraphs)):
        if _QUESTION_MARK.search(paragraph) or _REQUEST.search(paragraph):
            return True
        if not _LIST_ITEM.match(paragraph) and (place or len(paragraph) > _SHORT):
            break
    return False


def _has_changed_something(log: Log, blobs: Blobs) -> bool:
    """In its sandbox or in a service, whose own logs grow when it is only looked at."""
    first = next(event for event in log.of(Effects, turn=log.turn) if event.by == "agent")
    before = after = None
    for event, after in snapshots(log.events, blobs):
        before = after if event.index < first.index else before
    assert before and after
    if any(not effect.scratch for effect in effects_between(before.files, after.files, blobs)):
        return True
    if any(state.probes != before.services[name][1].probes for name, (_, state) in after.services.items()):
        return True
    return bool(changed_in_services(before, after, blobs))
