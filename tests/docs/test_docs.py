"""The manual is true: its `console` blocks print what they show, its flags exist, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = {str(page.relative_to(ROOT)): page.read_text(encoding="utf-8")
         for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]}
# A block that follows "as `NAME`:" is a file that the page's commands use.
BLOCK = re.compile(r"(?:as `([^`\n]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.S | re.M)


def shows(shown, printed):
    """A line of `...` stands for any number of lines. Every other line must be exact."""
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_only_dots_leave_lines_out():
    assert shows("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not shows("a\nd\n", "a\nb\nd\n") and not shows("a\n", "a\nb\n") and not shows("...\nb\n", "ab\n")


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if "```console" in page])
def test_the_commands_print_what_the_page_shows(npudiag, name):
    shutil.copytree(ROOT / "docs/examples", npudiag.folder / "docs/examples", copy_function=shutil.copy)
    for folder in ("sdk", "tests"):
        (npudiag.folder / folder).symlink_to(ROOT / folder)
    path = f"{npudiag.binary.parent}:{Path(sys.executable).parent}:{npudiag.env['PATH']}"
    env = npudiag.env | {"PATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
    for file, language, block in BLOCK.findall(PAGES[name]):
        if file:
            npudiag.write(file, block)
        if language != "console":
            continue
        assert block.startswith("$ ")
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            done = subprocess.run(["bash", "-c", command], cwd=npudiag.folder, env=env, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=300)
            # Status 1 is that of findings.
            assert done.returncode in (0, 1) and shows(shown, done.stdout), f"$ {command}\n{done.stdout}"


def test_the_flags_of_commands_that_are_not_run_exist(npudiag):
    flags = {}
    for page in PAGES.values():
        calls = re.findall(r"\bnpudiag (analyze|launch|bundle|report|merge|explain|run [a-z-]+)( [^`|#\n]*)", page)
        for command, words in calls:
            flags.setdefault(command, set()).update(re.findall(r" (--?[a-z][a-z-]*)", words.partition(" -- ")[0]))
    assert "--keep-going" in flags["analyze"]
    for command, used in flags.items():
        assert used <= set(re.findall(r"--?[a-z][a-z-]*", npudiag(*command.split(), "--help").stdout)), command


def test_each_format_has_a_renderer_and_is_listed_wherever_the_others_are(npudiag):
    formats = re.search(r"gets: ([a-z|]+)", npudiag("report", "--help").stdout)[1].split("|")
    stored = npudiag.json("analyze", ROOT / "docs/examples/server-died").out
    assert len({npudiag("report", stored, "--format", name).stdout for name in formats}) == len(formats) > 1
    texts = {name: (ROOT / name).read_text(encoding="utf-8")
             for name in ("host/packaging/npudiag.1.in", "configs/default.yaml")}
    for where, text in {**texts, "--help": npudiag("--help").stdout}.items():
        assert re.search("(, | or )".join(formats), text), where


def test_links_lead_to_files_and_headings():
    links = [(name, link) for name, page in PAGES.items()
             for link in re.findall(r"\]\((?!https://)([^)]+)\)", BLOCK.sub("", page))]
    broken = []
    for name, link in links:
        path, _, anchor = link.partition("#")
        target = (ROOT / name).parent / path if path else ROOT / name
        if not target.exists() or (anchor and anchor not in anchors(target.read_text(encoding="utf-8"))):
            broken.append(f"{name}: {link}")
    assert links and broken == []


def test_the_readme_links_to_every_page():
    pages = [name for name in PAGES if name.startswith("docs/") and not name.startswith("docs/examples/")]
    assert [name for name in pages if f"]({name}" not in PAGES["README.md"]] == []
