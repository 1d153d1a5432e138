"""A pypto-rig in a test's folder, and the bisector run on it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

RIG = [sys.executable, "-BSE", str(Path(__file__).resolve().parents[1] / "tools/pypto-rig")]


class Rig:
    def __init__(self, npudiag: Any, scenario: str = "single", *more: str, ops: int = 8, seed: int = 1) -> None:
        self.npudiag = npudiag
        self.path: Path = npudiag.folder / "a rig 机"
        self.run = self.path / "run"
        self.env = {"PATH": f"{self.path / 'bin'}:{os.environ['PATH']}"}
        self.test = '"../test.sh"'
        self.tool("init", "--scenario", scenario, "--ops", ops, "--kernels", 3, "--seed", seed, *more)
        self.truth = json.loads((self.path / "truth.json").read_text())

    def tool(self, verb: str, *args: object) -> str:
        done = subprocess.run([*RIG, verb, str(self.path), *map(str, args)], env=self.npudiag.env | self.env,
                              cwd=self.npudiag.folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def arguments(self, *more: object) -> list[object]:
        return ["run", "kernel-bisector", "--pypto-path", self.path / "src", "--run-path", self.run,
                "--test-cmd", self.test, *more]

    def search(self, *more: object, builds: int = 0) -> Any:
        """Searches, and checks that nothing is changed or left behind."""
        result = self.npudiag.json(*self.arguments(*more), env=self.env)
        self.tool("verify")
        assert self.count("builds") == builds
        return result

    def count(self, name: str) -> int:
        path = self.path / "state" / name
        return int(path.read_text()) if path.exists() else 0

    def check_answer(self, result: Any) -> Any:
        finding = result.report["findings"][0]
        assert (result.status, finding["rule"]) == (1, "faulty-line"), finding
        keys = ("kernel_file", "func_hash", "line", "end_line", "opcode", "op_magic", "source_file", "source_line")
        assert {key: finding["facts"].get(key) for key in keys} == {key: self.truth.get(key) for key in keys}
        assert [need["line"] for need in finding["facts"]["needs"]] == self.truth["needs"]
        return finding
