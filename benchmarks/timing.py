"""Times whole processes, in turn, so that each meets the same conditions. Needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

ROWTETHER = str(Path(sys.executable).with_name("rowtether"))
IN_CPU_TIME = bool(os.environ.get("BENCHMARK_CPU_TIME"))
"""For a machine that is busy with other work. It counts every core, and so hides what is gained by using several."""
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Command(NamedTuple):
    arguments: Sequence[str | Path]
    exit_codes: tuple[int, ...] = (0,)
    folder: Path | None = None
    environment: Mapping[str, str] | None = None


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    stdout: IO[bytes]
    """Left on disk, since a child's peak memory is never reported as less than this process's."""

    @property
    def output(self) -> bytes:
        self.stdout.seek(0)
        return self.stdout.read()

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def run_once(command: Command) -> Timing:
    output = tempfile.TemporaryFile()  # noqa: SIM115
    start = time.perf_counter()
    environment = {**os.environ, **(command.environment or {})}
    process = subprocess.Popen(command.arguments, stdout=output, cwd=command.folder, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime if IN_CPU_TIME else time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in command.exit_codes:
        sys.exit(f"{command.arguments} exited with {process.returncode}")
    return Timing(seconds, usage.ru_maxrss * _BYTES_PER_RSS_UNIT / 2**20, output)


def side_by_side(commands: Mapping[str, Command], runs: int) -> dict[str, Timing]:
    """The median of each, after one round that warms the caches."""
    latest: dict[str, Timing] = {}
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, command in commands.items():
            latest[name] = run_once(command)
            seconds[name].append(latest[name].seconds)
    return {name: timing._replace(seconds=statistics.median(seconds[name][1:])) for name, timing in latest.items()}
