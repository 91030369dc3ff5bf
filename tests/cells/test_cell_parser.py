import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_rowtether.tables.arrays import strings
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.cells.equality import first_unknown, identities
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.values import HANDLE, UNTYPED, FieldType, Kind, Pairs, Unknown

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
AWKWARD = st.text("ab \"\\'(),=\n\t竜é\0", max_size=6)
SCALARS = [
    (FieldType(Kind.STRING), AWKWARD),
    (FieldType(Kind.INT), st.integers(-(2**63), 2**64 - 1)),
    (FieldType(Kind.DOUBLE), st.floats(allow_nan=False)),
    (FieldType(Kind.BOOL), st.booleans()),
]


def _array(inner):
    return FieldType(Kind.ARRAY, element=inner[0]), st.lists(inner[1], max_size=3)


def _map(inner):
    return FieldType(Kind.MAP, key=SCALARS[0][0], element=inner[0]), st.lists(
        st.tuples(AWKWARD, inner[1]), max_size=2
    ).map(Pairs)


def _struct(members):
    types, values = ({name: pair[part] for name, pair in members.items()} for part in (0, 1))
    return FieldType(Kind.STRUCT, members=types), st.fixed_dictionaries(values)


def _compounds(inner):
    members = st.dictionaries(st.sampled_from(["A", "Max HP", "x=y", "名"]), inner, min_size=1, max_size=3)
    return inner.map(_array) | inner.map(_map) | members.map(_struct)


TYPES = _compounds(st.recursive(st.sampled_from(SCALARS), _compounds, max_leaves=5))
NOISE = st.lists(st.text('(((),,)))=""\\a1 ', max_size=14), min_size=1, max_size=8)


@seeded
@given(st.data())
def test_what_is_written_reads_back(data):
    field_type, values = data.draw(TYPES)
    written = data.draw(st.lists(values, min_size=1, max_size=4))
    assert decode(Cells(strings([syntax.write_cell(value) for value in written]), field_type, exact=True)) == written


@seeded
@given(NOISE)
def test_a_column_splits_as_its_cells_do_one_by_one(texts):
    items = Cells(strings(texts)).items()
    codes, names = items.names()
    found = list(zip(items.owners.to_pylist(), codes.to_pylist(), items.values().to_pylist(), strict=True))
    for position, text in enumerate(texts):
        own = [(names[code], value) for owner, code, value in found if owner == position]
        try:
            expected = [(name, syntax.unquote(value)) for name, value in syntax.split(text)] if text.strip() else []
        except syntax.Malformed:
            assert [value[0] for _, value in own] == [syntax.UNKNOWN]
        else:
            assert own == expected


@seeded
@given(NOISE | st.lists(st.text(max_size=8), max_size=3), st.sampled_from([UNTYPED, HANDLE, *map(FieldType, Kind)]))
def test_any_text_reads_as_a_value_or_as_unknown(texts, field_type):
    cells = Cells(strings(texts), field_type)
    readings = [decode, identities, scalars.is_empty, scalars.folded, scalars.numbers, scalars.truths, compound.sizes]
    assert [len(read(cells)) for read in readings] == [len(texts)] * len(readings)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'((Item="A\"),(",Count=1),(Item=B))', [{"Item": 'A"),(', "Count": 1}, {"Item": "B"}]),
        ("""(DataTable=DataTable'"/Game/T.T"',RowName="a")""", {"DataTable": "/Game/T.T", "RowName": "a"}),
        ('(Title=NSLOCTEXT("n", "k", "a, (b)"),List=)', {"Title": "a, (b)", "List": ""}),
        (r'("C:\\","x")', ["C:\\", "x"]),
        ("( 005 , 1.50 , TRUE )", ["005", 1.5, True]),
    ],
)
def test_spellings_that_the_engine_writes(text, value):
    assert decode(Cells(strings([text]))) == [value]


def test_one_bad_value_costs_only_itself():
    numbers = FieldType(Kind.ARRAY, element=FieldType(Kind.INT))
    [first, second] = decode(Cells(strings(["(1,x,3)", "(4)"]), numbers))
    assert (first[0], type(first[1]), first[2], second) == (1, Unknown, 3, [4])


def test_nesting_is_limited():
    deepest, too_deep = decode(Cells(strings(["(" * depth + "1" + ")" * depth for depth in (64, 65)])))
    assert first_unknown(deepest) is None
    assert too_deep.cause == "it is nested more than 64 deep"
