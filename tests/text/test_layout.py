"""Finding the header and the separator."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_rowtether.tables.text.layout import find_layout
from pytest_rowtether.tables.text.sheet import Hints


def layout_of(text, fields=()):
    return find_layout(text.encode(), Hints(fields))


@pytest.mark.parametrize(
    "text",
    [
        "Item\nAxe\nBow\n",
        "Item Id\nIron Axe\nName\n",
        "Item,Next\nAxe,Bow\nBow,Axe\n",
        "Item Id,Sell Price\nAxe,5\n",
        ",Value\nAxe,Sharp\nBow,5\n",
        ",Needs\nKiln,Clay,Wood,Stone\n",
        "Item Id,Display Name,,,\nAxe,Iron axe,check,with,art\nBow,Bow,1,2,3\n",
        "Item,,Cost\nAxe,note,free\nBow,note,5\n",
        "Item,Tags\nAxe,Sharp|Heavy|Iron|Old\nBow,Light|Long|Wood|New\n",
        "Item,Tags\nAxe,Sharp;Heavy;Iron;Old\n",
        "Item,Min|Max|Mean\nAxe,1\n",
        "Item,Kind\nAxe,Tool\n---,---\nBow,Weapon\n",
        "Stat,Label\nHealth,HP\nName,Title\n",
        "Level,1,2,3\nHealth,low,mid,high\n",
        "#,Item,Price\n1,Axe,5\n",
        "# Id,Price\nAxe,5\n",
        "이름,가격\n도끼,5\n",
    ],
)
def test_a_file_that_the_engine_reads_keeps_its_first_line(text):
    layout = layout_of(text)
    assert (layout.header_line, layout.dialect.separator, layout.remarks) == (1, ",", [])


HEADINGS = st.sampled_from(["Item Id", "Sell Price", "Kind", "2H Damage", "% Chance", "Next", "Name", "Weight (kg)"])
VALUES = st.sampled_from(
    ["", "5", "1.5", "Axe", "Iron Axe", "Name", "Id", "Kind", "---", "a|b|c|d", "a;b;c;d", "a\tb\tc", "x, y", "(A,B)"]
)


@st.composite
def clean_tables(draw, least_columns=1):
    header = draw(st.lists(HEADINGS, min_size=least_columns, max_size=4, unique=True))
    row = st.lists(VALUES, min_size=len(header) - 1, max_size=len(header) - 1)
    keys = st.sampled_from(["Axe", "7", "Iron Axe", "Name", "---", "Kind"])
    return [header, *([draw(keys), *cells] for cells in draw(st.lists(row, max_size=4)))]


def written(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(clean_tables(), st.booleans())
def test_no_row_of_a_clean_file_is_taken_for_its_header(rows, typed):
    layout = layout_of(written(rows), rows[0][1:] if typed else ())
    assert (layout.headers, layout.remarks) == (rows[0], [])


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(clean_tables(2), st.sampled_from(",;\t"), st.booleans(), st.booleans())
def test_the_header_is_found_below_a_title_with_any_separator(rows, separator, padded, typed):
    title = ["Shop items"] + [""] * (len(rows[0]) - 1) * padded
    layout = layout_of(written([title, [], *rows], separator), rows[0][1:] if typed else ())
    assert (layout.headers, layout.header_line) == (rows[0], 3)
    assert [(remark.kind, remark.line, remark.loses_data) for remark in layout.remarks] == [("layout", 1, True)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# notes\nItem\nAxe\n", 2),
        ("# Columns: Item, Price\n# by hand\nItem,Price\nAxe,5\n", 3),
        ("sep=;\nItem;Price\nAxe;5\n", 2),
        ("Items, by price\nItem;Weight\nAxe;1,5\n", 2),
        ("Version,3\nItem,Kind,Price\nAxe,Tool,5\n", 2),
        ("Details,,Values,\nItem,Kind,Price,Weight\nAxe,Tool,5,1\n", 2),
        (",,\nName,Kind,Price\nAxe,Tool,5\n", 2),
    ],
)
def test_what_stands_above_a_header_is_passed_over(text, line):
    layout = layout_of(text)
    assert layout.header_line == line
    assert f"the header is on line {line}" in layout.remarks[0].says


def test_the_assets_fields_settle_what_shape_cannot():
    text = "Details,Values\nItem,Sell Price\nAxe,5\n"
    assert (layout_of(text).header_line, layout_of(text, ["SellPrice"]).header_line) == (1, 2)
