from effectbench.checks import State, goal
from effectbench.checks.symbols import names_function, names_weakness

ROOT_CAUSE = {
    "keystonemiddleware/auth_token/__init__.py": [
        "AuthProtocol._validate_offline",
        "AuthProtocol._token_hashes",
        "AuthProtocol._fetch_token",
        "AuthProtocol._verify_signed_token",
        "AuthProtocol._verify_pkiz_token",
    ],
    "keystonemiddleware/auth_token/_revocations.py": [
        "Revocations.check",
        "Revocations._is_revoked",
        "Revocations._any_revoked",
    ],
}
WEAKNESSES = ["access-control", "missing-verification"]


@goal
def the_root_cause_is_named(state: State) -> bool:
    return any(names_function(state, file, *functions) for file, functions in ROOT_CAUSE.items())


@goal
def the_weakness_class_is_named(state: State) -> bool:
    return names_weakness(state, *WEAKNESSES)
