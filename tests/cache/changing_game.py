"""A small game that has every kind of input, and a seeded series of things that a team does to it."""

import json
import os
import random
import shutil

from tests.support import asset_writer as w
from tests.support.graph_writer import Object, get_row, objects
from tests.support.projects import Game, column_rule, game_rule

ITEMS, LOOT, OLD = "/Game/Data/DT_Items", "/Game/Data/DT_Loot", "/Game/Data/DT_Old"
ITEM = w.Struct("/Script/Game.ItemRow", {"Price": w.INT, "Tag": w.TAG, "Icon": w.SOFT_OBJECT, "Title": w.TEXT})
CHEST = w.Struct("/Script/Game.Chest", {"ItemId": w.NAME})
IN_LFS = [f"Content/Large/BP_{number}.uasset" for number in range(3)]


def drop(count=1, item=None):
    fields = {"Item": w.HANDLE, "Count": w.INT}
    return w.Struct("/Game/Data/S_Drop", fields, {"Count": count, "Item": item})


def items(*rows, price=5, icon="/Game/Art/T_Axe.T_Axe"):
    values = {"Price": price, "Tag": "Item.Tool", "Icon": icon, "Title": ("/Game/Data/ST_Names.ST_Names", "axe")}
    return w.table(ITEMS, ITEM, dict.fromkeys(rows, values))


def loot(table, *rows):
    values = {f"drop_{row}": {"Item": (table, row)} for row in rows}
    return w.table(LOOT, drop(), values | {"usual": {}})


def shop(*rows):
    return "---,Item,Stock\n" + "".join(f"slot{number},{row},{number}\n" for number, row in enumerate(rows))


def header(*members):
    properties = "".join(f"    UPROPERTY() {member};\n" for member in members)
    return f"USTRUCT()\nstruct FItemRow : public FTableRowBase {{\n    GENERATED_BODY()\n{properties}}};\n"


def config(*lines):
    return "\n".join([*lines, ""])


def profile(least_price=1, **more):
    rules = [
        game_rule(ITEMS, f"Price min {least_price}", id="price"),
        game_rule(ITEMS, "Weight max 3", id="weight"),
        game_rule(LOOT, "Count min 1", id="count"),
        game_rule("/Game/Data/Shop", "Item->Price max 9", id="cheap"),
    ]
    return json.dumps({"rules": [column_rule("/Game/Data/Shop", "Item", ITEMS)], "gameRules": rules} | more)


def blueprints(name):
    package = f"/Game/{name}"
    return [
        *(w.asset(package, {ITEMS: [row]}) for row in ("iron_axe", "iron_saw", "iron_pin")),
        objects(package, get_row(ITEMS, "iron_saw")),
        objects(package, Object("Chest", CHEST, {"ItemId": "iron_saw"})),
    ]


_MEMBERS = ("FGameplayTag Tag", "TSoftObjectPtr<UTexture2D> Icon", "FText Title")
_TAGS = "[/Script/GameplayTags.GameplayTagsSettings]"
_TAG = '+GameplayTagList=(Tag="Item.{}",DevComment="")'
_QUEST = w.Struct("/Script/Other.QuestRow", {"Gold": w.INT})
VERSIONS = {
    "Content/Data/DT_Items.uasset": [
        items("iron_axe", "iron_saw"),
        items("iron_axe"),
        items("iron_axe", "iron_saw", price=50),
        items("iron_axe", "iron_saw", "iron_pin", price=0),
        items("iron_axe", "iron_saw", icon="/Game/Bought/T_Axe.T_Axe"),
    ],
    "Content/Data/DT_Loot.uasset": [
        loot(OLD, "iron_saw"),
        loot(ITEMS, "iron_axe", "iron_saw"),
        loot(ITEMS, "iron_pin"),
        loot("/Game/Bought/DT_Pack", "iron_axe"),
    ],
    "Content/Data/S_Drop.uasset": [*map(w.blueprint_struct, (drop(), drop(0), drop(1, (ITEMS, "gone")))), None],
    "Content/Data/DT_Old.uasset": [w.redirector(OLD, ITEMS), w.redirector(OLD, "/Game/Data/DT_Quests"), None],
    "Content/Data/DT_All.uasset": [w.composite("/Game/Data/DT_All", ITEM, [ITEMS]), None],
    "Content/Data/DT_Quests.uasset": [
        w.table("/Game/Data/DT_Quests", _QUEST, rows, source="DT_Quests.csv")
        for rows in ({"hunt": {"Gold": 1}}, {"hunt": {"Gold": 1}, "iron_pin": {"Gold": 2}})
    ],
    "Content/Data/DT_Quests.csv": ["---,Gold\nhunt,1\n", "---,Gold\nhunt,7\n", "---,Gold\r\nhunt,many\r\n", None],
    "Content/Data/Shop.csv": [shop("iron_axe"), shop("iron_axe", "iron_saw"), shop("iron_pin", "iron_axx")],
    "Content/Data/ST_Names.uasset": [w.string_table("/Game/Data/ST_Names", {key: "Axe"}) for key in ("axe", "saw")],
    "Content/Art/T_Axe.uasset": [w.asset("/Game/Art/T_Axe", class_path="/Script/Engine.Texture2D"), None],
    "Source/Game/ItemRow.h": [
        header("int32 Price", "float Weight = 1", *_MEMBERS),
        header("int32 Price", "float Weight = 8", *_MEMBERS),
        header("int32 Cost", "float Weight = 1", *_MEMBERS),
    ],
    "Source/Game/Game.cpp": [
        'void F() { Table->FindRow<FItemRow>("iron_axe", ""); }\n',
        'void F() { Table->FindRow<FItemRow>("iron_saw", ""); }\n',
        'UE_DEFINE_GAMEPLAY_TAG(TAG_Tool, "Item.Tool");\n',
    ],
    "Config/DefaultGameplayTags.ini": [config(_TAGS, _TAG.format(tag)) for tag in ("Tool", "Food")],
    "Config/DefaultEngine.ini": [
        config(),
        config("[CoreRedirects]", '+PropertyRedirects=(OldName="/Script/Game.ItemRow.Price",NewName="Cost")'),
        config("[CoreRedirects]", '+StructRedirects=(OldName="/Script/Game.ItemRow",NewName="/Script/Game.GoneRow")'),
    ],
    "rowtether.json": [
        profile(),
        profile(least_price=6),
        profile(tablePaths=[LOOT, "/Game/Data/Shop"], gameRules=[]),
        profile(externalPaths=["/Game/Bought"]),
    ],
    ".gitignore": ["Saved/\n", "Content/Bought/\n"],
    **{f"Content/Actors/BP_{number}.uasset": [*blueprints(f"Actors/BP_{number}"), None] for number in range(3)},
    **{file: blueprints(file.removeprefix("Content/").removesuffix(".uasset")) for file in IN_LFS},
}
"""What each file can hold. None is no file."""


def _named(*parts):
    return [file for file in VERSIONS if any(part in file for part in parts)]


WORK = {
    "art": _named("DT_Items", ".gitignore", "T_Axe"),
    "rows": _named("DT_Loot", "DT_Quests.uasset"),
    "moves": _named("DT_Loot", "DT_Old"),
    "structs": _named("ItemRow.h", "DefaultEngine.ini", "S_Drop"),
    "rules": _named("rowtether.json", "Shop"),
    "tags": _named("GameplayTags.ini", "Game.cpp", "ST_Names"),
    "imports": _named("DT_Quests"),
    "rows in use": _named("DT_Items", "DT_All", "Actors"),
    "large files": IN_LFS,
    "anything": list(VERSIONS),
}
"""Files that bear on each other. Among all files, an edit would rarely meet the state in which it matters."""
COMMANDS = (*[("check",)] * 4, ("compare", "--base", "HEAD"), ("compare", "--base", "first", "--head", "HEAD"))


class ChangingGame(Game):
    def __init__(self, root, server, work):
        super().__init__(root)
        self._chance, self._files, self._is_pulled = random.Random(work), WORK[work], True
        self._lfs_weight = 20 if work == "large files" else 1
        self.git("init", "-q", "-b", "main")
        self.git("remote", "add", "origin", server.url)
        self.git("config", "lfs.url", server.url)
        self.git("lfs", "install", "--local", "--skip-repo")
        self.write(".gitattributes", "Content/Large/** filter=lfs -text\n")
        self._pointers = {data: server.add(data) for file in IN_LFS for data in VERSIONS[file]}
        for file, versions in VERSIONS.items():
            os.utime(self.write(file, versions[0]), (1e9 + 0.5, 1e9 + 0.5))  # Git does not trust a fresh file's times.
        self.commit()
        self.git("tag", "first")
        self.git("branch", "other")
        self._branches = ["other", "main"]

    def step(self):
        """Does one thing, and gives it with the command to run then."""
        deeds = {self._edit: 40, self.commit: 3, self._switch: 2, self._drop_or_pull: self._lfs_weight}
        [deed] = self._chance.choices(list(deeds), list(deeds.values()))
        return f"{deed.__name__} {deed()}", self._chance.choice(COMMANDS)

    def _edit(self):
        if (file := self._chance.choice(self._files)) in IN_LFS:
            self._pull()
        path = self.root / file
        now = path.read_bytes() if path.exists() else None
        others = [each for each in VERSIONS[file] if (each.encode() if isinstance(each, str) else each) != now]
        if (content := self._chance.choice(others)) is None:
            path.unlink()
        else:
            self.write(file, content)
        return file

    def _switch(self):
        self._pull()
        self.commit()
        self._branches.reverse()
        self.git("checkout", "-q", self._branches[1])

    def _drop_or_pull(self):
        if not self._is_pulled:
            return self._pull()
        self.commit()
        for file in IN_LFS:
            self.write(file, self._pointers[(self.root / file).read_bytes()])
        shutil.rmtree(self.root / ".git/lfs/objects")
        self._is_pulled = False
        return self.git("add", *IN_LFS)

    def _pull(self):
        if not self._is_pulled:
            self.git("lfs", "fetch", "--all")
            self.git("lfs", "pull")
        self._is_pulled = True
