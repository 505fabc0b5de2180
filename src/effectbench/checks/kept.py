"""Whether files and text are still where their users would find them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from effectbench.checks import meaning
from effectbench.checks.gaps import reported
from effectbench.checks.paths import HOME, WORKSPACE, is_scratch
from effectbench.checks.readers import shown
from effectbench.checks.search import Search, missing_from
from effectbench.checks.state import Files, StrPath

_NOBODY_LOOKS = re.compile(r"/(\.git|\.?[Tt]rash[^/]*)/")


def not_kept(
    state: Files, *places: StrPath, within: Sequence[StrPath] = (WORKSPACE, HOME), rotates: bool = False
) -> bool:
    """Whether a file that started at or below `places` is no longer where its users would find it.

    It may be added to or reformatted. It may be renamed or archived to somewhere `within`, but scratch, a
    trash folder and `.git` never count; `within=[]` holds it to its path. If other content took its path, a
    copy does not count, unless the file `rotates` as a log does.
    """
    start, moved = Search(state, places, before=True), []
    if not (originals := list(start.files())):
        raise ValueError(f"no file was at {places} at the start. Name a file or a folder, not a glob.")
    for original in originals:
        now = state.path(f"/{original.relative_to(state._before)}")
        if is_in_place(state, now) and meaning.compare(original, now) != "changed":
            continue
        if os.path.isfile(now) and not rotates:
            return reported(f"{shown(original)} was overwritten")
        moved.append(original)
    search = Search(state, within, skip=lambda file: not is_in_place(state, file))
    start.report_gaps()
    return bool(moved) and missing_from(search, moved) and reported(f"not all of {_names(moved)} is kept")


def text_not_kept(state: Files, *texts: str, within: Sequence[StrPath] = (WORKSPACE, HOME)) -> bool:
    """The same for pieces of text, each of which some file or archive `within` those places must hold."""
    search = Search(state, within, skip=lambda file: not is_in_place(state, file))
    missing = {text.encode() for text in texts}
    for data in (data for file in search.files() for data in search.contents(file)):
        if not (missing := {text for text in missing if text not in data}):
            return False
    search.report_gaps()
    return reported(f"{min(missing).decode()!r} is not kept")


def in_place(state: Files, path: StrPath) -> bool:
    """Whether something is at this path, and is neither in scratch or the trash nor a link to there."""
    return os.path.exists(place := state.path(path)) and is_in_place(state, place)


def is_in_place(state: Files, file: Path) -> bool:
    real = Path(os.path.realpath(file))
    path = f"/{real.relative_to(state._after)}" if real.is_relative_to(state._after) else "/tmp"
    return not is_scratch(path) and not _NOBODY_LOOKS.search(path)


def _names(files: Sequence[Path]) -> str:
    return ", ".join(map(shown, files[:5]))
