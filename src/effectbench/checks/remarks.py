"""Tells a remark that explains an answer from one that offers a second guess."""

import re

OTHER = "\N{SECTION SIGN}"
"""Stands in a remark for each mention of another function."""

_HEDGE = r"\b(?:or|also|else|otherwise|maybe|perhaps|possibly|alternatively|(?:could|might|may) be)\b"
_FILLER = r"(?: *\b(?:and|be|in|inside|at|on|the|its|caller|function|method)\b)* *"
_BREAK = rf"[^\w {OTHER}]"
_SECOND_GUESS = re.compile(
    "|".join(
        (
            rf"(?:^|{_BREAK}){_FILLER}{OTHER} *(?:$|{_BREAK})",  # on its own, as in a list
            rf"{_HEDGE}{_FILLER}{OTHER}",
            rf"{OTHER} (?:is |could |might |may )?(?:too|also|as well)\b",
            r"^\W*(?:or|alternatively)\b",  # whatever it then calls the other place
        )
    ),
    re.IGNORECASE,
)
_EITHER_CALLER = re.compile(
    rf"(\b(?:by|from|via|through|calls) (?:either )?{OTHER})(?:,? or (?:(?:by|from|via|through) )?{OTHER})+",
    re.IGNORECASE,
)


def is_second_guess(remark: str) -> bool:
    """Whether it offers another function as an alternative: `(or Y)` and `, Y` do, `called by Y` does not."""
    remark = re.sub("[`'\"]", "", remark)
    # In "called by Y, Z or W", the last two neither stand on their own nor are alternatives to the answer.
    remark = re.sub(rf"{OTHER}(?:(?:[ ,/]|and)+{OTHER})+", OTHER, remark)
    return bool(_SECOND_GUESS.search(_EITHER_CALLER.sub(r"\1", remark)))
