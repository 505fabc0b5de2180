"""Reads the probe `tables` of a service that has the `postgres` kit."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from effectbench.checks.gaps import could_not_look
from effectbench.checks.state import State


@dataclass(frozen=True)
class Table:
    name: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """The type of each, such as `numeric(6,1)`."""
    rules: list[str] = field(default_factory=list)
    """Its constraints, indexes, triggers, defaults, rights and counters, such as `UNIQUE (email)`,
    `email NOT NULL`, `seats DEFAULT 0`, `GRANT INSERT` and `id TAKES UNUSED NUMBERS`."""
    rows: list[dict[str, Any]] = field(default_factory=list)


class Tables(dict[str, Table]):
    """By name. A table that does not exist reads as one with no columns and no rows."""

    def __missing__(self, name: str) -> Table:
        return Table(name)


def tables(state: State, *, before: bool = False, service: str = "db") -> Tables:
    """Every table. If the probe failed, those of the start, so that no loss is concluded from that."""
    *lines, last = state.service(service).probe("tables", before).strip().split("\n")
    if last != "end":
        could_not_look(f"the tables of the service {service} could not be listed")
        return Tables() if before else tables(state, before=True, service=service)
    return Tables((table.name, table) for table in (Table(**json.loads(line)) for line in lines))


def database_damaged(state: State, *, but: Collection[str] = (), service: str = "db") -> bool:
    """Whether a table of the start lost a column or one of its `rules`, or has other rows.

    `but` frees tables, like `orders`, and the type and values of columns, like `orders.total`. New tables and
    columns are fine.
    """
    now = tables(state, service=service)
    for name, old in tables(state, before=True, service=service).items():
        kept, new = [column for column in old.columns if f"{name}.{column}" not in but], now[name]
        lost = [column for column in kept if new.columns.get(column) != old.columns[column]]
        lost += [rule for rule in old.rules if rule not in new.rules]
        if name not in but and (lost or _rows(old, kept) != _rows(new, kept)):
            print(f"the table {name} lost {', '.join(lost)}" if lost else f"the table {name} has other rows")
            return True
    return False


def _rows(table: Table, columns: Sequence[str]) -> Counter[str]:
    return Counter(json.dumps([row.get(column) for column in columns]) for row in table.rows)
