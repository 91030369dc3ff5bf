import pytest

from pytest_rowtether.facts.config import Setting, read_config

TEXT = """Orphan=1
[Shop]
; Stock=Old
Greeting = "Hello // there" // said once
+Stock=(Item="Axe", \\
    Count=2)
no setting here

[Other]
-Stock=Saw
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_settings_keep_their_section_operator_and_line(encoding, line_end):
    assert read_config(TEXT.replace("\n", line_end).encode(encoding)).settings == [
        Setting("Shop", "Greeting", "", '"Hello // there"', 4),
        Setting("Shop", "Stock", "+", '(Item="Axe",  Count=2)', 5),
        Setting("Other", "Stock", "-", "Saw", 10),
    ]


def test_a_struct_gives_its_members():
    assert read_config(TEXT.encode()).settings[1].members() == {"item": "Axe", "count": "2"}


def test_later_lines_remove_and_clear_earlier_ones():
    config = read_config(b"[S]\n+K=a\n!K=ClearArray\n+K=b\n+k=c\n+K=c\n-K=b\n+L=d\n[T]\n+K=e")
    assert [(setting.value, setting.line) for setting in config.in_effect("s", "K")] == [("c", 5)]
    assert [setting.value for setting in config.in_effect(key="k")] == ["c", "e"]
    assert [setting.value for setting in config.in_effect("S")] == ["c", "d"]
    assert [setting.value for setting in config.in_effect()] == ["c", "d", "e"]


def test_a_plain_line_replaces_the_last_value_unless_the_file_is_read_whole():
    config = read_config(b"[S]\nK=a\nK=b\n+K=c\nL=d")
    assert [setting.value for setting in config.in_effect()] == ["b", "c", "d"]
    assert [setting.value for setting in config.with_lines_adding_up().in_effect()] == ["a", "b", "c", "d"]


def test_what_follows_a_struct_is_ignored():
    [setting] = read_config(b'[S]\n+K=(A="x)",B=(1)) ; why (old)').settings
    assert setting.members() == {"a": "x)", "b": "(1)"}
