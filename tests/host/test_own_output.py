"""What npudiag wrote is no input, whatever lies beside it is, and nobody else can read it."""

import gzip
import json
import lzma
import os
import shutil
import sqlite3
import stat
import subprocess

import pytest
from host_support import ROOT, files_seen, hits, plugin_flags, probe
from made_archives import make_tar, make_zip

CRASH = ROOT / "docs/examples/gather-crash"
FORMATS = ["text", "markdown", "json", "sarif", "html"]


def remarks(result):
    return " ".join(result.report["input"]["remarks"])


def crash_run(npudiag, out):
    assert npudiag("analyze", CRASH, "-o", out).status == 1
    assert list((npudiag.folder / out).glob("aicerr-collector/*/collection/plog/*.log"))
    return npudiag.folder / out


def released_report(form):
    return (ROOT / f"tests/host/saved-reports/1.0.0.{form}").read_text()


def test_a_copy_of_a_stored_run_hides_no_log(npudiag):
    npudiag.write("in/job/npuchk/a.log", "BOOM\n")
    npudiag.write("in/cut/b.log", "BOOM\n")
    stored = (crash_run(npudiag, "old") / "run.db").read_bytes()
    npudiag.write("in/job/run.db", stored)
    npudiag.write("in/cut/run.db", stored[:5000])
    assert list(files_seen(probe(npudiag, "in"))) == ["cut/b.log", "job/npuchk/a.log"]


@pytest.mark.parametrize("is_packed", [False, True])
def test_of_an_output_folder_only_what_the_user_put_there_is_read(npudiag, is_packed):
    out = crash_run(npudiag, "in/old")
    (collection,) = out.glob("aicerr-collector/*/collection")
    mine = [out / "mine.log", collection / "plog/mine.log"]
    os.link(next(collection.glob("plog/*.log")), out / "second-name.log")
    for path in mine:
        path.write_text("BOOM\n")
    given = shutil.make_archive(npudiag.folder / "x", "tar", npudiag.folder / "in") if is_packed else "in"
    result = probe(npudiag, given)
    assert set(files_seen(result)) == {str(path.relative_to(out.parent)) for path in mine}
    assert "old/run.db" in remarks(result)


def test_a_collection_that_is_named_is_read(npudiag):
    (collection,) = crash_run(npudiag, "in/old").glob("aicerr-collector/*/collection")
    for paths in ([collection], ["in", collection], [collection, "in"]):
        assert len(npudiag.json("analyze", *paths).findings("aicore-error")) == 1


def test_the_files_of_a_killed_run_are_known_without_changing_it(npudiag):
    out = crash_run(npudiag, "live")
    database = sqlite3.connect(out / "run.db", isolation_level=None)
    database.executescript("""PRAGMA synchronous = 0; DELETE FROM artifacts; UPDATE run SET state = 'running';
                              BEGIN; DELETE FROM context""")
    killed = shutil.copytree(out, npudiag.folder / "in/killed")
    database.close()
    npudiag.write("in/killed/.scratch/1/stdin", "BOOM\n")
    os.utime(npudiag.write("in/killed/npuchk/older.log", "BOOM\n"), (1e9, 1e9))
    before = {path: path.read_bytes() for path in killed.glob("run.db*")}
    assert list(files_seen(probe(npudiag, "in"))) == ["killed/npuchk/older.log"]
    assert len(before) == 2 and before == {path: path.read_bytes() for path in killed.glob("run.db*")}


def test_a_hidden_folder_is_read_or_named(npudiag):
    for folder in (".npudiag", ".npudiag-bisect", ".scratch"):
        npudiag.write(f"in/{folder}/a.log", "BOOM\n")
    result = probe(npudiag, "in")
    assert list(files_seen(result)) == [".npudiag/a.log", ".scratch/a.log"] and ".npudiag-bisect" in remarks(result)


@pytest.mark.parametrize("form", FORMATS)
def test_a_saved_report_is_no_log_however_it_was_saved(npudiag, form):
    out = crash_run(npudiag, "old")
    clean = probe(npudiag, "--set", "probe.word=absent", CRASH).out
    report = npudiag("report", out, "-f", form).stdout
    saved = {
        "plain": report,
        "released": released_report(form),
        "clean": npudiag("report", clean, "-f", form).stdout,
        "all": npudiag("report", out, "-f", form, "--all", "--redact").stdout,
        "narrow": npudiag("report", out, "-f", form, env={"COLUMNS": "60"}).stdout,
        "wide": npudiag("report", out, "-f", form, env={"COLUMNS": "190"}).stdout,
        "twice": "npudiag: warning: a made message\n" + report + "\n" + released_report("text"),
        "windows": report.replace("\n", "\r\n").encode("utf-8-sig"),
        "powershell": report.replace("\n", "\r\n").encode("utf-16"),
        "a.gz": gzip.compress(report.encode()),
        "b.xz": lzma.compress(report.encode()),
        "c.zip": make_zip({"report": report.encode()}),
        "d.tgz": make_tar({"report": report.encode()}, "gz"),
    }
    for name, content in saved.items():
        npudiag.write(f"in/{name}", content)
    npudiag.write("in/train.log", "quiet\n")
    result = probe(npudiag, "in")
    assert list(files_seen(result)) == ["train.log"]
    assert f"own saved reports: a.gz, all, b and {len(saved) - 3} more." in remarks(result)


def test_one_analyzer_with_nothing_to_read_is_a_wrong_call_beside_a_script_too(npudiag):
    npudiag.write("in/run.sh", "python train.py\n")
    assert npudiag("run", "npuchk", "in").status == 2
    npudiag.write("in/train.log", "step 1\n")
    result = npudiag("run", "npuchk", "in")
    assert result.status == 2 and "nothing to read" in result.stderr and "run.sh" in result.stderr


def test_data_that_an_analyzer_used_is_not_called_unsearched(npudiag):
    shutil.copytree(CRASH, npudiag.folder / "in")
    kernel = "GatherV3_3f6c1d0e8b7a45c29d14e07b5a86f3c1_high_performance"
    npudiag.write(f"in/{kernel}.json", json.dumps({"binFileName": kernel, "binFileSuffix": ".o", "kernelName": kernel,
                                                   "kernelList": [{"kernelName": kernel + "_10330"}]}))
    npudiag.write("in/settings.json", "{}")
    result = npudiag.json("analyze", "in")
    assert list(result.out.glob(f"aicerr-collector/*/collection/compile/{kernel}.json"))
    assert "to read it): README.md, settings.json." in remarks(result)


def test_a_wide_report_with_a_name_that_is_wider_still(npudiag):
    wide = npudiag("report", crash_run(npudiag, "old"), env={"COLUMNS": "120"}).stdout
    assert "\nnote[dump]: " in wide
    npudiag.write("saved", wide.replace("\nnote[dump]: ", f"\nnote[dump]: Of\n  {'block_0_' * 30}\nnote[dump]: "))
    assert "saved is a report" in npudiag("analyze", "saved").stderr


def test_json_as_jq_leaves_it_is_no_log(npudiag):
    report, sarif = (json.loads(released_report(form)) for form in ("json", "sarif"))
    for name, value in {"report": report, "sarif": sarif, "findings": report["findings"]}.items():
        npudiag.write(f"in/{name}.sorted", json.dumps(value, indent=2, sort_keys=True))
        npudiag.write(f"in/{name}.compact", json.dumps(value, separators=(",", ":")))
    npudiag.write("in/each", "\n".join(map(json.dumps, report["findings"] * 100)))
    npudiag.write("in/long", json.dumps(report | {"findings": report["findings"] * 100}))
    sarif["runs"][0]["tool"]["driver"]["name"] = "another"
    logs = {"a.sarif": sarif, "b.json": {"id": 1, "name": "npudiag"}, "c.json": {"verdict": "", "findings": []}}
    for name, value in logs.items():
        npudiag.write(f"in/{name}", json.dumps(value))
    assert list(files_seen(probe(npudiag, "in"))) == list(logs)


@pytest.mark.parametrize("form", FORMATS)
def test_a_log_is_read_whatever_it_says_of_npudiag(npudiag, form):
    report = released_report(form)
    logs = ["BOOM\n", "BOOM " * 30 + "\n", "step 1\n\nBOOM\n\n", '{"id": "BOOM"}\n', "[ERROR] BOOM\n",
            "npudiag: started\nBOOM\n", "BOOM\n  at line 3\n", "BOOM " * 17 + "\n"]
    for number, log in enumerate(logs):
        npudiag.write(f"in/{number}.before", log + report)
        npudiag.write(f"in/{number}.after", report + log)
        npudiag.write(f"in/{number}.between", report + log + report)
    npudiag.write("in/mention", report.splitlines()[0] + "\nBOOM\nStored in out. More: npudiag explain x\n")
    assert {file for file, _, _ in hits(probe(npudiag, "in"))} == set(os.listdir(npudiag.folder / "in"))


@pytest.mark.parametrize("form", FORMATS)
def test_a_report_as_the_only_path_is_called_one(npudiag, form):
    npudiag.write("saved", released_report(form))
    for path, name in (("saved", "saved"), ("-", "stdin")):
        result = npudiag("analyze", path, stdin=released_report(form).encode())
        assert result.status == 2 and f"{name} is a report that npudiag saved" in result.stderr


def lines_read(npudiag, path):
    """Those that hold an "e", as most of a report's do."""
    return [(line, text) for _, line, text in hits(probe(npudiag, "--set", "probe.word=e", path))]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_text_report_is_known_at_every_width(npudiag, language):
    out = crash_run(npudiag, "old")
    for columns in range(30, 201, 9):
        for more in ([], ["--all"]):
            report = npudiag("report", out, "--language", language, *more, env={"COLUMNS": str(columns)}).stdout
            npudiag.write(f"in/{columns}{''.join(more)}", report)
    npudiag.write("in/train.log", "quiet\n")
    assert list(files_seen(probe(npudiag, "in"))) == ["train.log"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("form", FORMATS)
def test_of_a_log_with_reports_in_it_just_its_own_lines_are_read(npudiag, form, language):
    report = npudiag("report", crash_run(npudiag, "old"), "-f", form, "--language", language).stdout
    # The first is as wide as a full line of the verdict.
    own = ["The " + "step " * 18 + "ended", "ValueError: one", "  indented once", "srun: error: the end"]
    parts = [own[0] + "\n", report, f"{own[1]}\n{own[2]}\n", report, own[3] + "\n"]
    below = report.count("\n")
    wanted = list(zip([1, below + 2, below + 3, 2 * below + 4], own))
    text = "".join(parts)
    for saved in (text, text.replace("\n", "\r\n").encode("utf-16"), gzip.compress(text.encode())):
        assert lines_read(npudiag, npudiag.write("job.log", saved)) == wanted
    # The first report lies across the edge of a block.
    large = "0123456789\n" * 500_420 + text + "0123456789\n" * 500_000
    for saved in (large, gzip.compress(large.encode(), 1)):
        assert lines_read(npudiag, npudiag.write("large.log", saved)) == [(at + 500_420, line) for at, line in wanted]


@pytest.mark.parametrize("form", FORMATS)
def test_a_report_is_passed_over_wherever_the_edge_of_a_block_cuts_it(npudiag, form):
    report = npudiag("report", crash_run(npudiag, "old"), "-f", form).stdout
    for inside in (-11, 0, 11, 60, 150, 300, 600, 1200):
        above = (2**17 - inside) // 11
        log = npudiag.write("job.log", "0123456789\n" * above + report + "the end\n" + "0123456789\n" * 3000)
        assert lines_read(npudiag, log) == [(above + report.count("\n") + 1, "the end")]


def test_a_report_in_the_middle_of_a_large_console_is_no_failure(npudiag):
    report = npudiag("report", crash_run(npudiag, "old")).stdout
    steps = "step 1 loss 0.25\n" * 300_000
    result = npudiag.json("analyze", npudiag.write("train.log", steps + report + steps))
    assert (result.status, result.findings()) == (0, []) and remarks(result).count("also hold reports") == 1


def test_a_text_report_behind_prefixes_in_colour_or_cut_is_passed_over(npudiag):
    lines = npudiag("report", crash_run(npudiag, "old")).stdout.splitlines()
    cut = 2 + next(at for at, line in enumerate(lines) if line.startswith("   help: "))
    forms = [[f" 3: {line}".rstrip() for line in lines],
             [f"2026-03-10T10:41:{at % 60:02}Z {line}" for at, line in enumerate(lines)],
             [f"\x1b[1m{line}\x1b[0m\r" for line in lines], lines[:cut]]
    for form in forms:
        log = npudiag.write("job.log", "\n".join(["before", *form, "after"]))
        assert lines_read(npudiag, log) == [(1, "before"), (len(form) + 2, "after")]
    assert "also hold reports of npudiag" in remarks(probe(npudiag, log))


def test_a_compilers_diagnostic_is_no_report(npudiag):
    text = "see npudiag\n\nerror[E0308]: mismatched types\n  --> src/main.rs:2:5\n 2 | let a\n   = help: remove it\n"
    assert len(lines_read(npudiag, npudiag.write("build.log", text))) == 4


def open_to_others(path):
    return stat.S_IMODE(path.stat().st_mode) & 0o077


def run_with_open_umask(npudiag, *args, cwd=None):
    env = npudiag.env | {"TMPDIR": str(npudiag.folder)}
    subprocess.run([npudiag.binary, *args], cwd=cwd or npudiag.folder, env=env, capture_output=True, umask=0)


def test_a_new_output_folder_is_private(npudiag):
    analyze = ["analyze", *plugin_flags(npudiag, "probe"), npudiag.write("a.log", "BOOM\n")]
    run_with_open_umask(npudiag, *analyze)
    run_with_open_umask(npudiag, *analyze, cwd="/proc")
    run_with_open_umask(npudiag, *analyze, "-o", "deep/er/")
    run_with_open_umask(npudiag, "merge", "deep/er", "-o", "merged")
    assert [open_to_others(store.parent) for store in npudiag.folder.rglob("run.db")] == [0] * 4


def test_in_a_folder_that_others_can_read_each_part_of_the_run_is_private(npudiag):
    shared = npudiag.folder / "shared"
    shared.mkdir()
    shared.chmod(0o755)
    run_with_open_umask(npudiag, "analyze", CRASH, "-o", shared)
    assert {path.name: open_to_others(path) for path in shared.iterdir()} == dict.fromkeys(
        ["run.db", "aicerr-collector", "dump-parser"], 0)
    assert open_to_others(shared) == 0o055
