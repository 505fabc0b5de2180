import subprocess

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
NAMES = ("default", "release-1.0", "feature/a--b", "two words", "a=b", "0", "1a2b3c")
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
