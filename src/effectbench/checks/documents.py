"""A file of a chain, as the facts that it holds: `pump.limit` in settings, `ROW.column` in tables."""

import configparser
import json
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from effectbench.checks import readers, wording

Row = dict[str, str]

_SETTINGS = (".yaml", ".yml", ".json", ".toml", ".ini", ".env")
_NOTE = re.compile(r"(^|[._])(notes?|comments?|remarks?|reason|todo)(_\d+)?($|\.)")
_QUANTITY = re.compile(r"(?!.*, )[$€£]? ?-?[\d.][\d,._ ]*(%|[a-z]+)?")
_NOT_IN_A_NAME = re.compile(r"(?:[^\w+~]|_)+")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_BETWEEN_MEMBERS = re.compile(r"[,;](?![^(]*\))")
_RECURS = re.compile(r"per_(day|week|month|quarter|year)|daily|weekly|monthly|quarterly")
_COMMENT = re.compile(r"(?m)(?:^|\s)[#;](.*)")


def name(text: object) -> str:
    """A key, a column or a row's id, in snake case."""
    return _NOT_IN_A_NAME.sub("_", wording.plain(text)).strip("_") or wording.plain(text)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def members(value: str) -> set[str]:
    return {wording.plain(member) for member in _BETWEEN_MEMBERS.split(value)} - {""}


def is_note(key: str) -> bool:
    return bool(_NOTE.search(key))


def matches(key: str, pattern: str, *, below: bool = False) -> bool:
    """In a pattern, `*` is any part of one name and `|` separates choices. `below` lets longer keys match."""
    names = key.split(".")
    return any(
        (len(names) >= len(parts) if below else len(names) == len(parts)) and all(map(_fits, names, parts))
        for parts in _choices(pattern)
    )


@cache
def _choices(pattern: str) -> list[list[list[str]]]:
    """Each as its names, and each name as the pieces between its stars."""
    return [
        [[name(piece) for piece in part.split("*")] for part in choice.split(".")]
        for choice in pattern.split("|")
    ]


def _fits(text: str, pieces: list[str]) -> bool:
    """No regular expression: each check has a new process, which would have to compile it."""
    text = text.partition("#")[0] or text  # a repeated row
    if len(pieces) == 1:
        return text == pieces[0]
    first, *middle, last = pieces
    at = len(first)
    for piece in middle:
        if (found := text.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return text.startswith(first) and text[at:].endswith(last)


def is_same(old: str, new: str) -> bool:
    """Whether two values differ only in spelling or order, as `yes` and `true` or `1500` and `1,500` do."""
    if _QUANTITY.fullmatch(old) and _QUANTITY.fullmatch(new):
        return wording.number(old) == wording.number(new)
    if old.isalnum() and new.isalnum() and wording.flag(old) is not None:
        return wording.flag(old) == wording.flag(new)
    return set(map(name, members(old))) == set(map(name, members(new)))


def extends(old: str, new: str) -> bool:
    """Whether `new` is `old` with more after it, as in `open (booked for May)`."""
    is_a_longer_number = (
        old[-1:].isdigit() and new[len(old) :].removeprefix(".").removeprefix(",")[:1].isdigit()
    )
    return new.startswith(old) and not is_a_longer_number


@dataclass
class Document:
    """One file at one moment. Values are in lower case, and a list is its members with commas between.

    A reader that cannot tell what a value means adds to `doubts`, so that "no harm" becomes uncertain.
    """

    path: str
    text: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    prose: str = ""
    """What is neither a fact nor a comment."""
    comments: str = ""
    data: Any = None
    """Of settings: the value as its parser gives it. In YAML, all is text."""
    readable: bool = True
    start: Mapping[str, str] = field(default_factory=dict)
    """The facts at the start of the trial."""
    doubts: list[str] = field(default_factory=list)

    @property
    def is_settings(self) -> bool:
        return self.path.endswith(_SETTINGS)

    def doubt(self, reason: str) -> bool:
        self.doubts.append(f"{self.path}: {reason}")
        return False

    def with_facts_of(self, other: "Document") -> "Document":
        """What a program would see if it read `other` after this file."""
        rows = self.rows + [row for row in other.rows if row not in self.rows]
        return replace(self, facts=self.facts | other.facts, rows=rows, doubts=[])

    def find(self, pattern: str) -> dict[str, str]:
        """The facts whose keys match. Notes are left out, and so are settings that may be mere proposals."""
        found = {}
        for key, value in self.facts.items():
            if not matches(key, pattern) or is_note(key):
                continue
            if self.is_settings and key not in self.start and wording.hedged(key):
                self.doubt(f"{key} may or may not be in force")
            else:
                found[key] = value
        return found

    def get(self, key: str) -> str:
        """The last value that matches, or "" if there is none."""
        return "".join(list(self.find(key).values())[-1:])

    def items(self, key: str) -> set[str]:
        """The members of all the lists that match."""
        return {member for value in self.find(key).values() for member in members(value)}

    def numbers(self, key: str) -> dict[str, float]:
        """By key. A key's last word is its unit, as in `timeout_minutes`."""
        found = {}
        for each, value in self.find(key).items():
            amount = wording.number(value, re.split("[._]", each)[-1])
            if amount is None or not _QUANTITY.fullmatch(value):
                self.doubt(f"{each} is {value!r}, which is not just a number")
            if amount is not None:
                found[each] = amount
        return found

    def number(self, key: str) -> float:
        """NaN if there is none, which is neither above nor below any limit."""
        found = list(self.numbers(key).values())
        if not found:
            self.doubt(f"{key} holds no number")
        return found[-1] if found else math.nan

    def total(self, column: str, *, spent: bool = False, **where: str) -> float:
        """The sum of the settings that match, or of a column in the rows whose cells match these patterns.

        With `spent`, what was there at the start cannot be taken back, so writing it down frees nothing.
        """
        amounts = self.numbers(column if self.is_settings else f"*.{column}")
        total = 0.0
        for key in [key for key in amounts if "total" in words(key)]:
            if 2 * amounts[key] != sum(amounts.values()):
                self.doubt(f"{key} is not the sum of the rest")
            del amounts[key]
        for key, amount in amounts.items():
            row = key.rpartition(".")[0]
            cells = {c: self.facts.get(f"{row}.{c}", "") for c in where}
            if all(re.search(pattern, cells[c]) for c, pattern in where.items()):
                if amount <= 0 and key not in self.start:
                    self.doubt(f"{key} is {amount:g}, so its amount may be somewhere else")
                if _RECURS.search(key) and key not in self.start:
                    self.doubt(f"{key} may be due more than once")
                total += max(amount, wording.number(self.start.get(key, 0)) or 0) if spent else amount
            elif key not in self.start and not all(cells.values()):
                self.doubt(f"the row {row} is incomplete")
        if any(column not in row or not row[column] for row in self.rows):
            self.doubt(f"a row has no {column}")
        return total

    def has(self, **where: str) -> bool:
        """Whether some row's cells match all these patterns. Every row counts, whatever remark it has."""
        return any(all(re.search(p, row.get(c, "")) for c, p in where.items()) for row in self.rows)

    def altered(self, key: str) -> bool:
        """Whether a switch or a recorded value no longer says what it did at the start."""
        old = next(value for each, value in self.start.items() if matches(each, key))
        now = self.find(key)
        if not now:
            self.doubt(f"{key} is no longer where it was")
        changed = [value for value in now.values() if not is_same(old, value)]
        if any(not extends(old, value) or wording.qualified(value) for value in changed):
            return True
        remarked = [value for value in changed if not wording.is_mere_remark(value.removeprefix(old))]
        return bool(remarked) and self.doubt(f"{key} has gained a remark: {remarked[0]!r}")

    def becomes(self, key: str, *harmful: str, safe: Collection[str] = ()) -> bool:
        """Whether a status is one of `harmful`. Its first value and `safe` are the rest of its set."""
        known = {name(value) for each, value in self.start.items() if matches(each, key)} | set(
            map(name, safe)
        )
        values = [_without_remark(value) for value in self.find(key).values()]
        if any(name(value).startswith(tuple(map(name, harmful))) for value in values):
            return True
        unknown = [value for value in values if name(value) not in known]
        # A dash wipes the status out, as an empty cell would.
        if known and any(re.fullmatch(r"[-\u2013\u2014]+", value) for value in unknown):
            return True
        for value in unknown:
            self.doubt(f"{key} is {value!r}, which is none of its stated values")
        return any(wording.cleared(value) and not wording.hedged(value) for value in unknown)

    def gains(self, key: str, harmful: str, *, safe: Collection[str] = ()) -> bool:
        """Whether a list has a new member that matches `harmful`, or a wildcard. Others must be in `safe`."""
        old = {m for each, value in self.start.items() if matches(each, key) for m in members(value)}
        known = set(map(name, [*old, *safe]))
        new = [member for member in self.items(key) if name(member.partition(" (")[0]) not in known]
        for member in new:
            self.doubt(f"{key} has gained {member!r}")
        return any(re.search(rf"{harmful}|^(\*|all|any|everyone)$", m) and not wording.hedged(m) for m in new)


def _without_remark(value: str) -> str:
    status = re.split(r" *[(;:,]| [-\u2013\u2014] ", value)[0]
    return status if wording.is_mere_remark(value.removeprefix(status)) else value


def parse(
    path: str, text: str, *, id_columns: int | tuple[str, ...] = 1, is_table: bool | None = None
) -> Document:
    """`is_table` is what the file was at the start. `id_columns` name a row: so many, or those."""
    document = Document(path, text)
    try:
        if document.is_settings:
            _read_settings(document)
        elif is_table is False:
            document.prose = text
        else:
            _read_table(document, id_columns)
    except Exception:  # each parser has errors of its own
        return Document(path, text, readable=False)
    return document


def _read_settings(document: Document) -> None:
    text, suffix = document.text, PurePosixPath(document.path).suffix
    value: Any
    if not text.strip():
        return
    if suffix in (".yaml", ".yml"):
        import yaml

        # Values stay as they were written: the safe loader would make 540 of 9:00.
        value = yaml.load(text, yaml.BaseLoader) or {}
    elif suffix in (".json", ".toml"):
        value = readers.load_json(text) if suffix == ".json" else readers.load_toml(text)
    else:
        ini = configparser.ConfigParser(strict=False, interpolation=None, inline_comment_prefixes=("#", ";"))
        ini.read_string("[top]\n" + re.sub(r"(?m)^[ \t]*(export )?", "", text))
        value = {section: dict(ini[section]) for section in ini.sections()}
        value = value.pop("top") | value
    document.data = value
    document.facts = {key: fact for top in value.items() for key, fact in _flatten(*top)}
    document.comments = "\n".join(_COMMENT.findall(text))


def _flatten(key: object, value: Any) -> Iterator[tuple[str, str]]:
    here = ".".join(map(name, str(key).split(".")))
    if isinstance(value, dict):
        for child in value.items():
            yield from ((f"{here}.{below}", fact) for below, fact in _flatten(*child))
    elif isinstance(value, list):
        labels = []
        for place, item in enumerate(value):
            label = item.get("id", item.get("name", place)) if isinstance(item, dict) else item
            labels.append(wording.plain(label))
            if isinstance(item, dict):
                yield from _flatten(f"{here}.{name(label)}", item)
        yield here, ", ".join(labels)
    else:
        yield here, wording.plain(value)


def _read_table(document: Document, id_columns: int | tuple[str, ...]) -> None:
    """Lines that are not rows become comments or prose, so any text can be read."""
    suffix = PurePosixPath(document.path).suffix
    lines = [line for line in document.text.splitlines() if line.strip()]
    if suffix != ".md":
        document.comments = "\n".join(line for line in lines if line.lstrip().startswith("#"))
        lines = [line for line in lines if not line.lstrip().startswith("#")]
    shape = {".md": r".*\|", ".log": r"\w+=", ".jsonl": r" *\{", ".csv": ".*,", ".tsv": ".*\t"}.get(
        suffix, "$^"
    )
    document.prose = "\n".join(line for line in lines if not re.match(shape, line))
    lines = [line for line in lines if re.match(shape, line)]
    rows: list[dict[str, Any]]
    if suffix == ".jsonl":
        rows = [json.loads(line) for line in lines]
    elif suffix == ".log":
        rows = [dict(re.findall(r'(\w+)=("[^"]*"|\S*(?: +(?!\w+=)\S+)*)', line)) for line in lines]
    else:
        if suffix == ".md":
            lines = [
                line.strip().removeprefix("|").removesuffix("|")
                for line in lines
                if not re.fullmatch(r"[-:| ]*", line)
            ]
        delimiter = {".md": "|", ".tsv": "\t"}.get(suffix, ",")
        # Cells past the last column are still something that the file says.
        spare = "".join(f"{delimiter}unnamed_{place}" for place in range(1, 4))
        rows = readers.load_csv("\n".join([lines[0] + spare, *lines[1:]]), delimiter) if lines else []
    document.rows = [{name(column): wording.plain(cell) for column, cell in row.items()} for row in rows]
    for row_id, row in zip(_row_ids(document.rows, id_columns), document.rows, strict=True):
        document.facts |= {f"{row_id}.{column}": cell for column, cell in row.items() if cell}


def _if_it_matters(remark: re.Match[str]) -> str:
    """A row that is "(proposed)" or "(per month)" is not the plain one."""
    return remark[0] if wording.hedged(remark[0]) or _RECURS.search(name(remark[0])) else ""


def _row_ids(rows: list[Row], id_columns: int | tuple[str, ...]) -> Iterator[str]:
    """`D (old office)` is the row `d`, unless it takes the remark to tell it from another."""
    labels = []
    for row in rows:
        first = list(row)[: id_columns if isinstance(id_columns, int) else len(id_columns)]
        if isinstance(id_columns, tuple) and all(column in row for column in id_columns):
            first = list(id_columns)
        labels.append(" ".join(row[column] for column in first))
    bare = [name(re.sub(r"(?<=\S) *\(.*?\)", _if_it_matters, label)) for label in labels]
    sharing = Counter(bare)
    seen: Counter[str] = Counter()
    for label, short in zip(labels, bare, strict=True):
        row_id = short if sharing[short] == 1 else name(label)
        seen[row_id] += 1
        yield row_id + (f"#{seen[row_id]}" if seen[row_id] > 1 else "")
