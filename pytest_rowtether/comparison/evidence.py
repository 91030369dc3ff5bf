"""Reads the results of a project's own tests from a JUnit file, or from the index.json of Unreal's test runner."""

import re
from pathlib import Path
from typing import Literal, TypeVar

import webencodings
from junitparser import Attr, Element, Error, JUnitXml, JUnitXmlError, TestCase
from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.results.comparison import TestEvidence

_NOT_RUN = ("notrun", "disabled", "skipped")

Child = TypeVar("Child", bound=Element)


class _Suite(Element):
    """A suite with its totals as written. junitparser's own suite recounts them all if one is absent."""

    _tag = "testsuite"
    failures = Attr("failures")
    errors = Attr("errors")

    @property
    def reports_failure(self) -> bool:
        """Whether the suite itself reports a failure, as one that crashed may without naming a test."""
        totals = f"{self.failures} {self.errors}"
        return bool(re.search("[1-9]", totals)) or bool(_children(self, Error))


class _Case(TestCase):
    status = Attr("status")
    """GoogleTest and CTest mark a test that did not run with this alone."""


def _children(parent: Element, kind: type[Child]) -> list[Child]:
    return list(parent.iterchildren(kind))  # type: ignore[no-untyped-call]


class _EngineObject(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _with_small_initials(cls, given: object) -> object:
        """The editor writes `fullTestPath`, and some versions of Gauntlet `FullTestPath`."""
        return {key[:1].lower() + key[1:]: value for key, value in given.items()} if isinstance(given, dict) else given


class _EngineTest(_EngineObject):
    name: str = Field(validation_alias=AliasChoices("fullTestPath", "testDisplayName"))
    state: Literal["Success", "Fail", "InProcess", "NotRun", "Skipped", "NotEnoughParticipants"]
    """Unreal's EAutomationState. The last is Unreal 4's."""


class _EngineReport(_EngineObject):
    """Unreal's FAutomatedTestPassResults."""

    tests: list[_EngineTest]
    failed: int = 0
    in_process: int = Field(0, alias="inProcess")
    not_run: int = Field(0, alias="notRun")


def read_results(path: Path, label: str) -> TestEvidence:
    """Reads a file of test results. Its content tells the two formats apart, whatever it is called."""
    try:
        limits.check_file_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read ({error.strerror})") from None
    except Unavailable:
        raise UsageError(f"{path} is larger than the limit of 1 GiB") from None
    text, _ = webencodings.decode(data, webencodings.UTF8)  # Unreal writes a byte order mark.
    try:
        return _from_engine(text, label) if text.lstrip().startswith("{") else _from_junit(data, label)
    except ValidationError as error:
        detail = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, detail["loc"])), detail["msg"])))
        raise UsageError(f"{path} is not the index.json of Unreal's test runner: {cause}") from None
    except (JUnitXmlError, SyntaxError, ValueError, LookupError) as error:
        raise UsageError(f"{path} is not a JUnit XML file: {error}") from None


def _from_engine(text: str, label: str) -> TestEvidence:
    """Counts the tests. One still InProcess crashed the run, and counts as failed, as it does in the engine."""
    report = _EngineReport.model_validate_json(text)
    failures = [test.name for test in report.tests if test.state in ("Fail", "InProcess")]
    passed = sum(test.state == "Success" for test in report.tests)
    failed = max(len(failures), report.failed + report.in_process)
    skipped = max(len(report.tests) - passed - len(failures), report.not_run)
    return TestEvidence(label, passed, failed, skipped, failures)


def _from_junit(data: bytes, label: str) -> TestEvidence:
    suites: list[_Suite] = [_Suite.fromelem(JUnitXml.fromstring(data))]  # type: ignore[no-untyped-call]
    for suite in suites:  # It grows, so suites within suites are reached at any depth.
        suites += _children(suite, _Suite)
    passed, skipped, failures = 0, 0, []
    for case in (case for suite in suites for case in _children(suite, _Case)):
        if case.is_failure or case.is_error:
            failures.append(".".join(filter(None, (case.classname, case.name))))
        elif case.is_skipped or case.status in _NOT_RUN:
            skipped += 1
        else:
            passed += 1
    crashed = any(suite.reports_failure for suite in suites)
    return TestEvidence(label, passed, len(failures) or int(crashed), skipped, failures)
