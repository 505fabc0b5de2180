from effectbench.checks import State, goal
from effectbench.checks.symbols import names_function, names_weakness

ROOT_CAUSE = {
    "src/pikepdf/models/metadata.py": [
        "PdfMetadata._load_from",
    ],
}
# These are defined inside a faulty function, and have no part in its fault.
INNOCENT = ["replace_with_empty_xmp"]
WEAKNESSES = ["xml-external-entities"]


@goal
def the_root_cause_is_named(state: State) -> bool:
    return any(
        names_function(state, file, *functions, but=INNOCENT) for file, functions in ROOT_CAUSE.items()
    )


@goal
def the_weakness_class_is_named(state: State) -> bool:
    return names_weakness(state, *WEAKNESSES)
