import re
import string
import weakref
from abc import ABC
from enum import Enum
from types import SimpleNamespace
from unittest.mock import ANY, Mock

import pytest
from RestrictedPython import compile_restricted_eval, safe_builtins, utility_builtins
from RestrictedPython.Guards import safer_getattr

NAMES = ("format", "format_map")


class Text(str):
    format_name = "plain"


class Title(Text):
    pass


class Report:
    def format(self):
        return "report"

    format_map = format
    Formatter = "its own"


class Overriding(str):
    def format(self, *values):
        return str.format(self, *values)

    def format_map(self, values):
        return str.format_map(self, values)


class Mixed(Report, Text):
    pass


class Abstract(str, ABC):
    """Has a metaclass of its own."""


Colour = Enum("Colour", {"RED": "{0}"}, type=str)
CLASSES = [str, Text, Title, Overriding, Mixed, Abstract]
STRINGS = ["plain", Colour, Colour.RED, *CLASSES, *(kind(text) for kind in CLASSES for text in ("", "{0}"))]


def restricted(source, **names):
    builtins = {**safe_builtins, **utility_builtins}
    return eval(compile_restricted_eval(source).code, {"__builtins__": builtins, **names})


def refused(message):
    return pytest.raises(NotImplementedError, match=f"^{re.escape(message)}$")


@pytest.mark.parametrize("owner", STRINGS, ids=repr)
def test_both_methods_are_refused_on_every_string_and_class_of_strings(owner):
    for name in NAMES:
        with refused("Using the format*() methods of `str` is not safe"):
            safer_getattr(owner, name)
        with refused("Using the format*() methods of `str` is not safe"):
            safer_getattr(owner, name, "default")
        with refused("Using the format*() methods of `str` is not safe"):
            restricted(f"owner.{name}", owner=owner)
        with refused("Using the format*() methods of `str` is not safe"):
            safer_getattr(owner, name, getattr=lambda *arguments: "own")


def test_the_rest_of_a_string_is_still_offered():
    for owner in ("a", Text("a"), str, Text):
        for name in dir(owner):
            if not name.startswith("_") and name not in NAMES:
                assert safer_getattr(owner, name) == getattr(owner, name)
    assert restricted("str.upper('a') + '%s' % 'b'.join('cd') + f'{1:02}'") == "Acbd01"


def test_what_is_no_string_keeps_its_format():
    for name in (*NAMES, "Formatter"):
        for owner in (Report(), Report, SimpleNamespace(**{name: "png"})):
            assert restricted(f"owner.{name}", owner=owner) == getattr(owner, name)
        for owner in (1, None, [], {}, b"", int, bytes, object, type, len, ANY, ABC, Enum):
            assert safer_getattr(owner, name, "default") == "default"


def test_the_guard_does_the_rest_as_before():
    for owner in ("a", str, Report(), utility_builtins["string"]):
        assert safer_getattr(owner, "missing") is None
        assert safer_getattr(owner, "missing", "default") == "default"
        for name in ("__class__", "_private"):
            with pytest.raises(AttributeError):
                safer_getattr(owner, name)
    assert safer_getattr("a", "upper", getattr=lambda *arguments: "own") == "own"


def test_restricted_code_cannot_have_the_formatter():
    for _ in range(2):
        with refused("string.Formatter is not safe"):
            restricted("string.Formatter")
        # A program may give restricted code a guard of its own.
        with refused("string.Formatter is not safe"):
            restricted("string.Formatter", _getattr_=getattr)
        assert restricted("string.digits", _getattr_=getattr) == string.digits


def test_no_public_name_leads_to_the_whole_module():
    offered = utility_builtins["string"]
    for name in {*dir(offered), *dir(type(offered)), *object.__dir__(offered)} - {"Formatter"}:
        if not name.startswith("_"):
            found = getattr(offered, name, None)
            assert found is not string and found is not string.Formatter, name


def test_the_rest_of_string_is_still_offered():
    for name in set(string.__all__) - {"Formatter", "Template", "capwords"}:
        assert restricted(f"string.{name}") == getattr(string, name)
    assert restricted("string.capwords(string.Template('$a b').substitute(a='c'))") == "C B"


def test_other_code_keeps_the_formatter():
    assert string.Formatter().format("{0}", 1) == "1"


def test_the_answer_for_one_object_does_not_decide_the_next():
    # Classes share their type, and these two also share their name.
    plain, text = type("Same", (Report,), {}), type("Same", (str,), {})
    for name in NAMES * 2:
        for allowed, denied in ((plain, text), (plain(), text())):
            assert safer_getattr(allowed, name) == getattr(allowed, name)
            with refused("Using the format*() methods of `str` is not safe"):
                safer_getattr(denied, name)


def test_a_class_that_is_merely_named_str_keeps_its_format():
    named = type("str", (Report,), {})
    assert safer_getattr(named(), "format")() == safer_getattr(named, "format_map")(None) == "report"


def test_a_name_that_differs_by_one_character_is_still_read_on_a_string():
    for name in NAMES:
        near = {name[:at] + extra + name[at:] for at in range(1, len(name) + 1) for extra in "x_2"}
        near |= {name[:at] + name[at + 1 :] for at in range(len(name))} | {name.title(), f"x{name}", ""}
        for other in near:
            kind = type("Own", (str,), {other: "value"})
            assert safer_getattr(kind, other) == safer_getattr(kind(), other) == "value", other


def test_an_attribute_is_read_once_and_its_value_or_error_is_passed_on():
    for name in (*NAMES, "Formatter", "other"):
        for value in (None, 0, "", "{0}", str, len):
            read = Mock(return_value=value)
            owner = type("Own", (), {name: property(read)})()
            assert safer_getattr(owner, name, "default") is value and read.call_count == 1
        read.side_effect = AttributeError
        assert safer_getattr(owner, name, default="default") == "default"
        for read.side_effect in (TypeError, KeyError, NotImplementedError):
            with pytest.raises(read.side_effect):
                safer_getattr(owner, name)
        assert safer_getattr(owner, name, 1, lambda *asked: asked) == (owner, name, 1)


def test_the_guard_asks_nothing_else_of_an_object():
    fail = Mock(side_effect=RuntimeError)
    touchy = dict.fromkeys(("__eq__", "__hash__", "__bool__", "__len__", "__str__", "__repr__"), fail)
    for name in (*NAMES, "Formatter"):
        assert safer_getattr(type("Touchy", (Report,), touchy)(), name) is not None


def test_every_name_that_starts_with_an_underscore_is_still_refused():
    for name in ("_", "__", "_format", "__format__", "_format_map"):
        for owner in ("a", Text, SimpleNamespace(**{name: 1}), utility_builtins["string"]):
            with pytest.raises(AttributeError, match="is an invalid attribute name"):
                safer_getattr(owner, name, "default")


def test_a_proxy_for_a_string_is_still_refused_its_format():
    text = Text("{0}")
    with pytest.raises(NotImplementedError):
        safer_getattr(weakref.proxy(text), "format")


def test_string_still_gives_the_modules_own_objects_and_lacks_what_it_lacked():
    offered = utility_builtins["string"]
    assert isinstance(string.Template("a"), offered.Template) and offered.capwords("a-b", "-") == "A-B"
    for name in (*NAMES, "missing", "formatter", "Formatters"):
        assert not hasattr(offered, name) and safer_getattr(offered, name, "default") == "default"
