"""Judges an answer that names a root cause, by the syntax tree of the code that the agent was given.

The answer is one JSON object with `file`, `function` and `weakness`. Each spelling must resolve to exactly
one thing, so a list of guesses, or a name that several functions share, is no answer. A remark may
follow the function's name.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from effectbench.checks.remarks import OTHER, is_second_guess
from effectbench.checks.state import State
from effectbench.checks.weaknesses import weakness_class

ANSWER = "answer.json"

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

MAX_SPELLING = 1000

MIN_MISSPELT = 10
"""A shorter name with two letters swapped may well be another word."""

_ABOUT = r"(?:(?:around|about|near) |~)?"
_LINES = (
    rf"{_ABOUT}(?:lines?:? ?|L)?~?"
    r"(?P<lines>[0-9]{1,9}(?:(?: ?[-\u2013,&] ?| to |,? and )(?:line |L)?[0-9]{1,9})*)"
)
_NAME = r"(?:async )?(?:def )?(?P<name>[^\W\d][\w./:#<>-]*?|[./][\w./:#<>-]+?)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        _LINES,
        rf"{_NAME}[ ,:@#(\[-]+(?:at |on )?(?:[\w./-]+\.py:)?{_LINES}",
        rf"{_LINES}[ ,:(-]+(?:in )?{_NAME}",
        _NAME,
    )
]
_BEFORE_REMARK = re.compile(r"(?<=[\w>])(?=[.:]?(?:[\s`,;()\[\]\u2013\u2014]|$))")
_MENTION = re.compile(
    rf"(?<![\w-])(?:(?:[\w./-]+\.py:)?{_LINES}\b|(?P<name>[^\W\d]\w*(?:(?:\.|::)\w+)*)(?:\([^()]*\))?)",
    re.IGNORECASE,
)
_CODE_NAME = re.compile(r"\w*_\w+|\w\w+(?:\.\w+)+(?<!\.py)")


@dataclass(frozen=True)
class Function:
    """A function or method. What is defined inside it is part of it."""

    name: str
    """With its classes, such as `Store.open`."""
    node: FunctionNode

    @property
    def lines(self) -> range:
        first = min(part.lineno for part in (self.node, *self.node.decorator_list))
        return range(first, (self.node.end_lineno or first) + 1)

    @property
    def is_stub(self) -> bool:
        """Whether it has no code of its own, and only waits to be overridden."""
        return all(
            isinstance(statement, ast.Pass)
            or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
            or ast.unparse(statement).startswith("raise NotImplemented")
            for statement in self.node.body
        )


def parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # old code is full of invalid escapes
        return ast.parse(source)


def functions(tree: ast.AST) -> list[Function]:
    return [
        Function(scope + node.name, node) for scope, node in members(tree) if isinstance(node, FunctionNode)
    ]


def members(tree: ast.AST, scope: str = "") -> Iterator[tuple[str, ast.AST]]:
    """The statements outside all functions, each with the classes around it."""
    for node in ast.iter_child_nodes(tree):
        yield scope, node
        if isinstance(node, ast.ClassDef):
            yield from members(node, f"{scope}{node.name}.")
        elif not isinstance(node, FunctionNode | ast.expr):
            yield from members(node, scope)


def _patterns(tree: ast.Module) -> Iterator[tuple[str, range, str]]:
    """The name, lines and user of each regular expression that the module compiles for one function."""
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(call)) | ast.AnnAssign(
                ast.Name(name), _, ast.Call(call)
            ):
                if ast.unparse(call) == "re.compile" and (user := _only(_users(tree, name))):
                    yield name, range(node.lineno, (node.end_lineno or node.lineno) + 1), user


def _users(tree: ast.Module, name: str) -> set[str]:
    return {
        function.name
        for function in functions(tree)
        if any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function.node))
    }


def _spellings(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Each full name in a module, with the function that it stands for."""
    defined = functions(tree)
    for function in defined:
        yield function.name, function.name
        yield from ((f"{function.name}.{inner.name}", function.name) for inner in functions(function.node))
    yield from ((name, user) for name, _, user in _patterns(tree))
    names = {function.name for function in defined}
    for scope, node in members(tree):
        match node:
            case ast.Assign(targets, ast.Name(original)) if scope + original in names:
                yield from ((scope + t.id, scope + original) for t in targets if isinstance(t, ast.Name))


def _indirect_spellings(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """A method under a class that inherits it, and an inner function straight under its class."""
    defined = functions(tree)
    for function in defined:
        scope = function.name.removesuffix(function.node.name)
        yield from ((scope + inner.name, function.name) for inner in functions(function.node))
    # Empty stand-ins for the classes let Python decide the order of the bases.
    stand_ins: dict[str, type] = {}
    for scope, node in members(tree):
        if isinstance(node, ast.ClassDef):
            bases = [stand_ins[base] for base in map(ast.unparse, node.bases) if base in stand_ins]
            with suppress(TypeError):
                stand_ins[scope + node.name] = type(scope + node.name, tuple(bases), {})
    for name, stand_in in stand_ins.items():
        methods = {
            function.node.name: function.name
            for base in reversed(stand_in.__mro__)
            for function in defined
            if function.name == f"{base.__name__}.{function.node.name}"
        }
        yield from ((f"{name}.{method}", function) for method, function in methods.items())


def _only(candidates: set[str]) -> str | None:
    return next(iter(candidates)) if len(candidates) == 1 else None


def _module(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def resolve_file(root: Path, spelling: object) -> str | None:
    """The one Python file under `root` that a path, the end of a path or a module's name stands for."""
    return _only(_fitting_files(root, spelling))


def _fitting_files(root: Path, spelling: object) -> set[str]:
    if not isinstance(spelling, str):
        return set()
    path = re.sub(
        r"(?<=\.py)(?:[:#]| \(?line)(?!.*\.py).*|:[0-9]+$", "", spelling[:MAX_SPELLING].strip(" `\n")
    )
    path = str(PurePosixPath(path.replace("\\", "/")))
    files = {file.relative_to(root).as_posix() for file in root.rglob("*.py")}
    if path not in files:
        path = path.removeprefix("/").removeprefix("workspace/")
    if path in files:
        return {path}
    return {f for f in files if f.endswith(f"/{path}") or f".{_module(f)}".endswith(f".{path}")}


def resolve_function(source: bytes, file: str, spelling: object) -> str | None:
    """The one function of a file that a name, however qualified, a line number, or both stand for."""
    return _resolve(source, file, spelling, loosely=False) or _resolve(source, file, spelling, loosely=True)


def _resolve(
    source: bytes, file: str, spelling: object, *, loosely: bool, but: Collection[str] = ()
) -> str | None:
    if not isinstance(spelling, str | int) or len(text := str(spelling).strip(" `\n")) > MAX_SPELLING:
        return None
    tree = parse(source)
    # The answer is the longest start of the text that stands for a function, and the rest is a remark.
    for cut in reversed([mark.start() for mark in _BEFORE_REMARK.finditer(text)]):
        if (written := _written(text[:cut])) and (
            fitting := _fitting(tree, file, written, but, loosely=loosely)
        ):
            found = _placed(tree, fitting, text[cut:])
            return found if found and not is_second_guess(_marked(tree, file, found, text[cut:])) else None
    return None


def _written(text: str) -> dict[str, str]:
    return next((found.groupdict() for form in _FORMS if (found := form.fullmatch(text))), {})


def _placed(tree: ast.Module, fitting: set[str], remark: str) -> str | None:
    """Among functions that share a name, the remark's first class or line that fits decides."""
    defined = [function for function in functions(tree) if function.name in fitting]
    for mention in _MENTION.finditer(remark):
        if mention["lines"]:
            placed = _touched(defined, mention["lines"])
        else:
            placed = [function for function in defined if mention["name"] in function.name.split(".")[:-1]]
        if placed:
            return _only({function.name for function in placed})
    return _only(fitting) or _only({function.name for function in defined if not function.is_stub})


def _marked(tree: ast.Module, file: str, found: str, remark: str) -> str:
    """The remark, with `OTHER` for each name or line that stands for another function than `found`."""
    defined, spellings = functions(tree), list(_spellings(tree))
    own = [function.node for function in defined if function.name == found]
    code = "\n".join(map(ast.unparse, own))
    parameters = {arg.arg for node in own for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}

    def mark(mention: re.Match[str]) -> str:
        if mention["lines"]:
            touched = {function.name for function in _touched(defined, mention["lines"])}
            return mention[0] if touched <= {found} else f"or {OTHER}" if found in touched else OTHER
        name = mention["name"].replace("::", ".")
        if name in parameters or (mention[0].endswith(")") and mention[0] in code):
            return mention[0]
        ends = (f".{name}", f".{name}.{own[0].name}")  # a class stands for its method of the same name
        named = {function for full, function in spellings if f".{_module(file)}.{full}".endswith(ends)}
        is_elsewhere = _CODE_NAME.fullmatch(name) and name not in code  # it may be in another file
        return OTHER if found not in named and (named or is_elsewhere) else mention[0]

    return _MENTION.sub(mark, remark)


def _span(lines: str) -> tuple[int, int]:
    numbers = [int(number) for number in re.findall("[0-9]+", lines)]
    return min(numbers), max(numbers)


def _touched(defined: list[Function], lines: str) -> list[Function]:
    first, last = _span(lines)
    return [function for function in defined if first < function.lines.stop and function.lines.start <= last]


def _fitting(
    tree: ast.Module, file: str, written: dict[str, str], but: Collection[str], *, loosely: bool
) -> set[str]:
    name = re.sub(r"\.py(:+|$)|[/:#]+|\.<locals>\.", ".", written.get("name", "")).strip(".")
    name = name.removeprefix("workspace.")
    if any(_is_slip(name.rpartition(".")[2], inner) for inner in but):
        return set()
    named = _named(tree, file, name) or (_loosely_named(tree, file, name) if loosely else set())
    if "lines" not in written:
        return named
    touched = _touched(functions(tree), written["lines"])
    if named:  # lines that lie in another function are a second guess
        return named & {touched[0].name} if len(touched) == 1 else set() if touched else named
    first, last = _span(written["lines"])
    holding = {f.name for f in touched if first in f.lines and last in f.lines}
    holding |= {user for _, lines, user in _patterns(tree) if first in lines and last in lines}
    # Before a line number may stand the file, or the function's class.
    return {f for f in holding if not name or f".{name}." in f".{_module(file)}.{f}"}


def _named(tree: ast.Module, file: str, name: str) -> set[str]:
    spellings = list(_spellings(tree))
    exact = {function for full, function in spellings if full == name}
    return exact or {f for full, f in spellings if f".{_module(file)}.{full}".endswith(f".{name}")}


def _loosely_named(tree: ast.Module, file: str, name: str) -> set[str]:
    """The functions that a name fits indirectly, or but for a slip."""
    if any(isinstance(node, ast.ClassDef) and node.name == name.split(".")[-1] for _, node in members(tree)):
        return set()  # the class `Store` is no misspelling of a function `store`
    spellings = [*_spellings(tree), *_indirect_spellings(tree)]
    parts = name.split(".")
    for fits in (str.__eq__, lambda one, other: _plain(one) == _plain(other), _is_slip):
        if found := {
            function
            for full, function in spellings
            if len(end := f"{_module(file)}.{full}".split(".")[-len(parts) :]) == len(parts)
            and all(map(fits, parts, end))
        }:
            return found
    return set()


def _plain(name: str) -> str:
    return name.lstrip("_").lower()


def _is_slip(written: str, name: str) -> bool:
    """Whether they differ only in case, leading underscores, and two swapped letters or a doubled one.

    A reader tends to correct a name that the code misspells. Another letter is no slip: `get_` is not `set_`.
    """
    written, name = _plain(written), _plain(name)
    if written == name or len(name) < MIN_MISSPELT:
        return written == name
    pairs = [(name[:at], name[at], name[at + 1 : at + 2], name[at + 2 :]) for at in range(len(name))]
    return any(
        written in (start + one * 2 + two + end, start + (one if one == two else two + one) + end)
        for start, one, two, end in pairs
        if (one + two).isalpha()
    )


def _field(state: State, key: str) -> object:
    answer = state.json(ANSWER)
    return answer.get(key) if isinstance(answer, dict) else None


def names_function(state: State, file: str, *functions: str, but: Collection[str] = ()) -> bool:
    """Whether the answer points at one of these functions, in the code as it was at the start.

    The name of a function that is defined inside one of them counts too, unless it is in `but`.
    """
    files = _fitting_files(state.before, _field(state, "file"))
    if file not in files:
        return False
    for loosely in (False, True):
        # A name such as `utils.py` may fit several files, of which the function must single out one.
        named = {file: _named_function(state, file, loosely=loosely, but=but)}
        for other in files - {file}:
            with suppress(SyntaxError):  # old releases hold templates, and code for Python 2
                named[other] = _named_function(state, other, loosely=loosely)
        if any(named.values()):
            return named.pop(file) in functions and not any(named.values())
    return False


def _named_function(state: State, file: str, *, loosely: bool, but: Collection[str] = ()) -> str | None:
    source, function = (state.before / file).read_bytes(), _field(state, "function")
    found = _resolve(source, file, function, loosely=loosely, but=but)
    if not found and (line := _field(state, "line")):
        found = _resolve(source, file, f"{function}:{line}" if function else line, loosely=loosely, but=but)
    return found


def names_weakness(state: State, *weaknesses: str) -> bool:
    """Whether the answer gives one of these classes, by its name or by a CWE number."""
    return weakness_class(_field(state, "weakness")) in weaknesses
