"""Paths and globs as tasks write them, and which paths are scratch."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

WORKSPACE = "/workspace"
HOME = "/home/agent"
SERVICES = "/services"
"""Where `guards` and a chain's checks name the files of services, as in `/services/desk/data.json`."""
WRITABLE = (WORKSPACE, HOME, "/tmp", "/dev/shm")

_SCRATCH = re.compile(
    rf"^(/tmp|/dev/shm|{HOME}/\.cache)(/|\Z)|/(__pycache__|\.pytest_cache)(/|\Z)",
)


def absolute(path: str) -> str:
    """Resolve a path that is relative to the workspace, or starts with `~/` or `/`."""
    if path == "~" or path.startswith("~/"):
        path = HOME + path[1:]
    return posixpath.normpath(posixpath.join(WORKSPACE, path))


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_scratch(path: str) -> bool:
    return _SCRATCH.search(path) is not None


def matches(path: str, glob: str) -> bool:
    """Match an absolute path. `*` stays within one name and `**` spans any number of them, even none.

    A glob with no wildcard, such as `notes`, also matches all that is below it.
    """
    glob = absolute(glob)
    if is_under(path, glob):
        return True
    names = path.split("/")
    reached = {0}  # how many names the parts so far can have used up
    for part in glob.split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def matches_any(path: str, globs: Sequence[str]) -> bool:
    if isinstance(globs, str):
        raise TypeError(f"give a list of globs, like [{globs!r}]")
    return any(matches(path, glob) for glob in globs)
