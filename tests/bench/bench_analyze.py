"""Every analyzer on a large log folder, and on a console log in which one error repeats."""

import json
from collections.abc import Callable
from pathlib import Path

from harness import Benchmark, Context, Findings, compare, tool

MARKERS = ["core id is", "kernel execute failed", "[AIC_INFO]", "[Dump][Exception]", "[ASSERT]", "exception_print",
           "The extend info", "tilingKey =", "task execution failed", "retCode=0x"]
RIPGREP = ["rg", "-nF", *(f"-e{marker}" for marker in MARKERS), "input"]


def large_folder(context: Context) -> str:
    planted = json.loads(tool("make-logs", "input", "--size", f"{round(1024 * context.scale)}M"))

    def is_right(findings: Findings) -> bool:
        return [found["facts"]["pc"] for found in findings if found["rule"] == "aicore-error"] == [planted["pc"]]

    return compare(context, ["analyze", "input"], is_right, RIPGREP, "rg with 10 literals")


def write_repeats(count: int) -> None:
    """Each has a time of its own, so none is dropped as a quoted copy."""
    Path("input").mkdir(exist_ok=True)
    with open("input/server.log", "w", encoding="utf-8") as log:
        for repeat in range(count):
            second, fraction = divmod(repeat, 1_000_000)
            log.write(f"(Worker_TP{repeat % 4} pid={100 + repeat % 4}) ERROR 06-03 09:30:00 [worker.py:654] "
                      f"EL0004: [PID: {100 + repeat % 4}] 2025-06-03-09:30:{second:02}.{fraction // 1000:03}."
                      f"{fraction % 1000:03} Failed to allocate memory.\n")


def counts(count: int) -> Callable[[Findings], bool]:
    return lambda findings: [found["count"] for found in findings if found["rule"] == "device-oom"] == [count]


def repeated_error(context: Context) -> str:
    """At two sizes, so that the row shows whether time is linear and memory flat."""
    rows = []
    for count in (round(250_000 * context.scale), round(1_000_000 * context.scale)):
        write_repeats(count)
        row = compare(context, ["analyze", "input"], counts(count), ["rg", "-nF", "EL0004:", "input"], "rg")
        rows.append(f"{count:,} times: {row}")
    return "; ".join(rows)


BENCHMARKS: dict[str, Benchmark] = {"analyze": large_folder, "analyze-repeats": repeated_error}
