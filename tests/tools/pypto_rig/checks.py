"""Checks on a bisector: what it left behind, and what a signal does to it."""

import argparse
import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from .state import count, digest, put, watched


def verify(rig: Path, args: argparse.Namespace) -> int:
    originals, files = json.loads((rig / "state/originals").read_text()), watched(rig)
    log = rig / "state/written"
    written = {tuple(line.split(" ", 1)) for line in (log.read_text().splitlines() if log.exists() else [])}
    faults = [f"missing: {name}" for name in originals if name not in files]
    for name, path in files.items():
        if name in originals and digest(path) != originals[name]:
            faults.append(f"changed: {name}")
        elif name not in originals and (digest(path), str(path)) not in written:
            faults.append(f"{'changed' if str(path) in {p for _, p in written} else 'left behind'}: {name}")
    with open(rig / "state/device", "w") as device:
        for _ in range(20):
            try:
                fcntl.flock(device, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(0.05)
        else:
            faults.append("a test process still holds the device")
    for name, limit in (("runs", args.max_runs), ("builds", args.max_builds)):
        if limit is not None and count(rig, name) > limit:
            faults.append(f"{count(rig, name)} {name}, more than {limit}")
    print("\n".join(faults or [f"clean; {count(rig, 'runs')} runs, {count(rig, 'builds')} builds"]))
    return 1 if faults else 0


def interrupt(rig: Path, args: argparse.Namespace) -> None:
    put(rig / "state/pause", str(count(rig, "runs") + args.at))
    paused = rig / "state/paused"
    child = subprocess.Popen(args.command, stdout=subprocess.DEVNULL, start_new_session=True,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while child.poll() is None and not paused.exists():
        time.sleep(0.02)
    try:
        if child.returncode is not None:
            sys.exit(f"pypto-rig: the command ended before run {args.at}")
        # Ctrl-C reaches the whole foreground group; kill(1) reaches one process.
        (os.killpg if args.signal == "INT" else os.kill)(child.pid, signal.Signals["SIG" + args.signal])
        print(child.wait(20))
    except subprocess.TimeoutExpired:
        os.killpg(child.pid, signal.SIGKILL)
        sys.exit("pypto-rig: the command was still running 20 s after the signal")
    finally:
        paused.unlink(missing_ok=True)
        (rig / "state/pause").unlink()
