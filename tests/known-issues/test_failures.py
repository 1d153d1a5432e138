"""Whatever ended a job is reported in the log's own words, and a job that went on is no error. All logs are made."""

import pytest
from made_failures import analyze, errors, steps, traceback

CHAINED = "\nDuring handling of the above exception, another exception occurred:\n\n"
ENGINE = "(EngineCore pid=50) ERROR 03-02 08:00:00 [core.py:9] "
ANSWERED = 'INFO:     192.0.2.1:4000 - "POST /v1/completions HTTP/1.1" 200 OK\n'
SUMMARY = """torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
==========
train.py FAILED
----------
Failures:
[1]:
  time      : 2026-03-02_08:00:40
  rank      : 0 (local_rank: 0)
  exitcode  : -9 (pid: 70)
----------
Root Cause (first observed failure):
[0]:
  time      : 2026-03-02_08:00:00
  rank      : 2 (local_rank: 2)
  exitcode  : {} (pid: 72)
==========
"""

# The log, the first finding's rule, and words that its verdict must have.
FAILED = {
    "any class": (traceback("shop.OutOfCheese: no brie"), "python-exception", "OutOfCheese at model.py:12: no brie"),
    "a script's class": (traceback("BadBatch: no labels"), "python-exception", "BadBatch at model.py:12: no"),
    "a class with no message": (traceback("Jam"), "python-exception", "Jam at model.py:12"),
    "a line between": (traceback("loading done\nEpoch: 3\nKeyError: 1"), "python-exception", "KeyError"),
    "a bare assertion": (
        traceback("AssertionError").replace("raise error", "assert a == b"),
        "python-exception",
        "read.py:77: `assert a == b`",
    ),
    "a refused setting": (
        traceback("ValidationError: 1 validation error for Made\n  Value error, odd width"),
        "python-exception",
        "odd width",
    ),
    "a native traceback as message": (
        traceback('made.MadeError: Traceback (most recent call last):\n  File "/a.cc", line 3\nMadeError: odd width'),
        "python-exception",
        "odd width",
    ),
    "paddle's signal": ("FatalError: `Segmentation fault` is detected by the system.\n", "process-crashed", "SIGSEGV"),
    "a Chinese colon": ("KeyError：'labels'\n", "python-exception", "labels"),
    "scancel": (
        "slurmstepd: error: *** JOB 7 ON node-a CANCELLED AT 2026-03-02T08:00:00 ***\n",
        "last-error",
        "Somebody cancelled",
    ),
    "message below": (traceback("ValueError: \nthe width is odd"), "python-exception", "the width is odd"),
    "cut short": (traceback("").rsplit("\n", 3)[0] + "\n", "python-exception", "cut before the exception"),
    "chained": (
        traceback("OSError: disk jammed", top="save") + CHAINED + traceback("RuntimeError: no checkpoint"),
        "python-exception",
        "disk jammed",
    ),
    "grouped": (
        "  + Exception Group Traceback (most recent call last):\n"
        '  |   File "/srv/job/a.py", line 3, in <module>\n'
        "  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)\n"
        "  +-+---------------- 1 ----------------\n" + traceback("ValueError: odd width", "    | ", "work"),
        "python-exception",
        "odd width",
    ),
    "under wrappers": (
        f"{ENGINE}EngineCore failed to start.\n"
        + traceback("ValueError: odd width", ENGINE, "run")
        + traceback("RuntimeError: Engine core initialization failed. See root cause above.", "(APIServer pid=40) "),
        "python-exception",
        "odd width (pid 50)",
    ),
    "caught at import": (
        "ERROR:extra.native:Could not load the library\nTraceback (most recent call last):\n"
        '  File "/opt/venv/lib/python3.11/site-packages/extra/native.py", line 3, in <module>\n'
        "OSError: no such library\nloading\n" + traceback("ValueError: odd width", "[rank0]: "),
        "python-exception",
        "odd width",
    ),
    "below a warning": (
        "a.py:3: UserWarning: old\n" + traceback("ValueError: odd width", top="run"),
        "python-exception",
        "odd width",
    ),
    "pasted from the middle": (
        f"{ENGINE}    return run(x)\n{ENGINE}ValueError: odd width\n",
        "python-exception",
        "odd width",
    ),
    "a decorator is no prompt": (
        '  File "/srv/a.py", line 3, in <module>\n    @made.fast(x=a.b) # why\nTypeError: odd width\n',
        "python-exception",
        "odd width",
    ),
    "MLIR's first line": (
        'loc("k.mlir":1:1): error: Failed to run BiShengHIR pipeline\n'
        "loc(\"k.mlir\":9:2): error: 'made.pick' op is too wide\n",
        "compile-error",
        "k.mlir:9",
    ),
    "rest of a wrapped line": (
        f"{ENGINE}ValueError: odd width, so the engi\n{ENGINE}done\nne cannot start\n",
        "python-exception",
        "odd width",
    ),
    "last words": ("made.cpp:3: ASSERT(a == b) failed\nAborted (core dumped)\n", "last-error", "SIGABRT, after: made"),
    "native reason": (
        "E0302 08:00:00.000000 7 chip.cpp:8] The lane is jammed\n" + traceback("RuntimeError: [-1] general failure"),
        "python-exception",
        "The log says: The lane is jammed",
    ),
    "wide colon": ("AssertionError： odd width\n", "python-exception", "AssertionError: odd width"),
    "reason below the line": ("[Lower] encounters error:\nmade-cc: odd width\n", "last-error", "odd width"),
    "announced": (
        "ERROR:    Exception in ASGI application\n" + traceback("asyncio.exceptions.TimeoutError", top="run"),
        "python-exception",
        "TimeoutError",
    ),
    "hint": (traceback("OSError: [Errno 28] No space left on device"), "python-exception", "memory is full"),
    "unknown code": (
        "EQ4242: Inner Error!\nEQ4242: 2026-03-02-08:00:00.000.001 The lane is jammed.[FUNC:F][FILE:f.cc][LINE:7]\n",
        "cann-error",
        "EQ4242: The lane is jammed",
    ),
    "compiler": (
        "/srv/add.cpp:31:9: error: no member named 'x'\n1 error generated.\nmake: *** [all] Error 2\n",
        "compile-error",
        "add.cpp:31: no member named 'x'",
    ),
    "mlir": ('loc("/srv/k.py":27:9): error: cannot lower the op\n', "compile-error", "k.py:27: cannot lower"),
    "abort": (
        "terminate called after throwing an instance of 'std::range_error'\n  what():  lane 9 of 4\nAborted\n",
        "process-crashed",
        "lane 9 of 4",
    ),
    "faulthandler": (
        "Fatal Python error: Segmentation fault\n\nCurrent thread 0x1 (most recent call first):\n"
        '  File "/srv/job/a.py", line 3 in run\n',
        "process-crashed",
        "SIGSEGV at a.py:3",
    ),
    "error before abort": ("[ERROR] the model is jammed\nSegmentation fault (core dumped)\n", "last-error", "jammed"),
    "summary of a crash": (SUMMARY.format(-11), "worker-crashed", "Rank 2 (pid 72) crashed with SIGSEGV"),
    "summary with a late kill": (SUMMARY.format(1), "worker-failed", "Rank 2 (pid 72)"),
    "glog": ("I0302 08:00:00.0 7 a.cc:1] up\nE0302 08:00:01.0 7 a.cc:9] The store is jammed\n", "last-error", "jammed"),
}


@pytest.mark.parametrize("name", FAILED)
def test_what_ended_the_job_leads(npudiag, name):
    log, rule, words = FAILED[name]
    result = analyze(npudiag, steps(3) + log)
    assert (result.status, [finding["rule"] for finding in errors(result)][:1]) == (1, [rule])
    assert words in result.report["verdict"]


@pytest.mark.parametrize("line", ["  Init lane failed[FUNC:F][FILE:f.cc][LINE:7]", "  Init lane failed: jammed"])
def test_a_paste_may_start_with_an_indented_line(npudiag, line):
    result = analyze(npudiag, line + "\n")
    assert result.status == 1 and "Init lane failed" in result.report["verdict"]


def test_the_users_own_frame_is_shown_and_the_librarys_is_folded(npudiag):
    text = npudiag("analyze", npudiag.write("job.log", traceback("KeyError: 'labels'"))).stdout
    assert "main at /srv/job/model.py:12" in text
    assert "1 library frame" in text


def test_interleaved_workers_keep_their_own_exceptions(npudiag):
    one = traceback("KeyError: 'labels'", "[rank1]: ").splitlines(keepends=True)
    other = traceback("RuntimeError: Connection closed by peer", "[rank0]: ").splitlines(keepends=True)
    result = analyze(npudiag, "".join(a + b for a, b in zip(other, one, strict=True)))
    assert (errors(result)[0]["facts"]["exception"], errors(result)[0]["facts"]["ranks"]) == ("KeyError", [1])
    assert [finding["severity"] for finding in result.findings("peer-gone")] == ["note"]


def test_a_failure_is_found_far_from_the_end_of_a_large_log(npudiag):
    result = analyze(npudiag, steps(30_000) + traceback("KeyError: 'labels'", "[rank1]: ") + "waiting\n" * 60_000)
    assert "'labels'" in errors(result)[0]["message"]


WORKER = "(Worker_TP3 pid=815) ERROR 03-02 08:00:00 [executor.py:7] "
IN_WORKER = traceback("ValueError: too many images", WORKER, top="answer")
SERVER = "(APIServer pid=101) "
WAITING = "a helper is waiting on the queue for more work to arrive\n"
# What stands above and below the lines that show nothing, and the first finding's rule.
AROUND_FILLER = {
    "uncaught": (traceback("KeyError: 'labels'"), "", "python-exception"),
    "a launcher ends it": (traceback("KeyError: 'labels'"), SUMMARY.format(1), "python-exception"),
    "one late step": (traceback("KeyError: 'labels'") + steps(1), "", "python-exception"),
    "steps at the end": (traceback("KeyError: 'labels'"), steps(5), "survived-error"),
    "a worker falls silent": (IN_WORKER, "", "python-exception"),
    "requests at the end": (IN_WORKER, SERVER + ANSWERED, "survived-error"),
}


@pytest.mark.parametrize("lines", [100, 9000])
@pytest.mark.parametrize("name", AROUND_FILLER)
def test_the_size_of_a_log_does_not_change_its_diagnosis(npudiag, name, lines):
    above, below, rule = AROUND_FILLER[name]
    assert analyze(npudiag, above + WAITING * lines + below).findings()[0]["rule"] == rule


# A block stays open until its own writer's next line.
STILL_OPEN = {
    "requests are answered": (IN_WORKER + (SERVER + ANSWERED) * 9, "survived-error"),
    "only while it is printed": (IN_WORKER.replace("\n", "\n" + SERVER + ANSWERED, 2), "python-exception"),
    "the server shuts down": (IN_WORKER + SERVER + "INFO:     Shutting down\n", "python-exception"),
    "it does so later": (IN_WORKER + SERVER + ANSWERED + SERVER + "INFO:     Shutting down\n", "survived-error"),
    "others take steps": (traceback("KeyError: 1", "[rank1]: ") + "[rank0]: step 7\n" * 5, "python-exception"),
}


@pytest.mark.parametrize("name", STILL_OPEN)
def test_what_others_print_below_a_writers_last_block_tells_its_fate(npudiag, name):
    log, rule = STILL_OPEN[name]
    assert analyze(npudiag, log).findings()[0]["rule"] == rule


def test_one_part_of_a_rule_hides_no_failure(npudiag):
    npudiag.write("my.yaml", "rules: [{id: both, role: root, all: [odd width, never seen], cause: Odd., fix: Pad.}]")
    npudiag.write("job.log", traceback("ValueError: odd width"))
    assert npudiag.json("run", "known-issues", "--rules", "my.yaml", "job.log").findings("python-exception")


HEALTHY = {
    "caught": traceback("ConnectionResetError: reset", top="upload") + steps(5),
    "ignored": "Exception ignored in: <function Pool.__del__>\n" + traceback("TypeError: none", top="__del__"),
    "logged and gone on": "ERROR 03-02 08:00:00 [a.py:1] No optional kernel\n" + steps(2),
    "ctrl-c": steps(3) + "^C" + traceback("KeyboardInterrupt") + traceback("BrokenPipeError: pipe", top="feed"),
    "shutdown": ANSWERED + "INFO:     Shutting down\n" + traceback("EngineDeadError: gone", ENGINE, "run"),
    "prompt": "INFO 03-02 08:00:00 [a.py:1] Received request: prompt: 'why NPU out of memory? (PID:9, Device:0,'\n",
}


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_run_has_no_error(npudiag, name):
    result = analyze(npudiag, HEALTHY[name])
    assert (result.status, errors(result)) == (0, [])


def test_an_exception_in_one_request_is_a_warning(npudiag):
    result = analyze(npudiag, ANSWERED + traceback("ValueError: too long", top="answer") + ANSWERED)
    assert [(one["rule"], one["severity"]) for one in result.findings()] == [("survived-error", "warning")]


def test_an_ending_that_cannot_be_told_is_not_called_free_of_errors(npudiag):
    result = analyze(npudiag, steps(3) + "E0302 08:00:01.0 7 a.cc:9] The store is jammed\n" + "waiting\n" * 9)
    assert result.report["verdict"].startswith("It cannot be told whether the job failed")


def test_a_users_rule_matches_within_a_block_and_uses_its_fields(npudiag):
    pack = npudiag.write(
        "my.yaml",
        "rules:\n- {id: no-label, role: root, block: traceback, where: {exception: KeyError}, match: labels,\n"
        "   summary: No label, message: 'No label at {source}', fix: Add it.}\n",
    )
    for exception, message in [("KeyError", "No label at model.py:12."), ("IndexError", "IndexError at")]:
        log = npudiag.write("job.log", traceback(f"{exception}: 'labels'"))
        result = npudiag.json("analyze", log, "--set", f"known-issues.rules={pack}")
        assert [finding["message"][: len(message)] for finding in errors(result)] == [message]
