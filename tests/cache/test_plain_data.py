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
        {"t": (), (1, "a"): [{2}, frozenset({(3,)})], 4: {"d": b"\0\xff"}, 5: range(1, 7, 2)},
        Fault(Code("kind", "says", state=State.NOT_EVALUABLE), details={"at": Pointer("a", 1)}, fix=Fix("do")),
    ],
)
def test_a_value_comes_back_with_its_types(value):
    assert repr(plain.loads(plain.dumps(value))) == repr(value)


@pytest.mark.parametrize("value", [object(), Counter("a"), [len], [Counter], {"a": ValueError()}, sys.version_info])
def test_anything_else_is_refused(value):
    with pytest.raises(plain.NotPlain):
        plain.dumps(value)


def test_a_key_does_not_depend_on_which_equal_objects_are_the_same():
    one, other = Pointer("a" * 9, 1), Pointer("".join("a" * 9), 1)
    assert plain.dumps([one, one], as_key=True) == plain.dumps([one, other], as_key=True)


def call(module, name, argument):
    """A pickle that calls a function."""
    return f"c{module}\n{name}\n(V{argument}\ntR.".encode()


@pytest.mark.parametrize(
    "data",
    [
        call("os", "mkdir", "made"),
        call("builtins", "eval", "__import__('os').mkdir('made')"),
        call("pytest_rowtether.__main__", "run", "."),
        call("pytest_rowtether.files.git", "Git", "."),
        call("pytest_rowtether.files.git", "Path", "."),
        call("pytest_rowtether.files.git", "os.mkdir", "made"),
        call("pytest_rowtether.files.git", "repository_root", "."),
        call("pytest_rowtether.results.fault", "Fault", "1"),
        b"(Vmade\nios\nmkdir\n.",
        b"(" * 100_000,
        b"\xff",
        b"",
    ],
    ids=range(12),
)
def test_loading_makes_nothing_but_plain_data(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(plain.NotPlain):
        plain.loads(data)
    assert "pytest_rowtether.__main__" not in sys.modules
    assert not (tmp_path / "made").exists()


def test_loading_calls_no_constructor(monkeypatch):
    data = plain.dumps(Fault(Code("kind", "says"), row="a"))
    monkeypatch.setattr(Fault, "__init__", lambda *given: pytest.fail("It was called."))
    assert plain.loads(data).row == "a"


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
