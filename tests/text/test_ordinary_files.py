"""However a table was saved, the rules say what they say of the clean file."""

import json

import pytest

from tests.support.asset_writer import BOOL, FLOAT, INT, NAME, TEXT, VECTOR, Array, Struct, table
from tests.support.projects import column_rule, game_rule

ITEMS = "/Game/Items"
FIELDS = {"Label": TEXT, "Price": INT, "Weight": FLOAT, "Stacks": BOOL, "Next": NAME, "Tags": Array(NAME), "At": VECTOR}
ROWS = [
    ["Name", "Label", "Price", "Weight", "Stacks", "Next", "Tags", "At"],
    ["Axe", '"Axe, of iron"', "1200", "2.5", "true", "Sword", '"(Sharp,Heavy)"', '"(X=1,Y=0,Z=0)"'],
    ["Sword", "Épée", "35", "10.25", "false", "Bow", "(Sharp)", '"(X=2,Y=0,Z=0)"'],
    ["Bow", '"Short\nbow"', "0", "0.75", "true", "Ghost", "()", '"(X=-3,Y=0,Z=0)"'],
    ["005", "Shield", "7", "6.5", "true", "005", '"(Heavy,Heavy)"', '"(X=4,Y=0,Z=0)"'],
]
FAILS = {
    ("ref:/Game/Items:Next", "Bow"),
    ("price", "Bow"),
    ("weight", "005"),
    ("tags", "005"),
    ("label", "Sword"),
    ("place", "Bow"),
}


def as_csv(rows=ROWS, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def as_json(key="Name", number=float, place=lambda x: {"X": x, "Y": 0, "Z": 0}):
    rows = [
        {
            key: name,
            "Label": label.strip('"'),
            "Price": number(price),
            "Weight": number(weight),
            "Stacks": stacks == "true",
            "Next": following,
            "Tags": [tag for tag in tags.strip('"()').split(",") if tag],
            "At": place(int(at[4:].partition(",")[0])),
        }
        for name, label, price, weight, stacks, following, tags, at in ROWS[1:]
    ]
    return json.dumps(rows, indent="\t", ensure_ascii=False)


@pytest.fixture(params=["untyped", "typed"])
def review(request, game):
    def run(content, suffix=".csv"):
        rules = {
            "tablePaths": [ITEMS],
            "rules": [column_rule(ITEMS, "Next", ITEMS)],
            "gameRules": [
                game_rule(ITEMS, "Price min 1", id="price"),
                game_rule(ITEMS, "Weight max 2.5", when=["Stacks eq true"], id="weight"),
                game_rule(ITEMS, "Tags distinct", id="tags"),
                game_rule(ITEMS, "Label neq Épée", id="label"),
                game_rule(ITEMS, "At.X min 0", id="place"),
            ],
        }
        game.write(f"Content/Items{suffix}", content)
        if request.param == "typed":
            game.write("Content/Items.uasset", table(ITEMS, Struct("Item", FIELDS), {"Axe": {"Tags": ["Old"]}}))
            rules["sources"] = {ITEMS: f"Content/Items{suffix}"}
        game.profile(**rules)
        return game.review()

    return run


def assert_as_clean(review, imports):
    assert (review.status, review.coverage.rows) == ("Completed", 4)
    assert {(f.rule_id, f.row) for f in review.findings if f.rule_id != "import"} == FAILS
    assert [(f.kind, f.severity) for f in review.findings if f.rule_id == "import"] == imports


LAYOUT, PADDING = [("layout", "Error")], [("padding", "Warning")]
DECIMAL_COMMAS = [[*row[:3], row[3].replace(".", ","), *row[4:]] for row in ROWS]
CSV_FORMS = {
    "clean": (as_csv(), []),
    "utf-8 with a mark": (as_csv().encode("utf-8-sig"), []),
    "utf-16": (("\ufeff" + as_csv(end="\r\n")).encode("utf-16-le"), []),
    "utf-16, big-endian": (("\ufeff" + as_csv()).encode("utf-16-be"), []),
    "crlf": (as_csv(end="\r\n"), []),
    "cr": (as_csv(end="\r"), []),
    "no final line end": (as_csv().rstrip(), []),
    "blank lines": ("\n" + as_csv(end="\n\n") + "  \n,,,,,,,\n,,\n", []),
    "empty columns": (as_csv(end=",,\n"), []),
    "capitals": (as_csv([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]).replace("true", "TRUE"), []),
    "padded headers": (as_csv([[f"{cell} " for cell in ROWS[0]], *ROWS[1:]]), []),
    "all quoted": (as_csv([['"' + cell.strip('"') + '"' for cell in row] for row in ROWS]), []),
    "exponents": (as_csv().replace("2.5", "2.5E+00"), []),
    "padded cell": (as_csv().replace(",35,", ", 35 ,"), PADDING),
    "space after commas": (as_csv(separator=", ").replace(" Épée", "Épée"), PADDING),
    "semicolons": (as_csv(separator=";"), LAYOUT),
    "decimal commas": (as_csv(DECIMAL_COMMAS, ";"), LAYOUT),
    "tabs in utf-16": (as_csv(separator="\t", end="\r\n").encode("utf-16"), LAYOUT),
    "title": ("Shop items,,,,,,,\n,,,,,,,\n" + as_csv(), LAYOUT),
    "title and semicolons": ("Shop items;;;;;;;\n" + as_csv(separator=";"), LAYOUT),
    "group headings": ("Details,,Values,,,,,\n" + as_csv(), LAYOUT),
    "comments above": ("# Exported: today\n# by hand\n" + as_csv(), LAYOUT),
    "separator line": ("sep=,\n" + as_csv(), LAYOUT),
    "empty first column": (as_csv([["", *row] for row in ROWS]), LAYOUT),
}
JSON_FORMS = {
    "clean": as_json(),
    "utf-16": as_json().encode("utf-16"),
    "crlf with a mark": as_json().replace("\n", "\r\n").encode("utf-8-sig"),
    "lower-case name": as_json(key="name"),
    "numbers as strings": as_json(number=str),
    "structs as strings": as_json(place=lambda x: f"(X={x},Y=0,Z=0)"),
    "a blank row": as_json().replace("[", "[{},", 1),
}


@pytest.mark.parametrize("form", CSV_FORMS)
def test_csv(review, form):
    content, imports = CSV_FORMS[form]
    assert_as_clean(review(content), imports)


@pytest.mark.parametrize("form", JSON_FORMS)
def test_json(review, form):
    assert_as_clean(review(JSON_FORMS[form], ".json"), [])


def test_a_point_beside_decimal_commas_is_not_guessed_at(review):
    found = review(as_csv(DECIMAL_COMMAS, ";").replace("1200", "1.200")).findings
    [doubt] = [finding for finding in found if finding.state == "NotEvaluable"]
    assert (doubt.rule_id, doubt.row) == ("price", "Axe")
    assert "may separate thousands" in doubt.message


def test_a_json_finding_gives_the_line_of_its_row(review):
    text = as_json().replace("Axe, of iron", '} \\" {').replace("[", "[{},\n", 1)
    [price] = [finding for finding in review(text, ".json").findings if finding.rule_id == "price"]
    assert text.splitlines()[price.line - 1 : price.line + 1] == ["\t{", '\t\t"Name": "Bow",']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ('[\n{"Name": "a"},]', "a comma follows the last item (line 2)"),
        ('// items\n[{"Name": "a"}]', "comments are not allowed (line 1)"),
        ("```json\n[]\n```", "code fence"),
        ('[{"Name": "a", "Path": "C:\\Game"}]', "backslash must be doubled"),
        ('{"Axe": {"Price": 1}}', "not an array of objects"),
        ('[{"Id": "a"}]', 'no "Name" member'),
        ('[{"Name": "a", "\\ud800": 1}]', "surrogate"),
    ],
)
def test_json_that_cannot_be_imported_says_why(review, text, cause):
    result = review(text, ".json")
    assert not result.clean
    assert cause in result.tables[0].unavailable
