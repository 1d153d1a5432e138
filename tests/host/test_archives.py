import bz2
import gzip
import io
import lzma
import os
import random
import re
import subprocess
import tarfile
import zipfile

import pytest
from host_support import files_seen, hits, plugin_flags, probe, problems
from made_archives import make_tar, make_zip, zstd

FILES = {"日志/plog/a.log": b"quiet\nBOOM\n", "b.bin": bytes(range(256))}

MAKERS = {
    "tar": make_tar,
    "tar.gz": lambda files: make_tar(files, "gz"),
    "tar.xz": lambda files: make_tar(files, "xz"),
    "tar.bz2": lambda files: make_tar(files, "bz2"),
    "tar.zst": lambda files: zstd(make_tar(files)),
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


def test_a_7z_archive_is_read_and_a_rar_archive_is_named(npudiag):
    npudiag.write("logs/a.log", "BOOM\n")
    npudiag.write("in/more.rar", b"Rar!\x1a\x07\1\0" + bytes(range(256)))
    subprocess.run(["cmake", "-E", "tar", "cf", "in/x.7z", "--format=7zip", "logs"], cwd=npudiag.folder, check=True)
    result = probe(npudiag, "in")
    assert hits(result) == [("x.7z/logs/a.log", 1, "BOOM")]
    assert "unpack yourself: more.rar" in result.report["input"]["remarks"][0]


# bzip2 gives nothing of a block that is cut, and this input is little more than one.
@pytest.mark.parametrize("kind", [kind for kind in MAKERS if kind != "tar.bz2"])
def test_a_cut_archive_gives_its_first_part_and_a_warning(npudiag, kind):
    noise = random.Random(1).randbytes(600_000).hex("\n", 40).encode()
    packed = MAKERS[kind]({"a.log": b"BOOM\n", "b.log": b"BOOM\n" + noise})
    result = probe(npudiag, npudiag.write(f"x.{kind}", packed[: len(packed) * 2 // 3]))
    assert hits(result) == [("a.log", 1, "BOOM"), ("b.log", 1, "BOOM")]
    assert len(problems(result)) == 1 and re.match(f"x.{kind} is cut short", problems(result)[0])


TWO_LOGS = {"a.log": b"quiet\n", "b.log": b"made\nBOOM\n"}


def test_a_tar_cut_between_two_entries_is_damaged(npudiag):
    whole = make_tar(TWO_LOGS)
    for pack in (bytes, gzip.compress, zstd):
        result = probe(npudiag, npudiag.write("x.tar", pack(whole[: whole.index(b"b.log")])))
        assert list(files_seen(result)) == ["a.log"]
        assert len(problems(result)) == 1 and "no end mark" in problems(result)[0]


def test_a_small_cut_gzip_archive_keeps_its_entries(npudiag):
    result = probe(npudiag, npudiag.write("x.tgz", make_tar(TWO_LOGS, "gz")[:-9]))
    assert hits(result) == [("b.log", 2, "BOOM")]
    assert len(problems(result)) == 1 and "cut short" in problems(result)[0]


COMPRESSORS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress, "zst": zstd}
LONG_LOG = b"".join(b"line %d is quiet\n" % number for number in range(20_000)) + b"BOOM\n"


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("harm, words", [(lambda packed: packed[:-2], "is cut short"),
                                         (lambda packed: packed[:-3] + b"bad", "has damaged")])
def test_harm_at_the_end_of_a_compressed_log_loses_no_line(npudiag, suffix, harm, words):
    result = probe(npudiag, npudiag.write(f"a.log.{suffix}", harm(COMPRESSORS[suffix](LONG_LOG))))
    assert [hit[1:] for hit in hits(result)] == [(20_001, "BOOM")]
    assert len(problems(result)) == 1 and problems(result)[0].startswith(f"a.log.{suffix} {words}")


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_logs_that_are_joined_are_read_whole(npudiag, suffix):
    result = probe(npudiag, npudiag.write(f"a.log.{suffix}", COMPRESSORS[suffix](LONG_LOG) * 2 + bytes(8)))
    assert [hit[1] for hit in hits(result)] == [20_001, 40_002] and not problems(result)


def test_a_wrong_checksum_is_told_and_the_entry_is_still_read(npudiag):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("b.log", TWO_LOGS["b.log"])
    for name, packed in {"x.tgz": gzip.compress(make_tar(TWO_LOGS), 0), "x.zip": stored.getvalue()}.items():
        result = probe(npudiag, npudiag.write(name, packed.replace(b"made", b"mode")))
        assert hits(result) == [("b.log", 2, "BOOM")]
        assert len(problems(result)) == 1 and re.match(f"{name} (is|has) damaged", problems(result)[0])


def test_a_damaged_tar_header_is_told_as_damage_and_later_entries_are_read(npudiag):
    whole = make_tar({"first.log": b"quiet\n"} | TWO_LOGS)
    result = probe(npudiag, npudiag.write("x.tar", whole.replace(b"a.log", b"A.log")))
    assert hits(result) == [("b.log", 2, "BOOM")]
    assert len(problems(result)) == 1 and problems(result)[0].startswith("x.tar is damaged near offset 1536")


@pytest.mark.parametrize("form", ["gnu", "pax"])
def test_a_sparse_entry_keeps_its_offsets(npudiag, form):
    with npudiag.write("a.log", "quiet\n" * 1000).open("r+b") as log:
        log.seek(1 << 20)
        log.write(b"\nBOOM\n")
        log.truncate(2 << 20)
    subprocess.run(["tar", f"--format={form}", "-Scf", "x.tar", "a.log"], cwd=npudiag.folder, check=True)
    result = probe(npudiag, "x.tar")
    assert [found["evidence"][0]["offset"] for found in result.findings("word")] == [(1 << 20) + 1]
    assert not problems(result)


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


def test_a_file_of_the_same_name_and_size_beside_an_archive_hides_nothing(npudiag):
    npudiag.write("in/node1.tar", make_tar({"a.log": b"BOOM 1\n"}))
    npudiag.write("in/a.log", "BOOM 0\n")
    assert [text for _, _, text in hits(probe(npudiag, "in"))] == ["BOOM 0", "BOOM 1"]


def test_the_files_that_macos_adds_to_a_tar_are_no_input(npudiag):
    apple_double = b"\0\5\x16\7\0\2\0\0Mac OS X        " + bytes(140)
    packed = make_tar({"._a.log": apple_double, "a.log": b"BOOM\n", "._mine.log": b"BOOM\n"})
    assert list(files_seen(probe(npudiag, npudiag.write("x.tar", packed)))) == ["._mine.log", "a.log"]


def test_links_within_an_archive_work_as_in_its_folder(npudiag):
    entries = {
        "lib/libk.so": (tarfile.SYMTYPE, "libk.so.1"),
        "lib/libk.so.1": (tarfile.SYMTYPE, "../build/libk.so.1.2"),
        "build/libk.so.1.2": bytes(range(256)),
        "latest.log": (tarfile.SYMTYPE, "a.log"),
        "a.log": b"BOOM\n",
        "out.log": (tarfile.SYMTYPE, "../../../outside.log"),
        "absolute.log": (tarfile.SYMTYPE, str(npudiag.write("outside.log", "BOOM\n"))),
    }
    seen = files_seen(probe(npudiag, npudiag.write("x.tar", make_tar(entries))))
    assert list(seen) == ["a.log", "build/libk.so.1.2", "lib/libk.so", "lib/libk.so.1"]


def test_entries_that_cannot_be_unpacked_give_one_warning_and_no_empty_files(npudiag):
    packed = bytearray(make_zip(dict.fromkeys(["a.log", "b.log"], b"BOOM, in a line that outlasts a cipher header\n")))
    for header, flags_at in ((b"PK\3\4", 6), (b"PK\1\2", 8)):
        for found in re.finditer(header, bytes(packed)):
            packed[found.start() + flags_at] |= 1  # has a password
    npudiag.write("in/x.zip", bytes(packed))
    npudiag.write("in/c.log", "quiet\n")
    result = probe(npudiag, "in")
    assert list(files_seen(result)) == ["c.log"]
    assert len(problems(result)) == 1 and "'a.log'" in problems(result)[0] and "1 other" in problems(result)[0]


def test_the_logs_behind_many_pictures_are_read_up_to_the_limit(npudiag):
    pictures = {f"{n}.jpg": b"\xff\xd8\xff\xe0" + bytes(range(99)) for n in range(1100)}
    npudiag.write("in/train.tgz", make_tar(pictures | {"z.log": b"BOOM\n"}, "gz"))
    found = probe(npudiag, "in")
    assert list(files_seen(found)) == ["train.tgz/z.log"] and "1,097 more" in found.report["input"]["remarks"][0]
    assert "--max-unpacked-size" in problems(probe(npudiag, "--max-unpacked-size", "50KiB", "in"))[0]


def texts(result):
    return [(file, text) for file, _, text in hits(result)]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("kind", MAKERS)
def test_each_different_entry_of_one_name_is_read_once(npudiag, kind):
    names = ["log/a.log", "./log/a.log", "log//a.log", "log\\a.log", "/log/a.log", "log/a.log", "log/a.log"]
    entries = [(name, b"BOOM %d\n" % n) for name, n in zip(names, [1, 2, 3, 4, 2, 1, 4])]
    result = probe(npudiag, npudiag.write("x", MAKERS[kind](entries)))
    assert texts(result) == [("log/a.log", "BOOM 1")] + [(f"x~{n}/log/a.log", f"BOOM {n}") for n in (2, 3, 4)]
    assert not problems(result) and "such as log/a.log" in result.report["input"]["remarks"][0]


def test_a_7z_archive_with_one_name_twice(npudiag):
    for name in ("a_b.log", "a\\b.log", "a/b.log"):
        npudiag.write(f"from/{name}", f"BOOM {name}\n")
    command = ["cmake", "-E", "tar", "cf", "../x.7z", "--format=7zip", "."]
    subprocess.run(command, cwd=npudiag.folder / "from", check=True)
    assert list(files_seen(probe(npudiag, "x.7z"))) == ["a/b.log", "a_b.log", "x.7z~2/a/b.log"]


def test_a_file_and_a_folder_of_one_name(npudiag):
    entries = [("a", b"BOOM 1\n"), ("a/b/c", b"BOOM 2\n"), ("a/b", b"BOOM 3\n"), ("a/b/c", b"BOOM 2\n")]
    npudiag.write("in/x.tar", make_tar(entries))
    found = texts(probe(npudiag, "in"))
    assert found == [("x.tar/a", "BOOM 1"), ("x.tar~2/a/b/c", "BOOM 2"), ("x.tar~3/a/b", "BOOM 3")]


def test_links_among_entries_of_one_name(npudiag):
    hard, soft = (tarfile.LNKTYPE, "a"), (tarfile.SYMTYPE, "a")
    entries = [("a", b"BOOM 1\n"), ("a", hard), ("b", hard), ("a", b"BOOM 2\n"), ("b", hard), ("c", soft),
               ("c", b"BOOM 3\n")]
    assert texts(probe(npudiag, npudiag.write("x", make_tar(entries)))) == [
        ("a", "BOOM 1"), ("b", "BOOM 1"), ("c", "BOOM 3"), ("x~2/a", "BOOM 2"), ("x~2/b", "BOOM 2")]


def test_a_log_that_tar_added_again_as_it_grew_counts_once(npudiag):
    for text in ("BOOM 1\n", "BOOM 1\n", "BOOM 1\nBOOM 2\n", "BOOM 1\n"):
        npudiag.write("a.log", text)
        subprocess.run(["tar", "-rf", "x.tar", "a.log"], cwd=npudiag.folder, check=True)
    result = probe(npudiag, "x.tar")
    assert (texts(result), result.report["input"]["remarks"]) == ([("a.log", "BOOM 1"), ("a.log", "BOOM 2")], [])


@pytest.mark.parametrize("compression", ["", "gz"])
def test_tars_joined_end_to_end(npudiag, compression):
    joined = make_tar({"a.log": b"BOOM\n"}, compression) + make_tar({"b.log": b"BOOM\n"}, compression)
    result = probe(npudiag, npudiag.write("x", joined))
    assert (list(files_seen(result)), problems(result)) == (["a.log", "b.log"], [])


def test_a_file_that_differs_only_at_its_end_is_no_copy(npudiag):
    start = b"quiet\n" * 20000
    for name in ("a.log", "b.log", "c.log"):
        npudiag.write(f"in/{name}", start + b"fine\n")
    npudiag.write("in/x.tar", make_tar({"a.log": start + b"BOOM\n"}))
    npudiag.write("in/b.log.gz", gzip.compress(start + b"BOOM\n"))
    npudiag.write("in/c.log.zst", zstd(start + b"BOOM\n"))
    assert [file for file, _ in texts(probe(npudiag, "in"))] == ["b.log.gz", "c.log~2", "x.tar/a.log"]


def test_an_archive_under_another_name_is_read_or_named(npudiag):
    npudiag.write("in/backup", make_tar({"a.log": b"BOOM\n"}, "gz"))
    npudiag.write("in/download", make_zip({"b.log": b"BOOM\n"}))
    found = probe(npudiag, "in")
    assert texts(found) == [("backup/a.log", "BOOM")] and "download" in found.report["input"]["remarks"][0]
    assert len(hits(probe(npudiag, "in", "in/download"))) == 2


def test_an_archive_too_large_for_the_disk_leaves_room_for_the_results(npudiag):
    (npudiag.folder / "disk").mkdir()
    on_small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m none disk && exec "$@"', "-"]
    if subprocess.run([*on_small_disk, "true"], cwd=npudiag.folder, capture_output=True).returncode != 0:
        pytest.skip("may not mount a tmpfs here")
    npudiag.write("x.zip", make_zip({"a.log": b"BOOM\n", "b.log": b"x\n" * 3_000_000}))
    command = [*on_small_disk, npudiag.binary, "analyze", *plugin_flags(npudiag, "probe"), "-o", "disk/out", "x.zip"]
    done = subprocess.run([*command, "-f", "json"], cwd=npudiag.folder, env=npudiag.env, capture_output=True, text=True)
    assert done.returncode == 1 and "BOOM" in done.stdout and "a larger disk" in done.stdout


@pytest.mark.parametrize("start", [b"PK\7\x08PK\3\4", b"\x04\x22\x4d\x18", b"\x5d\0\0\x80\0" + b"\xff" * 8])
def test_a_log_that_is_packed_in_another_way_is_named(npudiag, start):
    npudiag.write("in/a.log", "quiet\n")
    npudiag.write("in/packed", start + bytes(range(256)))
    assert "unpack yourself: packed" in probe(npudiag, "in").report["input"]["remarks"][0]


def test_what_pzstd_packed_and_what_follows_a_gzips_padding_are_read(npudiag):
    npudiag.write("in/a.log.zst", subprocess.check_output(["pzstd", "-qc"], input=b"one boom\n"))
    npudiag.write("in/b.log.gz", gzip.compress(b"quiet\n") + bytes(70_000) + gzip.compress(b"two boom\n"))
    assert [text for _, _, text in hits(probe(npudiag, "--set", "probe.word=boom", "in"))] == ["one boom", "two boom"]


def test_without_libarchive_the_other_logs_are_still_read(npudiag):
    npudiag.write("broken/libarchive.so.13", "no library")
    npudiag.write("logs/a.log", "BOOM\n")
    with tarfile.open(npudiag.folder / "logs/more.tgz", "w:gz") as archive:
        archive.add(npudiag.folder / "logs/a.log", "b.log")
    result = probe(npudiag, "logs", env={"LD_LIBRARY_PATH": str(npudiag.folder / "broken")})
    assert hits(result) == [("a.log", 1, "BOOM")] and "Install libarchive" in problems(result)[0]
