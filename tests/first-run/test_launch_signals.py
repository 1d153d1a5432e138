"""`launch`: each signal reaches the job once, and the job's end is ours."""

import os
import select
import shlex
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from made_machine import MADE_JOB, job_folders, needs_root, python, start, state_of, wait_until

# Prints each signal as it comes, until SIGRTMAX, which is sent last and delivered last.
LISTENER = """
import os, signal
wanted = signal.valid_signals()
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(os.getpid())
while (got := signal.sigwait(wanted)) != signal.SIGRTMAX:
    print(int(got))
"""


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def to_launch(pid, number):
    os.kill(pid, number)


def to_each_as_a_scheduler_does(pid, number):
    for one in [pid, *children_of(pid)]:
        os.kill(one, number)


@pytest.mark.parametrize("send", [to_launch, os.killpg, to_each_as_a_scheduler_does])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGRTMIN])
def test_a_signal_reaches_the_job_once(npudiag, send, number):
    with start(npudiag, "launch", "--", *python(LISTENER), start_new_session=True) as process:
        process.stdout.readline()
        send(process.pid, number)
        assert int(process.stdout.readline()) == number
        process.send_signal(signal.SIGRTMAX)
        assert process.communicate(timeout=60) == (b"", b"") and process.returncode == 0


def test_a_signal_to_the_group_reaches_a_job_that_has_made_its_own(npudiag):
    with start(npudiag, "launch", "--", *python("import os; os.setpgrp()" + LISTENER), start_new_session=True) as job:
        job.stdout.readline()
        os.killpg(job.pid, signal.SIGINT)
        assert int(job.stdout.readline()) == signal.SIGINT
        job.send_signal(signal.SIGRTMAX)


def test_only_launch_bears_our_name(npudiag):
    with start(npudiag, "launch", "--", "sh", "-c", "echo; read _; true") as process:
        process.stdout.readline()
        for child in children_of(process.pid):
            assert not any(b"npudiag" in Path(f"/proc/{child}/{name}").read_bytes() for name in ("cmdline", "comm"))


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_we_die_of_the_jobs_signal(npudiag, number):
    code = f"import os, signal; signal.signal(2, signal.SIG_DFL); os.kill(os.getpid(), {number})"
    result = npudiag("launch", "--", *python(code))
    assert result.status == -number and f"died of signal {int(number)}" in result.stderr


def test_a_script_that_ends_its_own_group_is_diagnosed(npudiag):
    with start(npudiag, "launch", "--", "sh", "-c", "trap '' TERM; kill 0; exit 3", start_new_session=True) as process:
        assert b"error[job-failed]" in process.stderr.read() and process.wait() == 3


@pytest.mark.parametrize("prepare", ["", "signal(SIGHUP, SIG_IGN); signal(SIGCHLD, SIG_IGN); pthread_sigmask(0, [10])"])
def test_the_job_inherits_what_we_did(npudiag, prepare):
    def state(*before):
        code = f"import os, sys; from signal import *; signal(13, SIG_DFL); {prepare}\n"
        code += "os.execvp(sys.argv[1], sys.argv[1:])"
        command = [*python(code), *before, "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
        return subprocess.run(command, env=npudiag.env, capture_output=True, check=True).stdout

    assert state(npudiag.binary, "launch") == state()


def test_sigkill_reaches_the_job(npudiag):
    with start(npudiag, "launch", "--", *python(LISTENER)) as process:
        job = int(process.stdout.readline())
        process.kill()
        wait_until(lambda: state_of(job) in "ZX")
        assert process.stdout.read() == b""


def kill_the_relay(launch, when_idle=True):
    def relays():
        return [pid for pid in children_of(launch.pid) if Path(f"/proc/{pid}/comm").read_text() == "job-output\n"]

    (relay,) = relays()
    if when_idle:
        wait_until(lambda: all(state_of(int(task.name)) == "S" for task in Path(f"/proc/{relay}/task").iterdir()))
    os.kill(relay, signal.SIGKILL)
    wait_until(lambda: state_of(relay) == "X" and relays())


def test_the_job_outlives_killed_relays_and_is_still_diagnosed(npudiag):
    script = 'while read line; do echo "$line"; done; "$@"'
    with start(npudiag, "launch", "--", "sh", "-c", script, "sh", *MADE_JOB, "crash", bufsize=0) as process:
        for line in (b"one\n", b"two\n", b"three\n"):
            process.stdin.write(line)
            assert process.stdout.readline() == line
            kill_the_relay(process)
        out, errors = process.communicate(timeout=120)
    assert (process.returncode, out) == (1, b"step 1\n") and b"Index 512" in errors and b"missing, as" not in errors


def test_a_relay_that_is_killed_with_output_in_hand_loses_none(npudiag):
    with start(npudiag, "launch", "--", "seq", "200000") as process:
        process.stdout.peek(1)
        wait_until(lambda: all(state_of(child) == "S" for child in children_of(process.pid)))
        kill_the_relay(process)
        out, errors = process.stdout.read(), process.stderr.read()
    assert process.returncode == 0 and out.split() == [b"%d" % n for n in range(1, 200001)]
    assert all(b"may stand twice" in line for line in errors.splitlines())


def test_a_job_whose_output_just_fits_the_pipe_ends_before_anybody_reads(npudiag):
    job = "import os, time\nfor _ in range(62): os.write(1, b'x' * 1023 + b'\\n'); time.sleep(0.002)"
    with start(npudiag, "launch", "--", *python(job)) as process:
        assert process.wait(60) == 0 and len(process.stdout.read()) == 62 * 1024


def test_what_a_killed_relay_had_kept_is_diagnosed(npudiag):
    script = "echo Traceback; printf 'ValueError: odd'; read line; echo ' width'; exit 1"
    with start(npudiag, "launch", "--", "sh", "-c", script, bufsize=0) as process:
        assert process.stdout.readline() == b"Traceback\n" and process.stdout.read(99) == b"ValueError: odd"
        kill_the_relay(process)
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and b"ValueError: odd width" in errors


def test_relays_that_are_killed_at_any_moment_lose_no_line(npudiag):
    script = 'i=0; while [ ! -e stop ]; do seq $i $((i + 49999)); i=$((i + 50000)); done; echo $i >stop'
    with start(npudiag, "launch", "--", "sh", "-c", script) as process, ThreadPoolExecutor() as pool:
        process.stdout.peek(1)
        out = pool.submit(process.stdout.read)
        for _ in range(30):
            kill_the_relay(process, when_idle=False)
        npudiag.write("stop", "")
        lines, status, errors = out.result(120).split(), process.wait(60), process.stderr.read()
    wanted = [b"%d" % number for number in range(int((npudiag.folder / "stop").read_text()))]
    assert status == 0 and set(wanted) <= set(lines)
    assert lines == wanted or b"may stand twice" in errors


def test_a_kill_that_may_have_repeated_output_is_told(npudiag):
    # A socket that nobody reads holds the relay in its write.
    ours, theirs = socket.socketpair()
    with ours, subprocess.Popen([npudiag.binary, "launch", "--", "seq", "300000"], cwd=npudiag.folder, env=npudiag.env,
                                stdout=theirs, stderr=subprocess.PIPE) as process:
        theirs.close()
        ours.recv(1, socket.MSG_PEEK)
        wait_until(lambda: all(state_of(child) == "S" for child in children_of(process.pid)))
        kill_the_relay(process)
        lines = set(ours.makefile("rb").read().split())
        assert b"may stand twice" in process.stderr.read()
    assert process.returncode == 0 and all(b"%d" % number in lines for number in range(1, 300001))


def test_a_job_that_is_stopped_and_continued_by_itself_does_not_stop_us(npudiag):
    with start(npudiag, "launch", "--", "sh", "-c", "echo $$; kill -STOP $$") as process:
        job = int(process.stdout.readline())
        wait_until(lambda: state_of(job) == "T")
        os.kill(job, signal.SIGCONT)
        assert process.wait(60) == 0


def test_a_stop_that_is_undone_at_once_stalls_nothing(npudiag):
    # In a group of its own that is no orphan, as those ignore SIGTSTP.
    with start(npudiag, "launch", "--", "cat", preexec_fn=os.setpgrp) as process:
        try:
            for pause_s in (0, 0.005, 0.01, 0.02, 0.1):
                process.stdin.write(b"on\n")
                process.stdin.flush()
                assert select.select([process.stdout], [], [], 20)[0] and process.stdout.readline() == b"on\n"
                os.killpg(process.pid, signal.SIGTSTP)
                time.sleep(pause_s)
                os.killpg(process.pid, signal.SIGCONT)
                time.sleep(0.2)
            assert process.communicate(b"end\n", timeout=20) == (b"end\n", b"")
        finally:
            process.kill()


def stop_after_a_crash(npudiag, *options):
    script = '"$@" 2>&1; echo on; read _'
    with start(npudiag, "launch", *options, "--", "sh", "-c", script, "sh", *MADE_JOB, "crash") as job:
        while job.stdout.readline() != b"on\n":
            pass
        job.terminate()
        assert job.wait(60) == -signal.SIGTERM
        return job.stderr.read().decode()


def test_a_job_that_is_asked_to_end_gets_one_line(npudiag):
    (line,) = stop_after_a_crash(npudiag).splitlines()
    assert not list(job_folders(npudiag)[0].glob("*/run.db"))
    command = shlex.split(line.split("To diagnose it: npudiag ")[1])
    assert "Index 512" in npudiag.json(*command).report["verdict"]


def test_with_an_output_folder_it_is_stored_for_a_merge(npudiag):
    assert "Index 512" in stop_after_a_crash(npudiag, "-o", "out") and (npudiag.folder / "out/run.db").exists()


@needs_root
def test_as_the_first_process_of_a_container(npudiag):
    container = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if subprocess.run([*container, "true"], check=False).returncode != 0:
        pytest.skip("needs the right to make namespaces")
    script = "(true &); sleep 0.5; grep -l zombie /proc/*/status; seq 100000; kill -ABRT $$"
    command = [*container, npudiag.binary, "launch", "--", "sh", "-c", script]
    done = subprocess.run(command, cwd=npudiag.folder, env=npudiag.env, capture_output=True, text=True, check=False)
    assert done.returncode == 134 and done.stdout.split() == [str(i) for i in range(1, 100001)]
    assert "died of signal 6" in done.stderr
