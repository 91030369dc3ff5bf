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
        self._values: dict[str, list[tuple[Redirect, str]]] = {}
        for redirect in self.all:
            if not redirect.pattern:
                self._whole.setdefault((redirect.old.object or redirect.old.package).lower(), []).append(redirect)
            for old, new in redirect.values:
                self._values.setdefault(_entry(old).lower(), []).append((redirect, _entry(new)))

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

    def enum_value(self, enum: str, name: str) -> str:
        """`enum` is the enum's old or present path or short name, and `name` has no `EKind::` in front."""
        for redirect, new in self._values.get(name.lower(), ()):
            renamed = redirect._replace(old=redirect.apply(redirect.old))
            if any(each.matches(PathParts.parse(enum)) for each in (redirect, renamed)):
                return new
        return name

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
