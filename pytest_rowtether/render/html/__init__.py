"""One self-contained page. The verdict, rules and picture are markup; the long lists are data that a script pages."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_rowtether import __version__
from pytest_rowtether.render import coverage, hints, wording
from pytest_rowtether.render.changes import alerts, describe, named_changes
from pytest_rowtether.render.entries import POSSIBLE_USES
from pytest_rowtether.render.html.packing import prose
from pytest_rowtether.render.html.page import ReportPage
from pytest_rowtether.render.inert import visible
from pytest_rowtether.render.weakening import rule_label
from pytest_rowtether.results.comparison import Report
from pytest_rowtether.spelling import count_of, listing


def render(report: Report, manual_url: str = "") -> str:
    """`manual_url` is where RowTether's own files are shown. With it, findings link to the manual."""
    return _environment().get_template("report.html").render(page=ReportPage(report, manual_url), report=report)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    style = _static("report.css")
    script = _static("elements.js", "address.js", "listing.js", "diagram.js", "findings.js", "changes.js", "report.js")
    environment.filters.update(count_of=count_of, listing=listing, number="{:,}".format, percent="{:g}%".format)
    environment.filters.update(prose=prose, rule_label=rule_label)
    environment.filters.update(alerts=alerts, describe=describe, named_changes=named_changes)
    environment.globals.update(
        possible_uses=POSSIBLE_USES,
        coverage=coverage,
        hints=hints,
        wording=wording,
        version=__version__,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
    )
    return environment


def _shown(value: object) -> object:
    """Applied to all that a template prints, before it is escaped."""
    if isinstance(value, float):
        return round(value, 1)
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _static(*names: str) -> Markup:
    return Markup("\n".join((files(__name__) / "static" / name).read_text(encoding="utf-8") for name in names))


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
