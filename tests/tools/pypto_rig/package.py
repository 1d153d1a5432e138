"""The made source tree and package, with their build and their pip."""

import re
import sys
from pathlib import Path

from .state import count

SWITCH = "framework/src/machine/utils/device_switch.h"
CONFIG, SERVER = "pypto/lib/configs/tile_fwk_config.json", "pypto/lib/libtilefwk_backend_server.so"
PACKAGED = {"framework/src/interface/configs/tile_fwk_config.json": CONFIG,
            "framework/src/interface/machine/device/tilefwk/aicore_entry.h": "pypto/lib/include/tilefwk/aicore_entry.h",
            "framework/src/interface/tileop/TileOpImpl.h": "pypto/lib/include/tileop/TileOpImpl.h"}


def package(rig: Path) -> dict[str, str]:
    files = {to: (rig / "src" / origin).read_text() for origin, to in PACKAGED.items()}
    verbose = re.search(r"^#define ENABLE_COMPILE_VERBOSE_LOG\s+1", (rig / "src" / SWITCH).read_text(), re.M)
    files[SERVER] = "not a library\n" + ("#trace:\n" if verbose else "")
    files["pypto/__init__.py"] = ""
    files["pypto-0.1.0.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: pypto\nVersion: 0.1.0\n"
    return files


def build(rig: Path, _: list[str]) -> None:
    import zipfile  # slow to import, and a test run does not need it
    count(rig, "builds", 1)
    (rig / "src/build_out").mkdir(exist_ok=True)
    with zipfile.ZipFile(rig / "src/build_out/pypto-0.1.0-py3-none-any.whl", "w") as wheel:
        for name, text in package(rig).items():
            wheel.writestr(zipfile.ZipInfo(name), text)


def pip(rig: Path, words: list[str]) -> None:
    import zipfile
    wheels = [word for word in words if word.endswith(".whl")]
    if words[:1] == ["show"] and "pypto" in words and (rig / "site/pypto").is_dir():
        print(f"Name: pypto\nVersion: 0.1.0\nLocation: {rig / 'site'}")
    elif words[:1] == ["install"] and wheels:
        target = Path(words[words.index("--target") + 1]) if "--target" in words else rig / "site"
        zipfile.ZipFile(wheels[0]).extractall(target)
    else:
        sys.exit("this pip knows only `show pypto` and `install WHEEL [--target DIR]`")
