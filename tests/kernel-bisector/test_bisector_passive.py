"""What the bisector does with no test: stored traces, and the mapping of one line."""

import gzip
import json

from bisector_rig import Rig

START, FINISH = (f'"#trace:" " #LEvent{{LUid{{0,1,1,7,12}},LAct{what}{{30}}}}"\n' for what in ("Start", "Finish"))


def test_a_stored_trace_names_the_leaf_with_or_without_its_hash(npudiag):
    rig = Rig(npudiag, "busy-core,main-block", "--ran", "--traced")
    log = next(rig.run.glob("wk/debug/device-0/*.log"))
    for text in (log.read_text(), log.read_text().replace("ltask.send", "other")):
        log.write_text(text)
        running, queued = npudiag.json("analyze", rig.run, "-p", "kernel-bisector").findings()
        assert (running["severity"], queued["severity"]) == ("error", "note")
        assert running["facts"]["func_hash"] == rig.truth["func_hash"]
        files = running["facts"]["kernel_files"]
        assert len(files) == 2 and rig.truth["kernel_file"] in files


def test_pairs_span_rotated_files_but_not_devices(npudiag):
    npudiag.write("in/debug/device-0/device-1_1.log.gz", gzip.compress(START.encode()))
    npudiag.write("in/debug/device-0/device-1_2.log", FINISH)
    [finding] = npudiag.json("run", "kernel-bisector", "in").findings()
    assert (finding["rule"], finding["facts"]) == ("trace-complete", {"devices": 1, "tasks": 1})
    npudiag.write("in/debug/device-1/renamed.txt", START.replace("\n", "\r\n"))
    npudiag.write("in/debug/device-2/device-1_3.log", FINISH)
    for path in ("in", "in/debug/device-1"):
        [finding] = npudiag.json("run", "kernel-bisector", path).findings()
        assert (finding["rule"], finding["facts"]["device"]) == ("unfinished-task", 1)


def test_logs_with_no_trace_are_nothing_to_it(npudiag):
    npudiag.write("in/debug/device-0/device-1_1.log", "[ERROR] AICPU(1,x):2026-01-01-00:00:00.000.000 failed\n")
    assert npudiag.json("run", "kernel-bisector", "in").status == 2


def test_merge_equals_analyze(npudiag):
    for node, text in (("a", START + FINISH), ("b", START)):
        npudiag.write(f"in/{node}/debug/device-0/device-1_1.log", text)
        npudiag("run", "kernel-bisector", f"in/{node}", "--node", node, "-o", node)
    merged = npudiag.json("merge", "a", "b").findings()
    whole = npudiag.json("run", "kernel-bisector", "in").findings()
    assert len(whole) == 1
    for key in ("rule", "message", "facts"):
        assert [finding[key] for finding in merged] == [finding[key] for finding in whole]


def test_a_line_maps_by_the_newest_program_that_has_its_hash(npudiag):
    kernel = npudiag.write("k.cpp", "// funcHash: 7\nvoid f() {\nint a = 0;\nTAdd(a,\n a);\n}\n")
    npudiag.write("m.py", "one\ntwo\n")
    for day, func_hash, line in ((1, "7", 1), (2, "7", 2), (3, "8", 1)):
        operations = [{"opcode": "ADD", "opmagic": 5, "file": "m.py", "line": line}]
        npudiag.write(f"output/output_2026010{day}_000000_1_1/program.json",
                      json.dumps({"functions": [{"hash": func_hash, "operations": operations}]}))

    def mapped(line):
        return npudiag.json("run", "kernel-bisector", "--cce-file", kernel, "--cce-line", line).findings()

    [finding] = mapped(5)
    assert finding["facts"] == {"kernel_file": "k.cpp", "func_hash": "7", "line": 4, "end_line": 5, "opcode": "ADD",
                                "code": "TAdd(a, a);", "op_magic": 5, "source_file": "m.py", "source_line": 2}
    assert finding["evidence"][1]["text"] == "two"
    assert "opcode" not in mapped(3)[0]["facts"]
    npudiag.write("output/output_20260104_000000_1_1/program.json", '{"functions": [')
    assert {finding["rule"] for finding in mapped(4)} == {"source-line", "damaged-input"}
    kernel.write_text(kernel.read_text().replace("funcHash", "other"))
    assert set(mapped(4)[0]["facts"]) == {"kernel_file", "line", "end_line", "code"}
