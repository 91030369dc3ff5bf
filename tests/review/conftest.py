import pytest

LETTERS = {"Pass": "P", "Fail": "F", "NotApplicable": "-", "NotEvaluable": "?"}


@pytest.fixture
def states(game):
    """Reviews the game under one rule, and gives a letter for each row's state."""

    def run(rule=None, rules=(), **more):
        game.profile(gameRules=[rule] if rule else [], rules=list(rules), **more)
        reviewed = game.workspace().review()
        rule_id = rule["id"] if rule else reviewed.review.rules[0].id
        run.findings = [finding for finding in reviewed.review.findings if finding.rule_id == rule_id]
        [outcome] = reviewed.evaluation.outcomes[rule_id]
        return "".join(LETTERS[state] for state in outcome.states().to_pylist())

    return run
