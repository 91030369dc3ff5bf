"""Whatever a table or profile holds, a review ends in a report or a clear error.

For a longer run, set ROWTETHER_FUZZ_EXAMPLES.
"""

import json
import os
from hashlib import md5

import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pytest_rowtether.extensions import load_extensions
from tests.support.asset_writer import BOOL, HANDLE, INT, NAME, OBJECT, TEXT, VECTOR, Array, Map, Struct, table
from tests.support.projects import column_rule, game_rule

fuzz = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("ROWTETHER_FUZZ_EXAMPLES", "80")),
    suppress_health_check=list(HealthCheck),
)

ITEMS = "/Game/Items"
FIELDS = {
    "Price": INT,
    "Next": NAME,
    "Label": TEXT,
    "Tags": Array(NAME),
    "At": VECTOR,
    "Link": HANDLE,
    "Costs": Map(NAME, INT),
    "Icon": OBJECT,
    "Rare": BOOL,
}
STORED = {"Axe": {"Price": 1, "Tags": ["A"], "Costs": {"A": 1}}, "Bow": {"Next": "Axe", "Icon": "/Game/B.B_C"}}
PROFILE = {
    "tablePaths": [ITEMS],
    "rules": [column_rule(ITEMS, "Next", ITEMS, nullable=True)],
    "gameRules": [game_rule(ITEMS, "Price min 1", "Tags distinct", "Next noCycle", when=["Label neq x"])],
    "waivers": [{"row": "Bow", "reason": "free", "expires": "2999-01-01"}],
}
CSV = (
    "Name,Price,Next,Label,Tags,At,Link,Costs,Icon,Rare\n"
    'Axe,1,Bow,"An, axe","(A,B)","(X=1,Y=2,Z=3)","(DataTable=/Game/Items,RowName=Bow)",'
    "\"((A,1))\",Blueprint'/Game/B',1\n"
    "Bow,0,,Bow,(),,,,,\n"
)
WORDS = [
    *("", " ", "Axe", "axe", "None", "1", "-1.5", "1,5", "1.200", "1e999", "1.2E+11", "#N/A", "1-Mar", "é", "true"),
    *("(", "()", "(A,B)", "(X=1 Y=2)", "(Xx=1)", "((A,1),(A))", "(RowName=x)", "/Game/../x", "Blueprint'/Game/B.B'"),
    *("\\", "{}", "\0", "\ufdd0", "\ufffd", "$row", "Name", "---", "Prise", "# x", "*", "[", "a[0]"),
]
MARKS = [*',;\t|"\r\n []{}:&!', "\r\n", '""', ', "', "- ", "<<: ", "\\ud800", "\ufeff"]
PIECES = st.sampled_from([piece.encode() for piece in WORDS + MARKS] + [b"\xff", b"\xe9", b"\xff\xfe"])
SCALARS = st.none() | st.booleans() | st.integers(-2, 10**20) | st.floats() | st.sampled_from([*WORDS, "\ud800"])


def values(keys, scalars=SCALARS):
    def containers(inner):
        return st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=3)

    return st.recursive(scalars, containers, max_leaves=5)


@st.composite
def damaged(draw, texts):
    data = draw(texts).encode()
    for piece in draw(st.lists(PIECES, max_size=3)):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + piece + data[start + draw(st.sampled_from([0, 0, 1, 5, 40])) :]
    return data


@st.composite
def csv_texts(draw):
    header = ["Name", *draw(st.lists(st.sampled_from([*FIELDS, "", "Prise", "$row"]), max_size=5))]
    row = st.lists(st.sampled_from(WORDS).map('"{}"'.format), min_size=len(header), max_size=len(header))
    separator = draw(st.sampled_from(",,,;\t"))
    return "".join(separator.join(cells) + "\n" for cells in [header, *draw(st.lists(row, max_size=4))])


JSON_ROW = st.fixed_dictionaries(
    {"Name": st.sampled_from(["Axe", "Bow"]) | SCALARS},
    optional=dict.fromkeys([*FIELDS, "Prise"], values(["X", "RowName", "DataTable", "A", "", "\ud800"])),
)
USES = st.sampled_from(["untyped", "sources", "imported", "changed"])


def check(cli, game):
    ran = cli("check", game.root, "--format", "json")
    if ran.code == 2:
        assert ran.err.startswith("error: rowtether.")
    else:
        assert ran.json["clean"] == (ran.code == 0)
        assert all(finding["message"] for finding in ran.json["findings"])
    return ran.code


def check_table(cli, game, file, data, use):
    game.write(f"Content/{file}", data)
    game.profile(**PROFILE, sources={ITEMS: f"Content/{file}"} if use == "sources" else {})
    digest = md5(b"" if use == "changed" else data).hexdigest()
    asset = game.write("Content/Items.uasset", table(ITEMS, Struct("Item", FIELDS), STORED, source=file, md5=digest))
    if use == "untyped":
        asset.unlink()
    assert check(cli, game) != 2


@fuzz
@given(damaged(st.just(CSV) | csv_texts()), USES)
def test_csv(cli, game, data, use):
    check_table(cli, game, "Items.csv", data, use)


@fuzz
@given(damaged(st.lists(JSON_ROW, max_size=3).map(json.dumps)), USES)
def test_json(cli, game, data, use):
    check_table(cli, game, "Items.json", data, use)


KEYS = [
    *("tablePaths", "tablePath", "targetTablePath", "targetTablePaths", "targetField", "propertyPath", "field", "id"),
    *("operator", "value", "otherField", "all", "any", "not", "conditions", "checks", "split", "extract", "expires"),
    *("emptyValues", "sources", "builtins", "maxRecords", "externalPaths", "import", "row", "a[", ITEMS),
]
PROFILE_WORDS = st.sampled_from([*load_extensions().operators, *FIELDS, ITEMS, "/Game/**", "Off", "(a)", "At.X"])


def mappings_in(content):
    if isinstance(content, dict):
        yield content
    for item in content.values() if isinstance(content, dict) else content if isinstance(content, list) else []:
        yield from mappings_in(item)


@st.composite
def profiles(draw):
    profile = json.loads(json.dumps(PROFILE))
    for _ in range(draw(st.integers(0, 2))):
        holder = draw(st.sampled_from(list(mappings_in(profile))))
        key = draw(st.sampled_from([*holder, "value"]) | st.sampled_from(KEYS))
        holder[key] = draw(PROFILE_WORDS | values(KEYS, SCALARS | PROFILE_WORDS))
    file, write = draw(st.sampled_from([("rowtether.json", json.dumps), ("rowtether.yaml", yaml.safe_dump)]))
    return file, draw(st.just(write(profile).encode()) | damaged(st.just(write(profile))))


@fuzz
@given(profiles())
def test_profile(cli, game, profile):
    game.write("Content/Items.csv", CSV)
    file = game.write(*profile)
    try:
        check(cli, game)
    finally:
        file.unlink()
