"""aicpu-persistence against sqlite3 making as many rows: 500,000 records of two devices, 123 MiB."""

from functools import partial

from harness import Benchmark, Context, Findings, compare, tool


def import_profile(context: Context, with_names: bool) -> str:
    records = round(250_000 * context.scale)
    tool("make-prof", "input", "--devices", 2, "--records", records, *([] if with_names else ["--no-names"]))
    baseline = (
        "pragma journal_mode=off; pragma synchronous=off; create table t(a,b,c,d,e,f,g,h,i,j); insert into t select "
        "value%7, value%65536, value*1.1, value*1.2, '', value*.1, value*.2, value*.3, value*.4, value*.5 "
        f"from generate_series(1,{2 * records})"
    )

    def is_right(findings: Findings) -> bool:
        read = [found["facts"]["records"] for found in findings if found["rule"] == "device-summary"]
        slowest = [found["facts"]["operators"][0] for found in findings if found["rule"] == "slowest-operators"]
        return read == [records] * 2 and ["name" in operator for operator in slowest] == [with_names] * 2

    args = ["run", "aicpu-persistence", "input"]
    return compare(context, args, is_right, ["sqlite3", "baseline", baseline], "sqlite3 making as many rows")


BENCHMARKS: dict[str, Benchmark] = {
    "aicpu": partial(import_profile, with_names=False),
    "aicpu-names": partial(import_profile, with_names=True),
}
