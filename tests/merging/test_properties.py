"""Seeded properties of the merge of CSV and JSON files."""

import pytest

from pytest_rowtether.tables.merging.text import merge_text
from pytest_rowtether.tables.text.editing import open_text
from tests.merging.made_up_edits import Maker, filled, keep_side

SEEDS = range(150)
pytestmark = pytest.mark.parametrize("suffix", [".csv", ".json"])


def test_edits_that_do_not_overlap_all_survive(suffix):
    for seed in SEEDS:
        case = Maker(seed, suffix).case()
        for ours, theirs in (case.ours, case.theirs), (case.theirs, case.ours):
            data, conflicts = merge_text(case.base, ours, theirs, suffix)
            assert not conflicts, seed
            assert filled(case.style.read(data)) == filled(case.merged.rows), seed


def test_edits_that_overlap_conflict_in_their_row_alone(suffix):
    for seed in SEEDS:
        case = Maker(seed, suffix).case(overlapping=True)
        data, conflicts = merge_text(case.base, case.ours, case.theirs, suffix)
        assert {spot.names[0] for spot in conflicts} == case.contested, seed
        [row] = case.contested
        for number, side in enumerate((case.ours, case.theirs), 1):
            resolved = filled(case.style.read(keep_side(data, number, case.style.encoding)))
            own = filled(case.style.read(side)).get(row)
            assert (row in resolved) == (own is not None), seed
            assert (own or {}).items() <= resolved.pop(row, {}).items(), seed
            assert resolved == {name: values for name, values in filled(case.merged.rows).items() if name != row}, seed


def test_an_unchanged_side_gives_the_other_byte_for_byte(suffix):
    for seed in SEEDS:
        case = Maker(seed, suffix).case()
        assert merge_text(case.base, case.base, case.theirs, suffix) == (case.theirs, [])
        assert merge_text(case.base, case.ours, case.base, suffix) == (case.ours, [])


def test_the_result_is_saved_as_ours_was(suffix):
    for seed in SEEDS:
        maker = Maker(seed, suffix)
        case = maker.case()
        maker.base.rows["row0"]["Spare"] = 999_999
        ours = case.style.read(case.ours)
        if "row0" in ours:
            old = maker.style.read(case.base)["row0"]["Spare"]
            text = case.ours.decode(case.style.encoding)
            result = merge_text(case.base, case.ours, maker.style.save(maker.base), suffix).data
            assert result.decode(case.style.encoding).replace("999999", str(old)) == text, seed
            assert case.style.read(result)["row0"]["Spare"] == 999_999


def test_taking_a_file_apart_changes_no_byte(suffix):
    def open_all(part):
        for item in part.items:
            open_all(item)

    for seed in SEEDS:
        data = Maker(seed, suffix).case().ours
        open_all(table := open_text(data, suffix))
        assert table.to_bytes() == data, seed
