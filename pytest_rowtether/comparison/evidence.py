"""Reads the results of a project's own tests from a JUnit file."""

import re
from pathlib import Path
from typing import TypeVar

from junitparser import Attr, Element, Error, JUnitXml, JUnitXmlError, TestCase

from pytest_rowtether import limits
from pytest_rowtether.comparison.results import TestEvidence
from pytest_rowtether.errors import Unavailable, UsageError

_NOT_RUN = ("notrun", "disabled", "skipped")

Child = TypeVar("Child", bound=Element)


class _Suite(Element):
    """Its totals as written. junitparser's own suite recounts them all if one is absent."""

    _tag = "testsuite"
    failures = Attr("failures")
    errors = Attr("errors")

    @property
    def reports_failure(self) -> bool:
        """A suite that crashed may say so without naming a test."""
        totals = f"{self.failures} {self.errors}"
        return bool(re.search("[1-9]", totals)) or bool(_children(self, Error))


class _Case(TestCase):
    status = Attr("status")
    """GoogleTest and CTest mark a test that did not run with this alone."""


def _children(parent: Element, kind: type[Child]) -> list[Child]:
    return list(parent.iterchildren(kind))  # type: ignore[no-untyped-call]


def read_junit(path: Path, label: str) -> TestEvidence:
    suites: list[_Suite] = [_Suite.fromelem(_parse(path))]  # type: ignore[no-untyped-call]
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


def _parse(path: Path) -> JUnitXml:
    try:
        limits.check_file_size(path.stat().st_size)
        return JUnitXml.fromstring(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path} cannot be read ({error.strerror})") from None
    except Unavailable:
        raise UsageError(f"{path} is larger than the limit of 1 GiB") from None
    except (JUnitXmlError, SyntaxError, ValueError, LookupError) as error:
        raise UsageError(f"{path} is not a JUnit XML file: {error}") from None
