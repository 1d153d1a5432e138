"""The kernel bisector: test runs until its answer on pypto-rig, and its cost on logs that hold no trace."""

import json
import math
import os
import subprocess
from pathlib import Path

from harness import Benchmark, Context, compare, tool

# Scenario, operations in the faulty kernel, kernels, and further options of the rig.
SEARCHES = [
    ("single", 40, 4, ""), ("single", 500, 12, ""), ("busy-core,bystander", 40, 12, "--traced"), ("pc", 300, 4, ""),
    ("pc-late", 40, 4, ""), ("pair", 40, 4, ""), ("non-op", 40, 4, ""), ("flaky", 40, 4, ""), ("link", 40, 4, ""),
    ("producer", 40, 4, ""), ("framework", 40, 4, ""),
]
CONFIRM = 3


def search(context: Context, scenario: str, ops: int, kernels: int, more: str, seed: int) -> tuple[int, int, int]:
    """Runs, builds, and the bound for a plain fault. A wrong answer or a changed file fails."""
    rig = Path(f"{scenario}-{ops}-{seed}").resolve()
    tool("pypto-rig", "init", rig, "--scenario", scenario, "--ops", ops, "--kernels", kernels, "--seed", seed,
         *more.split())
    command = [context.npudiag, "run", "kernel-bisector", f"--pypto-path={rig}/src", f"--run-path={rig}/run",
               "--test-cmd=../test.sh", f"--confirm={CONFIRM}", "--format=json", f"--output={rig}/out"]
    env = os.environ | {"PATH": f"{rig}/bin:{os.environ['PATH']}"}
    finding = json.loads(subprocess.run(command, env=env, capture_output=True, check=False).stdout)["findings"][0]
    truth = json.loads((rig / "truth.json").read_text())
    rule = "faulty-line" if "line" in truth else "framework-fault"
    if finding["rule"] != rule or any(finding["facts"].get(key) != truth.get(key) for key in ("kernel_file", "line")):
        raise RuntimeError(f"wrong answer for {rig.name}")
    runs, builds = (int(word) for word in tool("pypto-rig", "verify", rig).split() if word.isdigit())
    return runs, builds, math.ceil(math.log2(truth["operations"] + 1)) + 3 + CONFIRM


def run_counts(context: Context) -> str:
    """One seed for each of --runs."""
    rows = [f"test runs with --confirm {CONFIRM}, seeds 1-{context.runs}"]
    for scenario, full_ops, kernels, more in SEARCHES:
        ops = min(700, max(8, round(full_ops * context.scale)))
        counts = [search(context, scenario, ops, kernels, more, seed) for seed in range(1, context.runs + 1)]
        if scenario == "single" and any(runs > bound or builds for runs, builds, bound in counts):
            raise RuntimeError(f"a plain fault took too many runs, or a build: {counts}")
        rows.append(f"  {scenario}, {ops} operations, {kernels} kernels: {', '.join(str(c[0]) for c in counts)} runs, "
                    f"{max(c[1] for c in counts)} builds")
    return "\n".join(rows)


def no_trace(context: Context) -> str:
    tool("make-logs", "logs", "--size", f"{max(1, round(1024 * context.scale))}M")
    # With nothing at all to read, the command would exit 2.
    Path("logs/device-1_1.log").write_text("LUid{0,0,0,0,2},LActStart{0}\nLUid{0,0,0,0,2},LActFinish{0}\n")
    return compare(context, ["run", "kernel-bisector", "logs"],
                   lambda findings: [finding["rule"] for finding in findings] == ["trace-complete"],
                   ["grep", "-rcF", "LActStart{", "logs"], "grep")


BENCHMARKS: dict[str, Benchmark] = {"bisector-runs": run_counts, "bisector-plog": no_trace}
