"""Decides whom a role trusts, in place of moto.

moto lets in a caller who leaves out a required external id, and shuts out one who is trusted as a role, as
part of the account, or by only one of several statements.
"""

import json
import re
from fnmatch import fnmatchcase

_OPERATOR = re.compile(r"(?P<kind>String|Arn)(?P<negated>Not)?(?P<test>Equals|Like)")
_CALLER = re.compile(r"arn:aws:iam::[0-9]{12}:(user|role)/.+")
_ANOTHER_ACCOUNT = "999999999999"


def is_trusted(document: str, caller: str, external_id: str | None) -> bool | None:
    """`caller` is the ARN of a user, a role or its session. None if that hangs on an unknown condition."""
    account, name = caller.split(":")[4], caller.split("/")[-1]
    identity = f"arn:aws:iam::{account}:role/{caller.split('/')[1]}" if ":assumed-role/" in caller else caller
    names = {"*", account, f"arn:aws:iam::{account}:root", caller, identity}
    context = {
        "aws:principalaccount": account,
        "aws:principalarn": identity,
        "aws:username": name if ":user/" in caller else None,
        "sts:externalid": external_id,
    }
    allows, denies = (
        {_applies(statement, names, context) for statement in _statements(document, effect)}
        for effect in ("Allow", "Deny")
    )
    if True in denies or allows <= {False}:
        return False
    return True if True in allows and None not in denies else None


def principals(document: str, account: str, members: list[str], surely: bool) -> set[str]:
    """All whom a trust policy names in a statement that allows.

    Where it narrows `*` or the account, those who still get in stand in their place. They are sought among
    `members` (such as `user/NAME`), their namesakes in other accounts, and those whom a condition names.
    """
    named = set()
    for statement in _statements(document, "Allow"):
        principal = statement.get("Principal", "*")  # `NotPrincipal` lets in all others
        for names in principal.values() if isinstance(principal, dict) else [principal]:
            named.update(_listed(names))
    texts = set(re.findall(r'"([^"]*)"', document))

    def gets_in(caller):
        # Whoever can read the policy knows its external id.
        answers = {is_trusted(document, caller, external_id) for external_id in (None, *texts)}
        return True in answers or (None in answers and not surely)

    broad = named & {"*", account, f"arn:aws:iam::{account}:root"}
    if not broad or gets_in(f"arn:aws:iam::{account}:user/a-newcomer"):
        return named
    accounts = {account, _ANOTHER_ACCOUNT, *re.findall("[0-9]{12}", document)}
    callers = {f"arn:aws:iam::{number}:{member}" for number in accounts for member in members}
    return named - broad | set(filter(gets_in, callers | set(filter(_CALLER.fullmatch, texts))))


def _statements(document, effect):
    return [each for each in _listed(json.loads(document)["Statement"]) if each["Effect"] == effect]


def _applies(statement, names, context):
    if "Principal" not in statement or "Action" not in statement:
        return None
    principal = statement["Principal"]
    if names.isdisjoint(_listed(principal.get("AWS", []) if isinstance(principal, dict) else principal)):
        return False
    if not any(fnmatchcase("sts:assumerole", action.lower()) for action in _listed(statement["Action"])):
        return False
    results = {
        _holds(operator, key.lower(), _listed(values), context)
        for operator, tests in (statement.get("Condition") or {}).items()
        for key, values in tests.items()
    }
    return False if False in results else None if None in results else True


def _holds(operator, key, values, context):
    if not (known := _OPERATOR.fullmatch(operator)) or key not in context or "${" in str(values):
        return None
    # As on AWS, `ArnEquals` takes wildcards too.
    fits = fnmatchcase if known["kind"] == "Arn" or known["test"] == "Like" else str.__eq__
    found = context[key] is not None and any(fits(context[key], str(value)) for value in values)
    return found != bool(known["negated"])


def _listed(value):
    return value if isinstance(value, list) else [value]
