"""Made runs: a failed job, every kind of picture, and hostile text."""

import math
from typing import Any

from scripted import Json, Stored, cite, finding, script, store

PLOG = "node-2/plog/plog-4211_20250301101500123.log"
HEAD = "[ERROR] RUNTIME(4211,python):2025-03-01-10:15:07.402.118 [device_error_proc.cc:1402]4211 ProcessCoreErrorInfo:"
LOG_LINES = [
    "[INFO] RUNTIME(4211,python):2025-03-01-10:15:07.391.006 launch GatherRows, stream 2, task 57",
    "[INFO] RUNTIME(4211,python):2025-03-01-10:15:07.391.240 synchronize stream 2",
    HEAD + " there is an aivec error exception, core id is 5, error code = 0x800000, current pc: 0x12c0000423c4,"
    " vec error info: 0, mte error info: 0x3060000b2, ifu error info: 0",
    "[INFO] RUNTIME(4211,python):2025-03-01-10:15:07.402.300 fault kernel_name=GatherRows_half",
    "[ERROR] ASCENDCL(4211,python):2025-03-01-10:15:07.405.912 synchronize stream failed, runtime result = 507035",
]
SOURCE = """    for (uint32_t row = 0; row < rows; ++row) {
        const int64_t index = indexes.GetValue(row);
        DataCopy(local[row * width], table[index * width], width);
    }
    queue.EnQue(local);"""
STACK = [
    {"function": "void AscendC::CopyImpl<half>(half*, half*)", "file": "/opt/sdk/impl.h", "line": 80, "library": True},
    {"function": "void AscendC::DataCopy<half>(Tensor, Tensor)", "file": "/opt/sdk/api.h", "line": 12, "library": True},
    {
        "function": "GatherRows::CopyIn()",
        "file": "src/gather_rows.cpp",
        "line": 41,
        "column": 9,
        "snippet": {"first_line": 39, "text": SOURCE},
    },
    {"function": "GatherRows::Process()", "file": "src/gather_rows.cpp", "line": 22},
    {"module": "libc.so.6", "address": "0x2724a", "library": True},
]

GRID = {
    "type": "grid",
    "title": "Ranks",
    "items": [
        {"group": f"node-{rank // 8}", "label": str(rank)}
        | ({"state": "failed first", "tone": "bad"} if rank == 19 else {"state": "waited", "tone": "neutral"})
        for rank in range(32)
    ],
}
HISTOGRAM = {
    "type": "histogram",
    "title": "Values of input 0",
    "axis": "value",
    "low": -4.0,
    "high": 4.0,
    "counts": [int(900 * math.exp(-((at - 15.5) ** 2) / 40)) for at in range(32)],
}
BARS = {
    "type": "bars",
    "title": "Time by operator",
    "unit": "ms",
    "items": [
        {"label": "TopK", "value": 41.5, "tone": "bad"},
        {"label": "排序", "value": 12.25},
        {"label": "Cast", "value": 0.2},
    ],
}
RANGES = {
    "type": "ranges",
    "title": "Suspects",
    "axis": "statement",
    "items": [
        {"label": "trial 1", "begin": 0, "end": 64, "tone": "bad", "text": "fails"},
        {"label": "trial 2", "begin": 32, "end": 64, "tone": "good", "text": "passes"},
        {"label": "trial 3", "begin": 40, "end": 41, "tone": "bad", "text": "fails"},
    ],
}
TABLE = {
    "type": "table",
    "title": "Tensors",
    "columns": ["name", "NaNs", "mean"],
    "rows": [["输入", 12, 0.123456], ["y", 0, "nan"]],
}
PICTURES = [TABLE, BARS, HISTOGRAM, RANGES, GRID]


def failed_job(npudiag: Any, *flags: str) -> Stored:
    npudiag.write("input/" + PLOG, "\n".join(LOG_LINES) + "\n")
    fault = finding(
        "address-out-of-range",
        "GatherRows on device 3 read outside its memory, likely through an index that is too large.",
        role="cause",
        verdict="GatherRows read outside its memory on rank 19 (node-2, device 3) at 10:15:07, likely through an index"
        " that is too large. The other 31 ranks only waited for it.",
        advice="Check that every index is below the table's 32,000 rows.",
        evidence=[cite(PLOG, 3, LOG_LINES[2], "0x800000", "address out of range")],
        stack=STACK,
        details=[["kernel", "GatherRows_half"], ["note", "the dump is missing, so the indexes were not checked"]],
        facts={"machine": "node-2", "pc": "0x12c0000423c4"},
        visuals=[GRID],
    )
    echo = finding(
        "sync-failed",
        "A stream failed with 507035.",
        role="consequence",
        follows=0,
        evidence=[cite(PLOG, 5, LOG_LINES[4], "507035")],
    )
    waits = [
        finding(
            "peer-timeout",
            f"The ranks of node-{node} timed out.",
            role="consequence",
            follows=1,
            facts={"machine": f"node-{node}"},
        )
        for node in (0, 1, 3)
    ]
    tensor = finding(
        "nan-in-tensor", "Input 0 of Softmax holds 12 NaNs.", severity="warning", count=12, visuals=[HISTOGRAM, BARS]
    )
    summaries = {"address-out-of-range": "A kernel used an address outside its memory"}
    return store(
        npudiag, *flags, faults=script(fault, echo, *waits, summaries=summaries), tensors=script(tensor), idle=None
    )


# U+E000 becomes bytes that are no UTF-8.
HOSTILE = [
    "</script><script>window.hacked=1</script><!--<script>",
    '<img src=x onerror="window.hacked=1"> &lt; {{data}} {0}',
    "\x1b[2J\x1b]0;title\x07 \x9b31m \u202egpj.exe \r \x08 \ue000 \u2028",
    "``` ` | a \\| b | **bold** _it_ ~~x~~ [link](http://example.org) www.example.org @someone #1 $x$ \\",
    "one\n```\n# heading\n| a | b |\n- item\n\n<b>x</b>",
]


def everywhere(text: str) -> Json:
    """A finding with `text` in every member that takes any."""
    item = {"label": text, "value": 1, "tone": text, "begin": 0, "end": 1, "text": text, "group": text, "state": text}
    visuals: list[Json] = [
        {"type": kind, "title": text, "unit": text, "axis": text, "items": [item], "low": text, "counts": [1, text]}
        for kind in ("bars", "histogram", "ranges", "grid", text)
    ]
    visuals.append({"type": "table", "title": text, "columns": [text], "rows": [[text]]})
    return finding(
        "hostile",
        text,
        verdict=text,
        advice=text,
        evidence=[cite(text, 1, f"a {text} \x00 z", text, text)],
        stack=[{"function": text, "file": text, "line": 1, "module": text, "snippet": {"first_line": 1, "text": text}}],
        details=[[text, text], ["note", text]],
        facts={text: text, "machine": text},
        visuals=visuals,
    )


def hostile_run(npudiag: Any) -> Stored:
    shapeless: list[Any] = [None, 3, {}, {"type": "table", "columns": [1], "rows": [None, 7]}] + [
        {"type": kind, "items": items, "counts": items}
        for kind in ("bars", "histogram", "ranges", "grid")
        for items in ([], [None, {"value": -1, "begin": 1e308, "end": -1e308}], "text")
    ]
    findings = [*map(everywhere, HOSTILE), finding("shapeless", "", visuals=shapeless, evidence=[{}], stack=[{}])]
    summaries = {"hostile": " ".join(HOSTILE[:4])}
    return store(
        npudiag,
        vendor=script(*findings, summaries=summaries, remarks=HOSTILE),
        broken=script(fail=HOSTILE[0] + HOSTILE[2]),
    )
