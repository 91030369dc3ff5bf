import io
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from pytest_rowtether.cli.main import main
from pytest_rowtether.comparison.gate import decide
from pytest_rowtether.render import markdown, text
from pytest_rowtether.render.wording import verdict
from pytest_rowtether.results.comparison import TestEvidence
from pytest_rowtether.results.review import State
from tests.render.made_up import ITEMS, LOOT, against_head, filled_with, renamed_axe, shop
from tests.support.projects import Game


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return renamed_axe(tmp_path_factory.mktemp("shop"))


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_review(reports):
    review, _ = reports
    lines = text.render(review).splitlines()
    assert lines[0] == lines[-1] == verdict(review)
    assert lines[3] == 'Error: Loot, row "chest": Item names "axe", which is no row of Items.'
    assert lines[5:7] == ["    Content/Loot.csv:2  chest", "  Rule: Loot.Item"]
    assert "-v" in lines[-2]
    assert "Rules look at 2 of 4 fields, and nothing checks the others." in lines[-4]


@pytest.mark.parametrize("command", ["check", "compare --base HEAD", "gate", "hook --full"])
def test_rule_tables_fingerprints_and_ids_come_with_verbose(tmp_path, capsys, command):
    review, _ = renamed_axe(tmp_path)
    Game(tmp_path).git("add", "-A")
    details = [f"[id {review.findings[0].id}]", review.profile_fingerprint, "Fail            ref:/Game/Loot:Item"]
    for options, is_shown in ([], False), (["-v"], True):
        assert main([*command.split(), str(tmp_path), *options]) == 1
        shown = capsys.readouterr().out
        assert [each in shown for each in details] == [is_shown] * 3


def test_a_comparison(reports):
    lines = text.render(reports[1]).splitlines()
    assert lines[3:7] == [
        'Error: The row "axe" of Items seems to be renamed to "hatchet", but is still used in 1 place.',
        '  Use "hatchet" there, or undo the rename.',
        "    Content/Loot.csv:2  chest  Item",
        "  Rule: Loot.Item",
    ]
    assert "    bow  Stats.Weight: 1 -> 4" in lines
    assert sum("chest" in line for line in lines) == 1


def test_a_change_that_touches_nothing_of_ours_is_one_line(tmp_path):
    game = shop(tmp_path)
    game.commit()
    game.write("README.md", "Hello")
    comparison = against_head(game)
    assert text.render(comparison) == "OK to merge: nothing got worse; no change seen in 2 tables.\n"
    assert len(markdown.render(comparison).strip().splitlines()) == 1


def test_the_values_of_added_rows_are_shown(tmp_path):
    game = shop(tmp_path)
    game.commit()
    game.edit(LOOT, "barrel,bow\n", "barrel,bow\n" + "".join(f"crate{number},axe\n" for number in range(5)))
    comparison = against_head(game)
    assert text.render(comparison).count("Item=axe") == 3
    assert text.render(comparison, verbose=True).count("Item=axe") == 5
    assert markdown.render(comparison).partition("<summary>Values of added rows (5)")[2].count("Item: `axe`") == 5


def test_changed_text_keys_get_one_line_for_their_table(reports):
    table = replace(reports[1].tables[0], rekeyed_fields=["Note"], rekeyed_cells=40)
    assert text.render(replace(reports[1], tables=[table])).count("key of 40 texts in Items (Note) changed") == 1


def test_a_loosened_rule_is_not_shown_as_a_fix(tmp_path):
    game = shop(tmp_path)
    game.edit(ITEMS, "axe,5", "axe,0")
    game.commit()
    game.edit("rowtether.json", '"value": "1"', '"value": "0"')
    shown = text.render(against_head(game))
    assert "gameRules[priced].checks[0].value: 1 -> 0" in shown
    assert "It may still be there: the rule was changed." in shown
    assert "fixed" not in shown.lower()


def test_the_gate(reports):
    gate = decide(*reports, [TestEvidence("game.xml", 4, 1, 0, ["Combat.Parry"])], commit="abcdef0123" * 4)
    shown = text.render(gate)
    assert shown.splitlines()[1].startswith(f"Game, working tree at commit abcdef0123, {gate.time[:10]} ")
    expected = [*gate.blockers, *gate.not_checked, "Combat.Parry", 'renamed to "hatchet"']
    assert [words for words in expected if words not in shown] == []


def test_a_waived_finding_stays_visible(tmp_path):
    game = shop(tmp_path, waivers=[{"rule": "priced", "reason": "A gift"}])
    game.edit(ITEMS, "axe,5", "axe,0")
    assert "\n  Waived: A gift\n    Content/Items.csv:2  axe" in text.render(game.review())


def test_many_like_findings_do_not_bury_a_few(reports):
    [finding] = reports[0].findings
    many = [replace(finding, row=f"common{number}") for number in range(49)]
    shown = "\n".join(text.finding_lines([*many, replace(finding, row="rare", kind="other")]))
    assert "49 Errors: " in shown
    assert "... and 39 more, in common10," in shown
    assert "  rare  " in shown


def test_findings_of_many_kinds_are_bounded_and_counted(reports):
    [finding] = reports[0].findings
    lines = text.finding_lines(
        [replace(finding, rule_id=f"rule{number}", kind="min", missing=None) for number in range(1000)]
    )
    assert len(lines) < 250
    assert lines[-1].startswith("... and 960 more findings")


def test_of_a_thousand_rules_those_that_pass_are_summed(reports):
    failing, passing = reports[0].rules[:2]
    assert (failing.state, passing.state) == (State.FAIL, State.PASS)
    lines = text.report_lines(replace(reports[0], rules=[passing] * 1000 + [failing]), verbose=True)
    assert [line.split() for line in lines[lines.index("Rows by rule") :][2:4]] == [
        ["1", "1", "0", "0", "Fail", failing.id],
        ["2,000", "0", "0", "0", "Pass", "1,000", "more", "rules"],
    ]


@pytest.mark.parametrize("words", ["::error::x", "a\n::stop-commands::x", "##[error]x", "\x1b]0;x\x07\x9b2J", "\u202e"])
def test_text_cannot_act_on_a_terminal_or_a_runner(reports, words):
    for report in filled_with(words, *reports):
        shown = text.render(report) + text.render(report, verbose=True)
        assert not re.search(r"^\s*::|##\[|[\x00-\x09\x0b-\x1f\x9b\u202e]", shown, re.MULTILINE)


def test_colour_only_at_a_terminal_that_wants_it(reports, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    report = filled_with("[red]:smile:\x1b[2J", *reports)[0]
    text.show(report, coloured := Terminal())
    text.show(report, piped := io.StringIO())
    monkeypatch.setenv("NO_COLOR", "1")
    text.show(report, unwanted := Terminal())
    assert piped.getvalue() == unwanted.getvalue() == text.render(report) != coloured.getvalue()
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured.getvalue()).split() == text.render(report).split()


def test_a_console_that_is_not_utf8(reports):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    text.show(filled_with("é검", *reports)[0], console)
    assert b"\xe9\\uac80" in console.buffer.getvalue()


def test_piped_output_does_not_import_rich(tmp_path):
    script = "import sys; from pytest_rowtether.cli.main import main; main(['check']); print('rich' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=shop(tmp_path).root, capture_output=True, check=True)
    assert done.stdout.split()[-2:] == [b"applied).", b"False"]
