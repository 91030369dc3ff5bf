"""Files as spreadsheets, converters and file systems leave them."""

import pytest

from tests.support import asset_writer as w
from tests.support.projects import column_rule, game_rule

T = "/Game/T"
BLANKS = "," * 16_382


@pytest.mark.parametrize(
    ("file", "text", "kinds"),
    [
        ("T.csv", "Items,Rev 3\n---,V,W\na,2,3\n", ["layout"]),
        ("T.csv", "Items, version 3, by Ann\n---,V\na,2\n", ["layout"]),
        ("T.csv", f"---,V{BLANKS}\na,2{BLANKS}\n", []),
        ("T.json", '[{"Name": "a", "V": 2}, {"Name": "", "V": ""}]', []),
    ],
    ids=["title", "wide title", "blank columns", "blank row"],
)
def test_the_rule_sees_the_one_row(game, file, text, kinds):
    game.write(f"Content/{file}", text)
    game.profile(gameRules=[game_rule(T, "V min 1")])
    review = game.review()
    assert (review.rules[0].counts.pass_, review.coverage.rows) == (1, 1)
    assert [finding.kind for finding in review.findings] == kinds


def test_an_empty_string_for_a_number_takes_the_default(game):
    row = w.Struct("/Game/S_Row", {"V": w.INT}, defaults={"V": 3})
    game.write("Content/S_Row.uasset", w.blueprint_struct(row))
    game.write("Content/T.uasset", w.table(T, row, {"a": {}}))
    game.write("T.json", '[{"Name": "a", "V": ""}]')
    game.profile(sources={T: "T.json"}, gameRules=[game_rule(T, "V eq 3")])
    assert game.review().clean


def test_invisible_padding_is_named(game):
    game.write("Content/T.csv", "---,V,Next\na,2\u00a0,a\u3000\n")
    game.profile(rules=[column_rule(T, "Next", T)], gameRules=[game_rule(T, "V min 1")])
    reference, number = (finding.message for finding in game.review().findings)
    assert ("U+3000" in reference, "U+00A0" in number) == (True, True)


def test_the_companion_files_of_macos_are_no_assets(game):
    game.write("Content/T.uasset", w.table(T, w.Struct("Row", {"Next": w.HANDLE}), {"a": {}}))
    game.write("Content/._T.uasset", b"\0\5\x16\7")
    assert game.review().clean
    game.write("Content/._Old/BP_Chest.uasset", w.asset("/Game/._Old/BP_Chest", {T: ["gone"]}))  # It is no companion.
    assert game.review().exit_code == 1
