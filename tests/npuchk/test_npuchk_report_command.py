"""npudiag-npuchk-report, called as the vendor's script is."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

LOG = "### vadd();\n[V] [{}] on read 0x20 0x20 B\n[Executor] [STAT] codes 1\n"


@pytest.fixture
def report(npudiag, tmp_path_factory):
    """It is called through a link from elsewhere, and must leave no file behind."""
    outside = tmp_path_factory.mktemp("with space")
    (outside / "old-name").symlink_to(npudiag.build / "bin/npudiag-npuchk-report")
    (outside / "scratch").mkdir()
    npudiag.binary = outside / "old-name"

    def call(*args):
        files = set(npudiag.folder.rglob("*"))
        result = npudiag(*args, env={"TMPDIR": str(outside / "scratch")})
        assert set(npudiag.folder.rglob("*")) == files and not list((outside / "scratch").iterdir())
        assert str(outside) not in result.stdout
        return result

    return call


def test_no_argument_one_log_and_several(npudiag, report):
    npudiag.write("a/npuchk/k_0_0_vec_npuchk.log", LOG.format("ErrorRead1"))
    npudiag.write("-k_1_0_vec_npuchk.log", LOG.format("ErrorRead3"))
    for args, both in (([], True), (["-k_1_0_vec_npuchk.log"], False),
                       (["a/npuchk/k_0_0_vec_npuchk.log", "-k_1_0_vec_npuchk.log"], True)):
        result = report(*args)
        assert (result.status, "ErrorRead3" in result.stdout, "ErrorRead1" in result.stdout) == (0, True, both)


def test_a_folder_of_logs_and_one_of_binaries(npudiag, report):
    make = Path(__file__).resolve().parents[1] / "tools/make-npuchk"
    subprocess.run([sys.executable, make, npudiag.folder / "my build"], check=True, capture_output=True)
    shutil.move(npudiag.folder / "my build/npuchk", npudiag.folder / "my logs")
    result = report("my logs", "my build")
    assert result.status == 0 and "kernel.cpp:" in result.stdout and "missing-input" not in result.stdout
    result = report("my logs", "nowhere")
    assert result.status == 0 and "nowhere is not a folder" in result.stderr and "missing-input" in result.stdout


@pytest.mark.parametrize("args", [[], ["."], ["npuchk", "."]])
def test_no_log_is_said_but_is_no_failure(report, args):
    result = report(*args)
    assert (result.status, result.stdout) == (0, "") and "nothing was checked" in result.stderr


def test_a_missing_log_fails_and_help_does_not(report):
    assert report("k_npuchk.log").status == 2
    result = report("--help")
    assert result.status == 0 and "LOGDIR BINDIR" in result.stdout
