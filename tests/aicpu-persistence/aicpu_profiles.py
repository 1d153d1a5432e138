"""Made profiles for the tests, and a look into what the analyzer wrote."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from struct import pack
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
PROF = "PROF_000001_20260101000000000_MADE"
RUN = ("run", "aicpu-persistence")


def make_prof(parent: Path, options: str = "") -> Path:
    command = [sys.executable, str(REPOSITORY / "tests/tools/make-prof"), str(parent), *options.split()]
    return Path(subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip())


def record(kind: int, payload: bytes, tick: int = 0, level: int = 6000, size: int = 256, thread: int = 0) -> bytes:
    return (pack("<HHIIIQ", 0x5A5A, level, kind, thread, len(payload), tick) + payload).ljust(size, b"\0")


def node(stream: int, task: int, start: int, end: int) -> bytes:
    """At 50 MHz. It computes for 7 us, copies for 2 and waits 3 for dispatch; its total is 200 ticks more."""
    times = (start // 50, start, 100, 107, 109, end // 50, end)
    return record(0, pack("<HH4x7Q2I4Q3I", stream, task, *times, 0, 0, start - 150, 0, 0, end + 50, 2, 3, 999))


def query(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(sql).fetchall()


def stored(out: Path, sql: str, device: int = 0, file: str = "ai_cpu.db", prof: str = PROF) -> list[Any]:
    return query(out / "aicpu-persistence" / prof / f"device_{device}" / "sqlite" / file, sql)
