"""Decides whether a path names an asset, is broken, lies outside the repository, or cannot be judged."""

from collections.abc import Callable, Iterable
from functools import cached_property
from threading import Lock

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import join, relative
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.advice import Advice, whole
from pytest_rowtether.references.asset_paths.classes import is_declared
from pytest_rowtether.references.asset_paths.ignoring import kept_out
from pytest_rowtether.references.asset_paths.mounts import ENGINE_MOUNTS, listed_plugins, meant_instead, mount_of
from pytest_rowtether.references.asset_paths.tracing import REDIRECTOR, End, Trail, follow
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, note_on
from pytest_rowtether.unreal.paths import package_of

_IGNORED = "Git ignores them"
_EXTERNAL = "externalPaths lists them"
_FOREIGN = "they belong to the engine or to an absent plugin"


def _unchecked(why: str, folder: str) -> Verdict:
    return note_on(f"Paths into these folders were not checked, since {why}", folder)


def _broken(phrase: str, package: str) -> Verdict:
    return Verdict(State.FAIL, Reason(phrase, "assetExists", package.lower()))


def _unknown(path: str, cause: object) -> Verdict:
    phrase = f"names {whole(path)}, which cannot be looked for: {cause}."
    return Verdict(State.NOT_EVALUABLE, Reason(phrase, "asset-unavailable", package_of(path).lower()))


class Finder:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._project, self._baseline = scope, scope.project, scope.baseline
        self._is_external = scope.is_external
        self._advice = Advice(scope.project, scope.baseline)
        self._classes = scope.project.survey().classes if Part.ASSETS in scope.parts else {}
        self._verdicts: dict[str, Verdict] = {"None": IDLE}
        self._absent: dict[str, tuple[Trail, str]] = {}
        """The paths that Git has yet to be asked about, with the file that each would have."""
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

    def _trace(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path in self._verdicts or path in self._absent:
                continue
            try:
                verdict = PASSES if self._was_scanned(path) else self._verdict(path)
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
        if not class_name or class_name == REDIRECTOR or self._is_external(package):
            return False
        own = package.rpartition("/")[2]
        return name == own or (name == f"{own}_c" and class_name.endswith("Blueprint"))

    def _verdict(self, path: str) -> Verdict | None:
        """None if that depends on what Git ignores."""
        if self._is_external(package_of(path)):
            return _unchecked(_EXTERNAL, self._outermost_absent(package_of(path)))
        trail = follow(self._project, path)
        if trail.end is End.ASSET:
            return PASSES
        if self._is_external(trail.package):
            return _unchecked(_EXTERNAL, self._outermost_absent(trail.package))
        if trail.end in (End.NO_MOUNT, End.NO_FILE):
            if stem := self._project.mounts.stem(trail.package) or self._former_stem(trail.package):
                self._absent[path] = trail, f"{stem}.uasset"
                return None
            return self._under_other_mount(path, trail.package)
        return self._missing(path, trail)

    def _missing(self, path: str, trail: Trail) -> Verdict:
        for file, error in self._project.unread_config.items():
            return _unknown(path, f"{file} may redirect it, and {error}")
        return _broken(self._advice.phrase(path, trail), trail.package)

    def _missing_class(self, path: str) -> Verdict:
        for file, error in self._project.unread_config.items():
            return _unknown(path, f"{file} may redirect it, and {error}")
        phrase = (
            f"names the C++ class {whole(path)}, which no header of that module declares. Restore it, or pick another. "
            "If it was renamed or moved, add a ClassRedirects line under [CoreRedirects] in Config/DefaultEngine.ini."
        )
        return _broken(phrase, path)

    def _decide_absent(self) -> None:
        absent, self._absent = self._absent, {}
        try:
            ignored = kept_out(self._scope, (file for _, file in absent.values()))
        except Unavailable as error:
            self._verdicts |= {path: _unknown(path, error) for path in absent}
            return
        for path, (trail, file) in absent.items():
            if file in ignored:
                self._record(path, _unchecked(_IGNORED, self._outermost_absent(trail.package)))
            else:
                self._record(path, self._missing(path, trail))

    def _outermost_absent(self, package: str) -> str:
        """The package's highest folder that the project lacks, such as that of a bought pack, or else its own."""
        steps, files = package.split("/"), self._project.files
        for depth in range(3, len(steps)):
            stem = self._project.mounts.stem("/".join(steps[:depth]))
            if stem is None or not files.exists(stem):
                return "/".join(steps[: depth if stem else 2])
        return "/".join(steps[:-1])

    # Mounts that the project does not have

    @cached_property
    def _listed_plugins(self) -> set[str]:
        return listed_plugins(self._project)

    def _former_stem(self, package: str) -> str | None:
        """Where the baseline had it, if the change takes its plugin out of the game altogether."""
        stem = self._baseline and self._baseline.mounts.stem(package)
        if not (self._baseline and stem) or mount_of(package).lower() in self._listed_plugins:
            return None
        if self._project.inventory.hidden_plugins:
            return None
        return join(self._project.site.folder, relative(stem, self._baseline.site.folder))

    def _under_other_mount(self, path: str, package: str) -> Verdict:
        mount = mount_of(package)
        if (is_there := is_declared(self._project, path)) is not None:
            return PASSES if is_there else self._missing_class(path)
        if mount.lower() in ENGINE_MOUNTS:
            return _unchecked(_FOREIGN, f"/{mount}")
        for folder, _, error in self._project.inventory.hidden_plugins:
            return _unknown(path, f"its plugin may be in {folder}, and {error}")
        is_known = mount.lower() in self._listed_plugins or mount.lower() == "game"
        if not is_known and (meant := meant_instead(self._project, package)):
            phrase = f"names {whole(package)}, but the project has no plugin {mount}. Did you mean {whole(meant)}?"
            return _broken(phrase, package)
        return _unchecked(_FOREIGN, f"/{mount}")


@remembered
def finder_of(scope: Scope) -> Finder:
    return Finder(scope)
