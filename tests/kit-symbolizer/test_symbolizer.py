"""The symbolizer against llvm-symbolizer, on programs and kernel-like objects that are built here."""

import json
import os
import random
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("NPUDIAG", Path(__file__).parents[2] / "build/bin/npudiag")).resolve().parents[1]
ORACLE = "llvm-symbolizer-19"
ASCEND = 0x1029

HEADER = """extern volatile int sink;
namespace api {
template <class T> inline T Store(T value) {
    sink = static_cast<int>(value);
    return value + sink;
}
template <class T> __attribute__((always_inline)) inline T Copy(T value) {
    for (int i = 0; i < sink; ++i) {
        T part = Store(value + i);
        if (part > 7) return part;
    }
    return Store(value);
}
namespace detail { static inline void Fence() { sink = sink * 3; } }
}
int Other(int);
"""
KERNEL = """#include "api.h"
volatile int sink;
namespace { int Hidden(int n) { api::detail::Fence(); return api::Copy(n); } }
struct Kernel {
    int total = 0;
    void Step(int n) { total += api::Copy(n); }
    __attribute__((noinline)) int Process(int n) {
        auto twice = [this](int k) { Step(k); Step(k + 1); };
        if (n > 3) twice(n);
        else total = Hidden(n);
        return total;
    }
};
extern "C" int entry(int n) {
    Kernel op;
    return op.Process(n) + api::Copy(2L);
}
"""
OTHER = """#include "api.h"
extern "C" int entry(int);
int Other(int n) { return api::Copy(n) + entry(n); }
extern "C" void _start() { for (;;) Other(sink); }
"""
COMPILERS = {
    "gcc": ["g++"],
    "clang": ["clang++-19", "-fuse-ld=lld"],
    "gcc-aarch64": ["aarch64-linux-gnu-g++"],
    "clang-aarch64": ["clang++-19", "--target=aarch64-linux-gnu", "-fuse-ld=lld"],
    "clang-x86-64": ["clang++-19", "--target=x86_64-linux-gnu", "-fuse-ld=lld"],
}


def run(*command, **more):
    if not shutil.which(str(command[0])):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=60, **more).stdout


def build(folder, *command, sources=("kernel.cpp", "other.cpp"), name="built"):
    if "-fuse-ld=lld" in command and not shutil.which("ld.lld-19"):
        pytest.skip("ld.lld-19 is not installed")
    (folder / "include").mkdir(exist_ok=True)
    for path, text in {"include/api.h": HEADER, "kernel.cpp": KERNEL, "other.cpp": OTHER}.items():
        (folder / path).write_text(text)
    run(*command, "-w", "-Iinclude", "-nostdlib", "-fno-exceptions", "-fno-stack-protector", *sources, "-o", name,
        cwd=folder)
    return folder / name


def symbolize(path, addresses=()):
    return json.loads(run(BUILD / "tests/kit-symbolizer/symbolize", path, input=" ".join(map(hex, addresses))))


def code_addresses(path):
    functions = symbolize(path)["functions"]
    return sorted({at for _, start, size in functions for at in range(start, start + size)})


def places(chain):
    return [(os.path.normpath(frame.get("file", "")), frame.get("line", 0), frame.get("column", 0)) for frame in chain]


def last_name(function):
    return re.sub(r"<.*>|\(\)$", "", function).split("::")[-1]


def assert_agrees(path, reference=None):
    """Every address of every function has the oracle's chain of names and places."""
    addresses = code_addresses(path)
    lines = run(ORACLE, "--output-style=JSON", "--functions=short", f"--obj={reference or path}",
                input="\n".join(map(hex, addresses))).splitlines()
    ours = symbolize(path, addresses)
    assert ours["problem"] == "" and len(addresses) > 100
    for address, chain, line in zip(addresses, ours["chains"], lines, strict=True):
        theirs = json.loads(line)["Symbol"]
        assert places(chain) == [(os.path.normpath(f["FileName"]), f["Line"], f["Column"] * (f["Line"] > 0))
                                 for f in theirs], hex(address)
        assert [last_name(f["qualified"]) for f in chain] == [last_name(f["FunctionName"]) for f in theirs]
        assert [f.get("inlined", False) for f in chain] == [True] * (len(chain) - 1) + [False]
    assert any(len(chain) > 1 for chain in ours["chains"])
    return ours["chains"]


@pytest.mark.parametrize("compiler", ["gcc", "clang", "gcc-aarch64", "clang-aarch64"])
@pytest.mark.parametrize("opt", ["-O0", "-O2"])
@pytest.mark.parametrize("dwarf", ["-gdwarf-4", "-gdwarf-5"])
@pytest.mark.parametrize("layout", ["-fPIE -pie", "-fno-pie -no-pie"])
def test_programs(tmp_path, compiler, opt, dwarf, layout):
    chains = assert_agrees(build(tmp_path, *COMPILERS[compiler], opt, dwarf, *layout.split()))
    names = {frame["qualified"] for chain in chains for frame in chain}
    assert {"Kernel::Process", "api::Copy<int>", "api::detail::Fence", "(anonymous namespace)::Hidden"} <= names


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-shared -fPIC"),
    ("gcc", "-gz=zlib"),
    ("gcc", "-gsplit-dwarf"),
    ("clang", "-gline-tables-only -fdebug-info-for-profiling"),
    ("clang-x86-64", "-shared -fPIC"),
])
def test_other_builds(tmp_path, compiler, flags):
    assert_agrees(build(tmp_path, *COMPILERS[compiler], "-O2", "-g", *flags.split()))


def test_dropped_code_gives_no_wrong_line(tmp_path):
    """Its debug information stays at address 0, and is long enough to cover the real code."""
    (tmp_path / "big.cpp").write_text("void Dropped() {\n" + "    *(volatile int*)8 += 12345;\n" * 1500 + "}\n"
                                      + '#include "kernel.cpp"\n')
    path = build(tmp_path, "g++", "-g", "-fPIE", "-pie", "-ffunction-sections", "-Wl,--gc-sections",
                 sources=["big.cpp", "other.cpp"])
    frames = [frame for chain in symbolize(path, code_addresses(path))["chains"] for frame in chain]
    assert any(frame["qualified"] == "Kernel::Process" for frame in frames)
    assert not [frame for frame in frames if "Dropped" in frame["function"] or "big.cpp" in frame.get("file", "")]


class Elf:
    """Enough of ELF64 to turn an object of another machine into a kernel's."""

    def __init__(self, path):
        self.bytes = bytearray(path.read_bytes())
        table, count, names = struct.unpack_from("<40xQ12xHH", self.bytes)
        self.headers = [struct.unpack_from("<IIQQQQ", self.bytes, table + 64 * i) for i in range(count)]
        strings = self.bytes[self.headers[names][4]:]
        self.sections = {strings[h[0]:].split(b"\0")[0].decode(): range(h[4], h[4] + h[5]) for h in self.headers}

    def debug_relocations(self):
        return [at for name, span in self.sections.items() if name.startswith(".rela.debug_") for at in span[::24]]

    def relocation(self, at):
        _, kind, symbol, addend = struct.unpack_from("<QIIq", self.bytes, at)
        return kind, struct.unpack_from("<Q", self.bytes, self.sections[".symtab"].start + 24 * symbol + 8)[0] + addend

    def save_as_kernel(self, path):
        struct.pack_into("<H", self.bytes, 18, ASCEND)
        path.write_bytes(self.bytes)
        return path


def aarch64_object(folder, *flags):
    """Its two kinds of debug relocation have the same numbers as a kernel's."""
    return build(folder, "clang++-19", "--target=aarch64-linux-gnu", "-O2", "-g", "-c", *flags, sources=["kernel.cpp"])


def test_linked_kernel_with_code_at_0(tmp_path):
    linked = build(tmp_path, *COMPILERS["clang-aarch64"], "-O2", "-g", "-static", "-Wl,-Ttext=0,--image-base=0")
    elf = Elf(linked)
    assert ".debug_aranges" not in elf.sections and code_addresses(linked)[0] == 0
    chains = assert_agrees(elf.save_as_kernel(tmp_path / "kernel.o"), linked)
    assert any("line" not in chain[0] and "line" in chain[-1] for chain in chains), "no address has line 0"


def test_relocatable_kernel_with_added_and_subtracted_lengths(tmp_path):
    """RISC-V also leaves the steps of a line table to pairs of relocations."""
    (tmp_path / "one.cpp").write_text('#include "api.h"\n' + "".join(
        f'extern "C" int key{n}(int n) {{\n    Other(n);\n    return api::Copy(Other({n})) + Other(n);\n}}\n'
        for n in range(3)))
    original = build(tmp_path, "clang++-19", "--target=riscv64-linux-gnu", "-mrelax", "-O2", "-gdwarf-4", "-c",
                     "-funwind-tables", sources=["one.cpp"])
    elf, kinds = Elf(original), {2: 0x101, 1: 0x102, 34: 0x152, 38: 0x156}
    assert {elf.relocation(at)[0] for at in elf.debug_relocations()} >= set(kinds)
    for at in elf.debug_relocations():
        kind, value = elf.relocation(at)
        if kind in (35, 36):  # wider pairs, which kernels lack: both become a store of the difference
            for entry, length in [(at + step, value - elf.relocation(at + 24)[1]) for step in (0, 24)]:
                struct.pack_into("<IIq", elf.bytes, entry + 8, 0x102 if kind == 35 else 0x101, 0, length)
        else:
            struct.pack_into("<I", elf.bytes, at + 8, kinds.get(kind, kind))
    kernel = elf.save_as_kernel(tmp_path / "kernel.o")
    assert_agrees(kernel, original)
    assert kernel.read_bytes() == elf.bytes


@pytest.mark.parametrize("flags", [[], ["-gz=zlib"]])
def test_relocatable_kernel_with_a_section_for_each_function(tmp_path, flags):
    def chains_by_function(path):
        return {name: [places(chain) for chain in symbolize(path, range(start, start + size, 4))["chains"]]
                for name, start, size in symbolize(path)["functions"]}

    original = aarch64_object(tmp_path, "-fPIC", "-ffunction-sections", *flags)
    linked = build(tmp_path, *COMPILERS["clang-aarch64"], "-shared", sources=[original], name="linked")
    ours = chains_by_function(Elf(original).save_as_kernel(tmp_path / "kernel.o"))
    assert len(ours) > 1 and ours == chains_by_function(linked)


def assert_only_names(path, problem):
    start = {name: start for name, start, _ in symbolize(path)["functions"]}["entry"]
    answer = symbolize(path, [start + 4])
    assert answer["chains"] == [[{"function": "entry", "qualified": "entry", "address": hex(start + 4)}]]
    assert problem in answer["problem"]


def test_unknown_relocation_gives_only_the_function(tmp_path):
    elf = Elf(aarch64_object(tmp_path))
    struct.pack_into("<I", elf.bytes, elf.debug_relocations()[-1] + 8, 0x177)
    assert_only_names(elf.save_as_kernel(tmp_path / "kernel.o"), "unknown type 0x177")


def test_relocation_outside_its_section(tmp_path):
    elf = Elf(aarch64_object(tmp_path))
    struct.pack_into("<Q", elf.bytes, elf.debug_relocations()[0], 2**64 - 2)
    assert_only_names(elf.save_as_kernel(tmp_path / "kernel.o"), "it is damaged")


def test_without_debug_information(tmp_path):
    assert_only_names(build(tmp_path, "g++", "-O2"), "no debug information")
    assert_only_names(build(tmp_path, "g++", "-O2", "-g", "-s", "-shared", "-fPIC"), "no debug information")


@pytest.mark.parametrize("section", [".debug_info", ".debug_abbrev", ".debug_line"])
def test_overwritten_debug_section(tmp_path, section):
    path = build(tmp_path, "g++", "-O2", "-g")
    elf = Elf(path)
    span = elf.sections[section]
    elf.bytes[span.start:span.stop] = b"\xff" * len(span)
    path.write_bytes(elf.bytes)
    assert_only_names(path, "it is damaged")


def test_changed_bytes_never_crash(tmp_path):
    path = aarch64_object(tmp_path)
    good, addresses, rng = path.read_bytes(), code_addresses(path)[::16], random.Random(1)
    problems = set()
    for _ in range(200):
        changed = bytearray(good)
        for _ in range(4):
            changed[rng.randrange(len(good))] = rng.randrange(256)
        path.write_bytes(changed)
        problems.add(symbolize(path, addresses)["problem"][:13])
    assert {"", "it is damaged"} <= problems
