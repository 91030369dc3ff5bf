"""`--format lines`."""

import re

from tests.support.projects import game_rule

ITEMS = "/Game/DT_Items"
LINE = re.compile(r"([^:]+)\((\d+)\): (error|warning) ([^: ]+): (.+)")


def lines(ran):
    return [LINE.fullmatch(line).groups() for line in ran.out.splitlines()]


def priced(game, rows, **rule):
    game.write("Content/DT_Items.csv", f"---,Price\n{rows}")
    game.profile(tablePaths=["/Game/*"], gameRules=[game_rule(ITEMS, "Price min 1", **rule)])


def test_a_path_leads_to_the_file_from_the_current_folder(game, cli, monkeypatch):
    priced(game, "axe,5\nbow,0\n", id="has a: price")
    monkeypatch.chdir(game.root.parent)
    ran = cli("check", "game", "--format", "lines")
    [(*place, message)] = lines(ran)
    assert place == ["game/Content/DT_Items.csv", "3", "error", "has-a-price"]
    assert (ran.code, "bow" in message, "1 Error" in ran.err) == (1, True, True)


def test_a_finding_in_an_asset_points_at_the_line_of_its_source(example, cli, monkeypatch):
    monkeypatch.chdir(example.root)
    table = next(each for each in example.review().tables if each.source and each.source.endswith(".csv"))
    for profile in example.root.glob("rowtether.*"):
        profile.unlink()
    example.profile(gameRules=[game_rule(table.table_path, "$row eq nothing")])
    found = [each for each in lines(cli("check", "--format", "lines")) if each[3] == "rule"]
    source = (example.root / table.source).read_text("utf-8-sig").splitlines()
    assert [file for file, *_ in found] == [table.source] * table.rows
    for _, line, _, _, message in found:
        assert f" row {source[int(line) - 1].split(',')[0]}: " in message


def test_a_comparison_lists_only_what_is_new(game, cli):
    priced(game, "axe,0\nbow,5\n")
    game.commit()
    game.edit("Content/DT_Items.csv", "bow,5", "bow,0")
    ran = cli("compare", game.root, "--base", "HEAD", "--format", "lines")
    assert [line for _, line, severity, *_ in lines(ran) if severity == "error"] == ["3"]


def test_what_was_not_checked_is_an_error_too(game, cli):
    priced(game, 'axe,"5\n')
    ran = cli("check", game.root, "--format", "lines")
    assert (ran.code, "error" in [each[2] for each in lines(ran)]) == (3, True)


def test_users_text_forges_no_line(game, cli):
    forged = "x\r\nMain.cpp(1): error C1: y\u2028Main.cpp(2): error C2: z\x85\x1b[2K"
    priced(game, "axe,0\n", severity="Warning", message=forged)
    assert [each[2:4] for each in lines(cli("check", game.root, "--format", "lines"))] == [("warning", "rule")]
