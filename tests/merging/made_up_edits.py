"""Seeded tables, edits of them, and ways to save and read them that share no code with the product."""

import copy
import csv
import io
import json
import random
import re
from dataclasses import dataclass, replace

_WORDS = ("Axe", "a, b", 'say "hi"', "two\nlines", "Épée", "剣", " padded ", "005", "x;y", "")
_MEMBERS = ("Hp", "Mp", "Armor")


@dataclass
class Model:
    fields: list
    rows: dict

    def cell(self, path):
        """The row or struct that holds a value, and its key there."""
        row, field, *member = path
        return (self.rows[row][field], member[0]) if member else (self.rows[row], field)


@dataclass(frozen=True)
class Style:
    suffix: str
    line_end: str = "\n"
    encoding: str = "utf-8"
    is_loose: bool = False
    """CSV with every cell quoted, or JSON with spaces in place of tabs and no character beyond ASCII."""

    def save(self, model):
        if self.suffix == ".json":
            rows = [{"Name": name} | {field: row[field] for field in model.fields} for name, row in model.rows.items()]
            text = json.dumps(rows, indent=2 if self.is_loose else "\t", ensure_ascii=self.is_loose) + "\n"
            return text.replace("\n", self.line_end).encode(self.encoding)
        text = io.StringIO()
        writer = csv.writer(text, lineterminator=self.line_end, quoting=csv.QUOTE_ALL if self.is_loose else 0)
        writer.writerow(["Name", *model.fields])
        writer.writerows([name, *(_cell(row[field]) for field in model.fields)] for name, row in model.rows.items())
        return text.getvalue().encode(self.encoding)

    def read(self, data):
        """Each row's values by field. Raises ValueError if the text is no sound table."""
        text = data.decode(self.encoding)
        if self.suffix == ".json":
            rows = json.loads(text)
        else:
            header, *records = csv.reader(io.StringIO(text, newline=""))
            rows = [dict(zip(header, map(_value, record), strict=True)) for record in records]
        found = {row.pop("Name"): row for row in rows}
        if len(found) < len(rows):
            raise ValueError("a row is there twice")
        return found


def _cell(value):
    return "(" + ",".join(f"{name}={item}" for name, item in value.items()) + ")" if isinstance(value, dict) else value


def _value(cell):
    if cell.startswith("("):
        return {name: int(item) for name, item in re.findall(r"(\w+)=(\d+)", cell)}
    return int(cell) if re.fullmatch(r"[1-9]\d*", cell) else cell


@dataclass
class Case:
    style: Style
    base: bytes
    ours: bytes
    theirs: bytes
    merged: Model
    """With all the edits that do not overlap."""
    contested: set
    """The rows in which edits overlap."""


class Maker:
    def __init__(self, seed, suffix, size=8, encodings=("utf-8", "utf-8", "utf-8-sig", "utf-16")):
        self.random, self._count = random.Random(seed), 0
        encoding = self.random.choice(encodings)
        self.style = Style(suffix, self.random.choice(["\n", "\r\n"]), encoding, self.random.random() < 0.3)
        fields = ["Price", "Label", "Stats", "Weight", "Spare"]
        self.base = Model(fields, {f"row{index}": self._row(fields) for index in range(size)})

    def case(self, overlapping=False):
        sides, merged = [copy.deepcopy(self.base) for _ in range(2)], copy.deepcopy(self.base)
        names = self.random.sample(list(self.base.rows), len(self.base.rows))
        doomed, contested, others = names[:2], names[2], names[3:]
        paths = [(row, field) for row in others for field in ("Price", "Label", "Weight")]
        paths += [(row, "Stats", member) for row in others for member in _MEMBERS]
        for index, path in enumerate(self.random.sample(paths, self.random.randint(2, 8))):
            self._set([sides[index % 2], merged], path)
        if overlapping:
            self._overlap(self.random.sample(sides, 2), contested)
        for side, row in zip(sides, doomed, strict=True):
            if self.random.random() < 0.3:
                del side.rows[row], merged.rows[row]
            if self.random.random() < 0.4:
                self._add_row(side, merged, f"new{self._number()}")
        for side in sides:
            self._reshape(side, merged)
        styles = [replace(self.style, is_loose=self.style.is_loose ^ (self.random.random() < 0.2)) for _ in sides]
        ours, theirs = (style.save(side) for style, side in zip(styles, sides, strict=True))
        return Case(styles[0], self.style.save(self.base), ours, theirs, merged, {contested} if overlapping else set())

    def _overlap(self, sides, row):
        path = self.random.choice([(row, "Price"), (row, "Label"), (row, "Stats", "Hp")])
        self._set(sides[:1], path)
        if self.random.random() < 0.3:
            del sides[1].rows[row]
        else:
            self._set(sides[1:], path)

    def _set(self, models, path):
        value = self._text() + f"#{self._number()}" if path[1] == "Label" else self._number()
        for model in models:
            owner, key = model.cell(path)
            owner[key] = value

    def _add_row(self, side, merged, name):
        rows, row = list(side.rows.items()), self._row(side.fields)
        rows.insert(self.random.choice([len(rows), self.random.randint(0, len(rows))]), (name, row))
        side.rows, merged.rows[name] = dict(rows), copy.deepcopy(row)

    def _reshape(self, side, merged):
        if self.random.random() < 0.2:
            field = f"Extra{self._number()}"
            side.fields.insert(self.random.randint(0, len(side.fields)), field)
            for name, row in side.rows.items():
                row[field] = merged.rows.get(name, {})[field] = self._number()
        if self.random.random() < 0.15:
            self.random.shuffle(side.fields)
        if self.random.random() < 0.15:
            side.rows = dict(self.random.sample(list(side.rows.items()), len(side.rows)))

    def _row(self, fields):
        row = {field: self._number() for field in fields}
        return row | {"Label": self._text(), "Stats": {member: self._number() for member in _MEMBERS}}

    def _text(self):
        return self.random.choice(_WORDS)

    def _number(self):
        self._count += 1
        return self._count


def filled(rows):
    """Without blank cells, which a row of a CSV file gets under a column that the other side added."""
    return {name: {field: value for field, value in row.items() if value != ""} for name, row in rows.items()}


def keep_side(data, side, encoding="utf-8"):
    """Resolves every conflict as an editor's "accept" does. `side` is 1 for ours and 2 for theirs."""
    block = r"(?ms)^<{7} ours\r?\n(.*?)^={7}\r?\n(.*?)^>{7} theirs(?:\r?\n|\Z)"
    return re.sub(block, lambda found: found[side], data.decode(encoding)).encode(encoding)
