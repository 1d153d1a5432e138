"""A log gives the same answer however it came, and a folder may hold anything."""

import gzip
import json
import lzma
import os
import socket
import sqlite3
import subprocess

import pytest
from host_support import files_seen, hits, plugin_flags, probe, problems
from made_archives import zstd

TEXT = "start of a made log, long enough to tell its encoding\nBOOM 算子失败\nquiet\nlast BOOM\n"
FORMS = {
    "plain.log": TEXT.encode(),
    "crlf.log": TEXT.replace("\n", "\r\n").encode(),
    "bom.log": TEXT.encode("utf-8-sig"),
    "utf16.log": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf16be.log": TEXT.encode("utf-16-be"),
    "gbk.log": TEXT.encode("gbk"),
    "from-chat.txt": TEXT.replace(" ", "\u00a0").replace("\n", "\r\n").encode()[:-2],
    "nul-tail.log": TEXT.encode() + bytes(300_000),
    "nul-after-cut.log": TEXT.encode()[:-1] + bytes(7),
    "nul-head.log": bytes(300_000) + TEXT.encode(),
    "no-final-newline": TEXT.encode()[:-1],
    "日志 1.log.1": TEXT.encode(),
    "rotated.log.gz": gzip.compress(TEXT.encode()),
    "two-members.gz": gzip.compress(TEXT.encode()[:60]) + gzip.compress(TEXT.encode()[60:]) + bytes(9),
    "renamed.txt": gzip.compress(TEXT.encode("utf-16")),
}


def expected(name):
    return [(name, 2, "BOOM 算子失败"), (name, 4, "last BOOM")]


@pytest.mark.parametrize("name", FORMS)
def test_each_form_of_a_log_gives_the_same_lines(npudiag, name):
    npudiag.write(f"我的 logs/{name}", FORMS[name])
    result = probe(npudiag, "我的 logs", env={"LC_ALL": "POSIX", "TZ": "Asia/Shanghai"})
    assert (hits(result), problems(result)) == (expected(name), [])
    piped = probe(npudiag, "-", stdin=FORMS[name], env={"LC_ALL": "no_SUCH.locale"})
    assert hits(piped) == expected("stdin")
    assert sorted(os.listdir(piped.out)) == [".npudiag-input", "run.db"]


def test_a_literal_is_found_across_a_no_break_space_but_gbk_keeps_its_letters(npudiag):
    log = npudiag.write("a.log", "a\u00a0\u00a0b\u00a0c\n".encode() + "b c 算子聽\n".encode("gbk"))
    result = probe(npudiag, "-s", "probe.word=b c", log)
    assert hits(result) == [("a.log", 1, "a  b c"), ("a.log", 2, "b c 算子聽")]
    assert result.findings("word")[1]["evidence"][0]["offset"] == 10


def test_no_break_spaces_count_as_spaces_however_deep_in_a_log(npudiag):
    log = npudiag.write("a.log", "quiet\n" * 500_000 + "b\u00a0c\n")
    assert hits(probe(npudiag, "-s", "probe.word=b c", log)) == [("a.log", 500_001, "b c")]


def test_an_empty_paste_is_not_called_healthy(npudiag):
    result = npudiag.json("analyze", "--plugins", "known-issues", "-", stdin=b"")
    assert result.report["verdict"].startswith("The input is empty")


def test_xz_and_zstd_logs(npudiag):
    npudiag.write("in/a.log.xz", lzma.compress(TEXT.encode()))
    npudiag.write("in/b.log.zst", zstd(TEXT.encode()))
    assert hits(probe(npudiag, "in")) == expected("a.log") + expected("b.log")


def test_a_log_rotated_by_copy_and_truncate_and_then_compressed(npudiag):
    npudiag.write("in/a.log.1.gz", gzip.compress(FORMS["nul-head.log"]))
    npudiag.write("in/b.log.1.xz", lzma.compress(FORMS["nul-head.log"]))
    assert hits(probe(npudiag, "in")) == expected("a.log.1") + expected("b.log.1")


def test_a_log_beside_its_own_gzip_counts_once(npudiag):
    for name, packed_text in (("same.log", TEXT), ("older.log", TEXT + "more\n")):
        npudiag.write(f"in/{name}", TEXT)
        npudiag.write(f"in/{name}.gz", gzip.compress(packed_text.encode()))
    assert list(files_seen(probe(npudiag, "in"))) == ["older.log", "older.log.gz", "same.log"]


def test_a_cut_gzip_gives_its_first_part_and_one_warning(npudiag):
    packed = gzip.compress(("BOOM\n" + "".join(f"{n * 7919 % 100003}\n" for n in range(20000))).encode())
    result = probe(npudiag, npudiag.write("a.log.gz", packed[: len(packed) // 2]))
    assert hits(result) == [("a.log.gz", 1, "BOOM")]
    assert len(problems(result)) == 1 and f"cut short at {len(packed) // 2} bytes" in problems(result)[0]


def test_a_folder_of_oddities_costs_nothing_and_is_accounted_for(npudiag, monkeypatch):
    folder = npudiag.write("in/a.log", "BOOM\n").parent
    npudiag.write("outside/b.log", "BOOM\n")
    os.mkfifo(folder / "fifo")
    monkeypatch.chdir(folder)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
    links = {"loop": ".", "up": "..", "self": "self", "dangling": "gone", "latest.log": "a.log", "zero": "/dev/zero"}
    for name, target in (links | {"linked": "../outside", "linked-again": "../outside"}).items():
        (folder / name).symlink_to(target)
    with open(folder / "model.safetensors", "wb") as checkpoint:
        checkpoint.write((9000).to_bytes(8, "little") + b'{"layer": "' + b"x" * 9000)
        checkpoint.truncate(50 << 30)
    result = probe(npudiag, "in")
    assert files_seen(result) == {"a.log": "text", "linked/b.log": "text", "model.safetensors": "binary"}
    assert result.report["analyzers"][0]["bytes_read"] == 10
    remarks = " ".join(result.report["input"]["remarks"])
    assert all(name in remarks for name in [*links, "fifo", "socket", "linked-again"])


def test_an_unreadable_file_is_a_warning(npudiag):
    npudiag.write("in/a.log", "BOOM\n")
    npudiag.write("in/secret.log", "BOOM\n").chmod(0)
    npudiag.write("in/closed/b.log", "BOOM\n").parent.chmod(0)
    # Root reads anything, unless it gives that right up.
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    command = [*as_user, npudiag.binary, "analyze", *plugin_flags(npudiag, "probe"), "-f", "json", "in"]
    done = subprocess.run(command, cwd=npudiag.folder, env=npudiag.env, capture_output=True, text=True)
    (npudiag.folder / "in/closed").chmod(0o700)
    assert done.returncode == 1
    assert "secret.log cannot be opened: Permission denied" in done.stdout
    assert "closed cannot be listed: Permission denied" in done.stdout


def test_paths_are_told_apart_only_where_they_would_collide(npudiag):
    for name in ("job/w0/plog/a.log", "job/w1/plog/a.log", "console.log"):
        npudiag.write(name, "BOOM\n")
    assert list(files_seen(probe(npudiag, "job/w0", "console.log", "job/w0/"))) == ["console.log", "plog/a.log"]
    assert list(files_seen(probe(npudiag, "job/w0/plog", "job/w1/plog"))) == ["w0/plog/a.log", "w1/plog/a.log"]
    assert list(files_seen(probe(npudiag, "job/w0/plog/a.log", "job/w1"))) == ["a.log", "plog/a.log"]


def test_a_line_past_the_limit_is_still_read_and_names_the_option(npudiag):
    npudiag.write("joined.log", "ok\n" + "x" * 20000 + " BOOM\nBOOM\n")
    result = probe(npudiag, "--max-line-length", "4KiB", "joined.log")
    assert [line for _, line, _ in hits(result)] == [2, 3]
    assert "(line 2)" in problems(result)[0] and "--max-line-length" in problems(result)[0]
    npudiag.write("bar.log", "50%\r" * 20000 + "BOOM\n")
    bar = probe(npudiag, "--max-line-length", "4KiB", "bar.log")
    assert ([line for _, line, _ in hits(bar)], problems(bar)) == ([1], [])


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_a_trace_of_one_long_json_line_is_not_damaged(npudiag, separators):
    events = [{"name": f'step, "{n}"' if n % 500 else "BOOM"} for n in range(1, 2001)]
    npudiag.write("trace.json", json.dumps(events, separators=separators))
    result = probe(npudiag, "--max-line-length", "4KiB", "trace.json")
    assert ([line for _, line, _ in hits(result)], problems(result)) == ([1] * 4, [])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_lines_around_evidence_are_stored(npudiag, pack):
    lines = [f"line {n} BOOM" if n in (1, 900) else f"line {n}" for n in range(1, 1000)]
    result = probe(npudiag, npudiag.write("a.log", pack("\n".join(lines).encode())))
    rows = sqlite3.connect(result.out / "run.db").execute("SELECT line, text FROM context").fetchall()
    assert rows == [(n, lines[n - 1]) for n in (1, 2, 3, 898, 899, 900, 901, 902)]


def test_utf16_may_start_with_a_long_remark_in_chinese(npudiag):
    remark = "请帮忙看看这个报错" * 10
    log = npudiag.write("a.log", f"{remark}\nBOOM\n".encode("utf-16"))
    result = probe(npudiag, log)
    assert hits(result) == [("a.log", 2, "BOOM")]
    assert (1, remark) in sqlite3.connect(result.out / "run.db").execute("SELECT line, text FROM context").fetchall()
    unmarked = npudiag("analyze", npudiag.write("b.log", f"{remark}\n{TEXT}".encode("utf-16-le")))
    assert unmarked.status == 2 and "UTF-16 with no byte order mark" in unmarked.stderr
