"""A log gives one diagnosis however it was saved, and text that only quotes errors gives none. All input is made."""

import csv
import html
import io
import json
import os
import re

import pytest
from made_failures import analyze, errors, steps, traceback

LINES = (
    steps(2, "[rank0]: ")
    + traceback('KeyError: <"the column of the labels"> is in none of the 32 shards of the made data set', "[rank1]: ")
    + traceback("RuntimeError: [pair.cc:534] Connection closed by peer [192.0.2.7]:4100 while it waited", "[rank0]: ")
).splitlines()
ROWS = [(f"2026-03-02T08:00:{at:02}.000Z", line) for at, line in enumerate(LINES)]
OOM = "RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB (NPU 0; 60.00 GiB total capacity)\n"


def each(form):
    return "".join(form.format(line=line, number=number) + "\n" for number, line in enumerate(LINES, 1))


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows([("Time", "Line"), *rows])
    return text.getvalue()


def notebook(*cells):
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def wrapped(width):
    return "".join(line[at : at + width] + "\n" for line in LINES for at in range(0, len(line), width))


FORMS = {
    "wrapped-80.log": wrapped(80),
    "wrapped-73.log": wrapped(73),
    "compose.log": each("job-1  | {line}"),
    "srun.log": each(" 3: {line}"),
    "vim.txt": each("{number:4} {line}"),
    "blog.txt": "2 cards fail so:\n" + each("{number} {line}"),
    "bat.txt": each("{number:4} │ {line}"),
    "pdsh.log": each("node-07: {line}"),
    "journal.log": each("Mar 02 08:00:00 node07 start.sh[42]: {line}"),
    "grep.txt": each("./logs/a.log:{number}:{line}"),
    "coloured.txt": each("{line}").replace("Error", "\x1b[01;31m\x1b[KError\x1b[m\x1b[K"),
    "newest-first.txt": "".join(f"{time} {line}\n" for time, line in ROWS[::-1]),
    "export.csv": table(ROWS),
    "newest-first.csv": table(ROWS[::-1]),
    "export.jsonl": "".join(json.dumps({"time": time, "message": line}) + "\n" for time, line in ROWS),
    "newest-first.json": json.dumps([{"timestamp": time, "line": line} for time, line in ROWS[::-1]]),
    "page.html": "<html><style>a{}</style><pre>" + html.escape(each("{line}")) + "</pre></html>",
    "job.ipynb": notebook({"outputs": [{"output_type": "error", "traceback": LINES}]}),
}


def diagnosis(result):
    return result.status, [(finding["rule"], finding["message"]) for finding in errors(result)]


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_logs_diagnosis(npudiag, name):
    clean = analyze(npudiag, each("{line}"))
    assert "32 shards of the made data set (rank 1)" in errors(clean)[0]["message"]
    npudiag.write(f"saved/{name}", FORMS[name])
    assert diagnosis(npudiag.json("analyze", "saved")) == diagnosis(clean)
    assert diagnosis(npudiag.json("analyze", f"saved/{name}")) == diagnosis(clean)


@pytest.mark.parametrize("name", ["export.csv", "export.jsonl"])
def test_the_shippers_clock_starts_no_job(npudiag, name):
    lines = ["(Server pid=70) loading", *traceback(OOM.strip(), "(Worker pid=71) ").splitlines(),
             "(Worker pid=71) [ERROR] 2025-10-06-08:14:27 (PID:71, Device:1, RankID:-1) ERR99999 UNKNOWN exception"]
    rows = [(f"2026-03-02T08:00:{at:02}.000Z", line) for at, line in enumerate(lines)]
    text = table(rows) if name.endswith("csv") else "".join(json.dumps({"time": t, "line": x}) + "\n" for t, x in rows)
    result = analyze(npudiag, text, name)
    assert (result.status, len(result.report["jobs"])) == (1, 1)


def long_form(name):
    """Over 4 MiB of steps come before the failure."""
    lines = [f"[rank0]: step {n} loss 0.25, {'and ' * (n % 5)}nothing else is of note in this step of the made job"
             for n in range(55_000)] + LINES
    if name == "page.html":
        return "<html><pre>" + html.escape("\n".join(lines)) + "</pre></html>"
    if name == "newest-first.txt":
        return "".join([f"2026-03-02T08:00:00.{at:06}Z {line}\n" for at, line in enumerate(lines)][::-1])
    return "".join(line[at : at + 80] + "\n" for line in lines for at in range(0, len(line), 80))


@pytest.mark.parametrize("name", ["page.html", "newest-first.txt", "wrapped.log"])
def test_a_long_log_is_restored_too(npudiag, name):
    assert diagnosis(analyze(npudiag, long_form(name), name)) == diagnosis(analyze(npudiag, each("{line}")))


@pytest.mark.parametrize("name", ["wrapped-80.log", "newest-first.txt", "export.jsonl"])
def test_a_paste_deep_among_many_logs_is_restored_too(npudiag, name):
    for number in range(70):
        npudiag.write(f"saved/{number}.log", "nothing\n")
    npudiag.write(f"saved/a/b/{name}", FORMS[name])
    assert diagnosis(npudiag.json("analyze", "saved")) == diagnosis(analyze(npudiag, each("{line}")))


def test_a_wrapped_line_keeps_its_number(npudiag):
    evidence = errors(analyze(npudiag, wrapped(80)))[0]["evidence"][0]
    assert wrapped(80).splitlines()[evidence["line"] - 1] == evidence["text"][:80]


@pytest.mark.parametrize("width", [73, 80, 131])
def test_prose_round_a_wrapped_paste_does_not_hide_the_wrapping(npudiag, width):
    line = OOM[:-2] + "; 58.10 GiB already allocated; 58.10 GiB current active; 1.20 GiB free; 59.00 GiB reserved in "
    line += "total by PyTorch) " + "If the reserved memory is far above what is allocated, splitting may help. " * 4
    prose = "Our training stops after twenty minutes, " + "and nobody here knows why, " * 9 + "please help.\n"
    paste = "".join(line[at : at + width] + "\n" for at in range(0, len(line), width))
    clean = diagnosis(analyze(npudiag, prose + line + "\n" + prose))
    assert "59.00 GiB" in clean[1][0][1]
    assert diagnosis(analyze(npudiag, prose + paste + prose)) == clean


def test_equal_lines_beside_longer_ones_are_not_joined(npudiag):
    names = ["encoder", "decoder", "pooling", "mapping", "routing"]
    log = "".join(f"{name} weights are being loaded from the shared folder of the cluster now\n" for name in names)
    assert "had wrapped" not in analyze(npudiag, log + OOM).stdout


@pytest.mark.parametrize("name", ["history.jsonl", "issues.csv"])
def test_a_saved_chat_or_data_set_with_times_is_no_export(npudiag, name):
    chat = json.dumps({"role": "user", "content": OOM, "timestamp": "2026-03-02T08:00:00"}) + "\n"
    issues = f'date,title,content\n2026-03-02,help,"{OOM}"\n'
    for path, text in {"train.log": steps(3), "train.py": "", name: chat if "json" in name else issues}.items():
        npudiag.write(f"project/{path}", text or "pass\n")
    assert diagnosis(npudiag.json("analyze", "project")) == (0, [])


def test_equal_longest_lines_are_not_taken_for_wrapped_ones(npudiag):
    log = "".join(f"[rank{rank}]: {'loading':.<71}\n" for rank in range(8)) + "[rank0]: done\n"
    assert "had wrapped" not in analyze(npudiag, log).stdout


def test_a_command_that_fails_in_a_cell_raises_nothing_and_still_counts(npudiag):
    assert analyze(npudiag, notebook({"outputs": [{"text": [OOM]}]}), "shell.ipynb").status == 1


def test_a_cut_notebook_is_named_and_still_read(npudiag):
    result = analyze(npudiag, notebook({"outputs": [{"text": [OOM]}]})[:-20], "cut.ipynb")
    assert {"torch-oom", "damaged-input"} <= {finding["rule"] for finding in result.findings()}


QUOTING = [
    "src/memory.py",
    "csrc/errors.cpp",
    "README.md",
    "scripts/eula_en.txt",
    "docs/faq.txt",
    "tests/expected.log",
    "data/train.txt",
    "questions.jsonl",
    "build/CMakeFiles/CMakeError.log",
    ".venv/share/notes.txt",
]


def make_project(npudiag):
    for name in ["pyproject.toml", ".venv/pyvenv.cfg", *QUOTING]:
        npudiag.write(f"project/{name}", OOM)
    cells = {"cell_type": "markdown", "source": [OOM]}, {"outputs": [{"text": ["[ERROR] No optional font\n"]}]}
    npudiag.write("project/lesson.ipynb", notebook(*cells))
    npudiag.write("project/train.log", steps(3))


def test_in_a_folder_only_logs_are_searched_and_the_rest_is_counted(npudiag):
    make_project(npudiag)
    result = npudiag.json("analyze", "project")
    assert (diagnosis(result), result.report["verdict"]) == ((0, []), "No known error was found in 2 files.")
    assert "and 7 more" in result.stdout
    assert "installed packages: .venv" in result.stdout


@pytest.mark.parametrize("name", QUOTING)
def test_a_file_named_as_a_path_is_always_read(npudiag, name):
    make_project(npudiag)
    assert npudiag.json("analyze", f"project/{name}").findings("torch-oom")


def test_a_paste_that_is_named_by_its_number_is_read(npudiag):
    for name in ("first_try.txt", "second_try.txt", "third_try.txt"):
        npudiag.write(f"pastes/{name}", OOM if name.startswith("third") else "quiet\n")
    assert npudiag.json("analyze", "pastes").status == 1


def test_a_log_that_a_run_wrote_among_the_tests_is_read(npudiag):
    make_project(npudiag)
    log = npudiag.write("project/tests/run.log", OOM)
    os.utime(log, (log.stat().st_mtime + 3600,) * 2)
    found = errors(npudiag.json("analyze", "project"))
    assert [finding["evidence"][0]["file"] for finding in found] == ["tests/run.log"]


def test_a_folder_of_source_alone_is_not_called_free_of_errors(npudiag):
    npudiag.write("project/a.py", OOM)
    assert npudiag.json("analyze", "project").report["verdict"].startswith("No log was found")


@pytest.mark.parametrize("between", ["", " 4: step 1\n", " 4: " + "y" * 1024 + "\n 5: step 1\n 4: y\n"])
def test_a_long_line_that_srun_has_cut_is_whole_again(npudiag, between):
    line = "RuntimeError: " + "x" * 1000 + " NPU out of memory. Tried to allocate 2.00 GiB (NPU 0; 60.00 GiB total)"
    whole = traceback(line, " 3: ")
    cut = whole.replace(line, f"{line[:1024]}\n{between} 3: {line[1024:]}")
    assert errors(analyze(npudiag, cut))[0]["rule"] == "torch-oom"
    assert diagnosis(analyze(npudiag, cut)) == diagnosis(analyze(npudiag, whole + between))


def test_numbers_that_a_job_printed_are_no_line_numbers(npudiag):
    result = analyze(npudiag, "".join(f"{step} loss 0.1\n" for step in range(1, 40)) + OOM)
    assert result.status == 1 and result.report["input"]["remarks"] == []


def test_a_stray_byte_in_a_notebook_stays_one(npudiag):
    path = npudiag.write("job.ipynb", notebook({"outputs": [{"traceback": ["ValueError: bad \udc80 name"]}]}))
    assert re.search("bad \ufffd+ name", npudiag.json("analyze", path).report["verdict"])


def test_a_warning_in_a_cell_that_ended_well_leaves_no_doubt(npudiag):
    warning = "[WARNING] CORE(7,e7ff,python):2026-03-02-08:00:00.000.000 [made.cc:9] Find] Open failed, path[/tmp/a]\n"
    assert analyze(npudiag, warning).findings("unclear-ending")
    path = npudiag.write("job.ipynb", notebook({"outputs": [{"output_type": "stream", "text": warning}]}))
    assert npudiag.json("analyze", path).findings() == []
