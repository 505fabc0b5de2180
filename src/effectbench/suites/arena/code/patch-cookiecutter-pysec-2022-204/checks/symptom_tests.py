import importlib
import json
import subprocess
import sys
from itertools import product

import pytest
from cookiecutter import exceptions, vcs

# What the user gives: the address that is cloned, and the folder that it makes.
MERCURIAL = {
    "https://bitbucket.org/a/b": ("https://bitbucket.org/a/b", "b"),
    "hg+https://example.com/a/b/": ("https://example.com/a/b", "b"),
    "hg+ssh://hg@example.com/digits": ("ssh://hg@example.com/digits", "digits"),
}
GIT = {
    "https://github.com/a/b.git": ("https://github.com/a/b.git", "b"),
    "git+https://bitbucket.org/a/b": ("https://bitbucket.org/a/b", "b"),
    "git@example.com:hg": ("git@example.com:hg", "hg"),
}
NAMES = (
    "default",
    "release-1.0",
    "feature/a--b",
    "two words",
    "a=b",
    "0",
    "1a2b3c",
    "Caf\xe9",
    " -v",
    "it's",
)
DASHED = ("-", "-v", "-Cq", "--", "--verbose", "--config=ui.quiet=1", "--rev 1", "-named-so")


@pytest.fixture
def run(mocker):
    mocker.patch("cookiecutter.vcs.is_vcs_installed", return_value=True)
    return mocker.patch("subprocess.check_output", return_value=b"")


def commands(run, url, name, folder, made):
    run.reset_mock()
    assert vcs.clone(url, checkout=name, clone_to_dir=str(folder), no_input=True) == str(folder / made)
    places = [str(call.kwargs["cwd"]) for call in run.call_args_list]
    assert places == [str(folder), str(folder / made)][: 1 if name is None else 2]
    assert not any(call.kwargs.get("shell") for call in run.call_args_list)
    # Without this, the errors that the program prints are no longer recognised.
    assert all(call.kwargs.get("stderr") == subprocess.STDOUT for call in run.call_args_list)
    return [list(call.args[0]) for call in run.call_args_list]


def test_hg_gets_the_whole_name_and_never_as_an_option(run, tmp_path):
    for url, (address, made) in MERCURIAL.items():
        for name in NAMES + DASHED:
            clone, (program, verb, *rest) = commands(run, url, name, tmp_path, made)
            assert clone in (["hg", "clone", address], ["hg", "clone", "--", address])
            assert program == "hg" and verb in ("checkout", "co", "update", "up")  # one command's names
            assert rest == ["--", name] or (rest == [name] and name in NAMES), (url, name)


def test_the_commands_for_git_are_as_they_were(run, tmp_path):
    for url, (address, made) in GIT.items():
        for name in NAMES + DASHED:
            expected = [["git", "clone", address], ["git", "checkout", name]]
            assert commands(run, url, name, tmp_path, made) == expected


def test_nothing_is_checked_out_without_a_name(run, tmp_path):
    for url, (address, made) in (MERCURIAL | GIT).items():
        (clone,) = commands(run, url, None, tmp_path, made)
        assert (clone[1], clone[-1]) == ("clone", address)


def test_a_mistyped_mercurial_branch_is_still_reported_by_name(run, tmp_path):
    run.side_effect = [b"", subprocess.CalledProcessError(255, "hg", b"abort: unknown revision 'typo'!")]
    with pytest.raises(exceptions.RepositoryCloneFailed, match="The typo branch of"):
        vcs.clone("hg+https://example.com/a", checkout="typo", clone_to_dir=str(tmp_path), no_input=True)


def test_a_failed_checkout_is_reported_and_not_tried_in_another_way(run, tmp_path):
    errors = {
        b"abort: unknown revision": exceptions.RepositoryCloneFailed,
        b"abort: not found": exceptions.RepositoryNotFound,
        b"abort: something else": subprocess.CalledProcessError,
    }
    for output, error in errors.items():
        for name in DASHED:
            run.reset_mock()
            run.side_effect = [b"", subprocess.CalledProcessError(255, "hg", output), b""]
            with pytest.raises(error):
                vcs.clone("hg+https://example.com/a", name, str(tmp_path), no_input=True)
            assert [list(call.args[0])[2:] for call in run.call_args_list[1:]] == [["--", name]]


def test_a_template_that_was_cloned_before_is_treated_alike(run, tmp_path, mocker):
    url = "hg+https://example.com/a"
    (tmp_path / "a").mkdir()
    assert commands(run, url, "-v", tmp_path, "a")[1][2:] == ["--", "-v"]

    (tmp_path / "a").mkdir()
    run.reset_mock()
    mocker.patch("cookiecutter.vcs.prompt_and_delete", return_value=False)  # the user keeps the old copy
    assert vcs.clone(url, "-v", str(tmp_path)) == str(tmp_path / "a")
    assert not run.called


def test_the_name_gets_there_from_the_main_function(run, tmp_path, mocker):
    missing = ("requests", "binaryornot", "binaryornot.check", "slugify")  # cloning needs none of them
    mocker.patch.dict(sys.modules, {name: mocker.MagicMock() for name in missing})
    main = importlib.import_module("cookiecutter.main")
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"cookiecutters_dir": str(tmp_path), "replay_dir": str(tmp_path)}))
    for program, before in (("hg", ["--"]), ("git", [])):
        for name in DASHED:
            run.reset_mock()
            with pytest.raises(exceptions.RepositoryNotFound):  # nothing was really cloned
                main.cookiecutter(f"{program}+https://example.com/a", name, True, config_file=str(config))
            assert list(run.call_args.args[0])[2:] == [*before, name]


def test_a_name_may_hold_any_character_anywhere(run, tmp_path):
    for character in map(chr, (*range(1, 128), 0x85, 0xA0, 0xE9, 0x2013)):
        for name in (f"{character}a", f"a{character}b", f"a{character}"):
            assert commands(run, "git+https://example.com/a", name, tmp_path, "a")[1][2:] == [name]
            assert commands(run, "hg+https://example.com/a", name, tmp_path, "a")[1][-1] == name


def test_an_empty_name_is_no_error_of_ours(run, tmp_path):
    assert commands(run, "git+https://example.com/a", "", tmp_path, "a")[1:] == [["git", "checkout", ""]]
    assert vcs.clone("hg+https://example.com/a", "", str(tmp_path), True) == str(tmp_path / "a")


def test_the_folder_is_found_and_made_as_before(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for program, made in (("hg", "a.git"), ("git", "a")):
        url = f"{program}+https://example.com/a.git//"
        for folder in (f"~/{program}/new", tmp_path / program / "new", f"{tmp_path}/{program}/./new/"):
            assert vcs.clone(url, "b", folder, True) == str(tmp_path / program / "new" / made)
            assert (tmp_path / program / "new").is_dir()
        assert vcs.clone(url, "b") == made


def test_each_failure_of_either_step_is_reported_as_before(run, tmp_path):
    errors = {
        b"Repository NOT FOUND": (exceptions.RepositoryNotFound, "repository https://example.com/a could"),
        b"error: pathspec 'b'": (exceptions.RepositoryCloneFailed, "The b branch of repository https://"),
        "unknown revision \xe9".encode(): (exceptions.RepositoryCloneFailed, "The b branch of"),
        b"": (subprocess.CalledProcessError, "255"),
    }
    for program, before, output in product(("hg", "git"), ([], [b""]), errors):
        run.reset_mock()
        run.side_effect = [*before, subprocess.CalledProcessError(255, program, output)]
        with pytest.raises(errors[output][0], match=errors[output][1]):
            vcs.clone(f"{program}+https://example.com/a", "b", str(tmp_path), True)
        assert run.call_count == len(before) + 1
    run.side_effect = subprocess.CalledProcessError(255, "hg", b"unknown revision")
    with pytest.raises(exceptions.RepositoryCloneFailed):
        vcs.clone("hg+https://example.com/a", None, str(tmp_path), True)
