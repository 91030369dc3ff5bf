"""Writes files whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.names import is_profile_name

_ENGINE_SUFFIXES = (".uasset", ".umap", ".uproject", ".uplugin")


def write_report(path: Path, data: bytes, inputs: Iterable[str] = ()) -> None:
    """Writes a report, unless that would replace a project's file. `inputs` are the files that were reviewed."""
    target = path.resolve()
    if is_profile_name(path.name) or path.suffix.lower() in _ENGINE_SUFFIXES:
        raise UsageError(f"{path} is the name of a profile or an asset; give the report another")
    in_content = any(folder.name == "Content" and any(folder.parent.glob("*.up*")) for folder in target.parents)
    reviewed = any(target.as_posix().lower().endswith("/" + file.lower().lstrip("./")) for file in inputs)
    if target.is_file() and (in_content or reviewed):
        raise UsageError(f"{path} is a file of the project; write the report elsewhere")
    write_whole(path, data)


def write_whole(path: Path, data: bytes) -> None:
    with _named_on_failure(path), ExitStack() as drafts:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which a rename would replace
            path.write_bytes(data)
        else:
            _draft(path.resolve(), data, drafts).replace(path.resolve())


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Writes all of the files or, after a failure, leaves all as they were. Missing folders are made.

    No file is touched until every new one is on disk. If the process is killed while they are being swapped in, each
    file is whole, and each old one is still beside it, as `.rowtether-*.NAME.old`.
    """
    _check_writable(contents)
    with ExitStack() as drafts:
        swaps = []
        for path, data in contents.items():
            with _named_on_failure(path):
                target = path.resolve()
                swaps.append((path, target, _draft(target, data, drafts, durable=True), _backup(target, drafts)))
        with ExitStack() as undo:
            for path, target, draft, backup in swaps:
                undo.callback(_restore, target, draft, backup, drafts)
                with _named_on_failure(path):
                    draft.replace(target)
            undo.pop_all()


def check_stay_inside(folder: Path, files: Iterable[Path]) -> None:
    """The user named only the folder, so a link in it must not lead a write to some other file."""
    for file in files:
        if any(step.is_symlink() for step in (file, *file.parents) if folder in step.parents):
            raise UsageError(f"Nothing was written: a link leads {file} elsewhere. Name another folder")


def _check_writable(paths: Iterable[Path]) -> None:
    read_only = []
    for path in paths:
        with _named_on_failure(path):
            if path.resolve().suffix.lower() in _ENGINE_SUFFIXES:
                raise UsageError(f"{path} is the name of an asset, which only the editor may write")
            if path.exists() and not path.is_file():
                raise UsageError(f"{path} cannot be written (it is no file)")
            if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
                read_only.append(f"\n  {path}")
    if read_only:
        raise UsageError(f"Nothing was written. Check out these read-only files first:{''.join(read_only)}")


def _draft(target: Path, data: bytes, cleanup: ExitStack, *, durable: bool = False) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(target, "tmp", cleanup)
    with draft.open("wb") as stream:
        stream.write(data)
        if durable:
            stream.flush()
            os.fsync(stream.fileno())
    if target.exists():
        draft.chmod(target.stat().st_mode)
    return draft


def _backup(target: Path, cleanup: ExitStack) -> Path | None:
    if not target.exists():
        return None
    return Path(shutil.copy2(target, _beside(target, f"{target.name[-50:]}.old", cleanup)))


def _beside(target: Path, ending: str, cleanup: ExitStack) -> Path:
    file = target.with_name(f".rowtether-{os.urandom(8).hex()}.{ending}")
    cleanup.callback(file.unlink, missing_ok=True)
    return file


def _restore(target: Path, draft: Path, backup: Path | None, cleanup: ExitStack) -> None:
    if draft.exists():  # It was never swapped in.
        return
    try:
        if backup:
            backup.replace(target)
        else:
            target.unlink()
    except OSError as error:
        cleanup.pop_all()
        remedy = f"its old version is {backup}" if backup else "delete it"
        raise UsageError(f"{target} was written, and could not be put back ({error.strerror}); {remedy}") from None


@contextmanager
def _named_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"{path} cannot be written ({error.strerror})") from None
