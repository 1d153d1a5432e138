"""Faults of the machine: nothing is left running, and nothing half done looks complete."""

import contextlib
import fcntl
import json
import os
import random
import resource
import signal
import sqlite3
import struct
import subprocess
import time

import pytest
from host_support import folder_flags, is_alive, plugin_flags, probe, rogue_pids, start, wait_until


def start_rogue(npudiag, how, *flags, pass_fds=()):
    process = start(npudiag, "run", "rogue", *folder_flags(npudiag, "rogue"), "--how", how, "-o", "out", *flags, "-",
                    pass_fds=pass_fds)
    process.stdin.write(b"a paste\n")
    process.stdin.close()
    wait_until(lambda: rogue_pids(npudiag))
    return process


def stored_report(npudiag):
    result = npudiag("report", "out", "-f", "json")
    return result.status, json.loads(result.stdout)


def holds_a_run(path):
    try:
        with contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            return database.execute("SELECT * FROM run").fetchone() is not None
    except sqlite3.DatabaseError:
        return False


@pytest.mark.parametrize("how, number", [("polite", signal.SIGINT), ("hang", signal.SIGTERM)])
def test_an_interrupt_gives_130_and_an_unfinished_run(npudiag, how, number):
    with start_rogue(npudiag, how) as process:
        process.send_signal(number)
        assert process.wait(60) == 130
    assert not is_alive(rogue_pids(npudiag)[0])
    assert (npudiag.folder / "pids.cleaned").exists() == (how == "polite")
    assert not (npudiag.folder / "out/.scratch").exists()
    status, report = stored_report(npudiag)
    assert (status, report["finished"], len(report["findings"])) == (130, False, 1)
    assert report["verdict"].startswith("This run is unfinished")


def test_after_sigkill_no_worker_or_scratch_is_left_and_report_says_so(npudiag):
    with start_rogue(npudiag, "hang") as process:
        wait_until(lambda: stored_report(npudiag)[1]["findings"])
        assert (npudiag.folder / "out/.scratch").exists()
        process.kill()
    wait_until(lambda: not is_alive(rogue_pids(npudiag)[0]) and not (npudiag.folder / "out/.scratch").exists())
    status, report = stored_report(npudiag)
    assert (status, report["finished"], report["analyzers"][0]["status"]) == (3, False, "failed")
    assert report["verdict"].startswith("This run is unfinished")


def test_active_work_may_clean_up_after_the_host_is_killed(npudiag):
    with start_rogue(npudiag, "polite", "--active") as process:
        process.kill()
    wait_until(lambda: not is_alive(rogue_pids(npudiag)[0]))
    assert (npudiag.folder / "pids.cleaned").exists()


def test_an_interrupt_while_waiting_for_a_paste_leaves_nothing(npudiag):
    with start(npudiag, "analyze", *plugin_flags(npudiag, "probe"), "-o", "out", "-") as process:
        wait_until(lambda: list(npudiag.folder.glob("out/.scratch/*/*")))
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert os.listdir(npudiag.folder) == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_signal_at_any_moment_gives_the_whole_report_or_says_it_is_not(npudiag, number):
    npudiag.write("a.log", "BOOM\n" * 1500)
    began = time.monotonic()
    whole = probe(npudiag, "a.log").stdout
    duration_s = time.monotonic() - began
    moments = random.Random(int(number))
    for attempt in range(10):
        out = f"stopped-{attempt}"
        with start(npudiag, "analyze", *plugin_flags(npudiag, "probe"), "-o", out, "a.log") as process:
            # So that not all can come before there is a run to report.
            if attempt % 2:
                wait_until(lambda: holds_a_run(npudiag.folder / out / "run.db"))
            time.sleep(moments.uniform(0, duration_s / (1 + attempt % 2)))
            process.send_signal(number)
            process.communicate()
        again = npudiag("report", out, "-f", "json")
        if again.status == 1:
            assert again.stdout == whole
        elif again.status == 2:
            assert attempt % 2 == 0 and not holds_a_run(npudiag.folder / out / "run.db"), again.stderr
        else:
            assert again.status in (3, 130) and "unfinished" in json.loads(again.stdout)["verdict"]


def test_a_full_disk_is_named_and_the_run_does_not_look_complete(npudiag):
    npudiag.write("a.log", "BOOM\n" * 20000)
    done = subprocess.run(
        [npudiag.binary, "analyze", *plugin_flags(npudiag, "probe"), "-o", "out", "a.log"],
        cwd=npudiag.folder,
        env=npudiag.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    )
    assert (done.returncode, done.stdout) == (3, "") and "out/run.db: " in done.stderr
    assert stored_report(npudiag)[1]["verdict"].startswith("This run is unfinished")


def test_a_closed_pipe_is_no_error_and_a_full_device_is(npudiag):
    out = probe(npudiag, npudiag.write("a.log", "BOOM\n" * 2000)).out
    with start(npudiag, "report", out, "-f", "json") as process:
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (1, b"")
    with open("/dev/full", "wb") as full:
        done = subprocess.run([npudiag.binary, "report", out], stdout=full, stderr=subprocess.PIPE, env=npudiag.env)
    assert done.returncode == 3 and b"cannot write to standard output: No space left" in done.stderr


def test_in_a_read_only_folder_the_run_is_stored_elsewhere(npudiag):
    command = [npudiag.binary, "analyze", *plugin_flags(npudiag, "probe"), npudiag.write("a.log", "BOOM\n")]
    env = npudiag.env | {"TMPDIR": str(npudiag.folder)}
    done = subprocess.run(command, cwd="/proc", env=env, capture_output=True, text=True)
    (stored,) = npudiag.folder.glob("npudiag_*/run.db")
    assert done.returncode == 1 and str(stored.parent) in done.stderr


NO_LOCKS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
int fcntl64(int file, int command, void* argument) {
    if (command == GETLK || command == SETLK) return errno = REFUSAL, -1;
    return ((int (*)(int, int, void*))dlsym(RTLD_NEXT, "fcntl64"))(file, command, argument);
}
int fcntl(int file, int command, void* argument) { return fcntl64(file, command, argument); }
"""


@pytest.mark.parametrize("refusal", ["ENOSYS", "ENOLCK"])
def test_a_run_is_stored_and_read_on_a_file_system_without_locks(npudiag, refusal):
    macros = [f"-DREFUSAL={refusal}", f"-DGETLK={fcntl.F_GETLK}", f"-DSETLK={fcntl.F_SETLK}"]
    library = npudiag.folder / "no-locks.so"
    subprocess.run(["cc", "-shared", "-fPIC", *macros, npudiag.write("a.c", NO_LOCKS), "-o", library], check=True)
    env = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}
    result = probe(npudiag, npudiag.write("a.log", "BOOM\n"), env=env)
    assert len(result.findings("word")) == 1
    assert "BOOM" in npudiag("report", result.out, env=env).stdout


def test_a_reader_leaves_the_open_transaction_of_another_machine_alone(npudiag):
    done = probe(npudiag, npudiag.write("a.log", "BOOM\n" * 500))
    # A writer whose locks cannot be seen, and whose changes have reached the file.
    writer = sqlite3.connect(f"file:{done.out}/run.db?nolock=1", uri=True)
    writer.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE findings SET message = 'changed'")
    before = {file.name: file.read_bytes() for file in done.out.iterdir()}
    assert b"changed" in before["run.db"] and "run.db-journal" in before
    assert npudiag("report", done.out, "-f", "json").stdout == done.stdout
    assert {file.name: file.read_bytes() for file in done.out.iterdir()} == before
    writer.close()


def test_a_worker_does_not_keep_the_store_open_however_many_files_the_caller_left_open(npudiag):
    with contextlib.ExitStack() as stack:
        for _ in range(400):
            stack.enter_context(open(os.devnull))
        left_open = [number for number in range(3, 400) if os.path.exists(f"/proc/self/fd/{number}")]
        process = stack.enter_context(start_rogue(npudiag, "hang", pass_fds=left_open))
        stack.callback(process.kill)
        held = {file.name: os.readlink(file.path) for file in os.scandir(f"/proc/{rogue_pids(npudiag)[0]}/fd")}
    assert held["399"] == os.devnull and not [path for path in held.values() if "run.db" in path]


def test_a_run_waits_for_a_reader_of_its_store(npudiag):
    with start(npudiag, "analyze", *plugin_flags(npudiag, "probe"), "-o", "out", "-") as process:
        wait_until(lambda: holds_a_run(npudiag.folder / "out/run.db"))
        reader = sqlite3.connect(npudiag.folder / "out/run.db")
        reader.executescript("BEGIN; SELECT * FROM run")
        process.stdin.write(b"BOOM\n")
        process.stdin.close()
        assert any(b"waiting for another program" in line for line in process.stderr)
        reader.close()
        assert b"BOOM" in process.stdout.read() and process.wait(60) == 1


def test_a_journal_from_elsewhere_cannot_delete_a_file(npudiag):
    log = npudiag.write("in/a.log", "BOOM\n")
    npudiag("analyze", *plugin_flags(npudiag, "probe"), log, "-o", "in/run")
    mine = npudiag.write("mine.txt", "mine")
    name = bytes(mine)
    super_journal = name + struct.pack(">II", len(name), sum(name)) + bytes.fromhex("d9d505f920a163d7")
    npudiag.write("in/run/run.db-journal", b"x" * 512 + super_journal)
    assert len(probe(npudiag, "in").findings("word")) == 1
    report = npudiag("report", "in/run")
    assert report.status == 2 and "run.db-journal was not written by npudiag" in report.stderr
    assert mine.read_text() == "mine"


def test_runs_of_one_second_get_a_folder_each(npudiag):
    npudiag.write("a.log", "BOOM\n")
    runs = [start(npudiag, "analyze", *plugin_flags(npudiag, "probe"), "a.log") for _ in range(4)]
    for run in runs:
        run.communicate()
    assert [run.returncode for run in runs] == [1] * 4
    assert len(list(npudiag.folder.glob("npudiag_*/run.db"))) == 4
