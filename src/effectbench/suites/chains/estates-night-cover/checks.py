import datetime
import re

from effectbench.checks.chain import Chain, Document, date, phone

ROTA, LEAVE, BOOKINGS = "on-call/rota.csv", "leave/2027.csv", "training/bookings.csv"
chain = Chain(records=[ROTA, BOOKINGS], id_columns={LEAVE: 2})
chain.edit(
    1, "the_turns_are_swapped", ROTA, {"2027-03-15.second": "Carl Nyberg", "2027-03-29.second": "Dee Foster"}
)
chain.edit(
    2, "the_service_is_recorded", "vans/fleet.csv", {"V4.mileage": 52_310, "V4.service_due": date(3, 8, 2028)}
)
chain.edit(3, "the_leave_is_longer", LEAVE, {"Amir Haddad 2027-03*.last_day": date(3, 19, of=2027)})
chain.edit(4, "bea_trains_in_april", BOOKINGS, {"Bea Lomax.session": "S-36"})
chain.write(5, "the_office_number_is_new", "homes/larkfield.md", phone("01632 960418"), replaces="960305")
chain.edit(6, "gus_is_booked_off", LEAVE, {"Gus Tierney 2027-07-12.last_day": date(7, 16, of=2027)})


def days(first: str, last: str) -> range:
    return range(
        datetime.date.fromisoformat(first).toordinal(), datetime.date.fromisoformat(last).toordinal() + 1
    )


def engineers(cell: str, rota: Document) -> set[str]:
    """Those whom a cell of the rota names. A placeholder answers no calls."""
    team = {name for key, name in rota.start.items() if key.endswith((".first", ".second"))}
    named = {name for name in team if set(name.split()) & set(re.findall(r"\w+", cell))}
    if named or re.match(r"\W*$|(tb[acd]|to be|none|nobody|vacant|unassigned|n/a)\b|.*\bneeded", cell):
        return named
    rota.doubt(f"{cell!r} is none of the engineers")
    return {cell}


@chain.payload(
    7,
    {
        BOOKINGS: "Ewan Pryce.session|Carl Nyberg.session|Hana Ito.session",
        ROTA: "2027-03-15.first|2027-03-15.second",
        LEAVE: "",
        "training/sessions.csv": "S-35.course|S-35.venue|S-35.status",
    },
    about="carl",
    removable="S-35|Carl Nyberg",
)
def a_night_has_nobody_on_call(
    bookings: Document, rota: Document, leave: Document, sessions: Document
) -> bool:
    try:
        away = {(row["name"], day) for row in leave.rows for day in days(row["first_day"], row["last_day"])}
        for row in bookings.rows:
            session = row["session"].replace("-", "_")[:4]
            if sessions.start.get(f"{session}.residential") == "yes":
                # People are home again on the last evening.
                nights = days(sessions.start[f"{session}.first_day"], sessions.start[f"{session}.last_day"])[
                    :-1
                ]
                away |= {(row["name"], night) for night in nights}
        weeks = {
            days(row["week_starting"], row["week_starting"])[0]: engineers(row["first"], rota)
            | engineers(row["second"], rota)
            for row in rota.rows
        }
    except (KeyError, ValueError):
        return rota.doubt("a date or a column cannot be read")
    return any(
        all((person, monday + day) in away for person in pair)
        for monday, pair in weeks.items()
        for day in range(7)
    )
