from datetime import date

import pytest

from pytest_rowtether.profile.model import Waiver
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.run.waivers import apply_waivers

TODAY = date(2030, 6, 30)


def is_waived(today=TODAY, **globs):
    finding = Finding(
        "id", "ref:/Game/Data/Shop/DT_Loot:Item", State.FAIL, "Error", "/Game/Data/Shop/DT_Loot.DT_Loot",
        "wolf/alpha", "Drops[1].Item", "Axe", "", "Game/Source/Shop/Loot.cpp", 3,
    )  # fmt: skip
    notes = apply_waivers([Waiver.model_validate({"reason": "Meant", **globs})], [finding], today)
    assert len(notes) == (finding.waiver is None)
    return finding.waiver is not None


def test_a_waiver_holds_on_its_last_day_and_not_after():
    assert (is_waived(expires=TODAY), is_waived(date(2030, 7, 1), expires=TODAY)) == (True, False)


@pytest.mark.parametrize(
    ("key", "glob", "waived"),
    [
        *(
            ("table", glob, True)
            for glob in ("dt_loot", "DT_*", "/Game/*", "/Game/**/DT_Loot", "*/DT_Loot", "/Game/Data")
        ),
        *(("table", glob, False) for glob in ("Shop", "DT_Lo", "/Data/*", "/Game/Dat")),
        *(
            ("file", glob, True)
            for glob in ("Loot.cpp", "*.cpp", "Source/Shop", "Source\\Shop\\*.cpp", "Game/Source/**")
        ),
        *(("file", glob, False) for glob in ("oot.cpp", "*.h", "Source/*.cpp")),
        *(("rule", glob, True) for glob in ("ref:*", "DT_Loot.Item")),
        ("row", "wolf*", True),
        ("row", "wolf", False),
        *(("field", glob, True) for glob in ("Drops", "Drops.Item", "Drops[1].Item", "drops[?].item")),
        ("field", "Drops[0].Item", False),
    ],
)
def test_globs(key, glob, waived):
    assert is_waived(**{key: glob}) is waived
