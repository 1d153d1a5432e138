import gzip
import io
import os
import random
import subprocess
import tarfile
import zipfile

import pytest
from host_support import files_seen, hits, probe, problems

FILES = {"日志/plog/a.log": b"quiet\nBOOM\n", "b.bin": bytes(range(256))}


def make_tar(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                entry.type, entry.linkname = content
                content = b""
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def make_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


MAKERS = {
    "tar": make_tar,
    "tar.gz": lambda files: make_tar(files, "gz"),
    "tar.xz": lambda files: make_tar(files, "xz"),
    "tar.zst": lambda files: subprocess.run(["zstd"], input=make_tar(files), capture_output=True, check=True).stdout,
    "zip": make_zip,
}


@pytest.mark.parametrize("kind", MAKERS)
def test_an_archive_gives_what_its_folder_gives(npudiag, kind):
    for name, content in FILES.items():
        npudiag.write(f"folder/{name}", content)
    plain = probe(npudiag, "folder")
    packed = probe(npudiag, npudiag.write("renamed by chat", MAKERS[kind](FILES)), env={"LC_ALL": "C"})
    assert packed.stdout == plain.stdout and hits(plain)
    assert probe(npudiag, "-", stdin=MAKERS[kind](FILES)).stdout == plain.stdout
    assert os.listdir(packed.out) == ["run.db"]


@pytest.mark.parametrize("kind", MAKERS)
def test_a_cut_archive_gives_its_first_part_and_a_warning(npudiag, kind):
    noise = random.Random(1).randbytes(600_000).hex("\n", 40).encode()
    packed = MAKERS[kind]({"a.log": b"BOOM\n", "b.log": b"BOOM\n" + noise})
    result = probe(npudiag, npudiag.write(f"x.{kind}", packed[: len(packed) * 2 // 3]))
    assert hits(result) == [("a.log", 1, "BOOM"), ("b.log", 1, "BOOM")]
    assert len(problems(result)) == 1 and problems(result)[0].startswith(f"x.{kind} is cut short")


def test_archives_inside_archives_and_their_limit(npudiag):
    npudiag.write("in/outer.zip", make_zip({"node.tar.gz": make_tar({"a.log.gz": gzip.compress(b"BOOM\n")}, "gz")}))
    assert hits(probe(npudiag, "in")) == [("outer.zip/node.tar.gz/a.log.gz", 1, "BOOM")]
    limited = probe(npudiag, "--max-archive-depth", "1", "in")
    assert not hits(limited) and "--max-archive-depth" in problems(limited)[0]


def test_no_entry_is_written_outside_the_scratch_folder(npudiag):
    victim = npudiag.write("victim/file", "mine")
    entries = {
        "../../../victim/file": b"BOOM",
        "..\\..\\..\\victim\\file": b"BOOM",
        str(victim): b"absolute",
        "door": (tarfile.SYMTYPE, str(victim.parent)),
        "door/file": b"through the link",
        "hard": (tarfile.LNKTYPE, "../../../victim/file"),
        "a.log": b"BOOM\n",
        "same.log": (tarfile.LNKTYPE, "a.log"),
    }
    result = probe(npudiag, npudiag.write("x.tar", make_tar(entries)))
    assert victim.read_text() == "mine" and os.listdir(victim.parent) == ["file"]
    assert [file for file, _, _ in hits(result)] == ["a.log", "same.log"]
    assert any("leads out of the archive" in problem for problem in problems(result))
    assert "door, hard" in result.report["input"]["remarks"][0]


@pytest.mark.parametrize(
    "name, content, flag",
    [
        ("x.zip", make_zip({"a.log": b"BOOM\n", "b.log": b"x" * 3_000_000}), "--max-unpacked-size=1MiB"),
        ("x.log.gz", gzip.compress(b"BOOM\n" + b"x\n" * 3_000_000), "--max-unpacked-size=1MiB"),
        ("x.tar", make_tar({f"{n}.log": b"BOOM\n" for n in range(3)}), "--max-unpacked-files=1"),
    ],
    ids=["zip", "gzip", "files"],
)
def test_a_limit_keeps_the_first_part_and_names_its_option(npudiag, name, content, flag):
    result = probe(npudiag, flag, npudiag.write(name, content))
    assert len(hits(result)) == 1 and flag.split("=")[0] in problems(result)[0]


def test_what_only_looks_like_an_archive_is_left_packed(npudiag):
    npudiag.write("in/model.pth.tar", make_zip({"model/data.pkl": b"BOOM\n"}))
    npudiag.write("in/package.whl", make_zip({"README": b"BOOM\n"}))
    assert files_seen(probe(npudiag, "in")) == {"model.pth.tar": "binary", "package.whl": "binary"}


def test_an_archive_beside_its_unpacked_files_counts_once(npudiag):
    npudiag.write("in/logs.tar.gz", make_tar({"logs/a.log": b"BOOM\n", "logs/b.log": b"BOOM\n"}, "gz"))
    npudiag.write("in/logs/a.log", "BOOM\n")
    assert list(files_seen(probe(npudiag, "in"))) == ["logs.tar.gz/logs/b.log", "logs/a.log"]


def test_a_zip_from_chinese_windows(npudiag):
    packed = make_zip({"XXXX\\a.log": b"BOOM\n"}).replace(b"XXXX", "日志".encode("gbk"))
    assert hits(probe(npudiag, npudiag.write("x.zip", packed))) == [("日志/a.log", 1, "BOOM")]


def test_a_gzipped_binary_file_is_unpacked_under_its_own_name(npudiag):
    npudiag.write("in/dump.gz", gzip.compress(bytes(range(256))))
    assert files_seen(probe(npudiag, "in")) == {"dump": "binary"}
