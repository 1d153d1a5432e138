"""Every analyzer on what users bring most: a server's console, a paste, a project's folder."""

import random
import shutil
import statistics
from functools import partial
from pathlib import Path

from bench_analyze import RIPGREP
from harness import Benchmark, Context, Findings, compare, measure_npudiag

FIRST_RELEASE = "npudiag-1.0.0"
ORDINARY_LINES = [
    "(APIServer pid=101) INFO {time} [logger.py:41] Received request cmpl-{id:x}: params: SamplingParams(n={size})\n",
    "(APIServer pid=101) INFO {time} [async_llm.py:270] Added request cmpl-{id:x}.\n",
    '(APIServer pid=101) INFO:     192.0.2.7:{size} - "POST /v1/completions HTTP/1.1" 200 OK\n',
    "(Worker_TP0 pid=812) WARNING {time} [model_runner.py:88] A batch of {size} tokens is padded.\n",
]
FAILURE = "".join(f"(Worker_TP0 pid=812) ERROR {{time}} [executor.py:751] {line}\n" for line in [
    "Traceback (most recent call last):",
    '  File "/opt/app/model/linear.py", line 368, in apply',
    "    return matmul(x, self.w)",
    "RuntimeError: NPU function error: call aclnnMatmul failed, error code is 161002",
    "[ERROR] 2026-{moment} (PID:812, Device:0, RankID:-1) ERR00100 PTA call acl api failed.",
    "[PID: 812] 2026-{moment}.731.{serial:03} AclNN_Parameter_Error(EZ1001): Tensor self not implemented for DT_BOOL, "
    "should be in dtype support list [DT_FLOAT,DT_FLOAT16,].",
])


def write_console(size_bytes: float, lines_between_failures: int | None) -> None:
    """Made input. It ends in a failure; each earlier one has a time of its own, so none is dropped as a copy."""
    chance = random.Random(1)
    Path("input").mkdir(exist_ok=True)
    with open("input/serve.log", "w", encoding="utf-8") as log:
        written = serial = 0
        while written < size_bytes:
            second = written // 100_000
            time = f"03-10 {second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}"
            for _ in range(lines_between_failures or 10):
                line = chance.choice(ORDINARY_LINES)
                written += log.write(line.format(time=time, id=chance.getrandbits(40), size=chance.randrange(10_000)))
            if lines_between_failures or written >= size_bytes:
                serial += 1
                written += log.write(FAILURE.format(time=time, moment=time.replace(" ", "-"), serial=serial % 1000))


def names_the_failure(findings: Findings) -> bool:
    return [found["rule"] for found in findings[:1]] == ["aclnn-dtype"]


def console(lines_between_failures: int | None, context: Context) -> str:
    write_console(512 * 2**20 * context.scale, lines_between_failures)
    baseline = [*RIPGREP[:-3], "-eTraceback (most", "-eerror code is", "input"]
    return compare(context, ["analyze", "input"], names_the_failure, baseline, "rg with 10 literals")


def paste(context: Context) -> str:
    """Beside release 1.0.0, where that is on PATH as npudiag-1.0.0."""
    write_console(1000, None)
    if not shutil.which(FIRST_RELEASE):
        return f"not measured: {FIRST_RELEASE} is not on PATH"
    baseline = [FIRST_RELEASE, "analyze", "input", "--format", "json", "--output", "out"]
    return compare(context, ["analyze", "input"], names_the_failure, baseline, "1.0.0")


def one_thread(context: Context) -> str:
    """What the other cores gain on one large file."""
    write_console(512 * 2**20 * context.scale, None)

    def wall_s(*flags: str) -> float:
        costs = [measure_npudiag(context, ["analyze", "input", *flags], names_the_failure)
                 for _ in range(context.runs + 1)]
        return statistics.median(cost.wall_s for cost in costs[1:])

    one_s, every_s = wall_s("--jobs=1"), wall_s()
    return f"{every_s / one_s:.3g}x the wall time of --jobs 1; {every_s:.2f} s, against {one_s:.2f} s"


def one_more_plugin(context: Context) -> str:
    """The tests' probe, which knows nothing of the shared search, with 100 literals."""
    write_console(512 * 2**20 * context.scale, None)
    folder = Path(context.npudiag).resolve().parents[1] / "test-plugins/probe"
    words = [f"--set=probe.word=vendor fault {number} in unit" for number in range(100)]
    without = [context.npudiag, "analyze", "input", "--format", "json", "--output", "out"]
    args = ["analyze", "input", f"--plugin-dir={folder}", *words]
    return compare(context, args, names_the_failure, without, "the run without it")


def project_folder(context: Context) -> str:
    write_console(1000, None)
    for number in range(round(100_000 * context.scale)):
        module = Path(f"input/.venv/lib/python3.11/site-packages/package{number // 100}/module{number}.py")
        module.parent.mkdir(parents=True, exist_ok=True)
        module.write_text("raise RuntimeError('NPU out of memory. Tried to allocate')\n")
    return compare(context, ["analyze", "input"], names_the_failure, ["find", "input"], "find")


BENCHMARKS: dict[str, Benchmark] = {
    "console": partial(console, None),
    "console-repeats": partial(console, 5),
    "paste": paste,
    "one-thread": one_thread,
    "one-more-plugin": one_more_plugin,
    "project-folder": project_folder,
}
