"""Made dumps for the tests, written by tests/tools/make-dump without starting a process for each."""

import argparse
import runpy
from pathlib import Path

WRITE = runpy.run_path(str(Path(__file__).resolve().parents[1] / "tools/make-dump"))["write"]
TIME = 1700000000000000
NAME = f"Add.add.1.2.{TIME}"
EXCEPTION = "exception_info.2.7.20250101120000000"


def make(path: Path, *tensors: str, op: str = "", time: int = TIME, message: str = "", inline: bool = False) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    WRITE(argparse.Namespace(output=path, tensors=tensors, op=op, time=time, message=message, inline=inline, seed=1))
    return path


def holding(folder: Path, payload: bytes) -> str:
    """The key of a tensor with these bytes."""
    path = folder / f"payload-{len(list(folder.glob('payload-*')))}"
    path.write_bytes(payload)
    return f"file={path}"
