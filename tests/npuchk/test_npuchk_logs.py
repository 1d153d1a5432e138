"""npuchk on made logs whose binaries are not at hand."""

import gzip
import os

import pytest

END = "[Executor] [STAT] codes 1\n"
COMPUTE = "_ZN6Kernel7ComputeEi"
ADD = "_ZN7AscendC3AddIfEEvi"
POST = "_ZN7AscendC13KfcCommClient11PostMessageILb1EEEvv"
CLASSES = [f"Error{kind}{n}" for kind in ("Read", "Write", "Sync", "Buffer") for n in range(1, 5)] + [
    "ErrorBuffer0", "ErrorLeak", "ErrorFree", "ErrorManager"]
STEPS = ("[Buffer Check] [ErrorBuffer2] VecOut Operation inconsistent with the paradigm:{} "
         "ALLOC--OPVEC--ENQUE--DEQUE--DATACOPY--FREE--\n")


def trace(*symbols, base=0x7f0000000000):
    frames = ["/t/libtikicpulib_npuchk.so(_ZN6npuchk3RunEv+0x8)", *(f"/gone/libk.so({s}+0x20)" for s in symbols),
              "/lib/libc.so.6(+0x27400)"]
    return "##### BackTrace #####\n" + "".join(f"  {f} [{base + 32 * n:#x}]\n" for n, f in enumerate(frames)) + "\n"


def block(rule, *symbols, access="read 0x1000 0x100", memory="UB", kind=1, **more):
    verb, span = access.split(" ", 1)
    return (f"### vadd((uint8_t)1);\n\n[V] [RECV_INST] vadd type {kind}\n[V] {verb:5} data {span} B type {memory}\n"
            f"[V] [{rule}] on {access} B\n" + (trace(*symbols, **more) if symbols else ""))


def analyse(npudiag, *texts, core="0_0_vec", options=()):
    npudiag.write(f"in/npuchk/add_{core}_npuchk.log", "".join(texts) + END)
    return npudiag.json("run", "npuchk", *options, "in")


def errors(result):
    return [finding for finding in result.findings() if finding["rule"].startswith("Error")]


def test_every_class_is_reported_ranked_and_explained(npudiag):
    found = errors(analyse(npudiag, *(block(rule) for rule in CLASSES), "[ALL] [ErrorNew7] of a new shape\n"))
    late, warnings = ["ErrorBuffer2", "ErrorLeak"], ["ErrorRead2", "ErrorWrite3"]
    early = [rule for rule in CLASSES if rule not in late + warnings]
    assert [f["rule"] for f in found] == early + ["ErrorNew7"] + late + warnings
    assert [f["rule"] for f in found if f["severity"] != "error"] == warnings
    for rule in [*CLASSES, "stale-binary", "no-debug-info"]:
        text = npudiag("explain", rule).stdout
        assert "Usual cause:" in text and "Fix:" in text


@pytest.mark.parametrize("padding, encoding", [("\0" * 64, "utf-8"), ("", "gbk")])
def test_an_instruction_is_quoted_right_after_padding_or_in_gbk(npudiag, padding, encoding):
    text = "\n### other();\n" + padding + block("ErrorRead1", COMPUTE).replace(");", "); // 算子的输入", 1) + END
    npudiag.write("in/npuchk/add_0_0_vec_npuchk.log", text.encode(encoding))
    (found,) = errors(npudiag.json("run", "npuchk", "in"))
    assert found["facts"]["intrinsic"] == "vadd"
    assert "### vadd((uint8_t)1); // 算子的输入" in [evidence["text"] for evidence in found["evidence"]]


def test_a_clean_log_has_no_finding(npudiag):
    result = analyse(npudiag, "### vadd();\n[vadd] unsupported\n[Error]: no class\n    UB USED: 0x20, Rate: 1%\n")
    assert (result.status, result.findings()) == (0, [])


@pytest.mark.parametrize("rule, access, words", [
    ("ErrorWrite2", "write 0x1000 0x100", "writes 256 bytes into a 64-byte buffer in UB, 192 bytes past its end"),
    ("ErrorRead3", "read 0x1020 0x40",
     "reads 64 bytes of a 64-byte buffer in UB from offset 32, 32 bytes past its end"),
])
def test_an_overrun_has_its_arithmetic_done(npudiag, rule, access, words):
    result = analyse(npudiag, "[ALL] [TBUF_EVENT] ALLOC 0x1000 0x40 B type UB\n",
                     block(rule, ADD, COMPUTE, access=access))
    [found] = errors(result)
    verb, address, size = access.split()
    assert found["message"] == f"Add in Kernel::Compute {words}." == result.report["verdict"]
    assert found["facts"] == {"kernel": "add", "cores": ["0_0_vec"], "function": "Kernel::Compute", "pipe": "V",
                              "access": verb, "address": address, "size": int(size, 16), "intrinsic": "vadd",
                              "memory": "UB", "buffer_address": "0x1000", "buffer_size": 64}
    assert [item["line"] for item in found["evidence"]] == [6, 2, 1]
    assert [frame["function"] for frame in found["stack"]] == ["void AscendC::Add<float>(int)", "Kernel::Compute(int)"]
    assert [f["facts"]["module"] for f in result.findings("missing-input")] == ["/gone/libk.so"]


def test_errors_of_other_shapes_do_not_belong_to_the_instruction(npudiag):
    operand, steps, leak = errors(analyse(
        npudiag, "### vadd();\n", STEPS.format("ALLOC--OPVEC--FREE--"), "[MEMCHEK][ErrorBuffer3] Mem[4096]checkNum\n",
        " -------> Addr 0x1000 Len 0x40 B type UB\n -------> Addr 0x2000 Len 0x400 B type UB\n",
        "[ALL] [ErrorLeak] TBuf memory leaks number 2\n"))
    core = {"kernel": "add", "cores": ["0_0_vec"]}
    assert operand["facts"] == core | {"address": "0x1000"}
    assert steps["facts"] == core | {"queue": "VecOut", "seen": ["ALLOC", "OPVEC", "FREE"],
                                     "expected": ["ALLOC", "OPVEC", "ENQUE", "DEQUE", "DATACOPY", "FREE"]}
    assert "FREE as step 3 where ENQUE was expected" in steps["message"]
    assert leak["facts"] == core | {"leaks": 2, "leaked_bytes": 1088}


def test_groups_span_cores_but_not_kernels_folders_or_callers(npudiag):
    for n, name in enumerate(["a/add_10_0_vec", "a/add_2_0_vec", "a/mul_0_0_vec", "b/add_0_0_vec", "b/odd"]):
        npudiag.write(f"in/{name}_npuchk.log", block("ErrorRead1", COMPUTE, "one", base=n << 32) * 2 + END)
    npudiag.write("in/a/add_3_0_vec_npuchk.log", block("ErrorRead1", COMPUTE, "two") + END)
    found = errors(npudiag.json("analyze", "in"))
    assert [(f["count"], f["facts"].get("kernel"), f["facts"].get("cores")) for f in found] == [
        (4, "add", ["2_0_vec", "10_0_vec"]), (1, "add", ["3_0_vec"]), (2, "mul", ["0_0_vec"]),
        (2, "add", ["0_0_vec"]), (2, None, None)]
    assert found == errors(npudiag.json("analyze", "in", "--jobs", 1))


def test_noise_and_its_near_misses(npudiag):
    noise = [block("ErrorRead1", POST, COMPUTE), block("ErrorRead2", ADD, COMPUTE, access="read 0 0x100")]
    result = analyse(npudiag, *noise)
    assert result.status == 0 and "only noise" in result.report["verdict"]
    assert [(f["severity"], f["facts"]["noise"]) for f in errors(result)] == [
        ("note", "post-message"), ("note", "null-operand")]
    kept = errors(analyse(npudiag, *noise, options=["--keep-noise"]))
    assert [(f["severity"], f["facts"]["noise"]) for f in kept] == [
        ("error", "post-message"), ("warning", "null-operand")]
    real = errors(analyse(npudiag, *noise, block("ErrorRead2", ADD, COMPUTE),
                          block("ErrorRead1", "_ZN4Mine11PostMessageEv"),
                          block("ErrorRead1", "_ZN7AscendC14PostMessageAllEv")))
    assert [f["severity"] for f in real] == ["error", "error", "warning", "note", "note"]


@pytest.mark.parametrize("text, core, doubt", [
    (block("ErrorRead2", COMPUTE, kind=0), "0_0_vec", "no vector instruction"),
    (STEPS.format("ALLOC--ENQUE--"), "0_0_vec", "no vector instruction"),
    ("[S] [RECV_INST] vgather type 7\n" + block("ErrorRead2", COMPUTE), "0_0_vec", "does not model vgather"),
    ("[S] [RECV_INST] set_padding type 7\n" + block("ErrorRead2", COMPUTE), "0_0_vec", None),
    (block("ErrorRead3", ADD, "add"), "0_0_cub", "Matmul server"),
    (block("ErrorRead3", ADD, COMPUTE, "add"), "0_0_cub", None),
    (block("ErrorRead3", ADD, "add"), "0_0_vec", None),
    ("[ALL] [ErrorLeak] TBuf memory leaks number 2\n", "0_0_cub", "Matmul server"),
    (block("ErrorRead4", COMPUTE, memory="GM"), "0_0_vec", "may be harmless"),
    (block("ErrorRead4", COMPUTE), "0_0_vec", None),
])
def test_doubts_change_the_advice_and_not_the_severity(npudiag, text, core, doubt):
    result = analyse(npudiag, text, core=core)
    [found] = errors(result)
    assert found["severity"] != "note" and found["facts"].get("doubtful", False) == bool(doubt)
    assert ("false alarm" in result.report["verdict"]) == bool(doubt)
    assert doubt in found["advice"] if doubt else "likely" not in found["advice"]


def test_the_verdict_leads_with_the_users_own_error(npudiag):
    npudiag.write("in/npuchk/add_0_0_cub_npuchk.log", block("ErrorRead3", ADD, "add") + END)
    result = analyse(npudiag, block("ErrorRead1", ADD, COMPUTE))
    assert result.findings()[0]["rule"] == "ErrorRead1"
    assert result.report["verdict"].startswith("Add in Kernel::Compute reads")


def test_each_unfinished_log_is_named(npudiag):
    npudiag.write("in/npuchk/add_1_0_vec_npuchk.log", "")
    npudiag.write("in/npuchk/add_2_0_vec_npuchk.log", "### wait_flag(1);\n")
    result = analyse(npudiag)
    assert [(f["rule"], f["evidence"][0]["file"]) for f in result.findings()] == [
        ("damaged-input", f"npuchk/add_{block}_0_vec_npuchk.log") for block in (1, 2)]
    assert "2 logs are unfinished" in result.report["verdict"]


@pytest.mark.parametrize("name, change", [
    ("add_0_0_vec_npuchk.log", lambda text: text.replace("\n", "\r\n").encode()),
    ("add_0_0_vec_npuchk.log", lambda text: b"\xff\xfe\x00" + text.encode().replace(b"vadd type", b"\xd6\xff type")),
    ("add_0_0_vec_npuchk.log", lambda text: text.encode("utf-16")),
    ("add_0_0_vec_npuchk.log", lambda text: text.rstrip().encode() + bytes(300)),
    ("add_0_0_vec_npuchk.log.1.gz", lambda text: gzip.compress(text.encode())),
    ("renamed.txt", str.encode),
])
def test_a_log_that_has_travelled(npudiag, name, change):
    npudiag.write(f"in/{name}", change("\n" + block("ErrorRead1", ADD, COMPUTE) + END))
    result = npudiag.json("analyze", "in")
    assert [(f["rule"], f["evidence"][0]["line"]) for f in result.findings()] == [
        ("ErrorRead1", 6), ("missing-input", 9)]


@pytest.mark.parametrize("old, new", [("\n", "  \n"), ("\n", "\r"), (" ", "\N{NO-BREAK SPACE}")])
def test_a_log_that_was_pasted(npudiag, old, new):
    def seen(text):
        return [(f["message"], f["advice"], f["facts"]) for f in analyse(npudiag, text).findings()]

    text = block("ErrorRead2", ADD, COMPUTE) + STEPS.format("ALLOC--ENQUE--")
    assert seen(text.replace(old, new)) == seen(text)


def test_other_text_is_not_a_log(npudiag):
    npudiag.write("in/notes.md", "### vadd(a, b);\nIt gave:\n[V] [ErrorRead1] on read 0x20 0x20 B\n")
    assert npudiag.json("run", "npuchk", "in").status == 2
    assert len(errors(npudiag.json("run", "npuchk", "in/notes.md"))) == 1


def test_standard_input_and_the_current_folder(npudiag):
    text = block("ErrorRead1") + END
    assert len(errors(npudiag.json("run", "npuchk", "-", stdin=text.encode()))) == 1
    npudiag.write("deep/npuchk/add_0_0_vec_npuchk.log", text)
    assert len(errors(npudiag.json("run", "npuchk"))) == 1


def test_a_wrong_folder_is_refused(npudiag):
    result = analyse(npudiag, options=["--bin-dir", "nowhere"])
    assert result.status == 2 and "nowhere is not a folder" in result.stderr


def test_merge_equals_analyze(npudiag):
    def places(finding):
        return [(item["file"], item["line"]) for item in finding["evidence"]]

    outs = []
    for node, rule in (("a", "ErrorLeak"), ("b", "ErrorRead1")):
        npudiag.write(f"all/{node}/npuchk/add_0_0_vec_npuchk.log", block(rule, COMPUTE))
        outs.append(npudiag.json("run", "npuchk", f"all/{node}", "--node", node).out)
    merged, whole = npudiag.json("merge", *outs), npudiag.json("run", "npuchk", "all")
    assert len(whole.findings()) == 5 and merged.report["verdict"] == whole.report["verdict"]
    assert [(f["message"], places(f), f.get("facts")) for f in merged.findings()] == [
        (f["message"], places(f), f.get("facts")) for f in whole.findings()]


def test_a_log_with_cr_line_ends_is_found_by_content_and_keeps_its_line_numbers(npudiag):
    text = block("ErrorRead1", COMPUTE) + block("ErrorWrite2", ADD, COMPUTE) + END
    seen = []
    for end in "\n\r":
        result = npudiag.json("run", "npuchk", npudiag.write("saved.txt", text.replace("\n", end)))
        seen.append([(f["rule"], f["evidence"][0]["line"], f["evidence"][0]["text"]) for f in result.findings()])
    assert seen[0] == seen[1] and len(seen[0]) == 3


def test_copies_of_a_log_are_one_problem_and_another_run_is_not(npudiag):
    for folder, address in (("a", "0x1000"), ("b", "0x1000"), ("c", "0x1000"), ("d", "0x2000")):
        npudiag.write(f"in/{folder}/npuchk/add_0_0_vec_npuchk.log",
                      block("ErrorRead1", COMPUTE, access=f"read {address} 0x100") + END)
    os.utime(npudiag.folder / "in/a/npuchk/add_0_0_vec_npuchk.log", (1e9, 1e9))
    result = npudiag.json("run", "npuchk", "in")
    assert [(f["evidence"][0]["file"][0], f["count"], f["facts"].get("copies")) for f in errors(result)] == [
        ("b", 1, 2), ("d", 1, None)]
    assert "2 distinct problems" in result.report["verdict"]


def test_the_error_that_the_verdict_names_comes_first_and_has_no_empty_source_line(npudiag):
    npudiag.write("in/npuchk/add_0_0_cub_npuchk.log", block("ErrorRead3", "_ZN7AscendC9KfcServer3RunEv", "add") + END)
    result = analyse(npudiag, block("ErrorWrite2", ADD, COMPUTE))
    assert [f["rule"] for f in errors(result)] == ["ErrorWrite2", "ErrorRead3"]
    assert result.report["verdict"].startswith(result.findings()[0]["message"])
    text = npudiag("report", result.out).stdout
    assert "Kernel::Compute" in text and "> 0 |" not in text


@pytest.mark.parametrize("filler_lines", [0, 300])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_cores_log_counts_as_if_it_were_the_only_one(npudiag, filler_lines, line_end):
    late = "[V] checking pending queue\n" * filler_lines + "[V] [ErrorSync2] on read 0x1000 0x100 B\n"
    text = (block("ErrorRead1", COMPUTE) + late + block("ErrorSync2") + block("ErrorSync2").replace("vadd", "vmul")
            + block("ErrorSync2") + late + "[V] [ErrorRead4] on read 0x1000 0x100 B\n" + trace(ADD, COMPUTE))
    alone = errors(analyse(npudiag, text))
    npudiag.write("in/npuchk/add_1_0_vec_npuchk.log", (text + END).replace("\n", line_end).encode())
    both = errors(npudiag.json("run", "npuchk", "in"))
    assert len(alone) == 6 and [(f["message"], 2 * f["count"]) for f in alone] == [
        (f["message"], f["count"]) for f in both]


def test_what_only_a_later_core_logs_is_described_in_full(npudiag):
    analyse(npudiag, block("ErrorRead1", COMPUTE))
    npudiag.write("in/npuchk/add_2_0_vec_npuchk.log", END + "### vadd();\n")
    result = analyse(npudiag, "[ALL] [TBUF_EVENT] ALLOC 0x1000 0x40 B type UB\n", block("ErrorRead3", COMPUTE),
                     core="1_0_vec")
    assert [f["facts"]["buffer_size"] for f in result.findings("ErrorRead3")] == [64]
    assert [f["evidence"][0]["line"] for f in result.findings("damaged-input")] == [2]


@pytest.mark.parametrize("name, saved", [
    ("add_0_0_vec_npuchk.log", str.encode),
    ("add_0_0_vec_npuchk.log", lambda text: text.encode() + b"\n"),
    ("add_0_0_vec_npuchk.log", lambda text: text.encode("utf-16")),
    ("add_0_0_vec_npuchk.log", lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode()),
    ("add_0_0_vec_npuchk.log.gz", lambda text: gzip.compress(text.encode())),
], ids=["plain", "closed by an editor", "UTF-16", "no-break spaces", "gzip"])
def test_a_cr_log_longer_than_a_line_may_be_equals_the_lf_log(npudiag, name, saved):
    def seen(path):
        found = npudiag.json("run", "npuchk", "--max-line-length", 4096, path).findings()
        return [(f["rule"], f["count"], [(e["line"], e["text"]) for e in f["evidence"]]) for f in found]

    filler = "[V] checking pending queue\n\n" * 400
    text = filler.join(["", block("ErrorRead1", COMPUTE) * 40, block("ErrorWrite2", ADD, COMPUTE), "### vmul();\n"])
    expected = seen(npudiag.write("lf/add_0_0_vec_npuchk.log", text))
    assert ("ErrorRead1", 40) in [found[:2] for found in expected] and len(expected) == 4
    assert seen(npudiag.write(f"cr/{name}", saved(text.replace("\n", "\r")))) == expected


@pytest.mark.parametrize("end", [END, ""], ids=["skimmed", "read whole"])
def test_a_lone_cr_in_a_log_with_lfs_shifts_no_line_number(npudiag, end):
    text = "### vmul();\r### vsub();\n" * 3 + block("ErrorRead1", COMPUTE) + "50%\r" + block("ErrorWrite2", ADD) + end
    found = errors(npudiag.json("run", "npuchk", npudiag.write("add_0_0_vec_npuchk.log", text.encode())))
    assert [finding["rule"] for finding in found] == ["ErrorRead1", "ErrorWrite2"]
    for finding in found:
        assert finding["evidence"][0]["text"] == text.split("\n")[finding["evidence"][0]["line"] - 1]
