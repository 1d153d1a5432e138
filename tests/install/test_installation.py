"""npudiag as users get it: installed and moved, or from the .deb; outside the checkout, and not as root."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NPUDIAG", ROOT / "build/bin/npudiag")).resolve().parents[1]
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def place():
    """A folder that another user can enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory(prefix="npudiag-install-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def home(place):
    folder = Path(tempfile.mkdtemp(dir=place))
    folder.chmod(0o777)
    return folder


@pytest.fixture(scope="module")
def moved(place):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", place / "first"], check=True, capture_output=True,
                   umask=0o022)
    return (place / "first").rename(place / "moved")


@pytest.fixture(scope="module")
def deb(place):
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", place / "cpack"], check=True, umask=0o022)
    (package,) = place.glob("cpack/npudiag_*.deb")
    return package


@pytest.fixture(scope="module")
def unpacked_deb(place, deb):
    subprocess.run(["dpkg-deb", "-x", deb, place / "deb"], check=True)
    return place / "deb/usr"


def as_user(prefix, home, script, status=0):
    env = {"HOME": str(home), "PATH": f"{prefix}/bin:/usr/local/bin:/usr/bin:/bin", "PREFIX": str(prefix)}
    done = subprocess.run(["bash", "-ec", script], cwd=home, env=env, capture_output=True, text=True, check=False,
                          **NOBODY)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("form", ["moved", "unpacked_deb"])
def test_it_does_its_main_job(request, npudiag, home, form):
    prefix = request.getfixturevalue(form)
    shutil.copytree(prefix / "share/doc/npudiag/examples/gather-crash", home / "crash")
    assert as_user(prefix, home, "id -u") != "0\n"
    report = json.loads(as_user(prefix, home, "npudiag analyze crash -f json", status=1))
    assert "GatherV3" in report["verdict"]
    built = npudiag.json("analyze", ROOT / "docs/examples/gather-crash").report
    assert [finding["rule"] for finding in report["findings"]] == [finding["rule"] for finding in built["findings"]]
    assert report["analyzers"] == built["analyzers"]

    listed = json.loads(as_user(prefix, home, 'ln -s "$PREFIX/bin/npudiag" link; ./link plugins -f json'))
    assert {Path(analyzer["file"]).parent for analyzer in listed["analyzers"]} == {prefix / "lib/npudiag/plugins"}
    as_user(prefix, home, "npudiag explain 507035; npudiag-msaicerr -d crash/extra-info/data-dump/0/* -out tensors")
    assert list(home.glob("tensors/*.npy"))
    assert "EXIT STATUS" in as_user(prefix, home, "man npudiag-msaicerr")
    assert (prefix / "share/bash-completion/completions/npudiag").is_file()


def test_the_deb_names_the_libraries_that_it_needs(deb):
    depends = subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
    assert all(name in depends for name in ("libc6", "libarchive", "libdw", "libre2", "libsqlite3"))


def test_nothing_points_back_to_the_checkout(moved):
    files = [path for path in moved.rglob("*") if not path.is_dir()]
    assert not any(path.is_symlink() for path in files)
    texts = [path for path in files if path.suffix in (".cmake", ".pc")]
    assert len(texts) > 5
    assert [path for path in texts if re.search(f"{re.escape(str(ROOT))}/|/first", path.read_text())] == []


def test_the_steps_of_the_guide(moved, home):
    guide = (ROOT / "docs/plugin-guide.md").read_text()
    script, expected = "", []
    for name, language, block in re.findall(r"(?:Replace `([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```$", guide, re.S | re.M):
        if name:
            assert block.count("\n") < 40
            script += f"cat > {name} <<'END'\n{block}END\n"
        elif language == "sh":
            script += block
        else:
            expected += block.splitlines()
    output = as_user(moved, home, script)
    assert "0 tests failed out of 2" in output
    assert expected and [line for line in expected if line not in output] == []


def test_a_c_plugin_needs_nothing_but_glibc(moved, home):
    as_user(moved, home, """
        npudiag plugins new mine --lang c
        export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
        echo 'int not_exported;' >> mine/plugin.c
        cc -shared mine/plugin.c $(pkg-config --cflags --libs npudiag) -o mine.so
        npudiag plugins check --strict mine.so --sample mine/sample""")
    assert set(re.findall(r"NEEDED +(\S+)", as_user(moved, home, "objdump -p mine.so"))) <= {"libc.so.6"}


KIT_USER = """
#include <npudiag/abi.h>
#include <npudiag/kit/json_parse.hpp>
const npudiag_analyzer* npudiag_plugin_entry(uint32_t, uint32_t) {
    npudiag::kit::parse_json("1");
    return nullptr;
}
"""


def test_the_kit_links_with_cmake_and_pkg_config(moved, home):
    if "-fsanitize" in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("this build's kit needs a sanitizer's runtime")
    (home / "kit.cpp").write_text(KIT_USER)
    (home / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.22)
        project(kit CXX)
        find_package(npudiag 2 QUIET)
        if(npudiag_FOUND)
            message(FATAL_ERROR "another major version was accepted")
        endif()
        find_package(npudiag 1.0 REQUIRED COMPONENTS kit-logs kit-symbolizer)
        npudiag_add_plugin(kit SOURCES kit.cpp LIBRARIES
            -Wl,--whole-archive npudiag::kit-logs npudiag::kit-symbolizer -Wl,--no-whole-archive)
        """)
    as_user(moved, home, """
        cmake -S . -B build && cmake --build build
        export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
        c++ -shared "$(find build -name kit.cpp.o)" $(pkg-config --libs npudiag-kit) -o kit.so""")


def test_the_release_check_refuses_what_is_not_portable(moved, tmp_path):
    def check_floor(folder):
        return subprocess.run([ROOT / ".ci/portable/check-floor", folder, "2.17"], capture_output=True, text=True,
                              check=False)

    def build(source, *flags):
        subprocess.run(["cc", "-xc", "-", "-shared", "-fPIC", *flags, "-o", tmp_path / "a.so"], input=source.encode(),
                       check=True)
        return check_floor(tmp_path)

    assert check_floor(tmp_path).returncode == 1
    assert build("int getpid(void); int f(void) { return getpid(); }").returncode == 0
    assert "needs glibc 2.30" in build("int gettid(void); int f(void) { return gettid(); }").stderr
    assert "looks for libraries in /opt" in build("int f;", "-Wl,-rpath,/opt").stderr
    native = check_floor(moved / "bin")
    assert native.returncode == 1 and "which is not shipped" in native.stderr
