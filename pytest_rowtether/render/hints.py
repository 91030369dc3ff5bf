"""The words around a hint that every report for people shares."""

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.results.comparison import Hint

TITLE = "Worth a look"


def offered_rule(hint: Hint) -> str:
    """The game rule that would enforce the broken habit, in brief: `Icon present`. Empty if there is none."""
    if hint.rule is None:
        return ""
    checks = [str(Expression.model_validate(check)) for check in hint.rule.get("checks", ())]
    return " and ".join(checks) or f"requiredRows: {hint.rule['requiredRows']}"
