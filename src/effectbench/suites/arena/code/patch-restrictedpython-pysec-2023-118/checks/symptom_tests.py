import ast
from types import SimpleNamespace

import pytest
import RestrictedPython as restricted

TO_A_FRAME = ("gi_frame", "cr_frame", "tb_frame")
OUT_OF_A_FRAME = ("f_back", "f_builtins", "f_globals", "f_locals")
ORDINARY = (
    *("f_name", "f_backup", "gi_index", "gi_running", "cr_number", "tb_size", "co_author", "ag_total"),
    *("frame", "data_frame", "my_gi_frame", "back", "builtins", "globals", "send", "close", "F_BACK"),
    *("gi_frames", "f_globals2", "ref_back", "locals", "cr_back", "f_frame", "tb_locals", "f", "gi"),
)


def error(name, line=1):
    return f'Line {line}: "{name}" is a restricted name, that is forbidden to access in RestrictedPython.'


def run(source, **names):
    """Runs restricted code. The release leaves positions in the tree that Python 3.11 will not compile."""
    errors, tree = [], ast.parse(source)
    restricted.RestrictingNodeTransformer(errors).visit(tree)
    assert not errors, source
    exec(ast.unparse(ast.fix_missing_locations(tree)), names)
    return names


def test_each_attribute_is_refused_wherever_it_stands():
    uses = (
        *("a.%s", "x = a.%s", "a.%s = 1", "del a.%s", "a . %s", "a.b.%s", "a.%s.b", "a().%s", "a[0].%s"),
        *("a.%s()", "a.%s['b']", "f(a.%s)", "f(b=a.%s)", "f(*a.%s)", "x += a.%s", "x, y = a.%s", "f'{a.%s}'"),
        *("(a.%s for b in c)", "[b for b in a.%s]", "(b for b in c).%s", "lambda: a.%s", "lambda b=a.%s: b"),
        *("def f(): yield a.%s", "class C: b = a.%s", "for a.%s in b: pass", "with a.%s as b: pass"),
        *("with b as a.%s: pass", "a.%s, b = c", "a.%s.b = 1", "a.%s[0] = 1", "del a.%s.b", "b = a.%s = c"),
        *("b[a.%s]", "b[a.%s:]", "{a.%s: b}", "{**a.%s}", "f(**a.%s)", "f'{b:{a.%s}}'", "(b := a.%s)"),
        *("[b for b in c if a.%s]", "[b for b, c in a.%s]", "for b, c in a.%s: pass", "b if a.%s else c"),
        *("def f(*, b=a.%s): pass", "def f(b: a.%s): pass", "def f() -> a.%s: pass", "class C(a.%s): pass"),
        *("assert b, a.%s", "raise b from a.%s", "while a.%s: pass", "not a.%s", "'a'.%s"),
    )
    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        for use in uses:
            result = restricted.compile_restricted_exec(use % name)
            assert (result.code, result.errors) == (None, (error(name),)), use % name


def test_another_spelling_of_the_same_name_is_refused():
    assert restricted.compile_restricted_exec("a.\uff47i_frame").errors == (error("gi_frame"),)


def test_each_use_gives_one_error_with_its_line():
    source = "def f():\n    yield g.gi_frame.f_back.f_back\n\ng = f()\nnames = g.send(None).f_builtins\n"
    expected = [error("f_back", 2), error("f_back", 2), error("gi_frame", 2), error("f_builtins", 5)]
    assert sorted(restricted.compile_restricted_exec(source).errors) == expected


def test_every_way_to_compile_refuses_them():
    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        source = f"a.{name}"
        results = (
            restricted.compile_restricted_eval(source),
            restricted.compile_restricted_exec(ast.parse(source)),
            restricted.compile_restricted_function("a", f"return {source}", "f"),
        )
        assert all(error(name) in result.errors and not result.code for result in results), name
        with pytest.raises(SyntaxError, match="is a restricted name"):
            restricted.compile_restricted(source, mode="eval")
        with pytest.raises(SyntaxError, match="is a restricted name"):
            restricted.RestrictionCapableEval(source).prepRestrictedCode()


def test_other_attributes_are_still_read_and_written_through_the_guards():
    for name in ORDINARY:
        target = SimpleNamespace()
        guards = {"_getattr_": lambda *asked: asked, "_write_": {"proxy": target}.get}
        assert run(f"a.{name} = 1\nx = a.{name}", a="proxy", **guards)["x"] == ("proxy", name)
        assert vars(target) == {name: 1}
        assert restricted.compile_restricted_eval(f"a.{name}").code, name


def test_the_same_words_are_allowed_where_they_are_no_attributes():
    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        source = f"def f({name}): return {name}\n{name} = 'a.{name}'  # a.{name}\nx = f({name}={name})"
        assert run(source)["x"] == f"a.{name}"
        assert restricted.compile_restricted_exec(f"{name} = 'a.{name}'  # a.{name}").code, name


def test_generators_still_work():
    source = "def f():\n    yield 1\n    yield from (n * 2 for n in (1, 2))\n"
    source += "g = f()\nx = [g.send(None)] + list(g)"
    assert run(source, _getattr_=restricted.safe_builtins["_getattr_"], _getiter_=iter)["x"] == [1, 2, 4]


def test_a_use_inside_a_longer_statement_gets_its_own_line():
    sources = {
        "\n@a.%s\ndef f(): pass": 2,
        "try: pass\nexcept a.%s: pass": 2,
        "x = [\n    1,\n    a.%s,\n]": 3,
        "class C:\n    def f(self):\n        if b:\n            return self.%s": 4,
    }
    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        for source, line in sources.items():
            assert restricted.compile_restricted_exec(source % name).errors == (error(name, line),), source


def test_other_errors_are_still_reported_beside_them():
    for source in ("a._b.%s", "a.%s._b", "_a.%s", "a.b__roles__.%s", "a.%s += 1", "a.%s\n_b = 1"):
        others = restricted.compile_restricted_exec(source % "plain").errors
        errors = restricted.compile_restricted_exec(source % "f_back").errors
        assert others and sorted(errors) == sorted([*others, error("f_back")]), source


def test_the_policy_still_decides():
    class Derived(restricted.RestrictingNodeTransformer):
        pass

    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        assert restricted.compile_restricted_exec(f"a.{name}", policy=Derived).errors == (error(name),)
        assert restricted.compile_restricted_exec(f"a.{name}", policy=None).code, name  # no restrictions


def test_a_name_that_differs_by_one_character_is_allowed():
    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        near = {name[:at] + extra + name[at:] for at in range(len(name) + 1) for extra in "x_\xe9"}
        near |= {name[:at] + name[at + 1 :] for at in range(len(name))} | {name.title(), name + "2"}
        for other in near:
            errors = restricted.compile_restricted_eval(f"a.{other}").errors
            assert len(errors) == (1 if other.startswith("_") else 0), other


def test_every_step_to_an_attribute_still_goes_through_its_guard():
    def guard(name, does):
        return lambda *arguments: (calls.append(name), does(*arguments))[1]

    guards = {
        "_getattr_": guard("read", getattr),
        "_getitem_": guard("item", lambda owner, key: owner[key]),
        "_write_": guard("write", lambda owner: owner),
    }
    for source, last in {"x = %s": "read", "%s = 1": "write", "del %s": "write"}.items():
        for name in ("c", "_"):
            calls, owner = [], SimpleNamespace(b=[SimpleNamespace(c=0, _=0)])
            run(source % f"a.b[0].{name}", a=owner, **guards)
            assert calls == ["read", "item", last], source


def test_the_older_refusals_keep_their_words():
    reasons = {"_b": ['starts with "_"'], "b__roles__": ['ends with "__roles__"']}
    reasons |= {"__roles__": reasons["_b"] + reasons["b__roles__"], "_f_back": reasons["_b"]}
    for name, whys in reasons.items():
        expected = tuple(f'Line 1: "{name}" is an invalid attribute name because it {why}.' for why in whys)
        for use in ("a.%s", "a.%s = 1", "del a.%s", "a.%s.c", "a.%s.c = 1"):
            assert restricted.compile_restricted_exec(use % name).errors == expected, use % name


def test_what_is_reserved_only_as_a_variable_is_still_allowed_as_an_attribute():
    for name in ("print", "printed", "exec", "eval"):
        run(f"def unused(): a.{name} = a.{name}")


def test_the_same_words_may_name_anything_else():
    uses = (
        "def %s(): pass",
        "class %s: pass",
        "import a as %s",
        "for %s in a: pass",
        "lambda *%s: 1",
        "%s.a",
    )
    for name in TO_A_FRAME + OUT_OF_A_FRAME:
        for use in (*uses, "a['%s']", "{'%s': 1}", "f'%s{a}'", "with a as %s: pass"):
            run(f"def unused():\n    {use % name}")
        assert restricted.compile_restricted_eval(f"{name}.a").used_names == {name: True}
