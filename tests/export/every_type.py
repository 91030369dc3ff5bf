"""A table with a field of every type, and values that are easily spoiled on the way."""

from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS

KIND = w.Enum("/Game/E_Kind", ["Blade", "Magic potion"])
PART = w.Struct("/Game/S_Part", {"Part Name": w.TEXT, "Weight": w.DOUBLE})
HEAL = w.Struct("/Script/Game.Heal", {"Amount": w.INT, "Label": w.TEXT})
TYPES = {
    "Price": (w.INT, -5),
    "Serial": (w.INT64, 2**62 + 1),
    "Weight": (w.FLOAT, 0.1),
    "Exact": (w.DOUBLE, 0.1 + 0.2),
    "bRare": (w.BOOL, True),
    "Code": (w.NAME, "005"),
    "Note": (w.STRING, ' a "b", \\n\n_x000D_ 剣 '),
    "Title": (w.TEXT, ("Items", "axe_title", 'The "Axe"')),
    "Lore": (w.TEXT, ("/Game/ST_Lore.ST_Lore", "axe")),
    "Kind": (KIND, "Magic potion"),
    "Icon": (w.SOFT_OBJECT, "/Game/T_Axe.T_Axe"),
    "Next": (w.HANDLE, (ITEMS, "bow")),
    "Tag": (w.TAG, "Item.Axe"),
    "Tags": (w.TAGS, ["Item.Weapon.Axe"]),
    "Offset": (w.VECTOR, (1e-9, 2, 1e22)),
    "Part": (PART, {"Part Name": ("Items", "axe_part", "Head, (iron)"), "Weight": 2.5}),
    "Drops": (w.Array(w.NAME), ["ore", "a, b"]),
    "Costs": (w.Map(w.TAG, w.INT), {"Coin.Gold": 2}),
    "Limit": (w.Optional(w.INT), 3),
    "Effects": (w.Array(w.INSTANCED), [(HEAL, {"Amount": 5, "Label": ("Items", "heal", "Heal")}), None]),
}
FIELDS = {field: declared for field, (declared, _) in TYPES.items()}
ROWS = {"axe": {field: value for field, (_, value) in TYPES.items()}, "bow": {}}
