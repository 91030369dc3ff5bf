"""The check `lost-edits`."""

import re

import pytest

from tests.merging.branches import ASSET, ITEM, ROWS, edited
from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS
from tests.support.repositories import clone, pointer_to

OURS, THEIRS = edited(axe={"Price": 6}), edited(bow={"Price": 70})
BOTH = edited(OURS, bow={"Price": 70})
CSV = "Content/DT_Loot.csv"


@pytest.fixture
def compare(cli):
    def run(*arguments, base="main"):
        ran = cli("compare", "--base", base, *arguments, "--format", "json")
        found = [finding for finding in ran.json["findings"] if finding["ruleId"] == "lost-edits"]
        return ran.code, found, ran.json

    return run


def places(found):
    return [(finding["row"], finding["field"]) for finding in found]


def test_a_finding_names_the_value_the_commit_the_author_and_the_way_back(studio, compare):
    studio.diverge(OURS, THEIRS)
    merge = studio.merge_as(OURS)
    code, [finding], _ = compare()
    assert (code, finding["severity"], finding["file"]) == (1, "Error", ASSET)
    assert finding["message"].startswith(f"Mara set Price to 70 in {studio.theirs[:10]}, and the merge {merge[:10]}")
    assert f"rowtether merge --output Merged {merge[:10]}" in finding["advice"]


@pytest.mark.parametrize(
    ("ours", "theirs", "merged", "lost"),
    [
        (OURS, THEIRS, THEIRS, [("axe", "Price")]),
        (OURS, THEIRS, ROWS, [("axe", "Price"), ("bow", "Price")]),
        (OURS, THEIRS, BOTH, []),
        (OURS, edited(gem={"Price": 1}), OURS, [("gem", None)]),
        (OURS, edited(cap=None), OURS, [("cap", None)]),
        (OURS, edited(axe={"Price": 7}), OURS, []),
        (OURS, edited(axe={"Price": 7}), ROWS, []),
        (OURS, edited(axe=None), OURS, []),
        (edited(bow=None), THEIRS, edited(bow=None), []),
        (OURS, THEIRS, edited(OURS, bow={"Price": 60}), []),
        (OURS, edited(gem={"Price": 1}), edited(OURS, jewel={"Price": 1}), []),
        (OURS, dict(reversed(ROWS.items())), OURS, []),
        (OURS, edited(axe={"Stats": {"Hp": 11, "Mp": 20}}), OURS, [("axe", "Stats.Hp")]),
    ],
)
def test_only_an_edit_that_stood_alone_and_was_undone_is_lost(studio, compare, ours, theirs, merged, lost):
    studio.diverge(ours, theirs)
    studio.merge_as(merged)
    assert places(compare(base=studio.start)[1]) == lost


def test_an_edit_that_is_back_is_not_lost_even_before_it_is_committed(studio, compare):
    studio.diverge(OURS, THEIRS)
    studio.merge_as(OURS)
    studio.save(BOTH)
    assert [compare(*arguments)[0] for arguments in ([], ["--staged"], ["--head", "HEAD"])] == [0, 1, 1]


def test_an_edit_that_was_merged_and_then_undone_is_not_lost(studio, compare):
    studio.diverge(OURS, THEIRS)
    studio.merge_as(BOTH)
    studio.save(OURS)
    studio.commit()
    assert compare()[:2] == (0, [])


def test_a_merge_that_mends_an_earlier_loss_loses_nothing(studio, compare):
    studio.diverge(OURS, THEIRS)
    studio.merge_as(OURS)
    studio.git("switch", "-q", "main")
    studio.save(edited(THEIRS, cap={"Price": 1}))
    studio.commit()
    studio.git("switch", "-q", "topic")
    studio.merge_as(edited(BOTH, cap={"Price": 1}))
    assert compare()[:2] == (0, [])


def test_an_edit_that_the_other_side_picked_and_then_undid_is_settled(studio, compare):
    studio.diverge(edited(bow={"Price": 70}, cap={"Price": 1}), THEIRS)
    studio.save(OURS)
    studio.commit()
    studio.merge_as(OURS)
    assert compare()[:2] == (0, [])


def test_a_merge_in_the_baseline_is_not_held_against_the_change(studio, compare):
    studio.diverge(OURS, THEIRS)
    merge = studio.merge_as(OURS)
    studio.commit()
    assert compare(base=merge)[:2] == (0, [])


def test_the_printed_trailer_accepts_that_loss_and_no_other(studio, compare):
    studio.diverge(OURS, THEIRS)
    studio.merge_as(ROWS)
    trailers = [re.search(r"Rowtether-Drop: .*", finding["message"])[0] for finding in compare()[1]]
    studio.commit(f"Keep the old price\n\n{trailers[0]}")
    assert places(compare()[1]) == [("bow", "Price")]
    studio.commit(trailers[1].lower())
    code, found, report = compare()
    assert (code, found, len([note for note in report["notes"] if "accepted" in note])) == (0, [], 2)


def test_a_text_table_is_judged_by_its_values(studio, compare):
    studio.profile(tablePaths=["/Game/**"])
    studio.write(CSV, "---,Count,Note\nore,1.0,a\ngem,2,b\n")
    studio.commit()
    ours = {CSV: "---,Count,Note\nore,1.0,c\ngem,2,b\n"}
    studio.diverge(ours, {CSV: '"---","Note","Count","Rare"\r\n"gem","b","3",""\r\n"ore","a","1.000000","yes"\r\n'})
    studio.merge_as(ours)
    _, found, _ = compare()
    assert [(each["row"], each["field"], each["line"]) for each in found] == [("gem", "Count", 3), ("ore", "Rare", 2)]


def test_a_table_that_the_merge_left_out_is_lost(studio, compare):
    studio.diverge(OURS, {"Content/DT_New.uasset": w.table("/Game/DT_New", ITEM, {"gem": ROWS["axe"]})})
    studio.git("merge", "-q", "-s", "ours", "main", "-m", "Merge")
    assert places(compare(base=studio.start)[1]) == [("gem", None)]


def test_a_table_is_followed_to_where_one_side_moved_it(studio, compare):
    moved = {"Content/Data/DT_Items.uasset": w.table("/Game/Data/DT_Items", ITEM, ROWS)}
    studio.diverge(moved, THEIRS)
    studio.attempt("merge", "--no-commit", "main")
    studio.remove(ASSET)
    studio.commit()
    assert [(each["tablePath"], each["row"]) for each in compare()[1]] == [("/Game/Data/DT_Items.DT_Items", "bow")]


def test_defaults_that_a_save_stores_for_a_new_field_are_no_edits(studio, compare):
    wider = w.Struct("ItemRow", {**ITEM.fields, "Weight": w.INT})
    studio.diverge(OURS, {ASSET: w.table(ITEMS, wider, {name: row | {"Weight": 3} for name, row in ROWS.items()})})
    studio.merge_as(OURS)
    assert compare()[1] == []


def test_a_version_that_cannot_be_read_is_not_fine(studio, compare):
    studio.diverge(OURS, {ASSET: pointer_to(b"absent")})
    studio.merge_as(OURS)
    code, [finding], _ = compare(base=studio.start)
    assert (code, finding["state"]) == (3, "NotEvaluable")
    studio.commit(re.search(r"Rowtether-Drop: .*", finding["message"])[0])
    assert compare(base=studio.start)[:2] == (0, [])


def test_with_no_history_a_note_says_so(studio, compare, cli, tmp_path, monkeypatch):
    def notes(*arguments, **options):
        code, _, report = compare(*arguments, **options)
        return code, [note for note in report["notes"] if "Merges were not checked" in note]

    cli("check", "-o", tmp_path / "old.json")
    folder = clone(studio, tmp_path / "old").root
    studio.diverge(OURS, THEIRS)
    studio.merge_as(OURS)
    assert notes() == (1, [])
    assert [(code, len(found)) for code, found in (notes(base=folder), notes(base=tmp_path / "old.json"))] == [
        (0, 1)
    ] * 2
    monkeypatch.chdir(clone(studio, tmp_path / "shallow", "--depth=2").root)
    code, [note] = notes(base="HEAD^2")
    assert (code, "shallow" in note) == (0, True)


@pytest.mark.parametrize("arguments", [[], ["--staged"]])
def test_a_comparison_with_unmerged_files_is_never_ok(studio, compare, arguments):
    studio.profile(builtins={"lost-edits": "Off"})
    studio.commit()
    studio.diverge({"Notes.txt": "ours"}, {"Notes.txt": "theirs"})
    studio.attempt("merge", "main")
    code, _, report = compare(*arguments, base="HEAD")
    assert (code, "Notes.txt" in report["concerns"][0]) == (3, True)


def test_a_review_with_no_baseline_leaves_the_check_out(studio, cli, compare):
    assert "lost-edits" not in cli("check", "--format", "json").out
    report = compare()[2]
    assert (report["comparableCoverage"], report["after"]["coverage"]["percent"]) == (True, 100)


def test_pytest_fails_on_a_lost_edit(studio, pytester, cli, tmp_path):
    profile = studio.profile()
    studio.commit()
    cli("check", studio.root, "-o", tmp_path / "old.json")
    studio.diverge(OURS, THEIRS)
    studio.merge_as(OURS)
    result = pytester.runpytest(profile, "--rowtether-baseline=main")
    result.stdout.fnmatch_lines(["FAILED *::lost-edits*"])
    assert (result.ret, pytester.runpytest(profile, f"--rowtether-baseline={tmp_path / 'old.json'}").ret) == (1, 0)
