import io
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from pytest_rowtether.comparison.gate import decide
from pytest_rowtether.comparison.results import TestEvidence
from pytest_rowtether.render import text
from pytest_rowtether.render.wording import verdict
from pytest_rowtether.review.results import State
from tests.render.made_up import ITEMS, against_head, filled_with, renamed_axe, shop


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return renamed_axe(tmp_path_factory.mktemp("shop"))


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_review(reports):
    review, _ = reports
    [finding] = review.findings
    lines = text.render(review).splitlines()
    assert lines[:4] == [
        "Findings",
        "  Error  ref:/Game/Loot:Item",
        f"    Content/Loot.csv:2  chest  [{finding.id}]",
        f"      {finding.message}",
    ]
    assert "     1     1          0          0  Fail            ref:/Game/Loot:Item" in lines
    assert "    Items: Stats, Note" in lines
    assert lines[-1] == verdict(review)


def test_a_comparison(reports):
    lines = text.render(reports[1]).splitlines()
    assert "  Items axe, likely renamed to hatchet: still named in 1 place" in lines
    assert "    Content/Loot.csv:2  chest  Item" in lines
    assert "    bow  Stats.Weight: 1 -> 4" in lines
    assert "  Errors          0 -> 1" in lines


def test_a_loosened_rule_is_not_shown_as_a_fix(tmp_path):
    game = shop(tmp_path)
    game.edit(ITEMS, "axe,5", "axe,0")
    game.commit()
    game.edit("rowtether.json", '"value": "1"', '"value": "0"')
    shown = text.render(against_head(game))
    assert "gameRules[priced].checks[0].value: 1 -> 0" in shown
    assert "Not observed: the rule was changed." in shown
    assert "esolved" not in shown


def test_the_gate(reports):
    gate = decide(*reports, [TestEvidence("game.xml", 4, 1, 0, ["Combat.Parry"])])
    shown = text.render(gate)
    expected = [*gate.blockers, *gate.not_checked, gate.input_fingerprint, gate.profile_fingerprint, "Combat.Parry"]
    assert [words for words in [*expected, "likely renamed to hatchet"] if words not in shown] == []


def test_a_waived_finding_stays_visible(tmp_path):
    game = shop(tmp_path, waivers=[{"rule": "priced", "reason": "A gift"}])
    game.edit(ITEMS, "axe,5", "axe,0")
    assert "  Waived  priced in Items\n    Waived: A gift\n    Content/Items.csv:2  axe" in text.render(game.review())


def test_many_like_findings_do_not_bury_a_few(reports):
    [finding] = reports[0].findings
    many = [replace(finding, row=f"common{number}") for number in range(49)]
    shown = "\n".join(text.finding_lines([*many, replace(finding, row="rare", kind="other")]))
    assert "(49 alike)" in shown
    assert "... and 46 more, in common3," in shown
    assert "  rare  " in shown


def test_findings_of_many_kinds_are_bounded_and_counted(reports):
    [finding] = reports[0].findings
    lines = text.finding_lines([replace(finding, rule_id=f"rule{number}") for number in range(1000)])
    assert len(lines) < 200
    assert lines[-1].startswith("... and 960 more in 960 groups")


def test_of_a_thousand_rules_those_that_pass_are_summed(reports):
    failing, passing = reports[0].rules[:2]
    assert (failing.state, passing.state) == (State.FAIL, State.PASS)
    lines = text.summary_lines(replace(reports[0], rules=[passing] * 1000 + [failing]))
    assert [line.split() for line in lines[2:4]] == [
        ["1", "1", "0", "0", "Fail", failing.id],
        ["2,000", "0", "0", "0", "Pass", "1,000", "more", "rules"],
    ]


@pytest.mark.parametrize("words", ["::error::x", "a\n::stop-commands::x", "##[error]x", "\x1b]0;x\x07\x9b2J", "\u202e"])
def test_text_cannot_act_on_a_terminal_or_a_runner(reports, words):
    for report in filled_with(words, *reports):
        assert not re.search(r"^\s*::|##\[|[\x00-\x09\x0b-\x1f\x9b\u202e]", text.render(report), re.MULTILINE)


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
