"""A job that is run again, with the same pids, device or console, is a new job. All input is made."""

import os
from datetime import datetime, timedelta

import pytest
from made_jobs import DAY, HOUR, MARCH, MINUTE, Process, fail, job, stamp

SECOND = timedelta(seconds=1)
OOM = "RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB"
KERNEL = "RuntimeError: ACL stream synchronize failed, error code:507015"
TAKES_DEVICE = "successfully execute aclrtSetDevice, deviceId = 0"
NPUCHK = "in/npuchk/add_0_0_vec_npuchk.log", "### vadd\n[V] [ErrorWrite2] out of range\n"


def story(result):
    """Whether each job failed, and the errors of the report."""
    return ([one["failed"] for one in result.report["jobs"]],
            [one["rule"] for one in result.findings() if one["severity"] == "error"])


def traceback(error, prefix=""):
    lines = "Traceback (most recent call last):", '  File "/app/train.py", line 9, in <module>', "    main()", error
    return "".join(f"{prefix}{line}\n" for line in lines)


def dies(error, pid, time, rank=-1):
    return (f"{traceback(error)}[ERROR] {stamp(time)[:19]} (PID:{pid}, Device:0, RankID:{rank}) "
            "ERR99999 UNKNOWN application exception\n")


def said(time, words):
    return f"{time:%F %T},204 INFO {words}\n"


def plogs(npudiag, pattern="plog-*"):
    return sorted(npudiag.folder.glob(f"in/**/{pattern}"))


@pytest.mark.parametrize("gap", [MINUTE, 3 * HOUR, 7 * DAY])
@pytest.mark.parametrize("old_is_quiet, new_is_quiet", [(True, True), (True, False), (False, True)])
def test_one_pid_with_no_start_line(npudiag, gap, old_is_quiet, new_is_quiet):
    Process(npudiag, 77, MARCH - HOUR, quiet=old_is_quiet).crashes(MARCH)
    Process(npudiag, 77, MARCH + gap, quiet=new_is_quiet).runs_out_of_memory(MARCH + gap + SECOND)
    assert story(npudiag.json("analyze", "in")) == ([True, True], ["device-oom"])


def test_a_bundle_takes_only_the_last_run_of_a_pid(npudiag):
    Process(npudiag, 77, MARCH, quiet=True).crashes(MARCH)
    Process(npudiag, 77, MARCH, quiet=True).runs_out_of_memory(MARCH + 3 * MINUTE)
    assert npudiag("bundle", npudiag.json("analyze", "in").out, "-o", "b.tar.gz").status == 0
    assert story(npudiag.json("analyze", "b.tar.gz")) == ([True], ["device-oom"])


def test_a_full_plog_goes_on_in_the_next(npudiag):
    first = Process(npudiag, 77, MARCH, quiet=True).log("WARNING", MARCH, "x" * 1_000_000).crashes(MARCH)
    first.files.clear()
    first.runs_out_of_memory(MARCH + 3 * MINUTE)
    assert story(npudiag.json("analyze", "in")) == ([True], ["aicore-error"])


@pytest.mark.parametrize("pid", [77, 78])
def test_a_healthy_rerun_with_no_start_line(npudiag, pid):
    Process(npudiag, 77, MARCH, quiet=True).log("INFO", MARCH, TAKES_DEVICE).crashes(MARCH + MINUTE)
    Process(npudiag, pid, MARCH, quiet=True).log("INFO", MARCH + 3 * MINUTE, TAKES_DEVICE)
    assert story(npudiag.json("analyze", "in")) == ([True, False], [])


def test_two_containers_of_one_job_share_a_pid(npudiag):
    Process(npudiag, 77, MARCH, quiet=True).crashes(MARCH)
    Process(npudiag, 77, MARCH, quiet=True).log("ERROR", MARCH + 30 * MINUTE,
                                                "EI0002: The wait execution of the Notify register times out.")
    failed, errors = story(npudiag.json("analyze", "in"))
    assert (failed, errors[0]) == ([True], "aicore-error")


@pytest.mark.parametrize("first_pid", [100, 200])
def test_a_rerun_of_many_ranks_with_only_their_errors(npudiag, first_pid):
    fail(job(npudiag, MARCH), 0, MARCH + MINUTE, "OldKernel")
    fail(job(npudiag, MARCH + 3 * HOUR, first_pid), 1, MARCH + 3 * HOUR + MINUTE, "NewKernel")
    for plog in plogs(npudiag, "run/plog/*"):
        plog.unlink()
    result = npudiag.json("analyze", "in")
    assert story(result)[0] == [True, True] and "NewKernel" in result.report["verdict"]


@pytest.mark.parametrize("quiet", [True, False])
@pytest.mark.parametrize("later", [3 * HOUR, -5 * HOUR])
def test_a_console_of_another_run_of_the_plogs_pid(npudiag, quiet, later):
    Process(npudiag, 77, MARCH, quiet=quiet).crashes(MARCH + MINUTE)
    npudiag.write("train.log", dies("KeyError: 'labels'", 77, MARCH + later))
    assert story(npudiag.json("analyze", "in", "train.log")) == ([True, True], ["python-exception"])


def test_a_console_with_no_pid_that_began_after_the_only_plog_had_failed(npudiag):
    Process(npudiag, 77, MARCH).crashes(MARCH + MINUTE)
    npudiag.write("train.log", said(MARCH + 2 * HOUR, "starting") + traceback("KeyError: 'labels'"))
    assert story(npudiag.json("analyze", "in", "train.log")) == ([True, True], ["python-exception"])


def test_a_harmless_error_at_its_start_does_not_end_a_long_job(npudiag):
    ranks = job(npudiag, MARCH)
    ranks[1].log("ERROR", MARCH, "ErrCode=207000, desc=[feature not support]")
    ranks[1].log("INFO", MARCH + 5 * MINUTE, "stream created")
    ranks[0].waits_for(1, MARCH + 3 * DAY + 30 * MINUTE)
    npudiag.write("in/train.log", dies(OOM, 101, MARCH + 3 * DAY, rank=1))
    assert story(npudiag.json("analyze", "in")) == ([True], ["torch-oom", "first-failure"])


def test_a_pid_exits_once(npudiag):
    npudiag.write("a.log", dies(KERNEL, 1, MARCH) + dies(OOM, 1, MARCH + MINUTE))
    result = npudiag.json("analyze", "a.log")
    assert story(result) == ([True, True], ["torch-oom"]) and "507015" not in result.report["verdict"]


def test_two_consoles_of_one_pid(npudiag):
    npudiag.write("in/b.log", dies(KERNEL, 1, MARCH).replace("ERR99999", "ERR00100"))
    npudiag.write("in/a.log", dies(OOM, 1, MARCH + HOUR))
    assert story(npudiag.json("analyze", "in")) == ([True, True], ["torch-oom"])


@pytest.mark.parametrize("old_pid", [7, 77, 777])
def test_what_grep_gathered_from_old_plogs(npudiag, old_pid):
    Process(npudiag, old_pid, MARCH, quiet=True).crashes(MARCH)
    Process(npudiag, 77, MARCH, quiet=True).runs_out_of_memory(MARCH + 3 * DAY)
    npudiag.write("errors.txt", "".join(plog.read_text() for plog in plogs(npudiag)))
    assert story(npudiag.json("analyze", "errors.txt")) == ([True, True], ["device-oom"])


@pytest.mark.parametrize("later, words, is_new", [
    (5 * MINUTE, "starting from step 400", True), (9 * DAY, "resuming", True),
    (5 * MINUTE, "cleaning up", False), (5 * SECOND, "starting from step 400", False)])
def test_a_healthy_start_with_no_banner(npudiag, later, words, is_new):
    npudiag.write("a.log", said(MARCH - HOUR, "starting from step 0") + dies(OOM, 7, MARCH)
                  + said(MARCH + later, words) + said(MARCH + later + HOUR, "done"))
    assert story(npudiag.json("analyze", "a.log")) == (([True, False], []) if is_new else ([True], ["torch-oom"]))


def test_a_paste_that_goes_on_with_later_lines_stays_a_failure(npudiag):
    npudiag.write("a.log", dies(OOM, 7, MARCH) + "It works with a smaller batch:\n" + said(MARCH + 2 * DAY, "step 1"))
    assert story(npudiag.json("analyze", "a.log")) == ([True], ["torch-oom"])


def test_errors_of_different_days_with_no_pid(npudiag):
    npudiag.write("a.log", said(MARCH, "step 1") + traceback(OOM)
                  + said(MARCH + 9 * DAY, "step 1") + traceback("KeyError: 'labels'"))
    assert story(npudiag.json("analyze", "a.log")) == ([True, True], ["python-exception"])


def server(time, error):
    return (f"(APIServer pid=1) INFO {time:%m-%d %T} [api_server.py:1] vLLM API server version 0.13.0\n"
            + traceback(error, f"(EngineCore_DP0 pid=89) ERROR {time:%m-%d %T} [core.py:8] "))


@pytest.mark.parametrize("copied", [datetime(2026, 1, 3, 9), datetime(2026, 12, 31)])
def test_december_stays_before_january(npudiag, copied):
    log = npudiag.write("a.log", server(datetime(2025, 12, 28), KERNEL) + server(datetime(2026, 1, 3), OOM))
    os.utime(log, (copied.timestamp(),) * 2)
    jobs = npudiag.json("analyze", "a.log").report["jobs"]
    assert [(one["started"][:5], one["selected"]) for one in jobs] == [("12-28", False), ("01-03", True)]


def test_a_console_with_no_year_that_is_months_newer_than_the_plogs(npudiag):
    Process(npudiag, 500, MARCH).crashes(MARCH + MINUTE)
    log = npudiag.write("in/nohup.out", server(MARCH + 250 * DAY, OOM))
    os.utime(log, ((MARCH + 250 * DAY).timestamp(),) * 2)
    assert story(npudiag.json("analyze", "in")) == ([True, True], ["torch-oom"])


@pytest.mark.parametrize("paths, status", [([], 0), (["."], 1), (["--this-machine", "nohup.out"], 1)])
def test_a_console_that_nobody_gave_yields_to_a_later_job(npudiag, paths, status):
    npudiag.write("nohup.out", dies(OOM, 7, MARCH))
    Process(npudiag, 8, MARCH + 10 * MINUTE)
    result = npudiag.json("analyze", *paths, env={"ASCEND_WORK_PATH": str(npudiag.folder / "in")})
    assert result.status == status and "out of memory" in result.report["verdict"]


def test_runs_of_one_node_that_are_merged_have_the_same_pids(npudiag):
    for day, kernel in enumerate(["Add", "Mul", "Cast"]):
        fail(job(npudiag, MARCH + day * DAY, size=4, machines=(f"in/{day}",)), 2, MARCH + day * DAY + HOUR, kernel)
    result = npudiag.json("merge", *(npudiag.json("analyze", f"in/{day}", "--node", "a").out for day in (1, 2, 0)))
    assert story(result) == ([True] * 3, ["aicore-error", "first-failure"]) and "Cast" in result.report["verdict"]
    assert result.report["next_step"] == {"action": "check-machine", "node": "a", "device": 2}


def test_yesterdays_job_in_a_log_folder_of_its_own(npudiag):
    Process(npudiag, 7, MARCH, machine="in/run1").crashes(MARCH + MINUTE)
    Process(npudiag, 7, MARCH + DAY, machine="in/run2").runs_out_of_memory(MARCH + DAY + MINUTE)
    assert story(npudiag.json("analyze", "in")) == ([True, True], ["device-oom"])


def test_ranks_of_two_jobs_that_start_in_turns(npudiag):
    one = [Process(npudiag, 100 + rank, MARCH + 2 * rank * SECOND, rank) for rank in (0, 1)]
    other = [Process(npudiag, 200 + rank, MARCH + (3 - 2 * rank) * SECOND, 4 + rank) for rank in (0, 1)]
    for culprit, ranks in enumerate([one, other]):
        fail([process.joins("group_name_0", 2, rank) for rank, process in enumerate(ranks)], culprit, MARCH + HOUR)
    result = npudiag.json("analyze", "in")
    assert sorted(one["facts"]["pid"] for one in result.findings("first-failure")) == [100, 201]


@pytest.mark.parametrize("is_copy", [True, False])
def test_a_check_beside_copied_plogs_cannot_be_placed(npudiag, is_copy):
    Process(npudiag, 7, MARCH).crashes(MARCH + MINUTE)
    for file in [npudiag.write(*NPUCHK), *plogs(npudiag)]:
        os.utime(file, ((MARCH + (50 * DAY if is_copy else MINUTE)).timestamp(),) * 2)
    assert story(npudiag.json("analyze", "in"))[1] == ["aicore-error", "ErrorWrite2"]
    assert ("cannot be told" in " ".join(npudiag("analyze", "in").stdout.split())) == is_copy


def test_an_old_check_beside_a_console_with_no_times(npudiag):
    os.utime(npudiag.write("in/train.log", traceback(OOM)), (MARCH.timestamp(),) * 2)
    os.utime(npudiag.write(*NPUCHK), ((MARCH - 50 * DAY).timestamp(),) * 2)
    assert story(npudiag.json("analyze", "in")) == ([True, True], ["torch-oom"])


def test_stacks_alone_make_a_job(npudiag):
    npudiag.write("a.log", "".join(
        f"[rank{rank}]: Timeout (0:05:00)!\n[rank{rank}]: Thread 0x00007f0{rank} (most recent call first):\n"
        f'[rank{rank}]:   File "/a/t.py", line 4 in {"read" if rank == 2 else "all_reduce"}\n' for rank in range(4)))
    assert npudiag.json("analyze", "a.log").findings("first-failure")[0]["facts"]["rank"] == 2


@pytest.mark.parametrize("crashes, paths", [(True, ["."]), (False, [])])
def test_a_console_with_no_times_whose_file_is_old(npudiag, crashes, paths):
    os.utime(npudiag.write("nohup.out", traceback(OOM)), ((MARCH - 400 * DAY).timestamp(),) * 2)
    process = Process(npudiag, 8, MARCH)
    if crashes:
        process.crashes(MARCH + MINUTE)
    result = npudiag.json("analyze", *paths, env={"ASCEND_WORK_PATH": str(npudiag.folder / "in")})
    assert story(result) == ([True, crashes], ["aicore-error"] * crashes)


@pytest.mark.parametrize("crashes_again", [False, True])
def test_a_script_that_runs_the_job_again_at_once(npudiag, crashes_again):
    Process(npudiag, 77, MARCH).crashes(MARCH + MINUTE)
    second = Process(npudiag, 78, MARCH + MINUTE + 2 * SECOND)
    if crashes_again:
        second.runs_out_of_memory(MARCH + 2 * MINUTE)
    assert story(npudiag.json("analyze", "in")) == ([True, crashes_again], ["device-oom"] * crashes_again)


def test_two_crashes_on_one_device_within_a_minute(npudiag):
    Process(npudiag, 77, MARCH, quiet=True).crashes(MARCH)
    Process(npudiag, 78, MARCH, quiet=True).crashes(MARCH + 30 * SECOND, "Add")
    assert story(npudiag.json("analyze", "in")) == ([True, True], ["aicore-error"])


@pytest.mark.parametrize("text, plogs_are_copies, is_new", [
    ("Epoch 1\n05/01/2026 10:00:05 - INFO - step 1\n", True, True),
    ("UserWarning: " + "x" * 70 + "\n2026-05-01 10:00:05 INFO step 1 loss 0.3\n", True, True),
    ("loading\nstep 1 loss 0.3\ndone\n", False, True),
    ("loading\nstep 1 loss 0.3\ndone\n", True, False),
    ("Version=25.0.rc1\n", False, False)])
def test_a_healthy_console_that_is_months_newer_than_the_crash(npudiag, text, plogs_are_copies, is_new):
    result = beside_old_crash(npudiag, "train.log", text, plogs_are_copies)
    assert story(result) == (([True, False], []) if is_new else ([True], ["aicore-error"]))


@pytest.mark.parametrize("name, text, plogs_are_copies, is_doubted", [
    ("pipeline.log", "loading model\n", False, True),
    ("pipeline.log", "loading model\n", True, False),
    ("version.info", "Version=25.0.rc1\n", False, False),
    ("smi.log", "+------+\n| npu-smi 25.0.rc1 |\n", False, False),
    ("host.log", "[    0.000000] Booting Linux\n", False, False)])
def test_a_newer_console_that_shows_nothing_hides_no_crash(npudiag, name, text, plogs_are_copies, is_doubted):
    result = beside_old_crash(npudiag, name, text, plogs_are_copies)
    assert story(result) == ([True], ["aicore-error"])
    assert (f"{name} was saved days after this failure" in result.stdout) == is_doubted


def beside_old_crash(npudiag, name, text, plogs_are_copies):
    Process(npudiag, 77, MARCH).crashes(MARCH + MINUTE)
    now = (MARCH + 60 * DAY).timestamp()
    for plog in plogs(npudiag):
        os.utime(plog, (now if plogs_are_copies else (MARCH + MINUTE).timestamp(),) * 2)
    os.utime(npudiag.write(name, text), (now, now))
    return npudiag.json("analyze", "in", name)
