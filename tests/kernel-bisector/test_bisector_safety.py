"""Whatever stops the bisector, no file is changed and no process is left."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from bisector_rig import Rig

OLD = "no-work-path,no-config-path"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start(npudiag, rig, out):
    return subprocess.Popen([npudiag.binary, *map(str, rig.arguments("--confirm", 1, "--output", out))],
                            cwd=npudiag.folder, env=npudiag.env | rig.env, stdout=subprocess.DEVNULL)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("scenario, name", [(OLD, "INT"), ("framework", "TERM"), (OLD, "KILL")])
def test_a_signal_in_mid_search(npudiag, scenario, name):
    rig = Rig(npudiag, scenario, "--ran")
    status = rig.tool("interrupt", "--at", 4, "--signal", name, "--command", npudiag.binary, *rig.arguments())
    if name == "KILL":
        assert npudiag.json("run", "kernel-bisector", "--run-path", rig.run, "--restore").status == 0
    else:
        assert status == "130"
    rig.tool("verify")


def test_a_killed_worker_is_undone_and_later_edits_are_kept_aside(npudiag):
    rig = Rig(npudiag, OLD, "--ran")
    rig.test = f"echo $PPID $$ > ../state/pids; exec {rig.test}"
    (rig.path / "state/pause").write_text("4")
    host = start(npudiag, rig, "killed")
    wait_for((rig.path / "state/paused").exists)
    worker, test = map(int, (rig.path / "state/pids").read_text().split())
    os.kill(worker, signal.SIGKILL)
    assert host.wait(60) == 3
    wait_for(lambda: not is_alive(test))
    kernel = rig.run / "kernel_aicore" / rig.truth["kernel_file"]
    kernel.write_text("a later edit")

    result = npudiag.json("run", "kernel-bisector", "--run-path", rig.run, "--restore")
    assert result.status == 0
    assert str(kernel) in result.findings("recovered")[0]["facts"]["files"]
    assert next(result.out.rglob(kernel.name)).read_text() == "a later edit"
    rig.tool("verify")
    again = npudiag.json("run", "kernel-bisector", "--run-path", rig.run, "--restore")
    assert (again.status, again.findings()) == (0, [])


def test_two_runs_in_one_folder_take_turns(npudiag):
    rig = Rig(npudiag, "no-work-path,pc", "--ran")
    other = start(npudiag, rig, "other")
    result = npudiag.json(*rig.arguments("--confirm", 1), env=rig.env)
    assert other.wait(120) == 1
    rig.check_answer(result)
    rig.tool("verify")


def test_a_timeout_ends_processes_that_left_the_group(npudiag):
    rig = Rig(npudiag)
    rig.test = "setsid sleep 60 & echo $! >> ../state/pids; sleep 60"
    [finding] = rig.search("--test-timeout", 0.3).findings()
    assert (finding["rule"], finding["advice"]) == ("inconclusive", "Raise --test-timeout.")
    pids = (rig.path / "state/pids").read_text().split()
    assert pids and not any(is_alive(pid) for pid in pids)


def test_the_test_inherits_no_ignored_signal_and_no_limit(npudiag):
    rig = Rig(npudiag)
    rig.test = "ulimit -v; ulimit -d; exec grep -E '^Sig(Ign|Blk)' /proc/self/status"
    limits = subprocess.run("ulimit -v; ulimit -d", shell=True, capture_output=True, text=True, check=True).stdout
    said = (rig.search("--confirm", 1).out / "kernel-bisector/runs/001.stdout").read_text()
    assert said.startswith(limits)
    standard_signals = 0x7FFFFFFF
    assert [int(line.split()[1], 16) & standard_signals for line in said.splitlines()[2:]] == [0, 0]


def test_analyze_starts_nothing_whatever_the_configuration_says(npudiag):
    npudiag.write("in/device-0/device-1_1.log", "LUid{0,0,0,1,3},LActStart{4}\n")
    npudiag.json("analyze", "in", "-p", "kernel-bisector", "-s", "kernel-bisector.test-cmd=touch ran",
                 env={"TILEFWK_CONFIG_PATH": str(npudiag.write("config.json", "{}"))})
    assert not (npudiag.folder / "ran").exists()


@pytest.mark.parametrize("arguments, named", [
    (["--test-cmd", "true", "--run-path", "missing"], "--run-path"),
    (["--test-cmd", "true", "--pypto-path", "missing"], "--pypto-path"),
    (["--test-cmd", "true", "--cce-file", "missing"], "--cce-file"),
    (["--test-cmd", "true", "--confirm", "0"], "--confirm"),
    (["--test-cmd", "true", "--test-timeout", "0"], "--test-timeout"),
    (["--test-cmd", "true", "--error-pattern", "("], "--error-pattern"),
    (["--cce-file", "k.cpp"], "--test-cmd"),
    (["--cce-line", "1"], "--cce-file"),
    (["--cce-file", "k.cpp", "--cce-line", "3"], "2 lines"),
    (["--cce-file", "k.cpp", "--cce-line", "0"], "--cce-line"),
])
def test_wrong_calls(npudiag, arguments, named):
    npudiag.write("k.cpp", "void f() {\n}\n")
    result = npudiag("run", "kernel-bisector", *arguments)
    assert result.status == 2
    assert named in result.stderr
