"""Editing a table's text in place."""

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.text.editing import open_text

CSV = '# Shop\r\n---, Note, Drops\r\n"ore", "two\nlines", "( (Item=""coin"",N=1), (Item=coin) )"\r\ngem,é,\r\n\r\n'
JSON = '[\n {"Name" : "ore", "Drops": [{"Item": "coin"} , "(Item=coin)"]},\n\n {"Name":"gem"}\n]'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("text", "suffix", "line"), [(CSV, ".csv", 5), (JSON, ".json", 4)])
def test_only_the_value_that_is_set_changes(text, suffix, line, encoding):
    table = open_text(text.encode(encoding), suffix)
    for drop in table.members["ore"].cells["drops"].items:
        assert drop.members["item"].text == "coin"
        drop.members["item"].set("gold")
    assert table.to_bytes() == text.replace("coin", "gold").encode(encoding)
    assert table.line_of(table.members["gem"]) == line


def test_a_value_is_quoted_where_it_must_be():
    table = open_text(b"Name,A,B\nore,1,(X=a)", ".csv")
    cells = table.members["ore"].cells
    cells["a"].set('1, "2"')
    cells["b"].members["x"].set("b c")
    assert table.to_bytes() == b'Name,A,B\nore,"1, ""2""","(X=""b c"")"'


def test_rows_are_deleted_and_moved_with_the_commas_kept_right():
    table = open_text(b'[{"Name":"a"}, {"Name":"b"}, {"Name":"c"}]', ".json")
    table.items[:] = [table.members["c"], table.members["a"]]
    assert table.to_bytes() == b'[{"Name":"c"}, {"Name":"a"}]'


@pytest.mark.parametrize(("data", "suffix"), [(b"{}", ".json"), (b"[{", ".json"), (b'a,b\n"c', ".csv"), (b"a", ".txt")])
def test_what_is_no_table_is_refused(data, suffix):
    with pytest.raises(Unavailable):
        open_text(data, suffix)
