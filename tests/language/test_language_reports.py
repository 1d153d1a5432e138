"""Chinese reports. NPUDIAG_UPDATE_SNAPSHOTS=1 writes the snapshots anew."""

import gzip
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from made_runs import INPUTS, ROOT, copy_input, is_chinese

sys.path.append(str(ROOT / "tests/report"))
from browser import Browser  # noqa: E402

ZH = ("--language", "zh")


def width(text):
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def assert_snapshot(name, text):
    path = Path(__file__).parent / "snapshots" / name
    if os.environ.get("NPUDIAG_UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


def analyzed(npudiag, name, *flags):
    copy_input(name, npudiag.folder / "input")
    return npudiag("analyze", "input", "-o", "out", *flags).stdout


@pytest.mark.parametrize("name", INPUTS)
def test_snapshots(npudiag, name):
    assert_snapshot(f"{name}.txt", analyzed(npudiag, name, *ZH))


def test_snapshots_of_markdown_and_info(npudiag):
    markdown = analyzed(npudiag, "gather-crash", "-f", "markdown", *ZH)
    assert_snapshot("gather-crash.md", re.sub(r"npudiag \d[\d.]*\d", "npudiag VERSION", markdown))
    assert_snapshot("info.txt", (npudiag.folder / "out/aicerr-collector/aicerror_0/info.txt").read_text())


def test_a_run_stored_in_english_prints_in_chinese_with_no_plugin(npudiag):
    english = analyzed(npudiag, "gather-crash")
    bare = npudiag.folder / "bare"
    shutil.copytree(npudiag.build / "share/npudiag/languages", bare / "share/npudiag/languages")
    (bare / "bin").mkdir()
    npudiag.binary = Path(shutil.copy(npudiag.binary, bare / "bin"))
    assert_snapshot("gather-crash.txt", npudiag("report", "out", *ZH).stdout)
    assert npudiag("report", "out").stdout == english


def test_machines_with_different_languages_merge(npudiag):
    copy_input("gather-crash", npudiag.folder / "a")
    npudiag.write("b/job.log.gz", gzip.compress(b"step 1\n" * 9000)[:-20])
    npudiag("analyze", "a", "-o", "run-a", "--node", "a", "--language", "en")
    npudiag("analyze", "b", "-o", "run-b", "--node", "b", *ZH)
    merged = npudiag.json("merge", "run-a", "run-b", *ZH)
    assert all(is_chinese(finding["message"]) for finding in merged.findings())
    assert merged.findings("damaged-input")[0]["message"].startswith("b/job.log.gz 不完整")
    assert not is_chinese(npudiag("report", merged.out, "--all").stdout)


def test_an_old_run_shows_its_english_in_the_chinese_frame(npudiag):
    sqlite3.connect(npudiag.folder / "run.db").executescript((ROOT / "tests/host/stored/format-1.sql").read_text())
    english = npudiag("report", "run.db").stdout
    chinese = npudiag("report", "run.db", *ZH).stdout
    assert chinese.split("\n\n")[0] == english.split("\n\n")[0] and "\n错误[" in chinese and "   建议：" in chinese


@pytest.mark.parametrize("columns", [40, 57, 80, 100, 133])
def test_prose_fits_the_terminal_and_no_line_starts_with_a_closing_mark(npudiag, columns):
    analyzed(npudiag, "gather-crash")
    lines = npudiag("report", "out", "--all", *ZH, env={"COLUMNS": str(columns)}).stdout.splitlines()
    # Names and commands stay whole, and so do a table's rows, as in English.
    prose = [line for line in lines if is_chinese(line) and not re.search(r"[/_]|npudiag|\d  +\d|标准差", line)]
    assert len(prose) > 10 and max(map(width, prose)) <= columns
    assert not [line for line in lines if re.match(r"\s*[，。；：、）？”]", line) or line.endswith("（")]


@pytest.mark.parametrize("form, columns",
                         [("text", 100), ("text", 61), ("text", 150), ("markdown", 100), ("html", 100)])
@pytest.mark.parametrize("name", ["gather-crash", "dump"])
def test_a_saved_chinese_report_is_no_log(npudiag, name, form, columns):
    analyzed(npudiag, name)
    saved = npudiag("report", "out", "--all", "-f", form, *ZH, env={"COLUMNS": str(columns)}).stdout
    npudiag.write("input/saved.log", saved)
    remarks = npudiag.json("analyze", "input").report["input"]["remarks"]
    assert "Passed over as npudiag's own saved reports: saved.log." in remarks


def test_credentials_and_names_are_masked_in_chinese_too(npudiag):
    npudiag.write("job.log", 'Traceback (most recent call last):\n  File "/home/wanglei/train.py", line 3, in main\n'
                             "ValueError: cannot reach 192.0.2.77 with password=Tr0ub4dor99\n")
    printed = npudiag("analyze", "job.log", "-o", "out", "--redact", *ZH).stdout
    assert "抛出 ValueError" in printed and not re.search("wanglei|192.0.2.77|Tr0ub4dor99", printed)
    assert b"Tr0ub4dor99" not in (npudiag.folder / "out/run.db").read_bytes()


@pytest.mark.parametrize("said, shown", [("no file in /home/wanglei", "no file in /home/USER-1（"),
                                         ("no route to 10.20.30.40", "no route to IP-1（")])
def test_redaction_ends_where_the_name_does(npudiag, said, shown):
    npudiag.write("job.log", "".join(f"(Worker pid=77) {line}\n" for line in (
        "Traceback (most recent call last):", '  File "train.py", line 3, in main', f"ValueError: {said}")))
    verdict = npudiag.json("analyze", "job.log", "--redact", *ZH).report["verdict"]
    assert shown + "pid 77）。" in verdict


def test_an_address_after_chinese_words_is_no_version(npudiag):
    pack = npudiag.write("pack.yaml", "rules: [{id: lost, role: root, match: 'lost {peer:text}', cause: A, fix: B, "
                                      "message: {en: 'Lost {peer} and its driver', zh: 'driver 连不上 {peer}'}}]")
    log = npudiag.write("a.log", "lost 10.2.3.4\n")
    printed = npudiag("run", "known-issues", "--rules", pack, "--redact", *ZH, log)
    assert "driver 连不上 IP-1" in printed.stdout and "10.2.3.4" not in printed.stdout


def test_a_kernel_that_is_named_as_a_text_of_ours_keeps_its_name(npudiag):
    copy_input("gather-crash", npudiag.folder / "input")
    for log in (npudiag.folder / "input").rglob("*.log"):
        log.write_text(re.sub(r"GatherV3_\w+", "search", log.read_text()))
    fault = npudiag.json("analyze", "input", *ZH).findings("aicore-error")[0]
    assert fault["message"].startswith("search 在 device 0 上") and {"label": "核函数", "text": "search"} in fault["details"]


def test_the_values_of_an_analyzer_with_no_catalogue_stay(npudiag):
    with sqlite3.connect(npudiag.folder / "run.db") as database:
        database.executescript((ROOT / "tests/host/stored/format-1.sql").read_text())
        database.execute("UPDATE findings SET message = 'Made.', advice = '', details = ?",
                         ['[{"label": "cause", "text": "out of memory"}]'])
    assert re.search("原因 +out of memory\n", npudiag("report", "run.db", *ZH).stdout)


def test_labels_line_up_with_the_frames_below_them(npudiag):
    npudiag.write("job.log", 'Traceback (most recent call last):\n  File "a.py", line 3, in outer\n'
                             '  File "b.py", line 4, in inner\nValueError: made\n')
    lines = npudiag("analyze", "job.log", *ZH).stdout.splitlines()
    starts = [width(line[:line.index(name)]) for name in ("inner，", "outer，") for line in lines if name in line]
    assert starts == [11, 11]


def test_launch_and_bundle(npudiag):
    launched = npudiag("launch", "-o", "out", *ZH, "--", "sh", "-c", "exit 7")
    assert launched.status == 7 and "错误[job-failed]：作业以退出码 7 结束。" in launched.stderr
    assert "未向外发送任何内容" in npudiag("bundle", "out", "-o", "b.tar.gz", *ZH).stdout
    report = subprocess.check_output(["tar", "xOf", npudiag.folder / "b.tar.gz", "npudiag-bundle/report.md"])
    assert "作业以退出码 7 结束" in report.decode()


def test_the_page(npudiag, tmp_path_factory):
    page = npudiag.write("report.html", analyzed(npudiag, "gather-crash", "-f", "html", *ZH))
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("chromium is not installed")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    try:
        browser.open(page)
        assert browser.value("document.documentElement.lang") == "zh" and not browser.seen("Runtime.exceptionThrown")
        words = browser.texts("h1, h2, th, #status, .advice b, .tags .severity, dt, .aside > summary, #severity option")
        assert len(words) > 15 and {text for text in words if text.isascii()} == {"PC", "nan", "inf"}
        browser.press("/", *"断言")
        assert browser.texts("#list > div > .finding > summary code") == ["aicore-error"]
    finally:
        browser.close()
