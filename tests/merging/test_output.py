"""`rowtether merge --output`."""

import json

import pytest

from tests.merging.branches import ASSET, ITEM, ROWS, edited
from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS
from tests.support.repositories import needs_lfs

OURS = edited(axe={"Price": 6, "Stats": {"Hp": 11, "Mp": 20}}, hat={"Price": 2})
THEIRS = edited(axe={"Stats": {"Hp": 10, "Mp": 21}}, cap=None, gem={"Price": 9})
BOTH = edited(OURS, axe={"Stats": {"Hp": 11, "Mp": 21}}, cap=None, gem={"Price": 9})
CSV = "Content/DT_Loot.csv"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "merged"


def rows_in(output):
    return {row.pop("Name"): row for row in json.loads((output / "DT_Items.json").read_bytes())}


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize("in_lfs", [False, pytest.param(True, marks=needs_lfs)])
def test_a_stopped_merge_gives_a_file_with_both_sides_edits(studio, cli, output, command, in_lfs):
    if in_lfs:
        studio.git("lfs", "install", "--local")
        studio.git("lfs", "track", "*.uasset")
        studio.git("add", "--renormalize", ".")
        studio.commit()
    studio.diverge(OURS, THEIRS)
    assert studio.attempt(command, "main").returncode == 1
    asset = (studio.root / ASSET).read_bytes()
    ran = cli("merge", "--output", output)
    assert (ran.code, rows_in(output), (studio.root / ASSET).read_bytes()) == (0, BOTH, asset)
    assert "Reimport" in ran.out
    studio.git("checkout", "--ours", "--", ASSET)
    assert cli("compare", "--candidate", f"DT_Items={output / 'DT_Items.json'}").code == 0


def test_true_conflicts_are_listed_and_keep_our_value(studio, cli, output):
    studio.diverge(edited(axe={"Price": 6}, cap={"Price": 1}), edited(axe={"Price": 7}, bow={"Price": 8}, cap=None))
    studio.attempt("merge", "main")
    ran = cli("merge", "--output", output)
    assert (ran.code, rows_in(output)) == (1, edited(axe={"Price": 6}, bow={"Price": 8}, cap={"Price": 1}))
    assert "conflict in axe.Price: ours has 6, and theirs has 7. It was 5." in ran.out
    assert "conflict in cap: ours changed it, and theirs deleted it." in ran.out


def test_a_finished_merge_gets_back_its_lost_edits_and_keeps_later_ones(studio, cli, output):
    studio.diverge(OURS, THEIRS)
    merge = studio.merge_as(OURS)
    assert (cli("merge", "--output", output).code, rows_in(output)) == (0, BOTH)
    studio.save(edited(OURS, bow={"Price": 99}))
    studio.commit()
    assert cli("merge", "--output", output).code == 2
    assert (cli("merge", "--output", output, merge).code, rows_in(output)) == (0, edited(BOTH, bow={"Price": 99}))
    studio.git("switch", "-q", "main")
    assert (cli("merge", merge, "--output", output).code, rows_in(output)) == (0, BOTH)


def test_a_text_table_gets_them_back_in_its_own_form(studio, cli, output):
    studio.profile(tablePaths=["/Game/**"])
    studio.write(CSV, "---,Count\nore,1\ngem,2\n")
    studio.commit()
    studio.diverge(ours := {CSV: '---,Count\nore,"5"\ngem,2\n'}, {CSV: "---,Count\nore,1\ngem,3\n"})
    studio.merge_as(ours)
    assert cli("merge", "--output", output).code == 0
    assert (output / "DT_Loot.csv").read_text() == '---,Count\nore,"5"\ngem,3\n'
    assert cli("merge", "--output", studio.root / "Content").code == 2


def test_a_merge_that_lost_nothing_writes_nothing(studio, cli, output):
    studio.diverge(OURS, THEIRS)
    studio.merge_as(BOTH)
    assert (cli("merge", "--output", output).code, output.exists()) == (0, False)


def test_a_value_that_cannot_be_written_back_is_refused_with_its_cause(studio, cli, output):
    struct = w.Struct("ItemRow", {**ITEM.fields, "Mass": w.FLOAT})
    heavy = {name: row | {"Mass": float("inf")} for name, row in ROWS.items()}
    studio.diverge(OURS, {ASSET: w.table(ITEMS, struct, heavy), "Notes.txt": "x"})
    studio.attempt("merge", "main")
    ran = cli("merge", "--output", output)
    assert (ran.code, output.exists(), "Mass of its row axe" in ran.err) == (3, False, True)


def blueprint_table(fields, **values):
    struct = w.Struct("/Game/S_Item", fields)
    return {"Content/S_Item.uasset": w.blueprint_struct(struct), ASSET: w.table(ITEMS, struct, {"axe": values})}


def test_texts_keep_their_keys_and_a_new_field_its_values(studio, cli, output):
    part = w.Struct("/Game/S_Part", {"Label": w.TEXT, "Mass": w.INT})
    fields, old, new = {"Part": part}, ("Items", "old", "Head"), ("Items", "new", "Head, (iron)")
    studio.write("Content/S_Part.uasset", w.blueprint_struct(part))
    studio.save(blueprint_table(fields, Part={"Label": old, "Mass": 1}))
    studio.commit()
    studio.diverge(
        blueprint_table(fields, Part={"Label": old, "Mass": 2}),
        blueprint_table(fields | {"Price": w.INT}, Part={"Label": new, "Mass": 1}, Price=7),
    )
    studio.attempt("merge", "main")
    assert cli("merge", "--output", output).code == 0
    label = 'NSLOCTEXT("Items", "new", "Head, (iron)")'
    assert rows_in(output) == {"axe": {"Part": {"Label": label, "Mass": 2}, "Price": 7}}


def test_a_table_whose_struct_is_in_conflict_too_is_refused(studio, cli, output):
    studio.save(blueprint_table({"Price": w.INT}, Price=1))
    studio.commit()
    studio.diverge(*(blueprint_table({"Price": w.INT, new: w.INT}, Price=1, **{new: 2}) for new in ("Mass", "Size")))
    studio.attempt("merge", "main")
    ran = cli("merge", "--output", output)
    assert (ran.code, output.exists(), "Content/S_Item.uasset" in ran.err) == (3, False, True)
