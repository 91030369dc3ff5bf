"""The binary files of example_project. To write them again: `python -m tests.support.example_assets`."""

from pathlib import Path

from tests.support.asset_writer import BOOL, FLOAT, HANDLE, INT, NAME, TEXT, Enum, Map, Struct, asset, table

EXAMPLE = Path(__file__).parents[2] / "example_project"

ENEMY = Struct(
    "EnemyRow",
    {
        "DisplayName": TEXT,
        "Level": INT,
        "IsBoss": BOOL,
        "Movement": Enum("EMovement", ["Walking", "Swimming", "Flying"]),
        "Stats": Struct("EnemyStats", {"Health": INT, "Speed": FLOAT}),
        "Loot": HANDLE,
    },
)
VENDOR = Struct("VendorRow", {"DisplayName": TEXT, "Stock": Map(NAME, INT)})


def _enemy(name, level, movement, health, speed, loot, *, boss=False):
    return {
        "DisplayName": name,
        "Level": level,
        "IsBoss": boss,
        "Movement": movement,
        "Stats": {"Health": health, "Speed": speed},
        "Loot": ("/Game/Data/DT_Loot", loot),
    }


def assets():
    """The bytes of each file, by its path in the project."""
    enemies = {
        "mud_eel": _enemy("Mud Eel", 1, "Swimming", 12, 1.5, "shallows"),
        "marsh_wisp": _enemy("Marsh Wisp", 5, "Flying", 30, 3.25, "wisp"),
        "drowned_warden": _enemy("Drowned Warden", 6, "Walking", 140, 0.75, "drowned"),
        "heron_king": _enemy("The Heron King", 9, "Flying", 600, 2.0, "heron_king", boss=True),
    }
    vendors = {
        "chandler": {"DisplayName": "The Chandler", "Stock": {"lamp_oil": 20, "rush_light": 5, "eel_pie": 8}},
        "smith": {"DisplayName": "The Smith", "Stock": {"bog_iron": 12, "peat_spade": 2}},
    }
    placed = {"/Game/Data/DT_Items": ["lamp_oil", "sluice_key"], "/Game/Data/DT_Enemies": ["mud_eel"]}
    return {
        "Content/Data/DT_Enemies.uasset": table("/Game/Data/DT_Enemies", ENEMY, enemies),
        "Content/Data/DT_Vendors.uasset": table("/Game/Data/DT_Vendors", VENDOR, vendors),
        "Content/Maps/L_Causeway.umap": asset("/Game/Maps/L_Causeway", placed, class_path="/Script/Engine.World"),
        "Content/Icons/T_Gear.uasset": asset("/Game/Icons/T_Gear", class_path="/Script/Engine.Texture2D"),
        "Content/Icons/T_Material.uasset": asset("/Game/Icons/T_Material", class_path="/Script/Engine.Texture2D"),
    }


if __name__ == "__main__":
    for path, content in assets().items():
        (EXAMPLE / path).parent.mkdir(parents=True, exist_ok=True)
        (EXAMPLE / path).write_bytes(content)
