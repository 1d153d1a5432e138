"""Merging as the host does it. tests/first-failure has it with the real analyzers."""

import re
import resource
import shutil
import sqlite3
import subprocess

import pytest
from host_support import compile_tiny, ROOT, folder_flags, hits, plugin_flags, probe, problems


def node_run(npudiag, name, *flags, text="quiet\nBOOM\n"):
    npudiag.write(f"job/{name}/a.log", text)
    return probe(npudiag, *flags, f"job/{name}").out


def merge(npudiag, *places):
    return npudiag.json("merge", *folder_flags(npudiag, "probe"), *places)


def test_evidence_says_which_machine_and_conclude_runs_again_with_the_scans_options(npudiag):
    runs = [node_run(npudiag, name, "--node", name, "-s", "probe.mode=slow") for name in ("w1", "w0")]
    whole = probe(npudiag, "job")
    shutil.copy(runs[0] / "run.db", npudiag.folder / "travelled.db")
    shutil.rmtree(npudiag.folder / "job")
    merged = merge(npudiag, "travelled.db", runs[1])
    assert hits(merged) == hits(whole) == [("w0/a.log", 2, "BOOM"), ("w1/a.log", 2, "BOOM")]
    words = merged.findings("word")
    assert [(word["evidence"][0]["node"], word["follows"]) for word in words] == [("w0", 1), ("w1", 1)]
    assert [total["facts"] for total in merged.findings("total")] == [{"nodes": ["w0/w0", "w1/w1"], "mode": "slow"}]
    context = sqlite3.connect(merged.out / "run.db").execute("SELECT file, text FROM context WHERE line = 1")
    assert context.fetchall() == [("w0/a.log", "quiet"), ("w1/a.log", "quiet")]


def test_a_merge_can_be_merged_and_a_repeat_counts_once(npudiag):
    a, b, c = (node_run(npudiag, name, "--node", name) for name in "abc")
    at_once = merge(npudiag, a, b, c)
    analysed_again = probe(npudiag, "--node", "b", "job/b").out
    in_steps = merge(npudiag, merge(npudiag, c, a).out, b, a, analysed_again)
    assert in_steps.findings() == at_once.findings() and len(hits(at_once)) == 3
    assert "already counted" in in_steps.report["input"]["remarks"][0]


def test_runs_with_no_node_are_still_told_apart(npudiag):
    runs = [node_run(npudiag, name) for name in ("w0", "w1")]
    assert merge(npudiag, *runs).report["input"]["nodes"] == ["w0", "w1"]
    remerged = merge(npudiag, *(merge(npudiag, run).out for run in runs))
    assert [file for file, _, _ in hits(remerged)] == ["w0/a.log", "w1/a.log"]


def test_bad_runs_are_named_and_the_rest_reported(npudiag):
    good, cut, unfinished, newer = (node_run(npudiag, name, "--node", name) for name in "abcd")
    (cut / "run.db").write_bytes((cut / "run.db").read_bytes()[:20000])
    for run, sql in ((unfinished, "UPDATE run SET state = 'running'"), (newer, "PRAGMA user_version = 3")):
        sqlite3.connect(run / "run.db").executescript(sql)
    merged = merge(npudiag, "gone", cut, good, unfinished, newer)
    assert (merged.status, hits(merged)) == (1, [("a/a.log", 2, "BOOM")])
    assert merged.findings("missing-input")[0]["message"].startswith("gone was not merged")
    for run, cause in ((cut, "damaged"), (unfinished, "unfinished"), (newer, "newer npudiag")):
        assert any(problem.startswith(str(run)) and cause in problem for problem in problems(merged))
    assert "4 runs could not be merged" in merged.report["verdict"]
    nothing = merge(npudiag, "gone", cut)
    assert nothing.status == 2 and not nothing.out.exists()


def test_a_crash_on_one_machine_and_an_absent_plugin_are_named(npudiag):
    npudiag.write("a.log", "BOOM\n")
    flags = [*plugin_flags(npudiag, "probe", "rogue"), "-s", "rogue.how=abort", "--node", "w7"]
    merged = npudiag.json("merge", npudiag.json("analyze", *flags, "a.log").out)
    reasons = {analyzer["name"]: analyzer["reason"] for analyzer in merged.report["analyzers"]}
    assert merged.status == 3 and len(hits(merged)) == 1
    assert reasons["rogue"].endswith(", on w7") and "not installed here" in reasons["probe"]


def test_an_absent_plugin_that_stored_nothing_is_only_a_remark(npudiag):
    quiet, loud = (node_run(npudiag, name, "--node", name) for name in "ab")
    sqlite3.connect(quiet / "run.db").executescript("DELETE FROM findings; DELETE FROM records")
    merged = npudiag.json("merge", quiet)
    assert merged.status == 0 and "probe is not installed here" in merged.report["input"]["remarks"][0]
    assert npudiag.json("merge", merged.out).status == 0
    assert npudiag.json("merge", quiet, loud).status == 3


def test_an_absent_plugin_is_missed_though_no_machine_had_anything_for_it_to_conclude(npudiag):
    compile_tiny(npudiag.folder / "p/late.so", NAME='"late"', CONCLUDES_FROM='"absent"')
    run = npudiag.json("analyze", "--plugin-dir", "p", "--node", "a", npudiag.write("a.log", "step 1\n"))
    assert len(run.findings("hello")) == 1
    merged = npudiag.json("merge", run.out)
    (late,) = [analyzer for analyzer in merged.report["analyzers"] if analyzer["name"] == "late"]
    assert merged.status == 3 and "not installed here" in late["reason"]


def test_a_machine_that_lacks_a_path_is_merged_with_what_it_has(npudiag):
    npudiag.write("logs/a.log", "BOOM\n")
    (npudiag.folder / "empty").mkdir()
    paths = [npudiag.folder / "gone.log", "empty", "logs"]
    assert probe(npudiag, "--node", "w0", *paths).status == 2
    merged = merge(npudiag, probe(npudiag, "--keep-going", "--node", "w0", *paths).out)
    assert (merged.status, hits(merged)) == (1, [("w0/a.log", 1, "BOOM")])
    missing = [finding["message"].split()[0] for finding in merged.findings("missing-input")]
    assert missing == ["w0/empty", "w0/gone.log"]
    assert "logs are missing on 1 machine" in merged.report["verdict"]


@pytest.mark.parametrize("content", [None, {}, {"a.bin": bytes(range(256))}, {"a.log": b""}])
def test_a_machine_with_nothing_to_read_is_named_and_is_not_healthy(npudiag, content):
    if content is not None:
        (npudiag.folder / "logs").mkdir()
        for name, data in content.items():
            npudiag.write(f"logs/{name}", data)
    healthy = npudiag.json("analyze", "--keep-going", "--node", "w0", npudiag.write("a.log", "quiet\n")).out
    unread = npudiag.json("analyze", "--keep-going", "--node", "w1", "logs").out
    merged = npudiag.json("merge", "--fail-on", "warning", healthy, unread)
    assert (merged.status, npudiag.json("merge", "--fail-on", "warning", healthy).status) == (1, 0)
    assert merged.report["verdict"].startswith("w1/logs was not read")
    assert merged.report["input"]["nodes"] == ["w0", "w1"]


def test_more_runs_than_may_be_open_at_once(npudiag):
    first = node_run(npudiag, "w", "--node", "w")
    for number in range(100):
        copy = shutil.copy(first / "run.db", npudiag.folder / f"{number}.db")
        renaming = f"UPDATE scans SET uuid = {number}, node = {number}"
        sqlite3.connect(copy).executescript(f"PRAGMA synchronous = 0; {renaming}")
    done = subprocess.run(
        [npudiag.binary, "merge", *folder_flags(npudiag, "probe"), *npudiag.folder.glob("*.db")],
        cwd=npudiag.folder,
        env=npudiag.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48)),
    )
    assert done.stdout.startswith("100 lines.")


def test_the_ssh_recipe_names_each_machine_that_went_unread(npudiag):
    recipe = re.search(r"## ssh\n.*?```sh\n(.*?)```", (ROOT / "docs/many-machines.md").read_text(), re.S)[1]
    npudiag.write("bin/ssh", '#!/bin/sh\n[ "$2" != down ] && HOME=$PWD/$2 exec sh -c "$3"\n').chmod(0o755)
    npudiag.write("hosts", "healthy\nbare\ndown\n")
    npudiag.write("healthy/ascend/log/a.log", "quiet\n")
    env = npudiag.env | {"PATH": f"bin:{npudiag.binary.parent}:{npudiag.env['PATH']}", "TMPDIR": str(npudiag.folder)}
    done = subprocess.run(["bash", "-c", recipe], cwd=npudiag.folder, env=env, capture_output=True, text=True)
    assert "bare/log was not read" in done.stdout and "down.db was not merged" in done.stdout
