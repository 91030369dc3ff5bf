"""Installed outside the checkout, with no extras, it reviews a project through pytest."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.projects import git

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.installs


def run(*command, folder=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def wheel(tmp_path):
    assert run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT).returncode == 0
    return next((tmp_path / "dist").glob("*.whl"))


def git_url(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a Git checkout")
    return f"git+{ROOT.as_uri()}@{git(ROOT, 'rev-parse', 'HEAD')}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installation_reviews_projects(source, tmp_path, example, request):
    assert run(sys.executable, "-m", "venv", tmp_path / "env").returncode == 0
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    installed = run(scripts / "python", "-m", "pip", "install", "--no-compile", source(tmp_path))
    assert installed.returncode == 0, installed.stderr

    assert run(scripts / "pytest", "--rowtether-report=report.html", folder=example.root).returncode == 0
    assert run(scripts / "rowtether", "gate", example.root).returncode == 0
    without_extra = run(scripts / "rowtether", "mcp", example.root)
    assert (without_extra.returncode, "[mcp]" in without_extra.stderr) == (2, True)

    if os.environ.get("ROWTETHER_CORPUS"):
        reviewed = run(scripts / "pytest", folder=request.getfixturevalue("roguey").root)
        assert "FAILED rowtether.json::weapons-have-a-price" in reviewed.stdout
        assert " 1 failed, " in reviewed.stdout
