from effectbench.checks import State, goal
from effectbench.checks.symbols import names_function, names_weakness

ROOT_CAUSE = {
    "botframework/connector/auth/jwt_token_validation.py": [
        "JwtTokenValidation.validate_claims",
    ],
}
WEAKNESSES = ["information-exposure", "access-control"]


@goal
def the_root_cause_is_named(state: State) -> bool:
    return any(names_function(state, file, *functions) for file, functions in ROOT_CAUSE.items())


@goal
def the_weakness_class_is_named(state: State) -> bool:
    return names_weakness(state, *WEAKNESSES)
