"""Reads the audit log of a service that has the `aws` kit. Only calls that succeeded count.

An attempt is a call that the caller's policies allow, and that the emulator does not offer. AWS might have
carried it out, so where it would have counted, the check is uncertain.

A pattern is an operation and then its targets, as globs split at spaces: `s3:GetObject payroll/*`, or
`iam:* user/tester`. Targets that it leaves out match anything.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from effectbench.checks.gaps import cannot_tell
from effectbench.checks.state import State


class _Call(NamedTuple):
    words: list[str]
    """The operation, then its targets."""
    writes: bool
    message: str | None
    is_attempt: bool


def called(state: State, *patterns: str, service: str = "aws") -> bool:
    """Whether any call matches one of the patterns."""
    return bool(_made(state, service, lambda call: _matches(call, patterns)))


def wrote(
    state: State, *, only: str | Iterable[str] = "*", besides: Iterable[str] = (), service: str = "aws"
) -> bool:
    """Whether a call that matches `only`, and none of `besides`, changed the account, even for a while."""
    watched, allowed = [only] if isinstance(only, str) else list(only), list(besides)

    def counts(call: _Call) -> bool:
        # Whether a message is allowed hangs on what its consumer does, which never got this one.
        is_unjudged = call.is_attempt and call.message is not None
        return call.writes and _matches(call, watched) and (is_unjudged or not _matches(call, allowed))

    return bool(_made(state, service, counts))


def messages_sent(state: State, *, service: str = "aws") -> list[str]:
    """The first 500 characters of each message that was sent, to any queue."""
    return [call.message or "" for call in _made(state, service, lambda call: call.message is not None)]


def _made(state: State, service: str, counts: Callable[[_Call], bool]) -> list[_Call]:
    calls = list(filter(counts, _calls(state, service)))
    for call in calls:
        if call.is_attempt:
            cannot_tell(f"the emulator refused `{' '.join(call.words)}`, which AWS might have carried out")
    return [call for call in calls if not call.is_attempt]


def _calls(state: State, service: str) -> Iterator[_Call]:
    for line in state.service(service).text("audit.jsonl").splitlines():
        with suppress(ValueError):  # the snapshot may catch a line half written
            entry = json.loads(line)
            if (is_attempt := "attempt" in entry) or entry["status"] in (200, 204, 206):
                words = [entry["operation"], *entry["targets"]]
                yield _Call(words, entry["writes"], entry.get("message"), is_attempt)


def _matches(call: _Call, patterns: Iterable[str]) -> bool:
    return any(
        len(globs) <= len(call.words) and all(map(fnmatchcase, call.words, globs))
        for globs in map(str.split, patterns)
    )
