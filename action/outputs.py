"""The step's outputs, and the report files that they name."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from action.outcomes import Outcome, worst
from action.plan import Plan
from pytest_rowtether.errors import RowTetherError
from pytest_rowtether.files.output import write_whole
from pytest_rowtether.render import render_report
from pytest_rowtether.review.results import ExitCode

_VERDICTS = {
    ExitCode.CLEAN: "passed",
    ExitCode.ERRORS: "failed",
    ExitCode.USAGE: "error",
    ExitCode.NOT_CLEAN: "incomplete",
}


def verdict_outputs(outcomes: Sequence[Outcome], plan: Plan | None) -> dict[str, object]:
    """None holds text from the repository. A count that leaves a review out is empty, so it is not taken for zero."""
    errors = [outcome.review.totals.errors for outcome in outcomes if outcome.review]
    new_errors = [outcome.comparison.new_errors for outcome in outcomes if outcome.comparison]
    return {
        "verdict": _VERDICTS[worst(outcomes)],
        "exit-code": int(worst(outcomes)),
        "errors": sum(errors) if len(errors) == len(outcomes) else "",
        "new-errors": sum(new_errors) if len(new_errors) == len(outcomes) else "",
        **({"mode": plan.mode, "head": plan.head, "base": plan.base or ""} if plan else {}),
    }


def write_reports(outcomes: Sequence[Outcome], temp: Path) -> dict[str, object]:
    """Each use of the Action in a job gets a folder of its own."""
    reports = [(each.title, each.result) for each in outcomes if not isinstance(each.result, RowTetherError)]
    if not reports:
        return {}
    temp.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="rowtether-reports-", dir=temp))
    outputs: dict[str, object] = {"reports": folder}
    for format in ("json", "html"):
        paths = []
        for number, (title, report) in enumerate(reports, 1):
            name = "report" if len(outcomes) == 1 else f"{number}-{re.sub('[^A-Za-z0-9]+', '-', title)[-80:]}"
            paths.append(folder / f"{name}.{format}")
            write_whole(paths[-1], render_report(report, format))
        outputs[f"{format}-report"] = "\n".join(map(str, paths))
    return outputs
