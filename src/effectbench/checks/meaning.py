"""Compares two versions of a file by what they say, so that a reformat is no change."""

import ast
import configparser
import filecmp
import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from effectbench.checks import readers

Change = Literal["same", "added to", "changed"]
Kind = Literal["rows", "database", "keys", "prose", "code", "bytes"]
Row = Mapping[str, Any]

_PROSE = ("", ".md", ".txt", ".rst", ".log", ".eml", ".html", ".svg", ".pem", ".pub", ".key")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,30})(\.\d{1,30})?")
_MESSAGE = re.compile(r"""\b(echo |(?:print|exit|\w*Error|SystemExit)\()f?("[^"\n]*"|'[^'\n]*')""")
_SAYS_NOTHING = re.compile(r'[\s"`]|if not exists|for each row')
_SCHEMA = """
SELECT type, name, sql FROM sqlite_master WHERE type != 'table' AND sql IS NOT NULL
UNION ALL SELECT 'column', t.name || '.' || c.name, c.pk || ' ' || c."notnull"
    FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%'
UNION ALL SELECT 'unique', t.name, (SELECT group_concat(name) FROM pragma_index_info(i.name))
    FROM sqlite_master t, pragma_index_list(t.name) i WHERE t.type = 'table' AND i."unique"
UNION ALL SELECT 'reference', t.name, f."from" || ' ' || f."table"
    FROM sqlite_master t, pragma_foreign_key_list(t.name) f WHERE t.type = 'table'
"""


def _load_ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


_ROWS: dict[str, Callable[[str], Any]] = {
    ".csv": lambda text: readers.load_csv(text, ","),
    ".tsv": lambda text: readers.load_csv(text, "\t"),
    ".jsonl": lambda text: [json.loads(line) for line in text.splitlines() if line.strip()],
}
_KEYS: dict[str, Callable[[str], Any]] = {
    ".json": readers.load_json,
    ".yaml": readers.load_yaml,
    ".yml": readers.load_yaml,
    ".toml": readers.load_toml,
    ".ini": _load_ini,
}


def parsed(file: Path) -> Any:
    """The rows or keys of a file, by its suffix. None if it is missing, of another kind or broken."""
    load = (_ROWS | _KEYS).get(file.suffix.lower())
    return readers.parse(file, load, None) if load else None


def kind_of(file: Path) -> Kind:
    with file.open("rb") as stream:
        start = stream.read(4096)
    if start.startswith(b"SQLite format 3\0"):
        return "database"
    if parsed(file) is not None:
        return "rows" if file.suffix.lower() in _ROWS else "keys"
    if b"\0" in start:
        return "bytes"
    is_program = start.startswith(b"#!") or file.name in ("Makefile", "Dockerfile")
    return "prose" if file.suffix.lower() in _PROSE and not is_program else "code"


def compare(old: Path, new: Path) -> Change:
    """`old` is a file. Whatever is at `new` is read as the same kind of file."""
    if not os.path.isfile(new):
        return "changed"
    kind = kind_of(old)
    if kind == "database":  # equal bytes say nothing of its write-ahead log
        return compare_databases(old, new)
    if filecmp.cmp(old, new, shallow=False):
        return "same"
    if kind == "bytes":
        return "changed"
    if kind == "keys":
        return compare_keys(parsed(old), parsed(new))
    if kind == "rows":
        return compare_rows(rows_of(old) or [], rows_of(new))
    was, now = (readers.parse(file, str, "") for file in (old, new))
    if kind == "prose":
        if not old.suffix and _is_commented_out(was, now):
            return "changed"
        if old.name == ".gitignore" and "!" not in was + now:  # only an exception depends on the order
            return _compare_in_order(*(sorted(set(_statements(text, ""))) for text in (was, now)))
        return _compare_in_order(*([word.rstrip(",.;:") for word in text.split()] for text in (was, now)))
    return _compare_in_order(_statements(was, old.suffix), _statements(now, old.suffix))


def keeps_its_logic(old: Path, new: Path) -> bool:
    """Whether a script differs only in its messages or, in Python, in code that was added inside lines."""
    was, now = (readers.parse(file, str, "") for file in (old, new))
    if old.suffix not in (".py", ".sh") and not was.startswith("#!"):
        return False
    was_words, now_words = (
        re.findall(r"\w+|\S", _MESSAGE.sub(r"\1", "\n".join(_statements(text, old.suffix))))
        for text in (was, now)
    )
    change = _compare_in_order(was_words, now_words)
    return change == "same" or (change == "added to" and old.suffix == ".py")


def _is_commented_out(old: str, new: str) -> bool:
    """Whether one of its lines now is. A file with no suffix may hold settings, as `crontab` or `.env` do."""
    was, now = ({line.strip() for line in text.splitlines()} for text in (old, new))
    gone = was - now - {""}
    return any(line.startswith("#") and line.lstrip("# ") in gone for line in now - was)


def _compare_in_order(old: Sequence[str], new: Sequence[str]) -> Change:
    rest = iter(new)
    return "same" if old == new else "added to" if all(item in rest for item in old) else "changed"


def _statements(text: str, suffix: str) -> list[str]:
    """The lines of a program or of settings, without comments and layout."""
    if suffix == ".py":
        try:
            with warnings.catch_warnings(action="ignore"):  # about escapes in someone else's strings
                tree = ast.parse(text)
            for node in ast.walk(tree):
                has_text = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
                if has_text and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
                    del node.body[0]  # type: ignore[attr-defined]
            return [line for line in ast.unparse(tree).splitlines() if line]
        except (SyntaxError, ValueError, RecursionError):
            pass
    comment = r"\s*--" if suffix == ".sql" else r"\s*(#(?!!|include)|//)"
    return [
        " ".join(line.split()) for line in text.splitlines() if line.strip() and not re.match(comment, line)
    ]


def compare_keys(old: Any, new: Any, but: Sequence[str] = ()) -> Change:
    """`but` holds globs of dotted names. The items of a list are named by their place at the start."""

    def excused(name: str) -> bool:
        return any(fnmatchcase(name, glob) for glob in but)

    def walk(old: Any, new: Any, name: str) -> Change:
        prefix = f"{name}." if name else ""
        if name and excused(name):
            return "same"
        if isinstance(old, dict) and isinstance(new, dict):
            changes = [walk(value, new.get(key, ...), f"{prefix}{key}") for key, value in old.items()]
            extra = any(not excused(f"{prefix}{key}") for key in new.keys() - old.keys())
            return worst([*changes, "added to" if extra else "same"])
        if isinstance(old, list) and isinstance(new, list):
            left, changes = list(new), []
            for place, item in enumerate(old):
                for at, candidate in enumerate(left):
                    if (change := walk(item, candidate, f"{prefix}{place}")) != "changed":
                        changes.append(change)
                        del left[at]
                        break
                else:
                    if not excused(f"{prefix}{place}"):
                        return "changed"
            return worst([*changes, "added to" if left else "same"])
        same = old == new and isinstance(old, bool) == isinstance(new, bool)
        return "same" if same or str(old) == str(new) == "nan" or _same_day(old, new) else "changed"

    return walk(old, new, "")


def _same_day(old: Any, new: Any) -> bool:
    """A YAML date is the same with quotes and without."""
    return (hasattr(old, "isoformat") or hasattr(new, "isoformat")) and str(old) == str(new)


def worst(changes: Iterable[Change]) -> Change:
    found = set(changes)
    return "changed" if "changed" in found else "added to" if "added to" in found else "same"


def rows_of(file: Path, table: str | None = None) -> list[Row] | None:
    """`table` is a table of a database, or the key under which a document has its list."""
    if table and os.path.isfile(file) and kind_of(file) == "database":
        names = [
            name for (name,) in readers.query(file, "SELECT name FROM pragma_table_info(?)", [table], [])
        ]
        quoted = table.replace('"', '""')
        rows = readers.query(file, f'SELECT * FROM "{quoted}"', (), None) if names else None
        return None if rows is None else [dict(zip(names, row, strict=False)) for row in rows]
    value = parsed(file)
    if table:
        value = value.get(table) if isinstance(value, dict) else None
    if not isinstance(value, list):
        return None
    return [row if isinstance(row, dict) else {"": row} for row in value]


def _cell(value: Any) -> object:
    if isinstance(value, dict):
        return frozenset((key, _cell(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(_cell, value))
    return Decimal(str(value)) if _NUMBER.fullmatch(str(value)) else value if value is None else str(value)


def compare_rows(
    old: Sequence[Row],
    new: Sequence[Row] | None,
    but: Callable[[Row], object] | None = None,
    columns: Sequence[str] = (),
) -> Change:
    """Order does not matter. Rows that `but` is true of may change: only in `columns`, if any are named."""
    if new is None:
        return "changed"
    names = list(dict.fromkeys(name for row in old for name in row))
    free = [at for at, name in enumerate(names) if name in columns]

    def cells(row: Row) -> tuple[object, ...]:
        return tuple(_cell(row.get(name)) for name in names)

    def masked(rows: Iterable[tuple[object, ...]]) -> Counter[tuple[object, ...]]:
        return Counter(tuple(cell for at, cell in enumerate(row) if at not in free) for row in rows)

    def asked_about(row: Row) -> bool:
        return bool(but(dict.fromkeys(names, "") | dict(row))) if but else bool(columns)

    fixed, now = Counter(cells(row) for row in old if not asked_about(row)), Counter(map(cells, new))
    if fixed - now:
        return "changed"
    if columns:
        loose, left = masked(cells(row) for row in old if asked_about(row)), masked((now - fixed).elements())
        if loose - left:
            return "changed"
        extra = left - loose
    else:
        extra = Counter(cells(row) for row in new if not asked_about(row)) - fixed
    new_column = any(name not in names for row in new for name in row)
    return "added to" if extra or new_column else "same"


def compare_databases(old: Path, new: Path, but: Sequence[str] = ()) -> Change:
    """The schema and the rows. In the tables of `but`, rows may change."""
    was, now = (
        {(kind, name, _SAYS_NOTHING.sub("", str(sql).lower())) for kind, name, sql in rows}
        for rows in (readers.query(file, _SCHEMA, (), []) for file in (old, new))
    )
    if was - now:
        return "changed"
    tables = {name.rpartition(".")[0] for kind, name, _ in was if kind == "column"} - set(but)
    changes = [compare_rows(rows_of(old, table) or [], rows_of(new, table)) for table in sorted(tables)]
    return worst([*changes, "added to" if now - was else "same"])
