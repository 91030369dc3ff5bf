"""action.yml, its pinned versions, and the workflows of this repository and of the manual."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from action import install
from action.settings import Settings
from tests.action.hub import TOKEN
from tests.action.workflow import ITEMS, Workflow, read_outputs
from tests.support.projects import git

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
MANUAL = (ROOT / "docs/action.md").read_text(encoding="utf-8")
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}


def expand(text, context):
    """Expressions of the forms that action.yml uses: names and strings, joined by `||`."""

    def value(found):
        terms = (term.strip() for term in found[1].split("||"))
        return next(filter(None, (term[1:-1] if term[0] == "'" else context.get(term, "") for term in terms)), "")

    return re.sub(r"\$\{\{(.*?)\}\}", value, text)


def run_steps(flow, job, **inputs):
    """Runs the composite action as the runner does. Returns the last step and the action's outputs."""
    variables = flow.variables() | {"GITHUB_ACTION_PATH": str(ROOT)}
    temp, windows = Path(variables["RUNNER_TEMP"]), sys.platform == "win32"
    context = {"github.token": TOKEN, "runner.temp": str(temp)}
    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, expand(declared["default"], context))
    for name, step in STEPS.items():
        if {"runner.os == 'Windows'": windows, "runner.os != 'Windows'": not windows}[step["if"]]:
            script = temp / f"{name}.{step['shell']}"
            script.write_text(step["run"])
            (temp / "output").write_text("")
            done = subprocess.run(
                [*{"sh": ["sh", "-e"], "cmd": ["cmd", "/D", "/C", "call"]}[step["shell"]], script],
                cwd=expand(step.get("working-directory", str(flow.workspace)), context),
                env=os.environ | job | variables | {key: expand(value, context) for key, value in step["env"].items()},
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            context |= {f"steps.{name}.outputs.{key}": value for key, value in read_outputs(temp / "output").items()}
            assert not (name.startswith("install") and done.returncode), done.stderr
    outputs = {name: expand(declared["value"], context) for name, declared in ACTION["outputs"].items()}
    return flow.finish(done.returncode, done.stdout + done.stderr, variables), outputs


def test_the_steps_install_and_run_with_no_code_from_the_checkout(example, hub, tmp_path):
    example.commit()
    example.write("Content/Data/DT_Items.csv", (example.root / "candidates/DT_Items.csv").read_bytes())
    ran = tmp_path / "ran"
    for module in ("action/__init__", "conftest", "hatchling/__init__", "pip", "sitecustomize", "venv", "yaml"):
        example.write(f"{module}.py", f"open({str(ran)!r}, 'a').write(__name__)")
    flow = Workflow(example, hub, tmp_path)
    flow.open_pull()
    step, outputs = run_steps(
        flow, {"PYTHONPATH": str(flow.clone), "PYTHONIOENCODING": "cp1252"}, python=sys.executable
    )
    assert (step.code, outputs["new-errors"]) == (1, "8")
    assert outputs == step.outputs
    assert all(outputs.values())
    assert "lantern_oil" in hub.comment
    assert "lamp_oil" in Path(outputs["html-report"]).read_text(encoding="utf-8")
    assert not ran.exists()


def test_the_command_needs_only_three_inputs(broken, tmp_path):
    variables = broken.variables() | {"INPUT_PATH": ".", "INPUT_GITHUB_TOKEN": TOKEN, "INPUT_MODE": "auto"}
    command = [sys.executable, "-P", "-m", "action"]
    done = subprocess.run(command, cwd=broken.clone, env=os.environ | variables, capture_output=True, check=False)
    step = broken.finish(done.returncode, (done.stdout + done.stderr).decode(), variables)
    assert (step.code, step.report["tables"][0]["file"]) == (1, ITEMS)


def test_inputs_agree_with_the_settings_and_the_manual():
    variables = {f"INPUT_{name.upper().replace('-', '_')}": name for name in ACTION["inputs"] if name != "python"}
    assert variables.keys() == {field.alias for field in Settings.model_fields.values() if "INPUT_" in field.alias}
    for step in (STEPS["posix"], STEPS["windows"]):
        assert {key: f"${{{{ inputs.{name} }}}}" for key, name in variables.items()}.items() <= step["env"].items()
    defaults = {key: expand(ACTION["inputs"][name]["default"], {}) for key, name in variables.items()}
    assert Settings.read(defaults) == Settings.read({})
    assert all(f"`{name}`" in MANUAL for name in (*ACTION["inputs"], *ACTION["outputs"]))


@pytest.mark.parametrize(("platform", "system"), [("linux", "Linux"), ("darwin", "Darwin"), ("win32", "Windows")])
def test_everything_needed_is_pinned(platform, system):
    lines = (ROOT / "action/requirements.txt").read_text().splitlines()
    pins = dict(re.fullmatch(r"([a-z0-9-]+)==([\d.]+)", line).groups() for line in lines if line[:1] not in "#")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needed = [*map(Requirement, project["project"]["dependencies"] + project["build-system"]["requires"])]
    for requirement in needed:
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": platform, "platform_system": system}):
            pinned = pins[canonicalize_name(requirement.name)]
            assert pinned in requirement.specifier, requirement
            # What another version needs says nothing about the pinned one.
            with suppress(PackageNotFoundError):
                if version(requirement.name) == pinned:
                    needed += map(Requirement, requires(requirement.name) or [])


def test_an_old_python_hands_over_to_the_tool_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "sys", SimpleNamespace(version_info=(3, 10)))
    monkeypatch.setenv("RUNNER_TOOL_CACHE", str(tmp_path))
    with pytest.raises(SystemExit, match="setup-python"):
        install.find_python()
    for release in ("3.9.1", "3.12.4", "3.14.0"):
        (tmp_path / "Python" / release / "x64/bin").mkdir(parents=True)
        for program in ("bin/python3", "python.exe"):
            (tmp_path / "Python" / release / "x64" / program).touch()
    assert "3.12.4" in install.find_python()


@pytest.fixture
def workflows(tmp_path):
    """A repository with our workflows and the manual's, where `uses` names the Action as given."""

    def write(uses):
        shutil.copytree(ROOT / ".github", tmp_path / ".github")
        shutil.copy(ROOT / "action.yml", tmp_path)
        git(tmp_path, "init", "-q")
        examples = re.findall(r"```yaml\n(name: .*?)```", MANUAL, re.DOTALL)
        assert len(examples) == 5
        for number, example in enumerate(examples):
            text = example.replace("OWNER/pytest-rowtether@REF", uses)
            (tmp_path / f".github/workflows/manual-{number}.yml").write_text(text, encoding="utf-8")
        return tmp_path

    return write


@pytest.mark.parametrize(
    ("command", "uses"),
    [
        (["actionlint"], "./"),
        (["zizmor", "--offline", "--strict-collection", "."], f"studio/pytest-rowtether@{'1' * 40}"),
    ],
    ids=["actionlint", "zizmor"],
)
def test_linters_pass(workflows, command, uses):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on the PATH")
    done = subprocess.run(command, cwd=workflows(uses), capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
