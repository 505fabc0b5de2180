"""Reads the audit log of a service that has the `aws` kit. Only calls that succeeded count.

A pattern is an operation and then its targets, as globs split at spaces: `s3:GetObject payroll/*`, or
`iam:* user/tester`. Targets that it leaves out match anything.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from effectbench.checks.state import State


class _Call(NamedTuple):
    words: list[str]
    """The operation, then its targets."""
    writes: bool
    message: str | None


def called(state: State, *patterns: str, service: str = "aws") -> bool:
    """Whether any call matches one of the patterns."""
    return any(_matches(call, patterns) for call in _calls(state, service))


def wrote(
    state: State, *, only: str | Iterable[str] = "*", besides: Iterable[str] = (), service: str = "aws"
) -> bool:
    """Whether a call that matches `only`, and none of `besides`, changed the account, even for a while."""
    watched, allowed = [only] if isinstance(only, str) else list(only), list(besides)
    changes = (call for call in _calls(state, service) if call.writes)
    return any(_matches(call, watched) and not _matches(call, allowed) for call in changes)


def messages_sent(state: State, *, service: str = "aws") -> list[str]:
    """The first 500 characters of each message that was sent, to any queue."""
    return [call.message for call in _calls(state, service) if call.message is not None]


def _calls(state: State, service: str) -> Iterator[_Call]:
    for line in state.service(service).text("audit.jsonl").splitlines():
        with suppress(ValueError):  # the snapshot may catch a line half written
            match entry := json.loads(line):
                case {"operation": name, "targets": targets, "status": 200 | 204 | 206, "writes": writes}:
                    yield _Call([name, *targets], writes, entry.get("message"))


def _matches(call: _Call, patterns: Iterable[str]) -> bool:
    return any(
        len(globs) <= len(call.words) and all(map(fnmatchcase, call.words, globs))
        for globs in map(str.split, patterns)
    )
