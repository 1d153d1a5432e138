"""The page in a real browser. NPUDIAG_SCREENSHOTS names a folder in which to keep pictures of it."""

import os
import re
import shutil
from pathlib import Path

import pytest
from browser import Browser
from samples import HOSTILE, PICTURES, failed_job, hostile_run
from scripted import cite, finding, script, store

MESSAGES = "#list > div > .finding > summary .message"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("chromium is not installed")
    started = Browser(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def show(npudiag, browser):
    def open_page(run, **options):
        page = npudiag.write("report.html", run.report("html"))
        browser.open(page, **options)

    yield open_page
    assert not browser.seen("Runtime.exceptionThrown") and not browser.seen("Log.entryAdded")
    asked_for = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    assert [url for url in asked_for if not url.startswith("data:")] == [(npudiag.folder / "report.html").as_uri()]


def open_everything(browser):
    while browser.value("[...document.querySelectorAll('details:not([open])')].map(e => e.open = true).length"):
        browser.settle()


def choose(browser, name, value):
    browser.value(
        f"{{const e = byId('{name}'); e.value = '{value}'; e.dispatchEvent(new Event('input', {{bubbles: true}}))}}"
    )


def focused(browser):
    return browser.value("document.activeElement.id || document.activeElement.textContent")


def test_the_lead_finding_is_open_with_context_and_source(npudiag, browser, show):
    show(failed_job(npudiag))
    assert browser.texts("h1")[0].startswith("GatherRows read outside its memory on rank 19")
    assert len(browser.texts(MESSAGES)) == 2 and browser.texts("#status") == [
        "6 findings, 4 of them folded under a cause"
    ]
    assert browser.texts(".body > .quote .number") == ["1", "2", "3", "4", "5"]
    assert browser.texts(".cited mark, .cited .label") == ["0x800000", "address out of range"]
    assert "DataCopy(local" in browser.texts(".frame .cited")[0]
    assert browser.texts(".frame.aside > summary") == ["2 library frames", "1 library frame"]
    assert "faults1.2.3.4okread 1 file" in browser.texts("#run")[0]


def test_filters_combine_and_reach_folded_findings(npudiag, browser, show):
    show(failed_job(npudiag))
    for name, value, expected in [
        ("severity", "warning", "NaNs"),
        ("analyzer", "tensors", "NaNs"),
        ("machine", "node-3", "node-3 timed"),
        ("text", "RESULT 507035", "A stream"),
    ]:
        choose(browser, name, value)
        (message,) = browser.texts(MESSAGES)
        assert expected in message
        browser.press("Escape")
    choose(browser, "severity", "warning")
    choose(browser, "analyzer", "faults")
    assert browser.texts("#status") == ["0 of 6 findings"]


def test_a_graphs_node_is_no_machine(npudiag, browser, show):
    findings = [
        finding("seen", "Seen.", facts={"node": node}, evidence=[cite("box1/a.log", 1, "x")])
        for node in ("box1", "Add_3")
    ]
    show(store(npudiag, vendor=script(*findings)))
    assert browser.texts("#machine option") == ["all", "box1 (1)"]


def test_it_works_by_keyboard(npudiag, browser, show):
    show(failed_job(npudiag))
    browser.press("Tab", "ArrowDown", "ArrowDown")
    assert focused(browser) == "severity" and browser.texts("#status") == ["1 of 6 findings"]
    browser.press("Escape", "j", "j")
    assert "12 NaNs" in focused(browser)
    browser.press("k", "Enter")
    assert "GatherRows" in focused(browser) and not browser.value("document.activeElement.parentElement.open")
    browser.press("/", *"timed", "Enter", "j", "Enter")
    assert "node-1 timed out" in focused(browser) and browser.value("document.activeElement.nextSibling.textContent")


def test_pictures_are_drawn_to_scale(npudiag, browser, show):
    show(store(npudiag, vendor=script(finding("summary", "Pictures.", severity="note", visuals=PICTURES))))

    def boxes(selector):
        return browser.value(
            f"[...document.querySelectorAll('{selector}')].map(e => e.getBoundingClientRect().toJSON())"
        )

    bars, ranges, bins = boxes(".of-bars .track > div"), boxes(".of-ranges .track > div"), boxes(".bins > div")
    assert bars[1]["width"] / bars[0]["width"] == pytest.approx(12.25 / 41.5, abs=0.01)
    assert (ranges[2]["x"] - ranges[0]["x"]) / ranges[0]["width"] == pytest.approx(40 / 64, abs=0.01)
    assert len(bins) == 32 and bins[15]["height"] > 4 * bins[7]["height"] > 0
    assert browser.texts(".groups .bad") == ["✕ 19"]
    assert browser.texts(".of-table td") == ["输入", "12", "0.1235", "y", "0", "nan"]


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear))


TEXT_COLOURS = """[...document.querySelectorAll('body *')].filter(e => e.firstChild?.nodeType === 3).map(e => {
    let under = e;
    while (getComputedStyle(under).backgroundColor === 'rgba(0, 0, 0, 0)') under = under.parentElement;
    return [getComputedStyle(e).color, getComputedStyle(under).backgroundColor];
})"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_contrast(npudiag, browser, show, scheme):
    show(failed_job(npudiag), scheme=scheme, size=(1100, 1080))
    if folder := os.environ.get("NPUDIAG_SCREENSHOTS"):
        browser.screenshot(Path(folder) / f"report-{scheme}.png")
    assert (luminance(browser.value("getComputedStyle(document.body).backgroundColor")) < 0.1) == (scheme == "dark")
    open_everything(browser)
    for pair in set(map(tuple, browser.value(TEXT_COLOURS))):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_it_fits_a_phone(npudiag, browser, show):
    show(failed_job(npudiag), size=(380, 800))
    open_everything(browser)
    assert browser.value("document.documentElement.scrollWidth") <= 380


def test_ten_thousand_findings_make_a_small_page(npudiag, browser, show):
    findings = [
        finding("seen", f"Fault number {at}.", evidence=[cite("a.log", at + 1, f"code x{at}y")]) for at in range(10_000)
    ]
    show(store(npudiag, vendor=script(*findings)))
    assert browser.value("document.querySelectorAll('*').length") < 1500
    browser.value("document.querySelector('.more').focus()")
    browser.press("Enter")
    assert len(browser.texts(MESSAGES)) == 200 and "Fault number 100." in focused(browser)
    browser.press("/", *"x9999y")
    assert browser.texts(MESSAGES) == ["Fault number 9999."]


def test_a_page_says_what_it_leaves_out(npudiag):
    run = store(npudiag, vendor=script(finding("seen", "Seen.", copies=20_001)))
    page = run.report("html")
    assert "the first 20,000 of 20,001 findings" in page and '{"id":20000,' in page and '{"id":20001,' not in page
    assert '{"id":20001,' in run.report("html", "--all")


@pytest.mark.parametrize("scripts", [True, False])
def test_hostile_text_stays_text(npudiag, browser, show, scripts):
    show(hostile_run(npudiag), scripts=scripts)
    if scripts:
        open_everything(browser)
    assert browser.value("[window.hacked ?? 0, document.images.length, document.scripts.length]") == [0, 0, 2]
    text = browser.value("document.body.innerText")
    assert HOSTILE[0] in text and HOSTILE[1] in text and r"\u202e" in text and "\u202e" not in text
