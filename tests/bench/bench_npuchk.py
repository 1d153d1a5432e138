"""npuchk on 100 MB of made logs with 200 distinct stacks."""

import json
import re
import shlex
from pathlib import Path

from harness import Benchmark, Context, Findings, compare, tool


def addresses_in_program(logs: list[Path]) -> list[str]:
    found = {offset for log in logs for offset in re.findall(r"kernel_cpu\(\+(0x\w+)\)", log.read_text())}
    return sorted(hex(int(offset, 16) - 1) for offset in found)


def npuchk(context: Context) -> str:
    size_mb = 100 * context.scale
    truth = json.loads(tool("make-npuchk", "input", "--stacks", 200, "--cores", 8, "--repeat", 16, "--size", size_mb))
    expected = sorted((path["rule"], path["count"], path["line"]) for path in truth)

    def is_right(findings: Findings) -> bool:
        return expected == sorted((found["rule"], found["count"], found["facts"].get("line", 0)) for found in findings)

    # The least that standard tools could do: list the errors with their frames, and look each address up once.
    logs = sorted(Path("input/npuchk").iterdir())
    grep = shlex.join(["grep", "-h", "-F", "-e", "[Error", "-e", ") [0x", *map(str, logs)])
    addr2line = shlex.join(["addr2line", "-Cfi", "-e", "input/kernel_cpu", *addresses_in_program(logs)])
    baseline = ["sh", "-c", f"LC_ALL=C {grep} && {addr2line}"]
    return compare(context, ["run", "npuchk", "input"], is_right, baseline, "grep and one addr2line")


BENCHMARKS: dict[str, Benchmark] = {"npuchk": npuchk}
