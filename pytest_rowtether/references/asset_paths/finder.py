"""Decides whether a path names an asset, is broken, lies outside the repository, or cannot be judged."""

from collections.abc import Callable, Iterable
from functools import cached_property
from threading import Lock
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths import outside, wording
from pytest_rowtether.references.asset_paths.classes import is_declared
from pytest_rowtether.references.asset_paths.tracing import REDIRECTOR, End, Trail, class_of_main_object, follow
from pytest_rowtether.results.fault import Code, Fix
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.spelling import NearNames, shorten
from pytest_rowtether.unreal.cpp.code import is_in_cpp
from pytest_rowtether.unreal.engine_classes import is_never_a
from pytest_rowtether.unreal.paths import object_path, package_of, short_name
from pytest_rowtether.unreal.values import FieldType

_SIMILARITY = 85
_PATH_LENGTH = 400
"""Longer than other values are shown, since the end of a path is what tells."""
_FAULTY_ENDS = {End.MALFORMED: wording.MALFORMED, End.NO_OBJECT: wording.NO_OBJECT, End.DEAD_END: wording.DEAD_END}


def _verdict(code: Code, path: str, package: str, fix: Fix | None = None, **more: object) -> Verdict:
    """`package` is where the path leads."""
    paths = {"path": path, "written": package_of(path), "package": package}
    details = {name: shorten(text, _PATH_LENGTH) for name, text in paths.items()} | more
    missing = None if code in (wording.UNKNOWN, wording.NOT_A_CLASS, wording.WRONG_CLASS) else package
    reason = Reason(code.says, code.kind, package.lower(), fix=fix or Fix(code.advice), missing=missing)
    return Verdict(code.state, reason._replace(details=details))


def _unknown(path: str, cause: object) -> Verdict:
    return _verdict(wording.UNKNOWN, path, package_of(path), cause=str(cause))


class Finder:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._project = scope, scope.project
        self._classes = scope.project.survey().classes if Part.ASSETS in scope.parts else {}
        self._verdicts: dict[str, Verdict] = {"None": IDLE}
        self._absent: dict[str, tuple[Trail, str]] = {}
        """The paths that Git has yet to be asked about, with the file that each would have."""
        self.memo: dict[Any, Any] = {}
        self._lock = Lock()

    def verdicts(self, paths: list[str], upcoming: Callable[[], Iterable[str]] = tuple) -> list[Verdict]:
        """`paths` are spelled as `object_path` gives them.

        Asking Git what it ignores takes a process, so the `upcoming` paths are then decided in the same go.
        """
        with self._lock:
            self._trace(paths)
            if self._absent:
                self._trace(upcoming())
                self._decide_absent()
            return [self._verdicts[path] for path in paths]

    def in_field(self, type: FieldType, path: str, verdict: Verdict) -> Verdict:
        """An asset that is there must also be what the field holds. `BP_Boat.BP_Boat_C` is a Blueprint's class."""
        if verdict.state is not State.PASS or is_in_cpp(path) or path.lower().endswith("_c") or ":" in path:
            return verdict
        package = package_of(path)
        if type.is_class:
            return _verdict(
                wording.NOT_A_CLASS, path, package, Fix(wording.NOT_A_CLASS.advice, replacement=f"{path}_C")
            )
        found = self._classes.get(package.lower(), "") if type.asset_class and path == object_path(package) else ""
        if is_never_a(found, type.asset_class) and class_of_main_object(self._project, package) == found:
            return _verdict(wording.WRONG_CLASS, path, package, found=found, wanted=type.asset_class)
        return verdict

    def _trace(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path in self._verdicts or path in self._absent:
                continue
            try:
                verdict = PASSES if self._was_scanned(path) else self._decide(path)
            except Unavailable as error:
                verdict = _unknown(path, error)
            if verdict:
                self._record(path, verdict)

    def _record(self, path: str, verdict: Verdict) -> None:
        self._verdicts[path] = verdict
        if verdict.state is not State.PASS:
            self._project.inputs[f"asset {path}"] = verdict.state.value

    def _was_scanned(self, path: str) -> bool:
        """Nearly every path names the main asset of a package whose header has been read already."""
        package, _, name = path.lower().partition(".")
        class_name = self._classes.get(package)
        if not class_name or class_name == REDIRECTOR or self._scope.is_external(package):
            return False
        own = package.rpartition("/")[2]
        return name == own or (name == f"{own}_c" and class_name.endswith("Blueprint"))

    def _decide(self, path: str) -> Verdict | None:
        """None if that depends on what Git ignores."""
        if self._scope.is_external(package_of(path)):
            return self._unchecked(wording.EXTERNAL, package_of(path))
        trail = follow(self._project, path)
        if trail.end is End.ASSET:
            return PASSES
        if self._scope.is_external(trail.package):
            return self._unchecked(wording.EXTERNAL, trail.package)
        if trail.end not in (End.NO_MOUNT, End.NO_FILE):
            return self._broken(path, trail)
        if stem := self._project.mounts.stem(trail.package):
            if self._project.lineage.had_asset(trail.package):  # A change cannot excuse a deletion by ignoring it.
                return self._broken(path, trail)
            self._absent[path] = trail, f"{stem}.uasset"
            return None
        return self._under_other_mount(path, trail.package)

    def _decide_absent(self) -> None:
        absent, self._absent = self._absent, {}
        try:
            ignored = outside.kept_out(self._scope, (file for _, file in absent.values()))
        except Unavailable as error:
            self._verdicts |= {path: _unknown(path, error) for path in absent}
            return
        for path, (trail, file) in absent.items():
            verdict = self._unchecked(wording.IGNORED, trail.package) if file in ignored else self._broken(path, trail)
            self._record(path, verdict)

    def _unchecked(self, why: str, package: str) -> Verdict:
        return note_on(why, outside.outermost_absent_folder(self._project, package))

    def _under_other_mount(self, path: str, package: str) -> Verdict:
        mount = outside.mount_of(package)
        if (is_there := is_declared(self._project, path)) is not None:
            return PASSES if is_there else self._may_be_redirected(path) or _verdict(wording.NO_CLASS, path, path)
        if mount.lower() in outside.ENGINE_MOUNTS:
            return note_on(wording.FOREIGN, f"/{mount}")
        for folder, _, error in self._project.inventory.hidden_plugins:
            return _unknown(path, f"its plugin may be in {folder}, and {error}")
        is_known = mount.lower() in outside.listed_plugins(self._project) or mount.lower() == "game"
        if not is_known and self._project.lineage.had_asset(package):
            return self._broken(path, Trail(End.NO_MOUNT, package))
        if not is_known and (meant := outside.meant_instead(self._project, package)):
            fix = Fix(wording.NO_PLUGIN.advice, replacement=meant)
            return _verdict(wording.NO_PLUGIN, path, package, fix, mount=mount)
        return note_on(wording.FOREIGN, f"/{mount}")

    def _may_be_redirected(self, path: str) -> Verdict | None:
        for file, error in self._project.unread_config.items():
            return _unknown(path, f"{file} may redirect it, and {error}")
        return None

    def _broken(self, path: str, trail: Trail) -> Verdict:
        end, package, name = trail
        if unknown := self._may_be_redirected(path):
            return unknown
        if code := _FAULTY_ENDS.get(end):
            return _verdict(code, path, package, object=name)
        is_redirected = package.lower() != package_of(path).lower()
        if end is End.EMPTY_PACKAGE:
            code = wording.REDIRECTED_TO_EMPTY if is_redirected else wording.EMPTY
        else:
            code = wording.REDIRECTED_TO_NO_FILE if is_redirected else wording.NO_FILE
        namesakes = self._by_name.get(short_name(package).lower(), [])
        if others := [other for other in namesakes if other.lower() != package.lower()]:
            fix = Fix(wording.POINT_AT_NAMESAKE, {"namesakes": others}, others[0] if len(others) == 1 else None)
            return _verdict(code, path, package, fix)
        return _verdict(code, path, package, self._neighbour(package), is_absent_asset=True)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for _, package in self._project.inventory.all_assets.values():
            found.setdefault(package.rpartition("/")[2].lower(), []).append(package)
        return found

    def _neighbour(self, package: str) -> Fix | None:
        """Offers an asset of a similar name, in the folder where the package would be."""
        stem, (folder, _, name) = self._project.mounts.stem(package), package.rpartition("/")
        found = self._names_in(stem.rpartition("/")[0]).to(name) if stem else None
        if found is None or found.lower() == name.lower():
            return None
        return Fix(wording.POINT_AT_NEIGHBOUR, {"neighbour": found}, f"{folder}/{found}")

    @remembered
    def _names_in(self, folder: str) -> NearNames:
        files = (file for file in self._project.files.names(folder) if file.lower().endswith(ASSET_SUFFIXES))
        return NearNames([file.rpartition(".")[0] for file in files], _SIMILARITY)


@remembered
def finder_of(scope: Scope) -> Finder:
    return Finder(scope)
