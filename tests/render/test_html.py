"""The page, used in Chromium and in Firefox."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from pytest_rowtether import open_project
from pytest_rowtether.render import wording
from pytest_rowtether.render.html import render
from pytest_rowtether.results.review import Finding, Relation, State, TableResult, Totals
from tests.comparison.shop import ITEMS, ITEMS_CSV, LOOT, LOOT_CSV, NPC, NPCS, NPCS_ASSET, PRICES, Shop, profile
from tests.render import browsers, made_up
from tests.support import asset_writer as w
from tests.support.projects import column_rule, game_rule

LEVEL, SEARCH, STATUS = (f"#findings-list {part}" for part in ("[name=level]", "input", "[role=status]"))


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    with browsers.start(request.param, tmp_path_factory.mktemp("browser")) as tab:
        yield tab


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a report. The test fails if the page asks for anything, or writes to the console."""

    def open_report(report, width=1280, **options):
        (file := tmp_path / "report.html").write_text(render(report, **options), encoding="utf-8")
        return tab.open(file, width)

    tab.noise.clear()
    yield open_report
    tab.run("0")  # Firefox's events arrive with an answer.
    assert tab.noise == []


@pytest.fixture
def in_chromium(tab):
    """For what only Playwright can emulate."""
    if not isinstance(tab, browsers.ChromiumTab):
        pytest.skip("needs Chromium")
    yield tab.page
    tab.page.emulate_media(media="null", color_scheme="light")


@pytest.fixture
def shop(tmp_path):
    """It has two old Errors: the price of Junk, and a reference to Lost."""
    shop = Shop(tmp_path / "shop").build()
    shop.commit()
    return shop


@pytest.fixture
def renamed(shop):
    """Only the source has changed: Axe is renamed, Junk is mended and Bow costs more. The reference to Lost is gone."""
    for old, new in ("Axe,5", "Hatchet,5"), ("Junk,0", "Junk,1"), ("Bow,7", "Bow,8"):
        shop.edit(ITEMS_CSV, old, new)
    shop.edit(LOOT_CSV, "(Axe,Lost)", "(Axe,Bow)")
    return open_project(shop.root).compare("HEAD")


def numbers(texts, noun):
    return sum(int(count) for text in texts for count in re.findall(rf"(\d+) {noun}", text))


def assert_agreement(page, report):
    """The headline, tiles, filters, cards, rules, tables and picture all give the report's own numbers."""
    totals = wording.reviewed(report).totals
    assert page.text("h1") == wording.headline(report)
    assert wording.grounds(report).lower() in page.text(".verdict").lower()
    tiles = dict(zip(page.texts(".figures dt"), page.texts(".figures b"), strict=True))
    (options,) = page.each(LEVEL, "[...e.options].map(option => option.text)")
    for level, title, noun, count in [
        ("Error", "Errors", "Error", totals.errors),
        ("Warning", "Warnings", "Warning", totals.warnings),
        ("Not evaluable", "Not evaluable", "not evaluable", totals.not_evaluable),
        ("Waived", "Waived", "waived", totals.waived),
    ]:
        assert int(tiles.get(title, 0)) == count
        assert [option for option in options if option.startswith(level)] == [f"{level} ({count})"] * bool(count)
        assert numbers(page.texts("#rules td .badge"), noun) == count
        assert numbers(page.texts("#tables td .badge"), noun) == count
        if count:
            page.click(".figures a", title)
            assert page.text(STATUS).startswith(f"{count} of ")
    page.click("[data-clear]")
    labels = page.texts(".cause .badge")
    assert numbers(labels, "Error") + labels.count("Error") == totals.errors
    by_table = dict(page.each("#tables tbody tr", "[e.querySelector('b').innerText, e.lastElementChild.innerText]"))
    for table, words in page.each(".node", "[e.dataset.table, e.querySelector('.detail').textContent]"):
        assert numbers([words], "Error") == numbers([by_table.get(table, "")], "Error")


def arrows(page, state):
    ends = page.each(f".edge.{state}", "[e.dataset.source, e.querySelector('text')?.textContent ?? '']")
    return dict(ends)


def test_a_clean_review(visit, tmp_path):
    page = visit(made_up.shop(tmp_path / "game").review())
    assert page.text(".verdict.good h1") == "Clean"
    assert page.texts("#rules summary .badge") == ["Not applicable", "Pass"]
    assert (page.texts(".node text:not(.detail)"), page.texts(".edge:not(.intact)")) == (["Loot", "Items"], [])
    page.click("#rules summary", "Pass")
    assert "Item names a row of Items" in page.texts("#rules td b")


def test_a_review_that_checked_nothing_is_not_green(visit, game):
    page = visit(game.review())
    assert "Nothing was checked" in page.text(".verdict.warn")
    assert page.texts(".verdict code") == ["rowtether init"]
    assert "`" not in page.text("main")


def test_the_numbers_of_a_check_agree(visit, shop):
    shop.edit(LOOT_CSV, "(Bow),1", "(Bow),lots")
    page = visit(review := shop.review())
    assert (review.totals.errors, review.totals.not_evaluable) == (2, 1)
    assert_agreement(page, review)
    assert arrows(page, "broken") == {"DT_Loot": "× 1"}


def test_the_numbers_of_a_previewed_import_agree(visit, renamed):
    page = visit(renamed)
    assert_agreement(page, renamed)
    assert page.texts(".figures small")[0] == f"{renamed.new_errors} new, 1 still shipping"
    assert arrows(page, "broken") == {"DT_Loot": "× 2", "DT_Npcs": "× 1"}
    assert page.texts("#findings h3")[:2] == ["Still shipping", "Fixed"]
    assert page.texts(".cause.bad .level")[-1] == "Error Still shipping"
    assert page.texts(".cause.good .level") == ["Fixed was: Error"]


def test_the_numbers_agree_with_waivers(visit, shop):
    shop.amend(waivers=[{"table": "DT_Loot", "reason": "Lost is in the next patch"}])
    page = visit(review := shop.review())
    assert (review.totals.errors, review.totals.waived) == (1, 1)
    assert_agreement(page, review)
    assert (arrows(page, "broken"), arrows(page, "waived")) == ({}, {"DT_Loot": ""})
    waived = page.texts("#rules details")[1]
    assert waived.startswith("Fail, but waived 1 rule")
    assert "Waived: Lost is in the next patch" in waived


def test_a_gate_names_its_subject_and_its_numbers_agree(visit, shop, tmp_path):
    shop.import_items(PRICES | {"Bow": 0})
    shop.amend(gameRules=[game_rule(ITEMS, "Price min 1", when=["$row neq Bow"], id="priced")])
    shop.write(NPCS_ASSET, b"damaged")
    (junit := tmp_path / "junit.xml").write_text('<testsuite><testcase name="Saves"><failure/></testcase></testsuite>')
    page = visit(gate := open_project(shop.root).gate("HEAD", evidence=[junit]))
    assert_agreement(page, gate)
    assert page.text("h1") == "Not ready to ship"
    for fact in (gate.project, shop.git("rev-parse", "HEAD")[:7], gate.time[:10]):
        assert fact in page.text(".verdict .subject")
    assert len(page.texts("#objections li")) == len(gate.blockers)
    assert "Failed: Saves" in page.text("#evidence")
    assert any(row.startswith("gameRules[weighed]") for row in page.texts("#profile-changes tr"))
    page.choose(LEVEL, "Hidden")
    assert page.texts(".places b") == ["Bow"]


def test_a_rename_is_one_entry_that_says_what_to_do(visit, renamed):
    page = visit(renamed, manual_url="https://git.example.invalid/rowtether/blob/v1")
    assert page.text("h1") == "Do not merge"
    assert re.search(r'"Axe".*renamed to "Hatchet".*3 places', page.texts(".cause h4")[0])
    assert page.texts(".advice")[0].startswith('Use "Hatchet"')
    assert sorted(page.texts(".cause:first-child .places b")) == ["Bear", "Smith", "Wolf"]
    assert page.text("#looked-in").startswith("Uses of the removed rows were looked for in 3 tables")
    assert "Likely renamed Hatchet DT_Items Row name Axe Hatchet" in page.texts("#changes-list tr")
    page.click(".origin summary")
    assert f"rowtether explain {renamed.findings[0].id}" in page.texts(".origin code")
    assert "https://git.example.invalid/rowtether/blob/v1/docs/checks/handles.md" in page.each(".origin a", "e.href")


def test_a_finding_that_a_title_sums_up_shows_when_only_it_matches(visit, renamed):
    page = visit(renamed)
    page.choose("#findings-list [name=rule]", "source-drift")
    drift = next(finding for finding in renamed.findings if finding.row == "Hatchet")
    assert drift.message in page.texts(".cause:first-child .places li")


def test_a_harmless_change_leads_with_what_it_changes(visit, shop):
    shop.import_items(PRICES | {"Pick": 9})
    page = visit(open_project(shop.root).compare("HEAD"))
    assert (page.text(".verdict.good h1"), page.each("h2", "e.firstChild.data")[:2]) == (
        "OK to merge",
        ["Changes", "Findings"],
    )
    assert page.texts("#findings h3")[0] == "Already there before this change"
    assert (page.texts(".figures .bad"), page.texts(".values li")) == ([], [])
    page.click("#changes-list summary")
    assert page.texts(".values li") == ["Price 9", "Label A Pick"]


def test_a_green_change_still_names_weakened_rules_old_gaps_and_lost_translations(visit, shop):
    shop.write("Content/BP_Old.uasset", made_up.LFS_POINTER)
    shop.commit()
    shop.import_items(PRICES | {"Bow": 8})
    shop.amend(gameRules=[rule | {"enabled": rule["id"] != "weighed"} for rule in profile()["gameRules"]])
    comparison = open_project(shop.root).compare("HEAD")
    comparison.tables[0].rekeyed_fields, comparison.tables[0].rekeyed_cells = ["Label"], 2
    page = visit(comparison)
    assert "switches off 1 rule: weighed" in page.text(".verdict.good")
    assert "Switched off 1 rule" in page.texts("#rules summary")
    assert (page.texts("#gaps"), page.text("#not-checked .gap").split()[0]) == ([], "Content/BP_Old.uasset")
    assert "2 texts in DT_Items (Label)" in page.text("#changes .warn")


def test_possible_uses_of_a_removed_row_are_shown_apart(visit, renamed):
    (key,) = next(table.removed_keys for table in renamed.tables if table.removed_keys)
    key.possible = [replace(key.consumers[0], table_path=None, row=None, field=None, file="Source/Hud.cpp", line=4)]
    page = visit(renamed)
    assert page.text(".possible summary").endswith("(1)")
    page.click(".possible summary")
    assert page.texts(".possible li") == ["Source/Hud.cpp:4"]


def test_all_that_was_not_checked_can_be_reached(visit, shop):
    for number in range(12):
        shop.write(f"Content/BP_{number:02}.uasset", made_up.LFS_POINTER)
    shop.write("Content/Wide.csv", f"Name,{','.join(f'F{n}' for n in range(60))}\nRow{',1' * 60}\n")
    wide = game_rule("/Game/Wide", "F0 min 1")
    shop.amend(tablePaths=[ITEMS, LOOT, NPCS, "/Game/Wide"], gameRules=[*profile()["gameRules"], wide])
    page = visit(open_project(shop.root).gate())
    assert "12 files could not be read" in page.text("#gaps")
    page.click("#gaps summary")
    assert len(page.texts("#gaps li")) == 12
    assert "Wide.F59" not in page.text("#not-checked")
    page.click("#not-checked summary")
    assert "Wide.F59" in page.text("#not-checked")
    assert page.text("#not-checked").count("Fields that no rule looks at") == 1


def test_the_picture_shows_handles_with_no_table_and_uses_in_assets(visit, shop):
    shop.write(NPCS_ASSET, w.table(NPCS, NPC, {"Smith": {"Drop": ("None", "Axe")}}))
    shop.write("Content/BP_Chest.uasset", w.asset("/Game/BP_Chest", {ITEMS: ["Gone"]}))
    page = visit(shop.review())
    assert sorted(page.each(".edge.broken", "[e.dataset.source, e.dataset.target]")) == [
        ["DT_Loot", "DT_Items"],
        ["DT_Npcs", "No table"],
        ["Maps, Blueprints, code", "DT_Items"],
    ]


def test_back_and_reload_keep_what_was_chosen(visit, renamed):
    page = visit(renamed)
    everything = page.text(STATUS)
    page.choose("#findings-list [name=table]", "DT_Loot")
    of_loot = page.text(STATUS)
    page.press("/", *"WOLF axe")
    page.click("nav a", "Rules")
    page.reload()
    assert (page.each(SEARCH, "e.value"), page.texts(".places b")) == (["WOLF axe"], ["Wolf"])
    page.back()
    page.back()
    assert (page.each(SEARCH, "e.value"), page.text(STATUS)) == ([""], of_loot)
    page.back()
    assert page.text(STATUS) == everything != of_loot
    page.click("#rules td a")
    assert page.each("#findings-list select.set", "e.name") == ["level", "rule"]


def test_an_address_that_names_nothing_in_the_report_does_no_harm(visit, renamed):
    page = visit(renamed)
    everything = page.text(STATUS)
    page.run("location.hash = '#%?findings.rule=gone&findings.page=x&references.table=%22]'")
    page.reload()
    assert page.text(STATUS) == everything


def test_the_picture_works_by_keyboard(visit, renamed):
    page = visit(renamed)
    page.click("nav a", "References")
    for _ in range(3):
        if not page.each(".node:focus", "1"):
            page.press("Tab")
    for _ in range(3):
        if page.each(".node:focus", "e.dataset.table") != ["DT_Npcs"]:
            page.press("ArrowRight")
    page.press("Enter")
    assert page.texts("#references tbody tr") == ["DT_Npcs Drop DT_Items 1 1"]
    page.press("Tab")
    assert page.text(":focus") == "Show all tables"
    page.press("Enter")
    assert (len(page.texts("#references tbody tr")), page.each(":focus", "e.dataset.table")) == (3, ["DT_Npcs"])
    page.press("Enter", "Tab", "Tab", "Enter")
    assert page.texts(".places b") == ["Smith"]


@pytest.mark.parametrize("width", [820, 390])
def test_nothing_is_lost_or_squeezed_on_a_narrow_screen(visit, renamed, width):
    page = visit(renamed, width)
    page.run("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.run("document.documentElement.scrollWidth") <= width
    assert max(page.each("a, button, select, td, .places li", "e.getBoundingClientRect().right")) <= width
    assert min(page.each("#rules td:first-child", "e.offsetWidth")) > 250
    (mark,) = page.each(".edge[data-source=DT_Loot] rect", "e.getBoundingClientRect().toJSON()")
    assert 0 < mark["left"] < mark["right"] < width
    if width == 390:
        labels = page.each("td[data-label]", "getComputedStyle(e, '::before').content")
        assert "none" not in labels
        assert {"Before", "After", "Fields that no rule looks at"} <= set(page.each("td", "e.dataset.label"))


def many_findings(review, count, tables):
    paths = [f"/Game/DT_{index}.DT_{index}" for index in range(tables)]
    first = Finding("", "rule", State.FAIL, "Error", None, None, "Next", "x", "Next names no row.", "a.csv", 1)
    findings = [replace(first, id=f"{n:x}", table_path=paths[n % tables], row=f"row_{n}_") for n in range(count)]
    return replace(
        review,
        findings=findings,
        totals=Totals.of(findings),
        tables=[TableResult(path, None, count // tables) for path in paths],
        relations=[Relation(path, "Next", paths[n // 3], True, True, 500, n % 8 == 1) for n, path in enumerate(paths)],
    )


def test_a_print_has_every_page_and_what_is_folded(in_chromium, visit, shop):
    page = visit(many_findings(shop.review(), 300, 20), width=700)
    assert len(page.texts(".places li")) == 40
    in_chromium.emulate_media(media="print", color_scheme="dark")
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert (len(page.texts(".places li")), page.texts("button, nav")) == (300, [])
    assert len(page.texts("#rules tbody tr")) == len(shop.review().rules)
    assert min(page.each("#rules td:first-child", "e.offsetWidth")) > 250
    assert page.run("getComputedStyle(document.body).color") == "rgb(26, 32, 43)"
    page.run("dispatchEvent(new Event('afterprint'))")
    assert len(page.texts(".places li")) == 40


def test_it_follows_the_colour_scheme(in_chromium, visit, shop):
    page = visit(shop.review())
    for scheme, colour in {"light": "rgb(245, 246, 248)", "dark": "rgb(14, 17, 22)"}.items():
        in_chromium.emulate_media(color_scheme=scheme)
        assert page.run("getComputedStyle(document.body).backgroundColor") == colour


def test_the_verdict_and_causes_show_without_javascript(in_chromium, renamed):
    page = in_chromium.context.browser.new_page(java_script_enabled=False, offline=True)
    page.set_content(render(renamed))
    assert page.inner_text("h1") == "Do not merge"
    assert all(words in page.inner_text("#findings") for words in ('Use "Hatchet"', "Smith"))
    assert page.locator(".node:visible").count() == 3
    page.close()


def test_users_text_stays_text(visit, game):
    markup = "</script><!--<u>'&lt;{{7*7}}#?&\u202e"
    shown = markup.replace("\u202e", "\\u202e")
    table = "/Game/&lt;u&gt;"

    def write(value, name):
        game.write("Content/&lt;u&gt;.csv", f"---,Next,<u>\n<u>row,{value},1\n")
        rule = game_rule(table, "Next eq x", id=f'"{markup}', name=name, message=markup)
        game.profile(tablePaths=[table], rules=[column_rule(table, "Next", table)], gameRules=[rule])

    write("x", "")
    game.commit()
    write(markup, markup)
    page = visit(open_project(game.root).compare("HEAD"))
    assert page.run("['u', 'script'].map(tag => document.querySelectorAll(tag).length)") == [0, 2]
    for section in ("#findings-list", "#changes-list", "#profile-changes", "#rules"):
        assert shown in page.text(section)
    assert page.texts(".node text")[0] == "&lt;u&gt;"
    page.click("#rules tr:nth-child(2) a")
    assert page.each("#findings-list [name=rule]", "e.value") == [f'"{shown}']


def test_text_stays_text_wherever_a_report_can_hold_it(visit, tmp_path):
    *_, gate = made_up.filled_with("<u>`<u>`" + "long" * 60, *made_up.renamed_axe(tmp_path / "game"))
    page = visit(gate, 390)
    assert page.run("[document.querySelectorAll('u').length, document.documentElement.scrollWidth <= 390]") == [0, True]


def test_a_hundred_thousand_findings_in_two_hundred_tables(visit, shop, tmp_path):
    page = visit(many_findings(shop.review(), 100_000, 200))
    assert (tmp_path / "report.html").stat().st_size < 3_000_000
    assert page.run("document.querySelectorAll('*').length") < 10_000
    assert Counter(page.each(".edge", "e.classList[1]")) == {"broken": 25}
    assert page.text("#abridged").startswith("25 of 200 arrows")
    assert page.text(STATUS) == "100,000 findings · page 1 of 25"
    page.click("#findings-list button", "Show all 500")
    page.click("#findings-list button", "Last")
    assert page.text(STATUS) == "500 of 100,000 findings · page 13 of 13"
    assert page.texts(".places b")[-1] == "row_99800_"
    page.click("[data-clear]")
    page.choose(SEARCH, "row_99999_")
    assert page.texts(".places b") == ["row_99999_"]


def loot_with(root, **rows_by_item):
    game = made_up.shop(root)
    rows = (f"{item}{number},{item}\n" for item, count in rows_by_item.items() for number in range(count))
    game.write(made_up.LOOT, "---,Item\n" + "".join(rows))
    return game.review()


def test_causes_are_counted_largest_first_and_keep_their_links(visit, tmp_path):
    page = visit(loot_with(tmp_path / "game", ghost=4, wraith=12))
    assert page.text("#findings h2 small").startswith("2 causes")
    assert [title.split('"')[1] for title in page.texts(".cause h4")] == ["wraith", "ghost"]
    page.click(".cause:last-child .actions a")
    link = page.run("location.hash")
    page = visit(loot_with(tmp_path / "game", imp=30, troll=20, ghost=3))
    page.run(f"location.hash = '{link}'")
    page.reload()
    assert [title.split('"')[1] for title in page.texts(".cause h4")] == ["ghost"]
    page = visit(loot_with(tmp_path / "game", imp=30))
    page.run(f"location.hash = '{link}'")
    page.reload()
    assert "not in this report" in page.text("#findings-list .only")


def test_a_cause_gives_all_its_places_as_text(visit, tmp_path):
    page = visit(loot_with(tmp_path / "game", wraith=12))
    page.click(".actions button")
    (text,) = page.each("textarea", "e.value.slice(e.selectionStart, e.selectionEnd)")
    assert text.startswith('12 Errors: Each of 12 cells names "wraith"')
    assert text.splitlines()[-1] == "• Loot › wraith11 · Item · Content/Loot.csv:13"


def test_showing_all_of_one_cause_is_visible_and_does_not_hide_a_later_search(visit, tmp_path):
    page = visit(loot_with(tmp_path / "game", ghost=4, wraith=50))
    page.click("#findings-list button", "Show all 50")
    assert '"wraith"' in page.text("#findings-list .only")
    page.choose(SEARCH, "ghost")
    assert (page.text(STATUS), page.texts("#findings-list .only")) == ("4 of 54 findings", [])


def test_a_table_that_cannot_be_read_stays_in_the_picture(visit, shop):
    shop.write(NPCS_ASSET, b"damaged")
    page = visit(shop.review())
    assert page.each(".node.unavailable", "e.dataset.table") == ["DT_Npcs"]
    assert "Only declared references" in page.text("#references h2")


def test_on_a_phone_the_picture_opens_whole_and_names_its_broken_tables(visit, shop):
    review = many_findings(shop.review(), 6, 6)
    paths = [table.table_path for table in review.tables]
    review.relations = [Relation(path, "Next", paths[n + 1], True, True, 5, 1) for n, path in enumerate(paths[:-1])]
    page = visit(review, 390)
    boxes = page.each(".node.bad", "e.getBoundingClientRect().toJSON()")
    assert [0 < box["left"] < box["right"] < 390 for box in boxes] == [True] * 6
    page.click(".troubled a", "DT_5")
    (box,) = page.each(".node[aria-pressed=true]", "e.getBoundingClientRect().toJSON()")
    assert 0 < box["left"] < box["left"] + 100 < box["right"] < 390
