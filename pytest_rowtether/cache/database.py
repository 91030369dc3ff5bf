"""Pages of bytes by name, in SQLite in the user's cache folder. A page is only found by the program that wrote it."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

from xxhash import xxh3_64_digest, xxh3_128_digest

from pytest_rowtether import limits
from pytest_rowtether.cache.program import program_id

if TYPE_CHECKING:
    import sqlite3

FILE_NAME = "cache-2.sqlite"
_MOST_BYTES = 256 * limits.MIB
_WAIT_SECONDS = 1
_REST_SECONDS = 10
"""A cache that another run keeps locked is left alone for so long, so that each page does not wait in turn."""
_DAY_SECONDS = 24 * 60 * 60
_SET_UP = """PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA trusted_schema = OFF;
    CREATE TABLE IF NOT EXISTS pages (name BLOB PRIMARY KEY, day INTEGER, checksum BLOB, data BLOB)"""
"""The checksums catch what a crash leaves."""
_SIZE = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_ROW_BYTES = 80
"""What SQLite needs for a page besides its data."""
_EVICT = f"""WITH newest AS (
    SELECT rowid AS id, sum({_ROW_BYTES} + length(data)) OVER (ORDER BY day DESC, rowid DESC) AS bytes FROM pages
) DELETE FROM pages WHERE rowid IN (SELECT id FROM newest WHERE bytes > (SELECT max(bytes) FROM newest) / 2)"""


def is_on() -> bool:
    return os.environ.get("ROWTETHER_NO_CACHE", "") in ("", "0")


def read_pages(names: Iterable[str]) -> dict[str, bytes]:
    """What was written under each of the names, where it is still there and intact."""
    found, today = {}, _today()
    with suppress(_Unusable), _connection.transaction() as database:
        stale = []
        for name in names:
            key = _key(name)
            query = "SELECT day, checksum, CAST(data AS BLOB) FROM pages WHERE name = ?"
            for day, checksum, data in database.execute(query, [key]):
                if data and checksum == _checksum(key, data):
                    found[name] = data
                    stale += [(today, key)] if day != today else []
        if stale:
            database.executemany("UPDATE pages SET day = ? WHERE name = ?", stale)
    return found


def write_pages(pages: Iterable[tuple[str, bytes]] | Mapping[str, bytes]) -> None:
    """Replaces the data under each name. Past the size limit, the half that has gone unused longest is dropped."""
    with suppress(_Unusable), _connection.transaction() as database:
        today, unmeasured = _today(), _MOST_BYTES
        for name, data in pages.items() if isinstance(pages, Mapping) else pages:
            if len(data) > _MOST_BYTES // 16:
                continue
            if unmeasured > _MOST_BYTES // 32:
                unmeasured = 0
                if database.execute(_SIZE).fetchone()[0] > _MOST_BYTES * 7 // 8:
                    database.execute(_EVICT)
            key, unmeasured = _key(name), unmeasured + _ROW_BYTES + len(data)
            database.execute("REPLACE INTO pages VALUES (?, ?, ?, ?)", (key, today, _checksum(key, data), data))


class _Unusable(Exception):
    pass


class _Connection:
    """Stays open from one transaction to the next, for as long as the cache is the same file."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open: tuple[sqlite3.Connection, str, int] | None = None
        self._busy: tuple[str, float] = "", 0
        if sys.platform != "win32":  # SQLite does not allow a connection to be carried across a fork.
            os.register_at_fork(before=self.close)

    @contextmanager
    def transaction(self) -> Iterator["sqlite3.Connection"]:
        if not is_on():
            raise _Unusable
        try:
            import sqlite3
        except ImportError:  # Python can be built without it.
            raise _Unusable from None

        file = os.path.join(os.environ.get("ROWTETHER_CACHE_DIR") or _usual_folder(), FILE_NAME)
        with self._lock:
            if self._busy[0] == file and time.monotonic() < self._busy[1]:
                raise _Unusable
            try:
                with self._to(file) as database:
                    yield database
            except (sqlite3.Error, OSError, UnicodeError, MemoryError) as error:
                self.close()
                cause = getattr(error, "sqlite_errorname", "")
                if cause.startswith("SQLITE_BUSY"):
                    self._busy = file, time.monotonic() + _REST_SECONDS
                elif cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                    with suppress(OSError):
                        os.unlink(file)  # so that the next write starts afresh
                raise _Unusable from None

    def _to(self, file: str) -> "sqlite3.Connection":
        import sqlite3

        with suppress(OSError):
            if self._open and self._open[1:] == (file, os.stat(file).st_ino):
                return self._open[0]
        self.close()
        os.makedirs(os.path.dirname(file), exist_ok=True)
        database = sqlite3.connect(file, timeout=_WAIT_SECONDS, check_same_thread=False)
        self._open = database, file, os.stat(file).st_ino
        database.executescript(_SET_UP)
        return database

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[0].close()
            self._open = None


_connection = _Connection()


@cache
def _usual_folder() -> str:
    from platformdirs import user_cache_dir

    return user_cache_dir("rowtether", appauthor=False)


def _key(name: str) -> bytes:
    return xxh3_128_digest(program_id() + name.encode(errors="surrogatepass"))


def _checksum(key: bytes, data: bytes) -> bytes:
    return xxh3_64_digest(key + xxh3_128_digest(data))


def _today() -> int:
    return int(time.time()) // _DAY_SECONDS
