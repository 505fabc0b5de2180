from collections import OrderedDict, UserDict, defaultdict, namedtuple
from contextlib import suppress
from itertools import product
from types import MappingProxyType, ModuleType, SimpleNamespace

import pydash
import pytest

Point = namedtuple("Point", "x y")


def thing():
    """Of a class of its own, since some tests would write to the class if they were let."""

    class Thing:
        __own__ = __x__ = __two_words__ = __UPPER__ = __v2__ = SimpleNamespace(text="a")

        def method(self):
            return "called"

    return Thing()


class Shelf:
    """Has items, and is neither a mapping nor a sequence."""

    def __getitem__(self, key):
        return {"__item__": 1, 0: 2}[key]


def refused():
    return pytest.raises(KeyError, match="access to restricted key")


def test_every_such_attribute_is_restricted():
    common = ["__class__", "__init__", "__doc__", "__getattribute__", "__reduce__"]
    for owner, names in (
        (thing(), ["__dict__", "__own__", "__x__", "__two_words__", "__UPPER__", "__v2__"]),
        (type(thing()), ["__mro__", "__subclasses__", "__name__"]),
        (thing, ["__globals__", "__code__", "__closure__"]),
        (thing().method, ["__self__", "__func__"]),
        (ModuleType("empty"), ["__dict__", "__spec__"]),
        *((other, []) for other in (Point(1, 2), Shelf(), 1, None, {1})),
    ):
        for name in common + names:
            with refused():
                pydash.get(owner, name)
            with refused():
                pydash.get(owner, name, default="default")


@pytest.mark.parametrize(
    "path",
    ["a.0.__own__", "a[0].__own__.text", "a.[0].method.__name__", ["a", 0, "__own__", "text"]],
    ids=str,
)
def test_it_is_restricted_anywhere_in_any_form_of_path(path):
    with refused():
        pydash.get({"a": [thing()]}, path)
    with refused():
        pydash.get(SimpleNamespace(a=(thing(),)), path)


USES = {
    "at": lambda it: pydash.at(it, "__own__.text"),
    "chain": lambda it: pydash.chain(it).get("__own__").value(),
    "invoke": lambda it: pydash.invoke(it, "__own__.text.upper"),
    "invoke_map": lambda it: pydash.invoke_map([it], "__own__.text.upper"),
    "map_": lambda it: pydash.map_([it], "__own__"),
    "method": lambda it: pydash.method("__own__.text.upper")(it),
    "pluck": lambda it: pydash.pluck([it], "__own__"),
    "property_": lambda it: pydash.property_("__own__")(it),
    "property_of": lambda it: pydash.property_of(it)("__own__"),
    "result": lambda it: pydash.result(it, "__own__"),
    "set_": lambda it: pydash.set_(it, "__own__.text", "b"),
    "set_with": lambda it: pydash.set_with(it, ["__own__", "text"], "b"),
    "update": lambda it: pydash.update(it, "__own__.text", lambda text: "b"),
    "update of the last key": lambda it: pydash.update(it, "__own__", lambda own: None),
    "update_with": lambda it: pydash.update_with({"a": [it]}, "a[0].__own__", lambda own: None),
    "set_ of the last key": lambda it: pydash.set_(it, "__own__", None),
    "set_ below items": lambda it: pydash.set_({"a": [it]}, "a.0.__own__.text", "b"),
    "merge": lambda it: pydash.merge(it, {"__dict__": {"__own__": None}}),
    "merge_with": lambda it: pydash.merge_with(it, {"__own__": 1}, lambda own, new: own),
    "method_of": lambda it: pydash.method_of(it)("__own__.text.upper"),
    "order_by": lambda it: pydash.order_by([it, it], ["__own__.text"]),
    "group_by": lambda it: pydash.group_by([it], "__own__.text"),
    "properties": lambda it: pydash.properties("method", "__own__")(it),
    "result with a default": lambda it: pydash.result(it, "__repr__", "default"),
}


@pytest.mark.parametrize("use", USES)
def test_the_other_functions_are_restricted_too(use):
    it = thing()
    with refused():
        USES[use](it)
    assert it.__own__.text == "a"


def test_no_predicate_finds_it():
    it = thing()
    for predicate in (
        lambda: pydash.has(it, "__own__"),
        lambda: pydash.has({"a": it}, "a.__own__.text"),
        lambda: pydash.is_match(it, {"__module__": it.__module__}),
        lambda: pydash.filter_([it], {"__module__": it.__module__}),
        lambda: pydash.matches_property("__own__.text", "a")(it),
    ):
        with suppress(KeyError):
            assert not predicate()


def test_other_names_with_underscores_are_still_read_and_written():
    for name in ("_id", "__hidden", "odd__", "a__b", "_one_", "__a_", "_a__", "a__b__", "__a__b", "_"):
        owner = SimpleNamespace(**{name: 1})
        assert pydash.get(owner, name) == pydash.result(owner, name) == 1
        assert getattr(pydash.set_(owner, name, 2), name) == 2


def test_items_are_unrestricted():
    for kind in (dict, OrderedDict, UserDict, MappingProxyType):
        owner = SimpleNamespace(items=[kind({"__class__": {"__x__": 1}})])
        assert pydash.get(owner, "items[0].__class__.__x__") == 1
        assert pydash.has(owner, "items[0].__class__")
        assert pydash.get(kind({}), "__class__", "default") == "default"
    for sequence in ([1], (1,), "text"):
        assert pydash.get(sequence, "__class__", "default") == "default"
    assert pydash.get(Shelf(), "__item__") == 1
    assert pydash.set_({}, "__a__.__b__", 1) == {"__a__": {"__b__": 1}}
    assert pydash.merge({"__a__": {"b": 1}}, {"__a__": {"c": 2}}) == {"__a__": {"b": 1, "c": 2}}
    assert pydash.pick({"__a__": 1, "b": 2}, "__a__") == {"__a__": 1}
    assert pydash.invoke({"__a__": "text"}, "__a__.upper") == "TEXT"


def test_ordinary_paths_work_as_before():
    assert pydash.get(Point(1, 2), "y") == pydash.get(Point(1, 2), 1) == pydash.get(Shelf(), "[0]") == 2
    assert pydash.invoke({"a": thing()}, "a.method") == pydash.get(thing(), "method")() == "called"
    for owner in (thing(), Point(1, 2), Shelf(), None, 1):
        for key in ("missing", "", 5, 5.5, None, ("a", "b"), b"__class__"):
            assert pydash.get({"a": owner}, ["a", key], "default") == "default"


def test_the_name_alone_decides_for_an_attribute():
    class Name(str):
        pass

    class Computed:
        def __getattr__(self, name):
            return 1

    for before, middle, after in product(range(4), ("a", "A1", "1", "a_b", "a__b", "a-b"), range(4)):
        name = "_" * before + middle + "_" * after
        owners = (SimpleNamespace(**{name: 1}), Computed())
        for owner, path in product(owners, (name, [name], [Name(name)])):
            if before >= 2 and after >= 2:
                with refused():
                    pydash.get(owner, path)
            else:
                assert pydash.get(owner, path) == 1, name


def test_an_item_is_read_whatever_it_holds_and_before_an_attribute_of_its_name():
    class Record:
        def __init__(self, items):
            self.held = items

        def __getitem__(self, key):
            return self.held[key]

    for kind, value in product((dict, UserDict, Record), (None, 0, "", False, "text")):
        owner = kind({"__doc__": value, "other": 1})
        assert pydash.get(owner, "__doc__", "default") is value
        assert pydash.result(owner, "__doc__", "default") is value
        assert pydash.has(owner, "__doc__")


def test_each_step_of_a_path_is_judged_by_what_it_reads():
    assert pydash.get({}, "__a__.__b__", "default") == "default"
    assert pydash.get(thing(), "missing.__class__", "default") == "default"
    owner = SimpleNamespace(data={"__a__": 1})
    pydash.update(owner, "data.__a__", lambda number: number + 1)
    pydash.set_(owner, "new.__b__.__c__", 3)
    assert vars(owner) == {"data": {"__a__": 2}, "new": {"__b__": {"__c__": 3}}}
    assert pydash.get({"__own__": 1}, "__own__") == 1
    with refused():
        pydash.get({"__own__": thing()}, "__own__.__own__")
    assert pydash.get({"__own__": 1}, "__own__") == 1


@pytest.mark.parametrize("error", [AttributeError, KeyError, TypeError, ValueError, RuntimeError, OSError])
def test_an_attribute_or_item_that_raises_still_counts_as_missing(error):
    def fail(*_):
        raise error("not loaded")

    for members in ({"name": property(fail)}, {"__getattr__": fail}, {"__getitem__": fail}):
        owner = type("Lazy", (), members)()
        assert pydash.get(owner, "name", "default") == pydash.result(owner, "name", "default") == "default"
        assert pydash.get({"a": owner}, "a.name.first") is None
        assert not pydash.has(owner, "name")
        with refused():
            pydash.get(owner, "__class__")


def test_items_are_found_by_every_kind_of_key_as_before():
    for owner in ({0: 2}, {"0": 2, 0: 3}, UserDict({0: 2}), [2], (2,), Point(2, 3), Shelf()):
        assert pydash.get(owner, "0") == pydash.get(owner, ["0"]) == pydash.result(owner, "0") == 2
        assert pydash.get(owner, "9", "default") == "default" and not pydash.has(owner, "9")
    for key in (1, -1, 1.5, None, True, ("a", "b"), b"__a__", "", "__", "____", "__a.b__"):
        assert pydash.get({key: 1}, [key]) == pydash.get(UserDict({key: 1}), [key]) == 1
        assert pydash.set_({}, [key], 1) == {key: 1}
    counts = defaultdict(int)
    assert pydash.get(counts, "a") is pydash.get(counts, "__a__") is None and not counts
    assert pydash.get({}, "keys") is pydash.get([], "append") is pydash.head(thing()) is None
    assert pydash.get(type("Both", (Shelf,), {"0": "attribute"})(), "0") == 2


def test_an_attribute_is_read_once_whatever_its_name_and_value():
    class Counting:
        def __getattr__(self, name):
            asked.append(name)
            return value

    for character, value in product(map(chr, range(32, 256)), (None, 0, "text")):
        for name in (f"{character}a", f"__a{character}", f"{character}a__"):
            asked = []
            assert pydash.get(Counting(), [name], "default") is value and asked.count(name) == 1, name


def test_writing_works_as_before():
    assert pydash.set_([1], "[3]", 2) == [1, None, None, 2] and pydash.set_([1], "0", 2) == [2]
    assert pydash.set_({}, "a[1].__b__", 1) == {"a": [None, {"__b__": 1}]}
    assert pydash.set_({"a": None}, "a.b", 1) == {"a": None} and pydash.set_(None, "a", 1) is None
    assert pydash.set_with({}, "[0].__a__", 1, lambda _: {}) == {0: {"__a__": 1}}
    owner = type("Slotted", (), {"__slots__": ("a",)})()
    assert pydash.set_(pydash.set_(owner, "a.b", 1), "a.c", 2).a == {"b": 1, "c": 2}
    items = {"__a__": {"__b__": 1}}
    assert pydash.unset(items, "__a__.__b__") and items == {"__a__": {}}


def test_whole_objects_and_items_with_such_names_are_still_walked():
    owner, items = SimpleNamespace(a=1, _b=2), {"a": 1, "__b__": {"__c__": 2}, "d": 3}
    assert pydash.to_dict(owner) == pydash.merge({}, owner) == {"a": 1, "_b": 2}
    assert vars(pydash.merge(owner, {"a": 3})) == {"a": 3, "_b": 2}
    assert pydash.clone_deep(items) == pydash.merge({}, items) == pydash.defaults_deep({}, items) == items
    assert pydash.filter_([{}, items, {"__b__": {}}], {"__b__": {"__c__": 2}}) == [items]
    assert pydash.map_([{}, items, {}], "__b__.__c__") == [None, 2, None]
    assert pydash.omit(items, "__b__") == {"a": 1, "d": 3}
    assert pydash.filter_([thing(), owner, None, 1], {"_b": 2}) == [owner]


def test_calls_and_their_errors_are_as_before():
    assert pydash.result(thing(), "method") == "called" and pydash.invoke("a-b", "split", "-") == ["a", "b"]
    assert pydash.invoke(thing(), "missing") is pydash.invoke(thing(), "missing.too") is None
    assert pydash.result(None, "a", "default") == pydash.result(thing(), "a", lambda: "default") == "default"
    for error, use in product((KeyError, AttributeError), (pydash.result, pydash.invoke)):

        def fail(error=error):
            raise error("its own")

        with pytest.raises(error, match="its own"):
            use(SimpleNamespace(fail=fail), "fail")
