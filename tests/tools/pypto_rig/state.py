"""The files of a rig: writing them, counting in them, and telling which are watched."""

import hashlib
from pathlib import Path


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def put(path: Path, text: str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def count(rig: Path, name: str, step: int = 0) -> int:
    path = rig / "state" / name
    value = (int(path.read_text() or 0) if path.exists() else 0) + step
    if step:
        put(path, f"{value}\n")
    return value


def watched(rig: Path) -> dict[str, Path]:
    return {str(p.relative_to(rig)): p for top in ("src", "site", "run") for p in sorted((rig / top).rglob("*"))
            if p.is_file() and not p.is_relative_to(rig / "src/build_out")}
