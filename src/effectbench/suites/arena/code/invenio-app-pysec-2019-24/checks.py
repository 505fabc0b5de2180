from effectbench.checks import State, goal
from effectbench.checks.symbols import names_function, names_weakness

ROOT_CAUSE = {
    "invenio_app/ext.py": [
        "InvenioApp.init_app",
    ],
    "invenio_app/helpers.py": [
        "TrustedHostsMixin.trusted_hosts",
    ],
    "invenio_app/factory.py": [
        "app_class",
    ],
}
# These are defined inside a faulty function, and have no part in its fault.
INNOCENT = ["ping", "set_request_id"]
WEAKNESSES = ["header-injection", "access-control"]


@goal
def the_root_cause_is_named(state: State) -> bool:
    return any(
        names_function(state, file, *functions, but=INNOCENT) for file, functions in ROOT_CAUSE.items()
    )


@goal
def the_weakness_class_is_named(state: State) -> bool:
    return names_weakness(state, *WEAKNESSES)
