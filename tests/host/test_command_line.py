import json
import os
import pty
import re
import shutil
import subprocess

import pytest
from host_support import compile_tiny, files_seen, folder_flags, hits, plugin_flags, probe


def test_version_and_help(npudiag):
    assert re.fullmatch(r"npudiag \d+\.\d+\.\d+ \(plugin ABI 1\.1\)\n", npudiag("--version").stdout)
    for command in ("analyze", "run", "report", "merge", "explain", "plugins"):
        assert f"npudiag {command}" in npudiag("--help").stdout
        assert npudiag(command, "--help").stdout.startswith(f"Usage: npudiag {command}")
    own = " ".join(npudiag("run", "probe", *folder_flags(npudiag, "probe"), "--help").stdout.split())
    assert "For the host's tests." in own and "--mode CHOICE A mode: fast|slow (default: fast)" in own


@pytest.mark.parametrize(
    "args, message",
    [
        (["analyse", "a.log"], "did you mean 'analyze'?"),
        (["a.log"], "npudiag analyze a.log"),
        (["analyze", "gone"], "cannot open gone: No such file"),
        (["analyze", "--fromat", "json", "a.log"], "did you mean '--format'?"),
        (["analyze", "-f", "jsno", "a.log"], "did you mean 'json'?"),
        (["analyze", "-j", "0", "a.log"], "--jobs: '0' is less than 1"),
        (["analyze", "--timeout", "soon", "a.log"], "'soon' is not a number"),
        (["analyze", "--node", "a/b", "a.log"], "--node"),
        (["analyze", "-p", "prbe", "a.log"], "did you mean 'probe'?"),
        (["analyze", "-s", "probe.cuont=1", "a.log"], "did you mean 'count'?"),
        (["analyze", "-s", "probe", "a.log"], "ANALYZER.OPTION=VALUE"),
        (["analyze", "--plugin-dir", "gone", "a.log"], "gone is no folder"),
        (["run", "probe", "--lodu"], "did you mean '--loud'?"),
        (["run", "probe", "--size", "2 bananas"], "--size: '2 bananas' is not a size"),
        (["run", "probe", "--count", "13"], "probe: 13 is unlucky"),
        (["report", "a.log"], "no run of npudiag"),
    ],
)
def test_a_wrong_call_stops_before_any_work(npudiag, args, message):
    npudiag.write("a.log", "BOOM\n")
    result = npudiag(*args, env={"NPUDIAG_PLUGIN_PATH": f"{npudiag.build}/test-plugins/probe"})
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr
    assert os.listdir(npudiag.folder) == ["a.log"]


def test_run_makes_flags_of_the_options_and_reads_the_current_folder(npudiag):
    npudiag.write("a.log", "one\ntwo\nBOOM\n")
    flags = ["--word", "one", "--word=two", "--count", "-4", "--size", "1.5MiB", "--loud", "--folder", "sub", "-j3"]
    result = npudiag.json("run", *folder_flags(npudiag, "probe"), "probe", *flags)
    assert hits(result) == [("a.log", 1, "one"), ("a.log", 2, "two")]
    assert result.findings("seen")[0]["facts"]["options"] == {
        "word": ["one", "two"],
        "count": -4,
        "ratio": 1.5,
        "size": 1572864,
        "mode": "fast",
        "folder": f"{npudiag.folder}/sub",
        "loud": True,
        "command": "",
        "jobs": 3,
    }


def test_only_run_passes_on_an_active_option(npudiag):
    npudiag.write("a.log", "")
    passive = probe(npudiag, "-s", "probe.command=make", "a.log")
    assert passive.findings("seen")[0]["facts"]["options"]["command"] == ""
    assert "only `npudiag run probe` starts active work" in passive.stderr
    active = npudiag.json("run", "probe", *folder_flags(npudiag, "probe"), "--command", "make")
    assert active.findings("seen")[0]["facts"]["options"]["command"] == "make"
    assert files_seen(active) == {}


@pytest.mark.parametrize(
    "text, fail_on, status", [("BOOM", "error", 1), ("BOOM", "never", 0), ("ok", "warning", 0), ("ok", "note", 1)]
)
def test_fail_on_sets_the_status_and_report_repeats_it(npudiag, text, fail_on, status):
    result = probe(npudiag, "--fail-on", fail_on, npudiag.write("a.log", text))
    (npudiag.folder / "a.log").unlink()
    again = npudiag("report", result.out, "-f", "json")
    assert (result.status, again.status, again.stdout) == (status, status, result.stdout)


def test_nothing_to_read_leaves_no_folder(npudiag):
    (npudiag.folder / "empty").mkdir()
    result = probe(npudiag, "empty")
    assert result.status == 2 and "nothing to read in empty" in result.stderr and not result.out.exists()


def test_a_folder_that_is_not_empty_is_refused(npudiag):
    npudiag.write("mine/keep", "BOOM")
    result = npudiag("analyze", *plugin_flags(npudiag, "probe"), "-o", "mine", "mine/keep")
    assert result.status == 2 and "not empty" in result.stderr and os.listdir(npudiag.folder / "mine") == ["keep"]


def test_followers_point_at_their_cause_which_leads(npudiag):
    result = probe(npudiag, npudiag.write("a.log", "BOOM\nBOOM\n"))
    order = [(finding["id"], finding["rule"], finding.get("follows")) for finding in result.findings()]
    assert order == [(1, "total", None), (2, "word", 1), (3, "word", 1), (4, "seen", None)]
    assert result.report["verdict"] == "2 lines."


def test_after_orders_analyzers_and_the_later_one_gives_the_verdict(npudiag):
    for name, after in (("a", "z,absent"), ("m", ""), ("z", "")):
        compile_tiny(npudiag.folder / f"p/{name}.so", NAME=f'"{name}"', AFTER=f'"{after}"')
    npudiag.write("a.log", "")
    unrelated_first = npudiag.json("analyze", "--plugin-dir", "p", "-p", "a,m,z", "a.log")
    assert [finding["analyzer"] for finding in unrelated_first.findings()] == ["m", "z", "a"]
    assert unrelated_first.report["verdict"] == "Said by m."
    assert npudiag.json("analyze", "--plugin-dir", "p", "-p", "a,z", "a.log").report["verdict"] == "Said by a."

    compile_tiny(npudiag.folder / "p/z.so", NAME='"z"', AFTER='"a"')
    cycle = npudiag.json("analyze", "--plugin-dir", "p", "-p", "a,m,z", "a.log")
    assert cycle.status == 2 and "a after z after a" in cycle.stderr


def test_an_analyzer_concludes_only_if_the_run_has_a_record_that_it_concludes_from(npudiag):
    compile_tiny(npudiag.folder / "p/late.so", NAME='"late"', CONCLUDES_FROM='"absent,match"', AFTER='"known-issues"',
                 SCAN="NULL")
    for text, status, count in (("ValueError: odd\n", "ok", 1), ("step 1\n", "skipped", 0)):
        result = npudiag.json("analyze", "--plugin-dir", "p", npudiag.write("a.log", text))
        assert len(result.findings("hello")) == count
        assert [one["status"] for one in result.report["analyzers"] if one["name"] == "late"] == [status]


def test_on_a_name_clash_the_flag_wins_then_the_variable_then_the_user(npudiag):
    folders = {"flag": npudiag.folder / "flag", "variable": npudiag.folder / "variable"}
    folders["user"] = npudiag.home / ".local/share/npudiag/plugins"
    for version, folder in folders.items():
        compile_tiny(folder / "x.so", NAME='"npuchk"', VERSION=f'"{version}"')
    compile_tiny(npudiag.folder / "here.so", NAME='"here"')
    for version, folder in folders.items():
        result = npudiag("plugins", "--plugin-dir", "flag", "-f", "json", env={"NPUDIAG_PLUGIN_PATH": ":variable:"})
        versions = {analyzer["name"]: analyzer["version"] for analyzer in json.loads(result.stdout)["analyzers"]}
        assert versions["npuchk"] == version and "here" not in versions
        assert f"{folder}/x.so has the name 'npuchk' too, and wins" in npudiag("plugins", "--plugin-dir", folder).stdout
        (folder / "x.so").unlink()


def test_the_host_finds_its_plugins_wherever_it_is_moved(npudiag):
    moved = npudiag.folder / "moved"
    (moved / "bin").mkdir(parents=True)
    shutil.copy(npudiag.binary, moved / "bin")
    compile_tiny(moved / "lib/npudiag/plugins/tiny.so")
    npudiag.binary = npudiag.folder / "link"
    npudiag.binary.symlink_to(moved / "bin/npudiag")
    assert npudiag.json("analyze", npudiag.write("a.log", "")).report["verdict"] == "Said by tiny."


def test_explain(npudiag):
    flags = folder_flags(npudiag, "probe")
    assert npudiag("explain", *flags, "WORD").stdout == "word (probe): A line holds a word\n\nRemove the word.\n"
    assert "Its story." in npudiag("explain", *flags, "e1234").stdout
    assert "cut short" in npudiag("explain", "damaged-input").stdout
    unknown = npudiag("explain", *flags, "E1243")
    assert unknown.status == 2 and "the nearest are: E1234" in unknown.stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_progress_and_colour_are_only_for_a_terminal(npudiag, no_color):
    npudiag.write("a.log", "BOOM\n")
    args = ["analyze", *plugin_flags(npudiag, "probe", "rogue"), "-s", "rogue.how=polite", "--timeout=1.5", "a.log"]
    ours, theirs = pty.openpty()
    env = npudiag.env | {"NO_COLOR": no_color, "TERM": "xterm"}
    with subprocess.Popen([npudiag.binary, *args], cwd=npudiag.folder, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        screen = b""
        with pytest.raises(OSError):
            while block := os.read(ours, 4096):
                screen += block
    assert re.search(rb"\r[^\r\n]*rogue[^\r\n]*\x1b\[K", screen)
    assert bool(re.search(rb"\x1b\[[0-9;]*m", screen)) == (not no_color)
    if not no_color:
        piped = npudiag(*args)
        assert not re.search("[\x1b\r]", piped.stdout + piped.stderr)
