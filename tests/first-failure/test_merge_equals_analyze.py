"""Analysing each machine and merging gives the findings of analysing all at once, for every bundled analyzer."""

import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parents[1] / "tools"
sys.path.append(str(TOOLS))
from made_cluster import start_job, wait_in_ring  # noqa: E402


def make(tool, *args):
    subprocess.run([sys.executable, "-B", TOOLS / tool, *map(str, args)], check=True, stdout=subprocess.DEVNULL)


def merged_as_analyzed(npudiag):
    """Checks that they agree, at once and in two steps, and gives the rules that were found."""
    whole = npudiag.json("analyze", "job")
    machines = sorted((npudiag.folder / "job").iterdir(), reverse=True)
    runs = [npudiag.json("analyze", machine, "--node", machine.name).out / "run.db" for machine in machines]
    shutil.rmtree(npudiag.folder / "job")
    for places in (runs, [npudiag.json("merge", *runs[::2]).out, *runs[1::2], runs[0]]):
        merged = npudiag.json("merge", *places)
        findings = merged.findings()
        for evidence in (item for finding in findings for item in finding["evidence"]):
            if not evidence["file"].startswith("/"):
                assert evidence.pop("node") == evidence["file"].split("/")[0]
        # Files that analyzers wrote stay on their machines, and only the lines for people say where.
        keys = ("id", "follows", "analyzer", "rule", "severity", "role", "count", "evidence", "stack", "facts")
        expected = [[finding.get(key) for key in keys] for finding in whole.findings()]
        assert [[finding.get(key) for key in keys] for finding in findings] == expected
        assert merged.status == whole.status
    return {finding["rule"] for finding in findings}, merged.report["verdict"], whole.report["verdict"]


def test_a_kernel_fault_and_its_victims(npudiag):
    ranks = start_job(npudiag.folder / "job", 3, 2)
    ranks[3].kernel_fault()
    ranks[5].kernel_fault(at_s=500)
    wait_in_ring(ranks, but=3)
    npudiag.write("job/worker-0/cut.log.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b")
    npudiag.write("job/worker-2/train.log", "NPU function error: call aclnnAdd failed, error code is 507015\n")
    rules, merged, whole = merged_as_analyzed(npudiag)
    assert rules >= {"aicore-error", "first-failure", "hccl-notify-timeout", "kernel-fault", "damaged-input"}
    assert merged == whole


def test_a_wait_chain(npudiag):
    wait_in_ring(start_job(npudiag.folder / "job", 3, 2), but=4)
    rules, merged, whole = merged_as_analyzed(npudiag)
    assert "first-failure" in rules and merged == whole


def test_profiles_with_a_straggler(npudiag):
    for node in range(3):
        slow = ["--slow-device", 1] if node == 1 else []
        make("make-prof", npudiag.folder / f"job/n{node}", "--devices", 2, "--records", 200, "--seed", node, *slow)
    assert merged_as_analyzed(npudiag)[0] >= {"straggler-device", "device-summary", "slowest-operators"}


def test_dumps_whose_first_nan_is_on_the_last_machine(npudiag):
    for node in range(3):
        time_us = 1700000000000009 - node
        (npudiag.folder / f"job/n{node}").mkdir(parents=True)
        path = npudiag.folder / f"job/n{node}/Div.div{node}.7.2.{time_us}"
        make("make-dump", path, "--time", time_us, "input:float16:4x8", "output:float16:4x8:nan=5")
    assert merged_as_analyzed(npudiag)[0] >= {"first-non-finite", "non-finite", "dump"}


def test_npuchk_logs_and_traces(npudiag):
    for node in range(2):
        npudiag.write(
            f"job/n{node}/npuchk/add_0_0_vec_npuchk.log",
            "### vadd(a);\n[V] [ErrorRead3] on read 0x40 0x100 B\n##### BackTrace #####\n  ./gone(+0x10) [0x1010]\n\n",
        )
        trace = '"#trace:" " #LEvent{LUid{0,1,1,7,12},LActStart{30}}"\n'
        npudiag.write(f"job/n{node}/debug/device-0/device-1_2.log", trace)
    assert merged_as_analyzed(npudiag)[0] >= {"ErrorRead3", "damaged-input", "missing-input", "unfinished-task"}
