"""Writes a file whole or not at all."""

import os
from pathlib import Path

from pytest_rowtether.errors import UsageError


def write_whole(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which a rename would replace
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".rowtether-{os.urandom(8).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"{path} cannot be written ({error.strerror})") from None
