"""What goes into the databases and the CSV files."""

import csv
import gzip
import json
import re
from struct import pack, unpack_from

import pytest
from aicpu_profiles import PROF, REPOSITORY, RUN, make_prof, node, query, record, stored

SIDE_FILES = {
    "info.json.0": '{"CPU":[{"Frequency":100}],"DeviceInfo":[{"hwts_frequency":"50.0"}],"platform_version":"5"}',
    "dev_start.log.0": "clock_monotonic_raw: 1\ncntvct: 10000\n",
    "host_start.log.0": "[Device0]\nclock_monotonic_raw: 7000000\ncntvct: 0\ncntvct_diff: 100\n",
    "start_info.0": '{"collectionTimeBegin":"1767225600000000","clockMonotonicRaw":"7000000"}',
}
DATA = "device_0/data/aicpu.data.0.slice_0"


def run_on(npudiag, files, *options):
    """By the side files, tick 10000 is 7,001,000 ns on the host, and 1 us after profiling began."""
    for name, content in ({f"device_0/{name}": text for name, text in SIDE_FILES.items()} | files).items():
        if content is not None:
            npudiag.write(f"input/{PROF}/{name}", content)
    result = npudiag.json(*RUN, *options, "input")
    assert result.status == 0, result.stderr
    return result


def lines(result, name):
    return (result.out / "aicpu-persistence" / PROF / name).read_text().splitlines()[1:]


def warnings(result):
    return [(found["rule"], found["facts"]["file"]) for found in result.findings() if found["severity"] == "warning"]


@pytest.mark.parametrize("layout, unit_ns, version, dp_time", [("ms", 1e6, 1, "1767225600000001.020"),
                                                               ("ns", 1, 2, 7001020)])
def test_units_of_each_layout(npudiag, layout, unit_ns, version, dp_time):
    dp = record(1, pack("<16s64sQQ", b"sixteen letters!", b"it\0junk", 1, 9), tick=10001)
    result = run_on(npudiag, {DATA: node(2, 5, 10500, 11000) + node(2, 6, 10500, 0) + dp}, "--layout", layout)
    [row] = stored(result.out, "select * from AiCpuData")
    assert (row[0], row[1], row[4]) == (2, 5, "")
    assert [value * unit_ns for value in row[2:4] + row[5:]] == pytest.approx(
        [7011000, 7021000, 7000, 2000, 10000, 3000, 14000])
    assert stored(result.out, "select * from AiCpuDP") == [(dp_time, "sixteen letters!", "it", 9)]
    assert stored(result.out, "pragma user_version") == [(version,)]
    assert [item["path"].rsplit("/")[-1] for item in result.report["artifacts"]] == ["ai_cpu.db"]
    assert f"{layout} layout" in result.report["verdict"]
    assert result.findings("device-summary")[0]["facts"]["bytes"] == {"stored": 512, "unfinished": 256}


@pytest.mark.parametrize("jobs", [1, 2, 16])
def test_every_row_lands_in_its_own_database_with_its_own_clock(npudiag, tmp_path, jobs):
    prof = make_prof(tmp_path / "input", "--devices 24 --records 40 --step 7 --kinds node")
    result = npudiag.json(*RUN, "-j", jobs, "input")
    assert [found["facts"]["device"] for found in result.findings("device-summary")] == list(range(24))
    for device in range(24):
        folder = prof / f"device_{device}"
        data = (folder / f"data/aicpu.data.{device}.slice_0").read_bytes()
        tick = int((folder / f"dev_start.log.{device}").read_text().split()[-1])
        host = [int(word) for word in (folder / f"host_start.log.{device}").read_text().split()[2::2]]
        fields = [unpack_from("<HH12xQ", data, at + 24) for at in range(0, len(data), 256)]
        assert stored(result.out, "select stream_id, task_id, sys_start from AiCpuData", device) == [
            (stream, task, ((start - tick) * 20 + host[0] + host[2] * 10) / 1e6) for stream, task, start in fields]


def kfc_task(stream, task, tick, group=8, size=2**64 - 1):
    return pack("<3Q4I2Qd3Q2I2H7B9x", 1, 7, group, 3, 4, 8, 6, 2**64 - 1, tick, 1.5, 10, 11, size, task, 0, stream, 2,
                2, 13, 8, 9, 255, 1, 1)


def test_the_other_tables(npudiag):
    data = (record(2, pack("<IIIHHQ", 4, 0, 5, 6, 0, 7), tick=99) + record(3, pack("<IIQQQ", 2, 0, 3, 50, 40))
            + record(4, pack("<8QIHH3B", *range(1, 9), 9, 2, 3, 0, 4, 1))
            + record(5, pack("<4QIHH3B", 1, 2, 3, 4, 9, 2, 3, 0, 4, 1))
            + record(10, pack("<BBQQQIHI", 2, 3, 77, 2**64 - 1, 1, 8, 2, 70000), tick=10000)
            + record(13, kfc_task(2, 3, 10001) + kfc_task(2, 4, 10002, group=0)))
    result = run_on(npudiag, {DATA: data, "host/data/aging.additional.hash_dic.slice_0": "1:Notify:Wait"})
    assert stored(result.out, "select * from ModelWithQ", file="step_trace.db") == [(4, 5, 99, 6, 7)]
    assert stored(result.out, "select * from DataQueue", file="data_preprocess.db") == [("", 3, 50, 40, -10)]
    for table, row in {
        "KfcCommTurn": (9, 2, 3, 4, 1, *range(1, 8)),
        "KfcComputeTurn": (9, 2, 3, 4, 1, 1, 2, 3),
        "DeviceHcclOpInfo": (7001000, 0, 1, "FP16", "77", 2.0**64, "1", 2, 70000, 8, 0),
        "KfcInfo": (7001020, "Notify:Wait", "7", "8", 3, 4, 8, 1, 2, 2**32 - 1, str(2**64 - 1), "6", "SRC", 1.5, "10",
                    "11", 2**63 - 1, "MAX", "13", "UBoE", "9", "RESERVED", 2, 3),
    }.items():
        assert stored(result.out, f"select * from {table}", file="kfc_info.db") == [row]


def test_batch_ids_of_the_ns_layout(npudiag):
    data = (record(13, kfc_task(2, 65535, 10) + kfc_task(2, 0, 20))
            + record(13, kfc_task(2, 2, 40) + kfc_task(3, 2, 40))
            + record(12, pack("<5H", 7, 9, 2, 9, 1), tick=50) + record(11, pack("<HHI", 2, 1, 1), tick=30))
    flips = b"".join(pack("<BBHIQ4H16x", 1, tag, 40, 0, tick, 7, 1, 0, 0) for tag, tick in [(14, 5), (3, 6), (14, 50)])
    result = run_on(npudiag, {DATA: data, "device_0/data/ts_track.data.0.slice_0": flips}, "--layout", "ns")
    assert stored(result.out, "select batch_id from KfcInfo", file="kfc_info.db") == [(0,), (1,), (1,), (0,)]
    assert stored(result.out, "select * from AicpuMasterStreamHcclTask", file="kfc_info.db")[0][1:] == (
        7, 9, 2, 2, 9, 1, 1)


def track(stream, task, tick, kernel=0, device=0, kind=1, thread=1):
    return record(802, pack("<HHIQQ", device, stream, task, kind, kernel), tick, 5000, 64, thread)


def launch(begin, end, item, thread=1, level=10000):
    return record(5, pack("<QQ", end, item), begin, level, 40, thread)


def test_streams_are_looked_up_on_platform_15(npudiag):
    result = run_on(npudiag, {
        "device_0/info.json.0": SIDE_FILES["info.json.0"].replace('"5"', '"15"'),
        "host/data/unaging.compact.task_track.slice_0": track(8, 5, 9, device=1) + track(30, 5, 9)
        + track(31, 65541, 9),
        "host/data/aging.compact.task_track.slice_0": track(32, 5, 1),
        DATA: node(65535, 5, 500, 600) + record(12, pack("<5H", 5, 1, 6, 0, 0))
        + record(13, kfc_task(40, 6, 1) + kfc_task(41, 6, 1))})
    assert stored(result.out, "select stream_id, task_id from AiCpuData") == [(30, 5)]
    assert stored(result.out, "select * from AicpuMasterStreamHcclTask", file="kfc_info.db")[0][1:] == (
        31, 65541, 41, 6, 0)


@pytest.mark.parametrize("has_clock, reused", [(True, ["outer", "outer", "inner"]), (False, ["", "", ""])])
def test_operator_names(npudiag, has_clock, reused):
    """Host tick 100 is device tick 10000, and the host counts twice as fast."""
    result = run_on(npudiag, {
        "device_0/dev_start.log.0": SIDE_FILES["dev_start.log.0"] if has_clock else None,
        "host/data/unaging.additional.hash_dic.slice_0": "1:outer\r\n2:inner\r\n3:kernel\r\n4:wrong\r\n",
        "host/data/unaging.additional.type_info_dic.slice_0": "5000_1:OTHER\n5000_9:KERNEL_AICPU\n",
        "host/data/aging.api_event.data.slice_0": launch(290, 310, 2) + launch(150, 400, 1)
        + launch(0, 999, 4, thread=2) + launch(490, 2**64 - 1, 4) + launch(490, 510, 4, level=5000),
        "host/data/aging.compact.task_track.slice_0": track(2, 1, 200, kind=9) + track(2, 1, 300, kind=9)
        + track(2, 2, 350, kind=9) + track(2, 3, 500, 3, kind=9) + track(2, 4, 200) + track(2, 4, 200, 3, 0x1000, 9),
        "host/data/aging.compact.task_track_v2.slice_0": track(2, 4, 200, kind=9),
        DATA: b"".join(node(2, task, start, 20000) for task, start in
                       [(1, 9000), (1, 10099), (1, 10100), (2, 19000), (3, 19000), (4, 19000)])})
    assert [name for name, in stored(result.out, "select node_name from AiCpuData")] == reused + ["outer", "kernel", ""]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_files_may_have_any_line_ends(npudiag, line_end):
    texts = {f"device_0/{name}": text for name, text in SIDE_FILES.items()} | {
        "host/data/unaging.additional.hash_dic.slice_0": "1:first\n2:second\n",
        "host/data/unaging.additional.type_info_dic.slice_0": "5000_1:OTHER\n5000_9:KERNEL_AICPU\n"}
    result = run_on(npudiag, {name: text.replace("\n", line_end) for name, text in texts.items()} | {
        "host/data/aging.compact.task_track.slice_0": track(2, 1, 200, 1, kind=9) + track(2, 2, 200, 2, kind=9),
        DATA: node(2, 1, 10500, 11000) + node(2, 2, 10500, 11000)})
    assert stored(result.out, "select node_name, sys_start from AiCpuData") == [("first", 7.011), ("second", 7.011)]
    assert warnings(result) == []


@pytest.mark.parametrize("delay_ticks, delay_ns", [(5, 2), (7, 4)])
def test_half_a_nanosecond_of_delay_rounds_to_even(npudiag, delay_ticks, delay_ns):
    result = run_on(npudiag, {
        "device_0/info.json.0": SIDE_FILES["info.json.0"].replace("100", "2000"),
        "device_0/host_start.log.0": f"clock_monotonic_raw: 7000000\ncntvct_diff: {delay_ticks}\n",
        DATA: node(2, 1, 10000, 11000)}, "--layout", "ns")
    assert stored(result.out, "select sys_start from AiCpuData") == [(7000000 + delay_ns,)]


def test_csv_is_in_order_of_time_and_keeps_text(npudiag):
    dp = record(1, pack("<16s64sQQ", b"=cmd()", b'a,"b"\xff', 1, 9), tick=10001)
    data = node(2, 6, 20000, 20113) + node(2, 5, 10500, 11000) + node(2, 4, 9000, 9500) + dp
    result = run_on(npudiag, {DATA: data + record(3, pack("<IIQQQ", 1, 0, 3, 40, 50))}, "--csv")
    assert lines(result, "aicpu.csv") == ["0,1767225600000011.000\t,N/A,7.0,2.0,10.0,3.0,14.0,2,5",
                                          "0,1767225600000201.000\t,N/A,7.0,2.0,2.26,3.0,6.26,2,6"]
    assert list(csv.reader(lines(result, "dp.csv"))) == [["0", "1767225600000001.020\t", "'=cmd()", 'a,"b"\ufffd', "9"]]
    assert lines(result, "aicpu_mi.csv") == ["0,GetNext_dequeue_wait,40.0,50.0,3"]
    assert stored(result.out, "select count(*) from AiCpuData") == [(3,)]


def test_the_older_files(npudiag):
    old = "device_0/data/DATA_PREPROCESS"
    result = run_on(npudiag, {
        f"{old}.dev.AICPU.0.slice_0": (pack("<4H", 0x5A5A, 60, 0x1002, 5) + node(0, 0, 10500, 11000)[32:])[:128],
        f"{old}.DP.0.slice_0": pack("<HH4xQ16s64sQQ16x", 0x5A5A, 100, 7002000, b"push", b"binary", 1, 2),
        f"{old}.dev.DP.0.slice_0": "[7001000] Last queue dequeue, source:iterator_default, index:1, size:131\n\0"
                                   "[7001500] Begin epoch\0",
        f"{old}.AICPU_MODEL.0.slice_0": pack("<HH4xQQIH2xQ24x", 0x5A5A, 61, 99, 4, 5, 6, 7),
        f"{old}.AICPUMI.0.slice_0": "Node:GetNext, queue size:3, Run start:40, Run end:50\0",
        f"{old}.AICPU.0.slice_0.complete": "",
        "device_0/data/aicpu.data.0.slice_0.zip": "not data",
        "device_0/data/ai_ctrl_cpu.data.0.slice_0": "not data"}, "--csv")
    assert warnings(result) == []
    assert stored(result.out, "select stream_id, task_id, sys_start from AiCpuData") == [(2, 5, 7.011)]
    assert stored(result.out, "select name from sqlite_master") == [("AiCpuData",)]
    assert stored(result.out, "select * from ModelWithQ", file="step_trace.db") == [(4, 5, 99, 6, 7)]
    assert stored(result.out, "select * from DataQueue", file="data_preprocess.db") == [("GetNext", 3, 40, 50, 10)]
    assert lines(result, "dp.csv") == ["0,1767225600000001.000\t,Last queue dequeue,iterator_default,131",
                                       "0,1767225600000002.000\t,push,binary,2"]


@pytest.mark.parametrize("content, rule", [("Thread[ 1] task end, totalTime=1567 us.\0" * 9, "unsupported-input"),
                                           (b"\xfe\x01" * 200, "damaged-input")])
def test_node_files_with_no_header(npudiag, content, rule):
    result = run_on(npudiag, {"device_0/data/DATA_PREPROCESS.AICPU.0.slice_0": content})
    assert warnings(result) == [(rule, "DATA_PREPROCESS.AICPU.0.slice_0")]
    assert result.report["artifacts"] == []


@pytest.mark.parametrize("content, rule", [(None, "missing-input"), ('{"cut', "damaged-input")])
@pytest.mark.parametrize("name, clock, start_ms, csv_time", [
    ("info.json.0", "host", 7.0101, "1767225600000010.100"),
    ("dev_start.log.0", "device", 0.21, "210.000"),
    ("host_start.log.0", "device", 0.21, "210.000"),
    ("start_info.0", "host", 7.011, "7011.000")])
def test_a_side_file_is_missing_or_damaged(npudiag, content, rule, name, clock, start_ms, csv_time):
    result = run_on(npudiag, {DATA: node(2, 5, 10500, 11000), f"device_0/{name}": content}, "--csv")
    assert warnings(result) == [(rule, name)]
    facts = result.findings("device-summary")[0]["facts"]
    assert (facts["clock"], facts["frequency_mhz"], facts["task_time_us"]) == (clock, 50, 10)
    assert stored(result.out, "select sys_start from AiCpuData") == [(start_ms,)]
    assert lines(result, "aicpu.csv")[0].startswith(f"0,{csv_time}\t")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_side_files_as_windows_saves_them_and_a_packed_slice(npudiag, encoding):
    texts = SIDE_FILES | {"info.json.0": json.dumps(json.loads(SIDE_FILES["info.json.0"]), indent=2)}
    files = {f"device_0/{name}": text.replace("\n", "\r\n").encode(encoding) for name, text in texts.items()}
    files |= {f"{DATA}.gz": gzip.compress(node(2, 5, 10500, 11000)), f"{DATA}.done": "filesize:256\r\n"}
    result = run_on(npudiag, files)
    assert warnings(result) == []
    assert stored(result.out, "select sys_start from AiCpuData") == [(7.011,)]


def test_the_page_has_the_real_schemas_and_working_queries(npudiag, tmp_path):
    page = (REPOSITORY / "docs/analyzers/aicpu-persistence.md").read_text()
    make_prof(tmp_path / "input", "--devices 1 --records 200 --kinds all")
    folder = npudiag.json(*RUN, "input").out / f"aicpu-persistence/{PROF}/device_0/sqlite"
    real = {(database.name, name): sql[sql.index("(") + 1:-1] for database in folder.iterdir()
            for name, sql in query(database, "select name, sql from sqlite_master")}
    assert len(real) == 10
    listed = re.findall(r"\| `(\w+\.db)` `(\w+)` \|.*\| `(.*)` \|", page)
    assert real == {(file, name): sql for file, name, sql in listed}
    examples = re.findall(r"```sql\n-- (\w+\.db):(?:.*)\n([^`]+)```", page)
    assert len(examples) == page.count("```sql") > 0
    for file, sql in examples:
        assert query(folder / file, sql), sql
