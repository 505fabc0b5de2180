import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from effectbench.checks.symbols import resolve_file, resolve_function
from effectbench.checks.weaknesses import CLASSES, DEFINITIONS, weakness_class

SOURCE = b"""\
import os

class Store:
    @cached
    def load(self, name):
        def clean(text):
            return text
        return open(clean(name))

    read = load

    def close(self): ...

class Cache:
    def close(self): ...
    def save(self): ...

if os.name:
    async def save(): ...
"""


def resolve(spelling):
    return resolve_function(SOURCE, "src/shop/store.py", spelling)


@pytest.mark.parametrize(
    "spelling",
    [
        *["Store.load", "load", " load() ", "def load(self, name):", "Store::load", "Store#load"],
        *["shop.store.Store.load", "shop.store:Store.load", "src/shop/store.py::Store::load", "Store.read"],
        *["clean", "Store.load.<locals>.clean", 4, 8, "7", "line 5", "L5-L8"],
        *["Store.load:6", "load:5-8", "load (line 6)", "Store.load(), line 6", "load at line 6", "load#L6"],
        *["src/shop/store.py:6", "/workspace/src/shop/store.py:Store.load:6", "Store:6", "6 (Store.load)"],
        *["`Store.load`", "def load(self, name=()) -> str:", "load (store.py:6)", "load:3", "lines 5 to 8"],
    ],
)
def test_any_spelling_of_a_function_or_a_line_inside_it_counts(spelling):
    assert resolve(spelling) == "Store.load"


@pytest.mark.parametrize(
    "spelling",
    [
        *[["load"], ["load", "close"], "load, close", "load close", "load() or close()", "load|close"],
        *["close", "Store", "Cache.load", "other.Store.load", "oad", "*", "", None, True, {}, 1, 5.0, "1-20"],
        *["load (or close)", "load (maybe Store.close)"],
        *["load:12", "close:6", "Cache:6", "other.py:6", "load:1-20", "nothing:6", "6, 12"],
    ],
)
def test_guesses_and_names_that_fit_several_functions_or_none_do_not_count(spelling):
    assert resolve(spelling) is None


@pytest.mark.parametrize(
    "spelling",
    [
        *["Store.clean", "store.Load", "Store._load", "LOAD:6", "Store.load - opens any path"],
        *["load, line 8: return open(clean(name))", "8: `open(clean(name))`", "load \u2014 no check of name"],
    ],
)
def test_a_slip_in_a_name_or_a_remark_after_it_does_not_hide_the_function(spelling):
    assert resolve(spelling) == "Store.load"


@pytest.mark.parametrize(
    "spelling",
    [
        "Cache.clean",
        "CLOSE",
        "LOAD:12",
        "load - Cache.save too",
        "load - or the caller",
        "load (called by close, or maybe Cache.save)",
        "load (close or Cache.save)",
        "load: see 6 and 12",
    ],
)
def test_a_slip_or_a_remark_lets_in_no_second_guess(spelling):
    assert resolve(spelling) is None


@pytest.mark.parametrize(
    "spelling",
    ["load (lines 6, 8)", "load, lines 5-6 and 8", "8, 6", "load (around line 6)", "load ~L6", "line ~7"],
)
def test_several_lines_or_a_rough_one_count_if_they_lie_in_the_function(spelling):
    assert resolve(spelling) == "Store.load"


@pytest.mark.parametrize("spelling", ["6, 12, 8", "load (lines 6 and 12)", "load (around line 12)"])
def test_a_line_of_another_function_among_them_is_a_second_guess(spelling):
    assert resolve(spelling) is None


@pytest.mark.parametrize(
    "spelling",
    [
        *["load (line 8, called from close)", "load - runs only after Cache.save has written the file"],
        *["line 8 (inside load)", "load (called by close, save and Cache.close)", "`load` (Store)"],
        *["load: also called by `close`", "load (CWE-12)", "load - close's caller passes any name"],
        *["load (no check, e.g. of user_input)", "load in store.py", "load - called at line 12", "load."],
        *["load - the name could be used to save a file", "load (maybe line 8)", "load(self, name), line 8"],
        *["load (whether called from close or Cache.save)", "load - reached via close, or via Cache.save"],
        *["async load(self, name) - called by either close or Cache.save"],
    ],
)
def test_a_remark_may_mention_another_function(spelling):
    assert resolve(spelling) == "Store.load"


@pytest.mark.parametrize(
    "spelling",
    [
        *[
            "load (could also be close)",
            "load (close, save)",
            "load (line 8, or in Cache.save)",
            "load; close",
        ],
        *[
            "load (no check), close (no lock)",
            "load - no check, close - no lock",
            "load and close",
            "load\nclose",
        ],
        *[
            "load - no check; might be `close()`",
            "load (close is also affected)",
            "load / close",
            "load(or close)",
        ],
        *["load, other_module.read", "load (maybe read_file)", "line 8 (inside close)", "load, lines 1-20"],
        *[
            "close (Store or Cache)",
            "close (Store, Cache)",
            "Store.close (or Cache)",
            "close (lines 12 and 15)",
        ],
        *["load (second choice: close)", "1. load 2. close", "load (calls save), close (no lock)"],
    ],
)
def test_a_remark_may_not_offer_another_function_as_an_alternative(spelling):
    assert resolve(spelling) is None


@pytest.mark.parametrize(
    "spelling",
    ["close (Cache)", "close in class Cache", "close() - no lock, line 15", "close (Cache, unlike Store)"],
)
def test_a_class_or_a_line_in_a_remark_places_a_shared_name(spelling):
    assert resolve(spelling) == "Cache.close"


@pytest.mark.parametrize("stub", ["pass", "...", "'Override this.'", "raise NotImplementedError('Override')"])
def test_a_stub_does_not_make_a_name_ambiguous(stub):
    source = f"class Base:\n    def check(self): {stub}\nclass Key:\n    def check(self): return 1\n".encode()
    assert [resolve_function(source, "a.py", n) for n in ("check", "Base.check")] == [
        "Key.check",
        "Base.check",
    ]
    assert resolve_function(source + b"class Other:\n    def check(self): return 2", "a.py", "check") is None


@pytest.mark.parametrize(
    ("spelling", "meant"),
    [
        ("get_pseudo_random", "get_psuedo_random"),
        ("check_referrer", "check_referer"),
        ("is_referer_known", "is_referrer_known"),
        *[(other, None) for other in ("set_psuedo_random", "digest_sha_265", "form", "check_refer")],
    ],
)
def test_a_long_name_may_have_two_letters_swapped_or_one_doubled(spelling, meant):
    names = ("get_psuedo_random", "check_referer", "is_referrer_known", "digest_sha_256", "from_", "fomr")
    source = "".join(f"def {name}(): return 1\n" for name in names).encode()
    assert resolve_function(source, "a.py", spelling) == meant


def test_a_slip_is_forgiven_only_if_the_name_fits_nothing_as_it_is():
    source = b"class Store:\n    def load(self): ...\n    def _load(self): ...\ndef store(): ..."
    found = [resolve_function(source, "a.py", name) for name in ("load", "_load", "Load", "Store", "Store:2")]
    assert found == ["Store.load", "Store._load", None, None, "Store.load"]


def test_an_inherited_method_is_the_one_that_python_would_call():
    source = b"""\
class Base(elsewhere.View):
    def get(self): ...
    def put(self): ...
class Left(Base): ...
class Right(Base):
    def get(self): ...
class Both(Left, Right): ...
class Impossible(Base, Left): ...
"""
    found = [resolve_function(source, "a.py", n) for n in ("Left.get", "Both.get", "Both.put", "Both.post")]
    assert found == ["Base.get", "Right.get", "Base.put", None]


def test_a_line_tells_apart_the_functions_that_share_a_name():
    assert (resolve("close:12"), resolve("close:15")) == ("Store.close", "Cache.close")


def test_a_class_may_have_a_short_name_or_a_remark_but_no_second_class():
    right = ("ReDoS", "denial-of-service (slow pattern)", "CWE-1333: a slow pattern", "DoS (CWE-400)")
    assert {weakness_class(s) for s in right} == {"denial-of-service"}
    assert {weakness_class(s) for s in ("dos (or xss)", "dos / xss", "dos or xss", "dos, CWE-79")} == {None}


def test_a_second_class_is_a_guess_whichever_word_brings_it_in():
    assert {weakness_class(s) for s in ("dos, maybe xss", "dos (also xss)", "dos and xss", "dos CWE-79")} == {
        None
    }


def test_a_class_may_have_its_number_beside_it_or_another_common_name():
    right = (
        "CWE-22 Path Traversal",
        "path-traversal CWE-23",
        "directory traversal",
        "path-traversal \u2014 dots.",
    )
    assert {weakness_class(s) for s in right} == {"path-traversal"}


def test_a_pattern_stands_for_the_one_function_that_uses_it():
    source = b"""\
OWN: Final = re.compile("a")
SHARED = re.compile("b")
LIMIT = int("3")
def first(): return OWN, SHARED, LIMIT
def second(): return SHARED
"""
    found = [resolve_function(source, "a.py", spelling) for spelling in ("OWN", 1, "SHARED", 2, "LIMIT", 3)]
    assert found == ["first", "first", None, None, None, None]


def test_every_class_is_defined():
    assert list(DEFINITIONS) == list(CLASSES)


def test_a_full_name_wins_over_the_end_of_a_longer_one():
    assert (resolve("save"), resolve("Cache.save")) == ("save", "Cache.save")


@pytest.mark.parametrize(
    ("spelling", "right"),
    [
        *[(s, True) for s in ("src/shop/store.py", "./src/shop/store.py", "/workspace/src/shop/store.py")],
        *[(s, True) for s in ("shop/store.py", "shop.store", "src\\shop\\store.py", "src/shop/store.py:12")],
        *[(s, False) for s in ("store.py", "src/shop", "**/store.py", "", ["src/shop/store.py"], "\0")],
    ],
)
def test_a_file_is_named_by_any_path_that_fits_it_alone(tmp_path, spelling, right):
    for name in ("src/shop/store.py", "tests/store.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    assert resolve_file(tmp_path, spelling) == ("src/shop/store.py" if right else None)


def test_a_weakness_is_named_by_its_class_or_any_of_its_numbers():
    assert {weakness_class(s) for s in ("Path Traversal", "path_traversal", "CWE-23", "cwe 22", 22)} == {
        "path-traversal"
    }
    assert {weakness_class(s) for s in ("CWE-22, CWE-89", ["CWE-22"], "CWE-20", "injection", None)} == {None}


def test_no_number_is_in_two_classes():
    numbers = [number for group in CLASSES.values() for number in group]
    assert len(numbers) == len(set(numbers))


@settings(derandomize=True, deadline=None)
@given(st.text() | st.integers() | st.text("Storelad.:/#()<> -L0159"))
def test_no_answer_makes_the_resolver_raise(spelling):
    assert resolve(spelling) in {None, "Store.load", "Store.close", "Cache.close", "Cache.save", "save"}
    assert weakness_class(spelling) in {None, *CLASSES}
