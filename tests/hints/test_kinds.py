"""Each kind of hint, on a table as an asset and as text: a slip that it points at, and near misses that it lets be."""

import pytest

from tests.support import asset_writer as w

UNITS = ["Archer", "Knight", "Mage", "Rogue", "Priest", "Golem", "Scout", "Bard"]


def icon(name):
    return f"/Game/Art/T_{name}.T_{name}"


def each(values):
    return dict(zip(UNITS, values, strict=False))


ICONS = each(icon(f"Icon{number}") for number in range(8))
SPEEDS = each([300, 320, 350, 400, 310, 300, 380, 330])


def kinds(hints):
    return [kind for kind, _ in hints]


def test_the_only_empty_value(units):
    hints = units.hints_on("Icon", w.SOFT_OBJECT, ICONS, ICONS | {"Pike": "None"})
    assert hints == [("empty-value", "Pike is the only one of 9 rows with no Icon.")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ICONS | {"Pike": "None"}, ICONS | {"Pike": "None", "Monk": icon("Monk")}),
        (ICONS | {"Bard": "None"}, ICONS | {"Bard": "None", "Pike": "None"}),
        (each([icon("A"), icon("B")]), each([icon("A"), icon("B"), "None"])),
    ],
    ids=["it was so before", "it is not the only one", "too few rows"],
)
def test_an_empty_value_that_breaks_no_habit(units, before, after):
    assert units.hints_on("Icon", w.SOFT_OBJECT, before, after) == []


def test_a_member_of_a_struct_in_a_list(units):
    drop = w.Array(w.Struct("Drop", {"Item": w.NAME, "Count": w.INT}))
    before = {name: [{"Item": "Gold", "Count": 2}, {"Item": "Gem", "Count": 3}] for name in UNITS}
    after = before | {"Mage": [{"Item": "Gold", "Count": 2}, {"Item": "Gem", "Count": 9999}]}
    assert units.hints_on("Drops", drop, before, after) == [
        ("number-jump", "In Mage, Drops.Count went from 3 to 9999. Before, no element had more than 3.")
    ]


def test_an_inserted_element_does_not_look_like_an_edit_of_the_next(units):
    before = {name: [2, 500] for name in UNITS}
    assert units.hints_on("Steps", w.Array(w.INT), before, before | {"Mage": [9999, 2, 500]}) == []


@pytest.mark.parametrize(
    ("edits", "wanted"),
    [
        ({"Mage": 9999}, ["number-jump"]),
        ({"Mage": 3500}, ["number-jump"]),
        ({"Mage": 700}, []),
        ({name: speed * 10 for name, speed in SPEEDS.items()}, []),
        ({"Pike": 35}, ["outlier"]),
        ({"Pike": 3600}, ["outlier"]),
        ({"Pike": 5}, []),
        ({"Pike": 0}, ["only-zero"]),
        ({"Pike": 0, "Wall": 0}, []),
        (dict.fromkeys(UNITS, 400), []),
        ({name: speed + 50 for name, speed in SPEEDS.items() if name != "Rogue"}, ["missed-row"]),
    ],
    ids=str,
)
def test_numbers(units, edits, wanted):
    assert kinds(units.hints_on("Speed", w.FLOAT, SPEEDS, SPEEDS | edits)) == wanted


def test_a_number_that_is_put_right_again_gets_no_hint(units):
    assert units.hints_on("Speed", w.INT, SPEEDS | {"Mage": 35}, SPEEDS) == []


def test_the_size_of_an_id_means_nothing(units):
    assert units.hints_on("SoundId", w.INT, SPEEDS, SPEEDS | {"Mage": 9999}) == []


def test_an_edit_of_all_rows_but_one(units):
    before, after = dict.fromkeys(UNITS, 100), dict.fromkeys(UNITS, 300) | {"Mage": 100}
    assert units.hints_on("Range", w.INT, before, after) == [
        ("missed-row", 'Range went from "100" to "300" in Archer, Knight, Rogue and 4 more, but not in Mage.')
    ]


@pytest.mark.parametrize(
    ("edited", "wanted"),
    [("Waits until its next turn", ["missed-row"]), ("Guards untill its next turn", [])],
    ids=["a correction", "a text of its own"],
)
def test_a_text_that_is_edited_and_not_its_copies(units, edited, wanted):
    before = dict.fromkeys(UNITS[:3], "Waits untill its next turn")
    assert kinds(units.hints_on("Tip", w.STRING, before, before | {"Mage": edited})) == wanted


def test_a_copied_value(units):
    assert units.hints_on("Icon", w.OBJECT, ICONS, ICONS | {"Pike": ICONS["Mage"]}) == [
        ("copied-value", 'Pike has the same Icon as Mage, "T_Icon2", while 7 rows each have their own.')
    ]


def test_a_variant_may_share_an_asset(units):
    assert units.hints_on("Icon", w.OBJECT, ICONS, ICONS | {"EliteMage": ICONS["Mage"]}) == []


def test_values_that_rows_commonly_share_are_no_copies(units):
    before = each([icon("A"), icon("B"), icon("C"), icon("D")] * 2)
    assert units.hints_on("Icon", w.OBJECT, before, before | {"Pike": icon("A")}) == []


def test_a_value_that_is_named_after_another_row(units):
    before = {name: icon(name) for name in UNITS[:2]}
    assert units.hints_on("Icon", w.OBJECT, before, before | {"Pike": icon("Knight")}) == [
        ("copied-value", 'Pike has the Icon of Knight, "T_Knight". In 2 rows, it is named after the row itself.')
    ]


def test_a_row_that_is_copied_whole_is_one_hint(units):
    fields = {"Icon": w.OBJECT, "Mesh": w.OBJECT}
    before = {name: {"Icon": ICONS[name], "Mesh": ICONS[name].replace("T_", "SM_")} for name in UNITS}
    [hint] = units.hints(fields, before, before | {"Pike": before["Mage"]})
    assert hint["message"].endswith("Look at Mesh too.")


def test_an_id_that_is_not_the_rows_name(units):
    before = {"101": 101, "102": 102, "103": 103}
    assert units.hints_on("UnitId", w.INT, before, before | {"104": 140}) == [
        ("name-mismatch", '"104" has UnitId "140". In the other 3 rows it is the row\'s name.')
    ]


def test_a_renamed_row_that_keeps_its_old_id(units):
    fields = {"UnitId": w.NAME, "Speed": w.INT}
    before = {name: {"UnitId": name, "Speed": speed} for name, speed in SPEEDS.items()}
    after = {name.replace("Mage", "Wizard"): row for name, row in before.items()}
    assert [(hint["kind"], hint["rows"]) for hint in units.hints(fields, before, after)] == [
        ("name-mismatch", ["Wizard"])
    ]


def test_a_title_may_differ_from_the_name_in_form(units):
    before = {name: name for name in UNITS}
    assert units.hints_on("Title", w.STRING, before, before | {"Manatarms": "Man-at-arms"}) == []


ELEMENT = w.Enum("/Game/E_Element", ["Air", "Fire", "Water", "Earth", "Light", "Dark"])


def test_an_entry_that_disagrees_with_the_rows_name(assets):
    assets.write("Content/E_Element.uasset", w.blueprint_enum(ELEMENT))
    before = {"FireFox": "Fire", "WaterSnake": "Water", "EarthGolem": "Earth"}
    [(kind, message)] = assets.hints_on("Element", ELEMENT, before, before | {"DarkOwl": "Light"})
    assert kind == "name-mismatch"
    assert message.startswith('DarkOwl has Element "Light", though its name suggests "Dark".')


@pytest.mark.parametrize(
    ("older", "row", "wanted"),
    [
        (["Fire", "Water", "Earth", "Light", "Dark", "Air"], "Tsunami", ["default-choice"]),
        (["Fire", "Water", "Earth", "Light", "Dark", "Air"], "AirBlade", []),
        (["Fire", "Air", "Fire", "Air", "Water", "Air"], "Tsunami", []),
    ],
)
def test_a_new_row_that_keeps_the_first_entry(assets, older, row, wanted):
    assets.write("Content/E_Element.uasset", w.blueprint_enum(ELEMENT))
    assert kinds(assets.hints_on("Element", ELEMENT, each(older), each(older) | {row: "Air"})) == wanted


@pytest.mark.parametrize("words", ["Default", "TODO", "todo: ask the writer", "Test 2", "Lorem ipsum dolor", "Tip"])
def test_a_placeholder(units, words):
    before = each(["Shoots from afar", "Rides a horse"])
    assert units.hints_on("Tip", w.STRING, before, before | {"Pike": words}) == [
        ("placeholder", f'In Pike, Tip is "{words}", which looks like a placeholder.')
    ]


@pytest.mark.parametrize(
    ("before", "words"), [(["Slow", "Fast"], "Test of strength"), (["Upper", "Upper", "Upper", "Lower"], "Default")]
)
def test_words_that_only_look_like_placeholders(units, before, words):
    assert units.hints_on("Slot", w.STRING, each(before), each(before) | {"Pike": words}) == []


@pytest.mark.parametrize(
    ("bonus", "tip", "wanted"),
    [
        (0.4, "Deals 25% more damage", ["stale-text"]),
        (0.4, "Deals 40% more damage", []),
        (0.25, "Deals 25% more damage!", []),
    ],
)
def test_a_number_that_the_rows_text_gives(units, bonus, tip, wanted):
    before = {"Rage": {"Bonus": 0.25, "Tip": "Deals 25% more damage"}}
    hints = units.hints({"Bonus": w.FLOAT, "Tip": w.TEXT}, before, {"Rage": {"Bonus": bonus, "Tip": tip}})
    assert [hint["kind"] for hint in hints] == wanted
    assert not wanted or hints[0]["message"] == f'In Rage, Bonus went from 0.25 to 0.4, but Tip still says "{tip}".'


def test_the_text_may_mean_another_number_of_the_row(units):
    fields, row = {"Heal": w.INT, "Cost": w.INT, "Tip": w.STRING}, {"Heal": 50, "Cost": 50, "Tip": "Heals 50 points"}
    assert units.hints(fields, {"Potion": row}, {"Potion": row | {"Cost": 60}}) == []


def test_a_handle_with_a_table_and_no_row(units):
    before = {"Archer": ("/Game/DT_Units", "Knight"), "Knight": ("/Game/DT_Units", "Archer")}
    assert units.hints_on("Rival", w.HANDLE, before, before | {"Knight": ("/Game/DT_Units", "None")}) == [
        ("half-set-handle", "In Knight, Rival names the table DT_Units but no row of it.")
    ]


def test_handles_that_usually_name_only_a_table(units):
    before = dict.fromkeys(UNITS[:2], ("/Game/DT_Units", "None"))
    assert units.hints_on("Rival", w.HANDLE, before, before | {"Pike": ("/Game/DT_Units", "None")}) == []


def test_one_copy_of_an_element_that_lacks_what_the_others_have(units):
    skills = w.Array(w.Struct("Skill", {"SkillName": w.STRING, "Icon": w.OBJECT}))

    def skills_of(name, wait=icon("Wait")):  # noqa: B008
        pairs = (f"{name} strike", icon(name)), ("Wait", wait), ("Flank", "None")
        return [{"SkillName": skill, "Icon": picture} for skill, picture in pairs]

    before = {name: skills_of(name) for name in UNITS[:3]}
    assert units.hints_on("Skills", skills, before, before | {"Pike": skills_of("Pike", "None")}) == [
        ("unlike-copies", 'In Pike, "Wait" has no Skills.Icon. It has one in Archer, Knight, Mage.')
    ]
