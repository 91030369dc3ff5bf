"""The page, used in headless Chromium."""

import shutil
from dataclasses import replace

import pytest

from pytest_rowtether.render import wording
from pytest_rowtether.render.html import render
from pytest_rowtether.review.results import Finding, Relation, State, TableResult, Totals
from tests.support.projects import column_rule, game_rule

FINDINGS = "#findings-list tbody tr"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. The test fails if the page asks for anything, or writes to the console."""
    noise, pages = [], []

    def open_report(html, **options):
        file = tmp_path / "report.html"
        file.write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("request", lambda request: request.url == file.as_uri() or noise.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: noise.append(message))
        page.goto(file.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_selector(".without-script", state="detached")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert noise == []


@pytest.fixture
def preview(cli, example):
    candidate = example.root / "candidates/DT_Items.csv"
    return cli("compare", example.root, "--candidate", f"DT_Items={candidate}", "--format", "html").out


def rows(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def status(page):
    return page.inner_text("#findings-list [role=status]")


def test_a_clean_review(visit, example):
    page = visit(render(review := example.review()))
    assert page.inner_text(".verdict.good h1") == "Clean"
    assert wording.grounds(review).lower() in page.inner_text(".verdict").lower()
    assert rows(page, "#rules summary") == ["Not applicable 2 rules", "Pass 22 rules"]
    assert (page.locator(".node").count(), page.locator(".edge:not(.intact)").count()) == (6, 0)


def test_a_review_that_checked_nothing_is_not_green(visit, game):
    page = visit(render(game.review()))
    assert "Nothing was checked" in page.inner_text(".verdict.warn")


def test_a_comparison_shows_removed_keys_cells_and_broken_links(visit, preview):
    page = visit(preview)
    (key,) = rows(page, "#keys-list tbody tr")
    assert key.startswith("lamp_oil DT_Items lantern_oil DT_Loot › wisp › Drops[0].Item")
    assert key.endswith("L_Causeway.umap")
    assert rows(page, "#cells-list tbody tr") == [
        "Row removed lamp_oil DT_Items",
        "Row added lantern_oil DT_Items",
        "Cell changed iron_gaff DT_Items Price 75 -75",
        "Cell changed heron_spear DT_Items Stats.Damage 21 2l",
    ]
    broken = {edge.get_attribute("data-source") for edge in page.locator(".edge.broken").all()}
    assert broken == {"DT_Loot", "DT_Quests", "DT_Recipes", "DT_Vendors"}


def test_search_and_filters_combine(visit, preview):
    page = visit(preview)
    for column, value, count in [
        ("state", "Not evaluable", 1),
        ("severity", "Error", 8),
        ("severity", "Warning", 1),
        ("rule", "prices-are-sane", 2),
        ("table", "DT_Recipes", 2),
        ("change", "New", 10),
    ]:
        page.select_option(f"#findings-list [name={column}]", value)
        assert status(page) == f"{count} of 10 match"
        page.select_option(f"#findings-list [name={column}]", "")
    page.select_option("#findings-list [name=table]", "DT_Recipes")
    page.fill("#findings-list input", "LAMP_OIL storm")
    assert rows(page, f"{FINDINGS} b") == ["forge_storm_lantern"]
    page.click("#rules button:text-is('handles')")
    assert rows(page, f"{FINDINGS} b") == ["eel_season"]


def test_it_works_by_keyboard(visit, preview):
    page = visit(preview)
    page.keyboard.press("/")
    page.keyboard.type("causeway")
    assert status(page) == "1 of 10 match"
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(".node:focus").count():
            break
    for _ in range(6):
        if page.get_attribute(".node:focus", "data-table") != "DT_Vendors":
            page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert rows(page, "#references tr[data-source]:visible") == ["DT_Vendors Stock.Key DT_Items a column rule 5 1"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert rows(page, f"{FINDINGS} b") == ["chandler"]


def test_the_verdict_shows_without_javascript(visit, preview):
    page = visit(preview, java_script_enabled=False)
    assert page.inner_text("h1") == "8 new Errors"
    assert "L_Causeway.umap" in page.inner_text("#findings")
    assert page.locator(".node:visible").count() == 6


def test_it_fits_a_phone_and_follows_the_colour_scheme(visit, preview):
    page = visit(preview, viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for scheme, colour in {"light": "rgb(245, 246, 248)", "dark": "rgb(14, 17, 22)"}.items():
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour


def test_a_gate_shows_blockers_evidence_and_what_a_profile_change_hides(visit, cli, example, tmp_path):
    example.edit("Content/Data/DT_Loot.csv", "eel_pie", "eel_tart")
    example.commit()
    example.edit("Content/Data/DT_Loot.csv", "eel_tart", "eel_pie")
    example.edit("Content/Data/DT_Items.csv", "Damage=21", "Damage=99")
    example.edit("rowtether.yaml", "max, value: 50", "max, value: 100")
    example.write("Content/Data/DT_Enemies.uasset", b"damaged")
    (junit := tmp_path / "junit.xml").write_text('<testsuite><testcase name="Saves"><failure/></testcase></testsuite>')
    arguments = "gate", example.root, "--baseline", "HEAD", "--evidence", junit, "--format"
    gate, page = cli(*arguments, "json").json, visit(cli(*arguments, "html").out)
    assert page.inner_text("h1") == "Not ready"
    assert (rows(page, "#objections li"), rows(page, "#not-checked li")) == (gate["blockers"], gate["notChecked"])
    assert "Failed: Saves" in page.inner_text("#evidence")
    assert rows(page, "#profile-changes tr")[1:] == ["gameRules[weapons-deal-damage].checks[1].value 50 100"]
    assert page.get_attribute(".edge.unavailable", "data-target") == "DT_Enemies"
    assert page.get_attribute(".node.unavailable", "data-table") == "DT_Enemies"
    assert status(page) == f"{len(gate['comparison']['findings']) + 1} in all"
    for change, row in {"Hidden by the profile change": "heron_spear", "Resolved": "shallows"}.items():
        page.select_option("#findings-list [name=change]", change)
        assert rows(page, f"{FINDINGS} b") == [row]


def test_users_text_stays_text(visit, cli, game):
    markup = "</script><!--<u>'&lt;{{7*7}}\u202e"
    shown = markup.replace("\u202e", "\\u202e")
    table = "/Game/&lt;u&gt;"

    def write(value, name):
        game.write("Content/&lt;u&gt;.csv", f"---,Next,<u>\n<u>row,{value},1\n")
        rule = game_rule(table, "Next eq x", id=f'"{markup}', name=name, message=markup)
        game.profile(tablePaths=[table], rules=[column_rule(table, "Next", table)], gameRules=[rule])

    write("x", "")
    game.commit()
    write(markup, markup)
    page = visit(cli("compare", game.root, "--base", "HEAD", "--format", "html").out)
    assert (page.locator("u").count(), page.locator("script").count()) == (0, 2)
    for section in ("#findings-list", "#cells-list", "#profile-changes", "#rules"):
        assert shown in page.inner_text(section)
    assert page.text_content(".node text") == "&lt;u&gt;"
    page.click("#rules button:has-text('script')")
    assert status(page).startswith("1 of ")


def test_a_hundred_thousand_findings_in_two_hundred_tables(visit, example):
    paths = [f"/Game/DT_{index}.DT_{index}" for index in range(200)]
    first = Finding("", "rule", State.FAIL, "Error", None, None, "Next", "x", "Next names no row.", "a.csv", 1)
    findings = [replace(first, id=f"{n:x}", table_path=paths[n % 200], row=f"row_{n}_") for n in range(100_000)]
    review = replace(
        example.review(),
        findings=findings,
        totals=Totals.of(findings),
        tables=[TableResult(path, None, 500) for path in paths],
        relations=[Relation(path, "Next", paths[n // 3], True, True, 500, n % 2) for n, path in enumerate(paths)],
    )
    html = render(review)
    assert len(html) < 2_000_000
    page = visit(html)
    assert page.locator(".ring .node").count() == 200
    assert status(page) == "100,000 in all · page 1 of 32"
    page.locator("#findings-list button:text-is('497 more like these')").first.click()
    page.click("#findings-list button:text-is('Last')")
    assert status(page) == "500 of 100,000 match · page 20 of 20"
    assert rows(page, f"{FINDINGS} b")[-1] == "row_99800_"
    page.fill("#findings-list input", "row_99999_")
    assert rows(page, f"{FINDINGS} b") == ["row_99999_"]
