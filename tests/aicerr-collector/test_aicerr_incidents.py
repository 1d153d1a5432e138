"""How lines become incidents: across spellings, files, processes and machines."""

import json

import pytest
from aicerr_logs import (KERNEL, PLOG, RUN_PLOG, START, console, core, extend, failed_assert, fault, node, plog, task,
                         written)


def incidents(npudiag, files):
    for name, text in files.items():
        npudiag.write(name, text)
    result = npudiag.json("run", "aicerr-collector", "input")
    assert result.status == (1 if result.findings("aicore-error") else 0), result.stderr
    return [finding["facts"] for finding in result.findings("aicore-error")]


def picked(found, *keys):
    return [tuple(facts.get(key) for key in keys) for facts in found]


def test_one_fault_gives_every_fact(npudiag):
    [facts] = incidents(npudiag, {
        PLOG: plog(core(3), extend(), core(1, 1 << 23), extend(1 << 23, block=4), task(),
                   "tilingKey = 10000000000022420943, print 1 Times totalLen=(3*8), argsSize=24, blockDim=8"),
        RUN_PLOG: plog("launch tilingKey=3, blockDim=1", node(),
                       "[AIC_INFO] input:0;shape:[4,8];format:ND;dtype:DT_FLOAT;addr:0x1000;size:128 bytes",
                       "[AIC_INFO] workspace:0;addr:0x2000;size:64 bytes", second=1)})
    assert facts == {
        "incident": 0, "device": 0, "stream": 2, "task": 5, "pid": 100, "time": "2025-06-03-09:30:00.000.000",
        "kernel": KERNEL, "kernel_label": KERNEL, "kernel_hash": "18446744073709551615", "node": "add_1",
        "op_type": "Add", "block_dim": 8, "block": 4, "tiling_key": "10000000000022420943", "chip_id": 0, "die_id": 0,
        "family": "v100", "core_type": "aivec", "cores": [1, 3], "error_code": "0x800000", "error_bits": [23],
        "errors": ["mte_biu_rdwr_resp"], "access": "read", "cause": "global-address", "start_pc": hex(START),
        "pc": hex(START + 0x48), "pc_offset": "0x48", "fixed_pc": hex(START + 0x40), "fixed_pc_offset": "0x40",
        "tensors": [{"role": "input", "index": 0, "shape": [4, 8], "format": "ND", "dtype": "DT_FLOAT",
                     "address": "0x1000", "size": 128},
                    {"role": "workspace", "index": 0, "address": "0x2000", "size": 64}]}


def test_other_failures_in_the_same_words_are_none(npudiag):
    assert not incidents(npudiag, {PLOG: plog(
        "Task run failed, device_id=0, stream_id=2, task_id=1, sqe_type=0(ffts), errType=0x1(task exception)",
        "The error from device(chipId:0, dieId:0), serial number is 2, there is a sdma error, sdma channel is 0",
        "fftsplus task execute failed, dev_id=0, stream_id=4, task_id=5, err_type=13[hccl fftsplus timeout]",
        "Aicpu kernel execute failed, device_id=0, stream_id=3, task_id=7, errorCode=2a.",
        "AI CPU kernel execution failed, device_id=0, stream_id=3, task_id=7, soName=a.so",
        "AI Core kernel execution failed, retCode=0x26.",
        "Fusion kernel execute failed, device_id=0, stream_id=2, task_id=9, flip_num=0, kernel_name=F",
        failed_assert(), node())})


@pytest.mark.parametrize("line, kernel", [
    (task(ext="Inner_1"), "Inner_1"),
    ("aicore kernel execute failed, device_id=0, stream_id=2, task_id=5, fault kernel_name=0_1_a, func_name=te_a",
     "te_a"),
    ("[DFX_INFO]AI Core kernel execution failed, device_id=0, stream_id=2, task_id=5, fault kernel_name=K.", "K"),
    ("FftsPlus task execution failed, dev_id=0, stream_id=2, task_id=5, context_id=1, thread_id=0, err_type=11"
     "[fftsplus aicore error], error_code=1, pc start=0x1. fault kernel_name=K, blockDim=24.", "K"),
    ("fftsplus task execute failed, dev_id=0, stream_id=2, task_id=5, err_type=12[fftsplus aivector error]", None),
    ("fftsplus task execute failed, device_id=0, stream_id=2, task_id=5, fault kernel_name=K, program id=1.", "K"),
    ("Fusion kernel execute failed, device_id=0, stream_id=2, report_stream_id=2, task_id=5, flip_num=0, "
     "kernel_name=F, kernel info ext=none", "F"),
])
def test_each_task_line_takes_the_cores(npudiag, line, kernel):
    found = incidents(npudiag, {PLOG: plog(core(), line)})
    assert picked(found, "stream", "task", "kernel", "cores") == [(2, 5, kernel, [0])]


def test_a_graph_label_and_a_super_kernel_give_way(npudiag):
    fused = "[Dump][Exception] Begin to dump callback exception. coreType=1, coreId=0, argSize=8, kernelName=Fused."
    found = incidents(npudiag, {PLOG: plog(
        task(5, kernel="2_0_Add"), node(), "[AIC_INFO] dev_func:te_add__kernel0",
        task(6, kernel="Mul_1_7"), node(task_id=6), "[AIC_INFO] dev_func:Mul_1",
        task(7, kernel="Super"), fused)})
    assert picked(found, "kernel", "kernel_label", "cause") == [
        ("te_add__kernel0", "2_0_Add", None), ("Mul_1_7", "Mul_1_7", None), ("Fused", "Super", None)]


def test_repeats_add_nothing_and_a_new_flip_does(npudiag):
    found = incidents(npudiag, {PLOG: plog(*fault(), task(), *fault(), core(9, serial=2), task(flip=1), task())})
    assert picked(found, "task", "cores") == [(5, [0]), (5, [9])]


def test_lines_are_sorted_by_time_and_blocks_join_by_ids(npudiag):
    found = incidents(npudiag, {PLOG: plog(*fault(6, serial=2), second=9) + plog(*fault(5), second=1),
                                RUN_PLOG: plog(node("first", 5), node("other", 77), node("second", 6), second=20)})
    assert picked(found, "incident", "task", "node") == [(0, 5, "first"), (1, 6, "second")]


def test_the_order_of_a_plogs_lines_does_not_matter(npudiag):
    lines = plog(core(0), extend(), core(1), extend(third=1, block=7), task()).splitlines(True)
    found = incidents(npudiag, {PLOG: "".join(reversed(lines)), "input/copy.log": "".join(reversed(lines))})
    assert picked(found, "task", "cores", "errors", "block") == [(5, [0, 1], ["mte_timeout"], 7)]


def test_lines_before_a_task_line_belong_to_it(npudiag):
    found = incidents(npudiag, {PLOG: plog(
        core(), "tilingKey = 1, blockDim=1", task(5), core(serial=2), "tilingKey = 2, blockDim=2", task(6),
        "tilingKey = 3, blockDim=3", task(7))})
    assert picked(found, "task", "tiling_key") == [(5, "1"), (6, "2"), (7, "3")]


def test_cores_with_no_task_line_are_an_incident_for_each_device(npudiag):
    found = incidents(npudiag, {
        PLOG: plog(core(0, chip=4), core(1, chip=5), core(2, chip=4)),
        "input/log/debug/plog/plog-200_20250603093000000.log":
            plog("Task run failed, device_id=1, stream_id=2, task_id=3, sqe_type=0", core(chip=6), pid=200, second=5)})
    assert picked(found, "device", "cores", "task") == [(4, [0, 2], None), (5, [1], None), (1, [0], None)]


def test_the_next_chip_names_the_task_at_fault(npudiag):
    def line(core_id, number):
        return (f"The error from device(chipId:0, dieId:0), serial number is 1. There is an aivec error exception , "
                f"core id is {core_id}, error code = {number}, dump info: pc start: 0x1000, current:0x2010, sc error "
                "info: 0, su error info: 0x802,0,0,0, mte error info: 0x802, vec error info: 0, para base: 0x9000, "
                "first pc start: 0x1000, first taskid: 5, first streamid: 2, second pc start: 0x2000, second taskid: "
                "6, second streamid: 2, isconcurrentexe: 1.")
    found = incidents(npudiag, {PLOG: plog(line(0, 95), line(1, 264), task(5))})
    assert picked(found, "task", "cores") == [(5, [0, 1])]
    found = incidents(npudiag, {PLOG: plog(line(0, 95), line(1, 264), task(5), task(6))})
    assert picked(found, "task", "cores", "fixed_pc_offset") == [(5, [0], "0x1008"), (6, [1], "0x8")]


def test_a_console_and_the_plog_of_its_pid_are_one_story(npudiag):
    first = [core(0), extend(), core(1), extend(block=1), task(5), "tilingKey = 1, blockDim=1"]
    second = [*fault(6, serial=2), "tilingKey = 2, blockDim=2"]
    cut_short = console(first[0], first[4], *fault(6, serial=2))
    found = incidents(npudiag, {PLOG: plog(*first, *second), "input/console.txt": cut_short})
    assert picked(found, "task", "cores", "tiling_key") == [(5, [0, 1], "1"), (6, [0], "2")]


def test_equal_extend_lines_under_one_lead_each_reach_their_core(npudiag):
    text = console(core(0), extend(third=1), task(5), core(0, serial=2), extend(third=1), task(6))
    found = incidents(npudiag, {"input/out.txt": text * 2})
    assert picked(found, "task", "errors") == [(5, ["mte_timeout"]), (6, ["mte_timeout"])]


def test_of_copies_the_processs_own_plog_is_quoted(npudiag):
    text = plog(*fault(), written("exception", "exception_info.2.5.1"), failed_assert())
    for name in ("input/a-copy.log", "input/log/debug/plog/plog-099_20250603093000000.log", PLOG):
        npudiag.write(name, text)
    findings = npudiag.json("run", "aicerr-collector", "input").findings()
    assert [finding["rule"] for finding in findings] == ["aicore-error", "missing-input"]
    assert {"input/" + line["file"] for finding in findings for line in finding["evidence"]} == {PLOG}


def test_a_quoted_assert_does_not_explain_a_later_trap(npudiag):
    first = console(core(), extend(), task(5), failed_assert())
    text = first + console(core(serial=2), extend(), task(6), second=3) + first
    assert picked(incidents(npudiag, {"input/out.txt": text}), "task", "cause") == [
        (5, "assert"), (6, "timeout-or-trap")]


def test_machines_reuse_pids(npudiag):
    found = incidents(npudiag, {f"input/node-{n}/log/debug/plog/plog-100_20250603093000000.log":
                                plog(*fault(), second=5 - n) for n in range(2)})
    assert picked(found, "machine", "pid") == [("node-1", 100), ("node-0", 100)]


def test_interleaved_workers_and_a_parent_that_quotes_one(npudiag):
    workers = [console(*fault(device=n), pid=100 + n, tag=f"(Worker_TP{n} pid={100 + n}) ").splitlines(True)
               for n in range(2)]
    text = "".join(a + b for a, b in zip(*workers)) + console(*fault(), tag="(EngineCore_DP0 pid=9) ")
    assert picked(incidents(npudiag, {"input/out.txt": text}), "pid", "device") == [(100, 0), (101, 1)]


def test_a_message_in_one_json_string(npudiag):
    text = json.dumps({"error": console(core(), extend(third=1), task())})
    assert picked(incidents(npudiag, {"input/out.json": text}), "pid", "errors") == [(100, ["mte_timeout"])]


def test_text_with_no_lead_has_no_time(npudiag):
    who = "[ERROR] 2025-06-03-09:30:01 (PID:77, Device:0, RankID:-1) ERR00100 PTA call acl api failed\n"
    [facts] = incidents(npudiag, {"input/paste.txt": who + "\n".join(fault())})
    assert facts["pid"] == 77 and "time" not in facts


def test_an_assert_of_no_known_process_joins_the_next_incident_else_the_last(npudiag):
    blocks = [console(core(chip=n), task(device=n), pid=100 + n, tag=f"[rank{n}]: ") for n in range(3)]
    text = blocks[0] + failed_assert(11) + "\n" + blocks[1] + blocks[2] + failed_assert(12) + "\n"
    found = incidents(npudiag, {"input/out.txt": text})
    assert [facts.get("assert_text", "")[25:33] for facts in found] == ["", "Index 11", "Index 12"]


def test_a_console_assert_between_two_errors_goes_to_the_trap(npudiag):
    text = console(*fault(5)) + failed_assert() + "\n" + console(core(serial=2), extend(), task(6), second=3)
    assert picked(incidents(npudiag, {"input/out.txt": text}), "task", "cause") == [
        (5, "global-address"), (6, "assert")]


def device_record(task_id, *cores):
    lines = [f"TIME:2020-12-23-17:10:54.083.569, device_id=0, stream_id=2, task_id={task_id}, exception_code=0x1",
             "PC_START=0x1"]
    for core_id in cores:
        lines += [f"####AICORE_INFO_START: core_id={core_id}, AI_CORE_INT=0x1", "AIC_ERROR=0x20000000000000",
                  "PC_START=0x108080110000", "AIC_ERROR_MASK=0x6de", "VEC_ERR_INFO=0x3740128",
                  "CURRENT_PC=0x1080801100e0", f"####AICORE_INFO_END: core_id={core_id}"]
    return "".join(f"<exception_print>{line}\n" for line in lines)


def test_a_device_record_joins_by_ids_or_stands_alone(npudiag):
    records = device_record(5, 0, 1) + device_record(6) + device_record(7, 2)
    found = incidents(npudiag, {PLOG: plog(task(5)), "input/device-0/d.log": records})
    assert picked(found, "task", "pid", "cores", "fixed_pc", "errors") == [
        (7, None, [2], "0x1080801100a0", ["vec_illegal_mask"]),
        (5, 100, [0, 1], "0x1080801100a0", ["vec_illegal_mask"])]


def test_a_flood_of_repeats_hides_no_later_error(npudiag):
    flood = [core(), extend(), task(), "Kernel task happen error, retCode=0x26, [aicore exception]."] * 6000
    found = incidents(npudiag, {PLOG: plog(*flood, *fault(6, serial=2))})
    assert picked(found, "task", "cores") == [(5, [0]), (6, [0])]


def test_lines_past_the_limit_are_counted_aloud(npudiag):
    npudiag.write(PLOG, plog(*(core(serial=serial) for serial in range(20003))))
    assert "the last 3 were not analysed" in npudiag.json("run", "aicerr-collector", "input").stdout
