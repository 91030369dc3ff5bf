"""A hint shows in the comment, and nowhere that would fail or mark the change."""

from tests.action.workflow import ITEMS


def test_a_hint_is_in_the_comment_and_makes_no_annotation(flow, game, hub):
    game.edit(ITEMS, "bow,7", "bow,9999")
    flow.open_pull()
    step = flow.run()
    assert (step.code, step.outputs["verdict"]) == (0, "passed")
    assert [step.annotations(level) for level in ("error", "warning", "notice")] == [[], [], []]
    assert "👀 RowTether: OK to merge, but take a look" in hub.comment
    assert (
        hub.comment.index("Worth a look")
        < hub.comment.index("Price went from 7 to 9999")
        < hub.comment.index("Changed")
    )
    assert f"{ITEMS}?plain=1#L3" in hub.comment
