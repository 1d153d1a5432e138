"""What the host's tests share: the test plugins, and ways to watch a run."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def plugin_flags(npudiag: Any, *names: str) -> list[str]:
    """Only these analyzers, for `analyze`."""
    return [*folder_flags(npudiag, *names), "--plugins", ",".join(names)]


def folder_flags(npudiag: Any, *names: str) -> list[str]:
    return [f"--plugin-dir={npudiag.build}/test-plugins/{name}" for name in names]


def probe(npudiag: Any, *args: object, **more: Any) -> Any:
    return npudiag.json("analyze", *plugin_flags(npudiag, "probe"), *args, **more)


def hits(result: Any) -> list[tuple[str, int, str]]:
    """The file, line and text of each line that the probe found."""
    return [(e["file"], e["line"], e["text"]) for finding in result.findings("word") for e in finding["evidence"]]


def files_seen(result: Any) -> dict[str, str]:
    return dict(result.findings("seen")[0]["facts"]["files"])


def problems(result: Any) -> list[str]:
    return [finding["message"] + " " + finding["advice"] for finding in result.findings("damaged-input")]


def compile_tiny(path: Path, **macros: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    defines = [f"-D{name}={value}" for name, value in macros.items()]
    source = ROOT / "tests/host/plugins/tiny.c"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", *defines, source, "-o", path], check=True)
    return path


def start(npudiag: Any, *args: object, **how: Any) -> "subprocess.Popen[bytes]":
    command = [npudiag.binary, *map(str, args)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=npudiag.folder, env=npudiag.env, stdin=pipe, stdout=pipe, stderr=pipe, **how)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited a minute in vain"
        time.sleep(0.01)


def rogue_pids(npudiag: Any) -> list[int]:
    path = npudiag.folder / "pids"
    return [int(word) for word in path.read_text().split()] if path.exists() else []


def is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False
