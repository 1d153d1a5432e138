"""`npudiag plugins new`: the project builds with no flags, passes its tests and reports its sample."""

import subprocess

import pytest


def shell(npudiag, script):
    return subprocess.run(["bash", "-ec", script], cwd=npudiag.folder / "my-plugin", env=npudiag.env, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)


@pytest.mark.parametrize("flags, source", [(["--lang", "c"], "plugin.c"), ([], "plugin.cpp")])
def test_the_project_works(npudiag, flags, source):
    assert npudiag("plugins", "new", "my-plugin", *flags).status == 0
    assert [path.name for path in npudiag.folder.glob("my-plugin/plugin.*")] == [source]
    built = shell(npudiag, "cmake -S . -B build; cmake --build build; ctest --test-dir build --output-on-failure")
    assert built.returncode == 0 and "0 tests failed out of 2" in built.stdout, built.stdout
    assert "warning" not in built.stdout.lower()

    result = npudiag.json("analyze", "my-plugin/sample", "--plugin-dir", "my-plugin/build", "-p", "my-plugin")
    assert [(finding["analyzer"], finding["rule"]) for finding in result.findings()] == [("my-plugin", "link-down")]

    npudiag.write("my-plugin/sample/other.log", "link down\n")
    unexpected = shell(npudiag, "ctest --test-dir build --output-on-failure -R findings")
    assert unexpected.returncode != 0 and "other.log:1: link-down" in unexpected.stdout


@pytest.mark.parametrize("arguments, error", [
    ([], "needs one NAME"),
    (["../escape"], "cannot name an analyzer"),
    (["Upper"], "lower-case"),
    (["test"], "is taken"),
    (["fine", "--lang", "rust"], "--lang"),
])
def test_a_wrong_call_writes_nothing(npudiag, arguments, error):
    result = npudiag("plugins", "new", *arguments)
    assert result.status == 2 and error in result.stderr
    assert list(npudiag.folder.iterdir()) == []


def test_a_folder_that_exists_is_left_alone(npudiag):
    mine = npudiag.write("mine/plugin.cpp", "my work")
    result = npudiag("plugins", "new", "mine")
    assert result.status == 2 and "it exists" in result.stderr
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "my work")
