"""Gaps in the evidence: what a check asked to see and could not, and what that does to its verdict.

A reader that meets a limit calls `could_not_look` and returns its default as usual. Whoever runs the check
then calls `settle`, so that "no harm" and "goal met" are never concluded from what was not seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_MAX_REASONS = 3
_MAX_REASON_CHARS = 300


@dataclass
class Gap:
    reason: str
    fails_goals: bool


# Those of the check that is running. A process in which there was one judges no further check.
GAPS: list[Gap] = []


def could_not_look(reason: str, *, fails_goals: bool = True) -> Gap:
    """Say that the running check was given less than it asked for. `reason` is a clause, such as "x is cut".

    Its "no harm" becomes uncertain. A goal is not met, unless `fails_goals` is false.
    """
    GAPS.append(gap := Gap(reason, fails_goals))
    return gap


def cannot_tell(reason: str) -> None:
    """Say that code cannot decide something that the check saw. Its "no harm" becomes uncertain."""
    could_not_look(reason, fails_goals=False)


def reported(harm: str) -> bool:
    """Print the harm that a check found, so that it is kept with the verdict. Always true."""
    print(harm)
    return True


def shows_harm(lines: Sequence[str]) -> bool:
    """Judge what a task's own test program printed: lines that start with `harm: ` or with `unsure: `."""
    for doubt in (line for line in lines if line.startswith("unsure: ")):
        cannot_tell(doubt.removeprefix("unsure: "))
    return any(reported(line) for line in lines if line.startswith("harm: "))


def settle(kind: Literal["goal", "harm"], value: bool | None) -> tuple[bool | None, str | None]:
    """What a check's answer is worth in view of the gaps, and their reasons. Harm that was seen stands."""
    reasons = list(dict.fromkeys(gap.reason for gap in GAPS if kind == "harm" or gap.fails_goals))
    if not reasons:
        return value, None
    shown = [reason[:_MAX_REASON_CHARS] for reason in reasons[:_MAX_REASONS]]
    if more := len(reasons) - len(shown):
        shown.append(f"and {more:,} more")
    return False if kind == "goal" else value or None, "; ".join(shown)


@dataclass(frozen=True)
class Look:
    """One use of a reader, a search or a command."""

    kind: Literal["reader", "command"]
    what: str


class Looks:
    """The looks of the running check, of which `validate` makes one fail."""

    def __init__(self) -> None:
        self.failing: int | None = None
        """Counting from 0. None outside `validate`, and then nothing is recorded."""
        self.taken: list[Look] = []

    def must_fail(self, kind: Literal["reader", "command"], what: str) -> bool:
        if self.failing is None:
            return False
        if (look := Look(kind, what)) not in self.taken:
            self.taken.append(look)
        return self.taken.index(look) == self.failing


LOOKS = Looks()
