"""Reports need only run.db, and docs/json-and-store.md is true."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from samples import failed_job, hostile_run
from scripted import FORMATS

PAGE = (Path(__file__).parents[2] / "docs/json-and-store.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("form", FORMATS)
def test_a_report_is_what_the_run_printed_after_its_input_is_gone(npudiag, form):
    run = failed_job(npudiag, "-f", form)
    shutil.rmtree(npudiag.folder / "input")
    stored = (npudiag.folder / "out/run.db").read_bytes()
    assert run.report(form) == run.printed and "GatherRows" in run.printed
    assert (npudiag.folder / "out/run.db").read_bytes() == stored


def test_hostile_text_is_valid_json_and_utf8(npudiag):
    messages = [found["message"] for found in hostile_run(npudiag).parsed()["findings"]]
    assert "\x1b[2J" in messages[2] and "\ufffd" * 3 in messages[2]


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_says_that_a_run_is_unfinished(npudiag, form):
    failed_job(npudiag)
    with closing(sqlite3.connect(npudiag.folder / "out/run.db")) as database, database:
        database.executescript("UPDATE run SET state = 'running'; DELETE FROM ranking")
    result = npudiag("report", "out", "-f", form)
    assert result.status == 3 and "This run is unfinished" in result.stdout and "address-out-of-range" in result.stdout


def test_the_example_queries_give_what_they_promise(npudiag):
    failed_job(npudiag)
    with closing(sqlite3.connect(npudiag.folder / "out/run.db")) as database:
        first_rows = [database.execute(query).fetchone() for query in re.findall(r"```sql\n(.*?)```", PAGE, re.S)]
    assert first_rows[:4] == [
        (
            1,
            "error",
            "address-out-of-range",
            "GatherRows on device 3 read outside its memory, likely through an index that is too large.",
        ),
        ("faults", "peer-timeout", 3, 3),
        ("node-0", 1),
        ("address-out-of-range", "sync-failed"),
    ]
    assert first_rows[4][1:2] == (1,) and "launch GatherRows" in first_rows[4][2]
    assert first_rows[5][:3] == ("faults", "ok", 1) and len(first_rows) == 6


def test_the_page_names_every_column_and_member(npudiag):
    report = json.loads(failed_job(npudiag, "-f", "json").printed)
    with closing(sqlite3.connect(npudiag.folder / "out/run.db")) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            row = re.search(rf"^\| `{table}` \|.*", PAGE.split("## run.db")[1], re.M)[0]
            assert not [
                name for _, name, *_ in database.execute(f"PRAGMA table_info({table})") if f"`{name}`" not in row
            ]
    fault, echo = report["findings"][:2]
    objects = [report, report["input"], report["analyzers"][0], fault, echo, *fault["evidence"], *fault["stack"]]
    assert not [key for item in objects for key in item if f"`{key}`" not in PAGE]
