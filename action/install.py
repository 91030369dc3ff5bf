"""Installs the Action into an environment of its own, and sets the step's output `python`.

The runner's Python runs this file as a script. That may be older than the Action needs, so the syntax here is 3.8's.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
OLDEST = (3, 11)


def find_python() -> str:
    """This one if it will do, or else the oldest that will in the runner's tool cache, as it surely has wheels."""
    if sys.version_info >= OLDEST:
        return sys.executable
    cache = Path(os.environ.get("RUNNER_TOOL_CACHE") or os.environ["RUNNER_TEMP"], "Python")
    program = "python.exe" if os.name == "nt" else "bin/python3"
    for minor in range(OLDEST[1], 30):
        for python in sorted(cache.glob(f"3.{minor}.*/*/{program}")):
            return str(python)
    raise SystemExit(
        "::error::RowTether needs Python 3.11 or later. Run actions/setup-python, or set the input python."
    )


def install(folder: Path, python: Path) -> None:
    pip = [str(python), "-I", "-m", "pip", "--disable-pip-version-check", "--no-input", "install", "--quiet"]
    pip += ["--no-user", "--no-deps", "--no-compile"]
    steps = {
        "make a virtual environment": [find_python(), "-I", "-m", "venv", "--clear", str(folder)],
        "install its dependencies": [*pip, "--only-binary=:all:", "-r", str(SOURCE / "action" / "requirements.txt")],
        "install itself": [*pip, "--no-index", "--no-build-isolation", str(SOURCE)],
    }
    # The job's settings could lead Python into the checkout, or pip out of the environment.
    unwanted = ("PYTHON", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_CONSTRAINT", "PIP_REQUIRE")
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith(unwanted)}
    for purpose, command in steps.items():
        if subprocess.run(command, cwd=folder.parent, env=environment, check=False).returncode:
            raise SystemExit(f"::error::RowTether could not {purpose}. The log has the cause.")


def main() -> None:
    """A job that uses the Action twice installs it once."""
    folder = Path(os.environ["RUNNER_TEMP"], f"rowtether-env-{hashlib.sha256(bytes(SOURCE)).hexdigest()[:12]}")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    finished = folder / "finished"
    if not finished.exists():
        install(folder, python)
        finished.touch()
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8", newline="\n") as outputs:
        outputs.write(f"python={python}\n")


if __name__ == "__main__":
    main()
