import json

import pytest

from pytest_rowtether.errors import ProfileError
from pytest_rowtether.extensions import load_extensions
from pytest_rowtether.profile.additions import additions
from pytest_rowtether.profile.document import Document
from pytest_rowtether.profile.loading import load_profile
from pytest_rowtether.profile.patterns import TablePatterns

OPERATORS = load_extensions().operators
ITEMS = "/Game/Data/DT_Items.DT_Items"
FROM_THE_EDITOR = {
    "schemaVersion": 2,
    "tablePaths": [ITEMS],
    "maxRecords": 10000,
    "rules": [{"tablePath": ITEMS, "propertyPath": "Upgrade", "targetTablePath": "", "nullable": True}],
    "gameRules": [
        {
            "id": "6F9619FF8B86D011B42D00C04FC964FF",
            "name": "Épées have a price",
            "tablePath": ITEMS,
            "message": "",
            "severity": "Warning",
            "enabled": False,
            "anyCondition": False,
            "conditions": [{"field": "Kind", "operator": "eq", "value": "Weapon"}],
            "checks": [
                {"field": "Price", "operator": "min", "value": "1.000000"},
                {"field": "Icon", "operator": "present", "value": ""},
            ],
        }
    ],
}
RULE = """\
tablePaths: [/Game/Items]
gameRules:
  - id: price
    tablePath: /Game/Items
    checks:
      - field: Price
        operator: min
        value: 1
"""


def load(content, file="rowtether.yaml"):
    return load_profile(
        Document(file, content if isinstance(content, bytes) else content.encode()), OPERATORS, load_extensions().checks
    )


def error_of(content, file="rowtether.yaml"):
    with pytest.raises(ProfileError) as caught:
        load(content, file)
    return str(caught.value)


@pytest.mark.parametrize("file", ["rowtether.json", "rowtether.yaml"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]
)
def test_a_profile_from_the_editor_loads_however_it_was_saved(file, mark, encoding):
    text = json.dumps(FROM_THE_EDITOR, indent="\t" if file.endswith("json") else 4, ensure_ascii=False)
    profile = load((mark + text.replace("\n", "\r\n")).encode(encoding), file)
    assert profile.model_dump(exclude_unset=True) == FROM_THE_EDITOR
    assert additions(profile) == []


def test_a_legacy_code_page_is_refused_only_where_it_would_change_a_result():
    assert load(f"# café\n{RULE}    message: café\n".encode("cp1252")).game_rules[0].id == "price"
    in_a_value = RULE.replace("min", "eq").replace("value: 1", "value: café").encode("cp1252")
    assert error_of(in_a_value) == "rowtether.yaml:8: this is in a legacy code page. Save the profile as UTF-8."


@pytest.mark.parametrize(
    "typed", ["No", "off", "1.10", "005", "0x1F", "1e3", "12:30", "2024-01-31", "null", "Null", "~"]
)
def test_a_bare_value_is_the_text_as_typed(typed):
    profile = load(RULE.replace("min", "eq").replace("value: 1", f"value: {typed}"))
    assert profile.game_rules[0].checks[0].value == typed


@pytest.mark.parametrize(("typed", "value"), [("1.10", "1.10"), ("1E3", "1E3"), ("true", "true"), ("null", "")])
def test_a_bare_json_value(typed, value):
    text = json.dumps(FROM_THE_EDITOR).replace('"Weapon"', typed)
    assert load(text, "rowtether.json").game_rules[0].conditions[0].value == value


def test_null_is_a_word_among_a_games_words_and_elsewhere_leaves_a_key_out():
    profile = load(
        "maxRecords: null\n"
        "rules: [{tablePath: /Game/A, propertyPath: B, emptyValues: [NULL, '-', 0]}]\n"
        "waivers: [{row: Null, reason: a test row, expires: ~}]\n"
    )
    assert (profile.max_records, profile.rules[0].empty_values) == (None, ["NULL", "-", "0"])
    assert (profile.waivers[0].row, profile.waivers[0].expires) == ("Null", None)


def test_yaml_conveniences():
    profile = load(
        "tablePaths:\n- /Game/**\n- !/Game/Old/**\n"
        "builtins: {import: off, handles: warning, source-drift: false}\n"
        "gameRules:\n"
        "- &base {id: a, tablePath: /Game/A, enabled: No, checks: [{field: F, operator: present}]}\n"
        "- {<<: *base, id: b}\n"
    )
    assert profile.table_paths == ["/Game/**", "!/Game/Old/**"]
    assert profile.builtins == {"import": "Off", "handles": "Warning", "source-drift": "Off"}
    assert [(rule.id, rule.enabled) for rule in profile.game_rules] == [("a", False), ("b", False)]
    assert additions(profile) == ["builtins", "globs"]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("gameRules", "gamerules", 2, 'unknown key "gamerules". Did you mean "gameRules"?'),
        ("checks", "check", 5, 'Did you mean "checks"?'),
        ("value", "valeu", 8, 'Did you mean "value"?'),
        ("value: 1", "'x[0]': 1", 8, 'unknown key "x[0]". The keys here are field, operator'),
        ("min", "minimum", 7, 'unknown operator "minimum". Did you mean "min"?'),
        ("value: 1", "value: ten", 8, 'min takes a number, not "ten"'),
        ("value: 1", "value: {a: 1}", 8, "should be text, a number, or a list"),
        ("value: 1", "value: 1\n        otherField: Cost", 9, "not both"),
        ("value: 1", "value: 1\n        value: 2", 9, '"value" is given twice'),
        ("        operator: min\n", "", 6, '"operator" is required'),
        ("min\n        value: 1", "matches\n        value: (?=a)", 8, "RE2"),
        ("- field: Price\n        operator: min", "- not: {field: A, operator: eq}", 6, "no field, operator or value"),
        ("id: price", "name: price", 3, '"id" is required'),
        ("id: price", "id: Coverage", 3, "reserved"),
        ("id: price", "id: price\n    severity: Warnign", 4, 'Did you mean "Warning"?'),
        ("tablePath: /Game/Items", "tablePath: /Game/Itmes", 4, 'Did you mean "/Game/Items"?'),
        ("tablePath: /Game/Items", "tablePath: Content/Items.csv", 4, "is not a table path"),
        ("[/Game/Items]", "[/Game/Items, /Game/Data/]", 1, "add ** at its end"),
        ("[/Game/Items]", "[/Game/Items, /Game/../x]", 1, 'cannot hold ".."'),
        ("gameRules:", "schemaVersion: 1\ngameRules:", 3, '"schemaVersion": 2'),
        ("gameRules:", "maxRecords: 100001\ngameRules:", 2, "100000"),
        ("gameRules:", "builtins: {handle: Off}\ngameRules:", 2, 'Did you mean "handles"?'),
        ("gameRules:", "waivers: [{rule: price}]\ngameRules:", 2, '"reason" is required'),
        ("gameRules:", "waivers: [{reason: a, expires: 1/2/2030}]\ngameRules:", 2, "YYYY-MM-DD"),
        ("    checks", "\tchecks", 5, "Indent with spaces"),
        ("[/Game/Items]", "[*.x]", 1, "starts with * or !"),
        ("id: price", "id: price: low", 3, "holds a colon"),
        ("value: 1", 'value: "\\d+"', 8, "use single quotes"),
        ("value: 1", "value: \x01", 8, "control character"),
        (RULE, "# to do\n", 1, "it is empty"),
        (RULE, "- a\n", 1, "the profile should be a mapping"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_remedy(old, new, line, words):
    message = error_of(RULE.replace(old, new))
    assert message.startswith(f"rowtether.yaml:{line}: ")
    assert words in message
    assert "\n" not in message


def test_a_repeated_id_is_reported_where_it_repeats():
    twice = RULE + RULE.partition("gameRules:\n")[2].replace("price", "PRICE")
    assert error_of(twice) == 'rowtether.yaml:9: the id "PRICE" is used twice.'


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"present"', '"presnt"', 'Did you mean "present"?'),
        ('"nullable"', '"nulable"', 'Did you mean "nullable"?'),
        ('"nullable": true', '"nullable": true, "\\u006eullable": false', '"nullable" is given twice'),
        ('"maxRecords": 10000', '"maxRecords": 10000 // all', "comments are not allowed"),
        ('"nullable": true', '"nullable": true,}', "a comma follows the last item"),
        ('"Weapon"', '"\\ud800"', "half of a surrogate pair"),
    ],
)
def test_a_json_error_names_its_line(old, new, words):
    text = json.dumps(FROM_THE_EDITOR, indent=1).replace('"message": ""', '"message": "\\"a\\": [{"')
    line = text[: text.index(old)].count("\n") + 1
    message = error_of(text.replace(old, new), "rowtether.json")
    assert message.startswith(f"rowtether.json:{line}: ")
    assert words in message


def test_many_errors_are_listed_in_order_and_cut_short():
    lines = error_of("".join(f"key{index}: 1\n" for index in range(25))).split("\n")
    assert [line.split(":")[1] for line in lines[:20]] == [str(number) for number in range(1, 21)]
    assert lines[20:] == ["...and 5 more."]


@pytest.mark.parametrize(
    ("entries", "selected"),
    [
        (["/game/a/dt_x.DT_X"], ["/Game/A/DT_X"]),
        (["/Game/*"], ["/Game/DT_Z"]),
        (["/Game/**/DT_?"], ["/Game/A/DT_X", "/Game/A/B/DT_Y", "/Game/DT_Z"]),
        (["!/Game/A/B/**", "/Game/A/***"], ["/Game/A/DT_X"]),
        (["!/Game/A/**"], ["/Game/DT_Z"]),
        ([], []),
    ],
)
def test_table_patterns(entries, selected):
    assert list(filter(TablePatterns(entries).selects, ["/Game/A/DT_X", "/Game/A/B/DT_Y", "/Game/DT_Z"])) == selected
