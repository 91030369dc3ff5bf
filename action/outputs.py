"""The step's outputs, and the report files that they name."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from action.plan import Plan
from action.reviews import TargetResult, worst
from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.files.output import write_whole
from pytest_rowtether.render import render_report
from pytest_rowtether.results.review import ExitCode

_VERDICTS = {
    ExitCode.CLEAN: "passed",
    ExitCode.ERRORS: "failed",
    ExitCode.USAGE: "error",
    ExitCode.NOT_CLEAN: "incomplete",
}


def verdict_outputs(results: Sequence[TargetResult], plan: Plan | None) -> dict[str, object]:
    """The outputs that hold the verdict and counts. A count that would miss a review is empty, not too low."""
    errors = [result.review.totals.errors for result in results if result.review]
    new_errors = [result.comparison.new_errors for result in results if result.comparison]
    return {
        "verdict": _VERDICTS[worst(results)],
        "exit-code": int(worst(results)),
        "errors": sum(errors) if len(errors) == len(results) else "",
        "new-errors": sum(new_errors) if len(new_errors) == len(results) else "",
        **({"mode": plan.mode, "head": plan.head, "base": plan.base or ""} if plan else {}),
    }


def write_reports(results: Sequence[TargetResult], temp: Path, manual_url: str) -> dict[str, object]:
    """Writes the JSON and HTML reports to a new folder, and returns the outputs that name them."""
    reports = [(each.title, each.report) for each in results if not isinstance(each.report, RowTetherError)]
    if not reports:
        return {}
    temp.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="rowtether-reports-", dir=temp))
    outputs: dict[str, object] = {"reports": folder}
    for format in ("json", "html"):
        paths = []
        for number, (title, report) in enumerate(reports, 1):
            name = "report" if len(results) == 1 else f"{number}-{re.sub('[^A-Za-z0-9]+', '-', title)[-80:]}"
            paths.append(folder / f"{name}.{format}")
            write_whole(paths[-1], render_report(report, format, manual_url=manual_url))
        outputs[f"{format}-report"] = "\n".join(map(str, paths))
    return outputs
