"""What the cache gives back is what it was given, and loading it runs no code."""

import sys
from collections import Counter

import pytest

from pytest_rowtether.cache import functions, plain
from pytest_rowtether.cache.functions import stored
from pytest_rowtether.files.lfs import Pointer
from pytest_rowtether.results.fault import Code, Fault, Fix
from pytest_rowtether.results.review import State


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 1, 1.0, float("inf"), 2**70, "", "é\n\0", "\ud83d\ude00", "\U0001f600"],
        {"t": (), (1, "a"): [{2}, frozenset({(3,)})], 4: {"d": b"\0\xff"}},
        Fault(Code("kind", "says", state=State.NOT_EVALUABLE), details={"at": Pointer("a", 1)}, fix=Fix("do")),
    ],
)
def test_a_value_comes_back_with_its_types(value):
    data = plain.dumps(value)
    assert (repr(plain.loads(data)), b"\n" in data) == (repr(value), False)


@pytest.mark.parametrize("value", [object(), Counter("a"), [len], {"a": ValueError()}, sys.version_info])
def test_anything_else_is_refused(value):
    with pytest.raises(plain.NotPlain):
        plain.dumps(value)


@pytest.mark.parametrize(
    "data",
    [
        b'{"__main__:run":[]}',
        b'{"files.git:Git":["."]}',
        b'{"files.git:Path":["."]}',
        b'{"files.git:repository_root":["."]}',
        b'{"results.fault:Fault":[1]}',
        b'{"t":[],"s":[]}',
        b"[" * 100_000,
        b"\xff",
    ],
    ids=range(8),
)
def test_loading_makes_nothing_but_plain_data(data):
    with pytest.raises(plain.NotPlain):
        plain.loads(data)
    assert "pytest_rowtether.__main__" not in sys.modules


calls = []


@stored
def lines_of(data, start):
    calls.append(data)
    return tuple(data.splitlines()[start:])


def test_a_stored_function_runs_once_for_each_content(tmp_path, monkeypatch):
    monkeypatch.setenv("ROWTETHER_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("ROWTETHER_NO_CACHE", raising=False)
    for _ in range(2):
        functions.recent.forget()
        found = [lines_of(b"1\n2", 0), lines_of(b"1\n2", 1), lines_of(b"1\n2", 0), lines_of(b"1", 0), lines_of("1", 0)]
        assert (found, len(calls)) == ([(b"1", b"2"), (b"2",), (b"1", b"2"), (b"1",), ("1",)], 4)


def test_a_closure_cannot_be_stored():
    with pytest.raises(TypeError, match="function of a module"):
        stored(lambda data: data)
