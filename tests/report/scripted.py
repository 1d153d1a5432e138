"""Runs with any findings that a test wants, by way of scripted_plugin.cpp."""

import json
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FORMATS = ("text", "json", "markdown", "sarif", "html")


def cite(file: str, line: int, text: str, mark: str = "", label: str = "") -> Json:
    evidence: Json = {"file": file, "line": line, "text": text, "label": label}
    if mark:
        evidence["mark"] = [text.encode().index(mark.encode()), len(mark.encode())]
    return evidence


def finding(rule: str, message: str, **members: object) -> Json:
    """`follows` is a position in the script's list. `copies` repeats the finding."""
    return {"rule": rule, "message": message, **members}


def script(*findings: Json, summaries: dict[str, str] | None = None, **members: object) -> Json:
    rules = {item["rule"]: f"What {item['rule']} means" for item in findings} | (summaries or {})
    declared = [{"id": rule, "summary": text, "explanation": f"The story of {rule}."} for rule, text in rules.items()]
    return {"rules": declared, "findings": findings, **members}


@dataclass
class Stored:
    npudiag: Any
    out: str
    status: int
    printed: str

    def report(self, form: str = "text", *flags: str, **env: str) -> str:
        result = self.npudiag("report", self.out, "-f", form, *flags, env=env)
        assert (result.status, result.stderr) == (self.status, "")
        return str(result.stdout)

    def parsed(self, form: str = "json", *flags: str) -> Any:
        return json.loads(self.report(form, *flags))


def install(binary: Path, folder: Path, names: list[str]) -> list[str]:
    """Gives the flags that choose these analyzers."""
    for name in names:
        shutil.copy(binary.parents[1] / "tests/report/scripted-findings.so", folder / f"{name}.so")
    return ["--plugin-dir", str(folder), "-p", ",".join(names)]


def store(npudiag: Any, *flags: str, out: str = "out", **scripts: Json | None) -> Stored:
    """Analyzes input/. Each keyword is an analyzer; one with None has nothing to read."""
    for name, content in scripts.items():
        if content is not None:
            npudiag.write(f"input/{name}.json", json.dumps(content))
    with tempfile.TemporaryDirectory() as folder:
        chosen = install(npudiag.binary, Path(folder), list(scripts))
        result = npudiag("analyze", "input", "-o", out, *chosen, *flags)
    assert result.status in (0, 1, 3), result.stderr
    return Stored(npudiag, out, result.status, result.stdout)
