"""Operations that take another way for few values than for many give the same either way."""

import math
import random

import pyarrow as pa
import pytest

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells


@pytest.mark.parametrize("places", [[], [0], [4999], [0, 1, 4999], range(0, 5000, 3)])
def test_a_patch_replaces_what_is_marked_and_nothing_else(places):
    values = [None if index % 7 == 3 else f"v{index}" for index in range(5001)]
    mask = [index in places or (None if index % 2 else False) for index in range(5000)]
    patched = arrays.patch(arrays.strings(values)[1:], arrays.truths(mask), lambda at: at.cast(pa.string()))
    assert patched.to_pylist() == [str(index) if index in places else value for index, value in enumerate(values[1:])]


@pytest.mark.parametrize("count", [0, 1, 12, 13, 500])
def test_values_come_in_the_order_asked_for(count):
    values = [None if index % 5 == 0 else f"v{index}" for index in range(100)]
    positions = random.Random(count).choices(range(100), k=count)
    assert arrays.values_at(arrays.strings(values), positions) == [values[position] for position in positions]


def test_a_number_reads_the_same_however_far_it_is_from_a_cell_that_is_none():
    forms = {"1": 1, "+1": 1, "-.5": -0.5, "5.": 5, "1e3": 1000, "nan": None, "inf": None, "1e999": None}
    written = list(forms) * 5000
    expected = [forms[cell] for cell in written]
    for position in (0, 16_383, 16_384):
        written[position], expected[position] = "12x", None
    assert scalars.numbers(Cells(arrays.strings(written))).to_pylist() == expected


@pytest.mark.parametrize(("neighbour", "number"), [("1", 1), ("", None)])
def test_an_assets_infinity_is_a_number_whatever_is_beside_it(neighbour, number):
    cells = Cells(arrays.strings(["inf", "-inf", "+Infinity", "nan", neighbour]), exact=True)
    assert scalars.numbers(cells).to_pylist() == [math.inf, -math.inf, math.inf, None, number]


@pytest.mark.parametrize("size", [10, 2000])
def test_a_value_is_found_at_its_first_position(size):
    keys = arrays.strings([None, *(f"k{index}" for index in range(size)), "k3"])
    assert arrays.look_up(arrays.strings(["k3", None, "gone", "k0", "k3"]), keys).to_pylist() == [4, None, None, 1, 4]
