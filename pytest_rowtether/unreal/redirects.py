"""Core Redirects: the settings with which the engine renames packages, types and fields as it loads an asset."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class PathParts(NamedTuple):
    """A part that is left out is empty."""

    package: str
    outer: str
    object: str

    @classmethod
    def parse(cls, path: str) -> "PathParts":
        steps = re.split("[.:]", path.strip())
        package = steps.pop(0) if "/" in steps[0] else ""
        return cls(package, ".".join(steps[:-1]), steps[-1] if steps else "")

    def __str__(self) -> str:
        asset, *below = filter(None, (*self.outer.split("."), self.object)) if self.object else [""]
        return ".".join(filter(None, (self.package, asset))) + (f":{'.'.join(below)}" if below else "")


class Redirect(NamedTuple):
    kind: str
    old: PathParts
    new: PathParts
    pattern: str = ""
    """For a redirect of part of a name: the regular expression around the old text, such as `^{}`."""
    values: tuple[tuple[str, str], ...] = ()
    """An enum's renamed entries."""

    def matches(self, name: PathParts) -> bool:
        """Older assets do not give a type's package, and then the rest of its name decides."""
        parts = list(zip(self.old, name, strict=True))
        if not name.package and self.old.object:
            del parts[0]
        if self.pattern:
            return all(self._expression(old).search(part) for old, part in parts if old)
        return all(old.lower() == part.lower() for old, part in parts if old)

    def apply(self, name: PathParts) -> PathParts:
        def rename(old: str, new: str, part: str) -> str:
            return self._expression(old).sub(lambda _: new, part) if self.pattern and old and new else new or part

        return PathParts(*map(rename, self.old, self.new, name))

    def _expression(self, old: str) -> re.Pattern[str]:
        return re.compile(self.pattern.format(re.escape(old)), re.IGNORECASE)


class Redirects:
    """Each method gives the name that the engine loads in place of a stored one, which is often the same."""

    def __init__(self, redirects: Iterable[Redirect] = ()) -> None:
        self.all = tuple(redirects)
        self._partial = [redirect for redirect in self.all if redirect.pattern]
        self._whole: dict[str, list[Redirect]] = {}
        self._with_values = [redirect for redirect in self.all if redirect.values]
        self._value_changes: dict[str, dict[str, str]] = {}
        for redirect in self.all:
            if not redirect.pattern:
                self._whole.setdefault((redirect.old.object or redirect.old.package).lower(), []).append(redirect)

    def object(self, path: str) -> str:
        return self._rename("Object", path)

    def class_(self, path: str) -> str:
        return self._rename("Class", path)

    def struct(self, path: str) -> str:
        return self._rename("Struct", path)

    def enum(self, path: str) -> str:
        return self._rename("Enum", path)

    def field(self, owner: str, name: str) -> str:
        """`owner` is the present path or short name of the struct or class that declares the field."""
        if not self.all:
            return name
        package, _, outer = PathParts.parse(owner)
        return self._apply("Property", PathParts(package, outer, name)).object

    def enum_value(self, enum: str, stored: str) -> str:
        """`enum` is the enum's old or present path or short name. `stored` is `Wood` or `EHull::Wood`.

        The engine overlooks a former enum's name in front only while the enum has no ValueChanges. So this gives
        `EHull::Wood`, which is no entry, once EHull is renamed and has changes for other entries.
        """
        scope, _, entry = stored.rpartition("::")
        if not self._with_values:
            return entry
        if enum not in self._value_changes:
            path = PathParts.parse(enum)
            own = [
                each
                for each in self._with_values
                if each.matches(path) or each._replace(old=each.apply(each.old)).matches(path)
            ]
            pairs = [pair for each in own for pair in each.values]
            self._value_changes[enum] = {_entry(old).lower(): _entry(new) for old, new in reversed(pairs)}
        changes = self._value_changes[enum]
        is_stale = changes and scope and scope.lower() != PathParts.parse(self.enum(enum)).object.lower()
        return changes.get(entry.lower(), stored if is_stale else entry)

    def former_names(self, kind: str, name: str) -> list[str]:
        """The names that are redirected to one. If that is renamed again, their redirects must be changed."""
        return [each.old.object for each in self.all if each.kind == kind and each.new.object.lower() == name.lower()]

    def former_values(self, enum: str, name: str) -> list[str]:
        formers = (_entry(old) for each in self._with_values for old, _ in each.values)
        return [old for old in dict.fromkeys(formers) if old != name and self.enum_value(enum, old) == name]

    def _rename(self, kind: str, path: str) -> str:
        if not self.all:
            return path
        name = PathParts.parse(path)
        renamed = self._apply(kind, name)
        return path if renamed == name else str(renamed)

    def _apply(self, kind: str, name: PathParts) -> PathParts:
        """As in the engine, the most specific redirect goes first, and a new name is not looked up again."""
        named = [*self._whole.get(name.object.lower(), ()), *self._whole.get(name.package.lower(), ()), *self._partial]
        found = [redirect for redirect in named if redirect.kind in (kind, "Package") and redirect.matches(name)]
        for redirect in sorted(found, key=lambda each: (bool(each.pattern), *(not part for part in each.old[::-1]))):
            if redirect.matches(name):
                name = redirect.apply(name)
        return name


def _entry(name: str) -> str:
    return name.rpartition("::")[2]
