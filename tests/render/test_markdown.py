import re
from dataclasses import replace
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pytest_rowtether.render.markdown import render
from pytest_rowtether.render.markdown.escaping import code
from tests.render.made_up import filled_with, renamed_axe

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LIVELY = [
    *("@team", "#123", "GH-12", "a/b#1", "deadbeef", "a1b2c3d4e5", ":smile:", "$x$", "$`x`$", "&amp;", "&#64;a"),
    *("www.example.com", "www.", "https://example.com", "a@example.com", "[a](b)", "![a](b)", "[a]: b", "[^1]"),
    *("<img src=x>", "</details>", "<!--", "*a*", "_a_", "__a__", "~~a~~", "# a", "> a", "- a", "1. a", "1)", "---"),
    *("|", "\\|", "\\", "`", "``", "```", "` `", '"', " ", "\n\n", "\r", "\t", "::error::a", "##[error]a", "\udc80"),
]
OUR_TAGS = re.compile(r"</?(br|sub|em|b)>|</details>\n|<details><summary>[\w ,:%.()·→]+</summary>\n")
# GitHub looks for these in text, after it has parsed the Markdown.
LINKED_LATER = re.compile(r"[@#$&\[\]<>`]|:\w+:|://|www\.|\w-\d|\b[0-9a-f]{7,}\b")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return renamed_axe(tmp_path_factory.mktemp("shop"))


def link(file, line):
    return f"https://host.invalid/{file}" + (f"#L{line}" if line else "")


def tokens(markdown):
    return [token for block in PARSER.parse(markdown) for token in (block, *(block.children or []))]


def outline(markdown):
    return [token.type for token in tokens(markdown) if token.type not in ("text", "code_inline")]


def headings(markdown):
    return re.findall(r"(?:^#+ |<summary>)([^<\n]+)", markdown, re.MULTILINE)


def assert_inert(words, reports):
    for lively, tame in zip(filled_with(words, *reports), filled_with("tame", *reports), strict=True):
        markdown = render(lively, link=link, title=words)
        assert outline(markdown) == outline(render(tame, link=link, title="tame"))
        assert not re.search(r"^\s*::|##\[|\r", markdown, re.MULTILINE)
        for token in tokens(markdown):
            assert token.type != "text" or not LINKED_LATER.search(token.content)
            assert not token.type.startswith("html") or OUR_TAGS.fullmatch(token.content)
            assert token.type != "link_open" or token.attrs["href"].startswith("https://host.invalid/")


@pytest.mark.parametrize("words", LIVELY, ids=ascii)
def test_text_stays_text(reports, words):
    assert_inert(words, reports)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*LIVELY, "a", "(", ")", ".", ":"]), min_size=2, max_size=5).map("".join))
def test_any_mixture_stays_text(reports, words):
    assert_inert(words, reports)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("` a\\*<", min_size=1).filter(str.strip))
def test_a_code_span_holds_exactly_its_text(words):
    [span] = PARSER.parseInline(code(words))[0].children
    assert (span.type, span.content) == ("code_inline", words)


def test_a_pipe_in_a_cell_is_shown_as_written(reports):
    spans = [token.content for token in tokens(render(filled_with("a|b\\|c", *reports)[1]))]
    assert "a|b\\|c" in spans
    assert not {"a\\|b\\\\|c", "a|b|c"} & set(spans)


def test_the_comment(reports):
    comment = render(reports[1], link=link, title="Game")
    assert headings(comment) == [
        "❌ RowTether: Do not merge · `Game`",
        "What to fix (1)",
        "Changed tables (1)",
        "Changed cells (1)",
        "Values of added rows (1)",
    ]
    assert f"\n  - [Loot › <b>chest</b>]({link('Content/Loot.csv', 2)}) `Item`\n" in comment
    assert (
        f"| [<b>bow</b>]({link('Content/Items.csv', 3)})<br><sub>Items</sub> | `Stats.Weight`: `1` → `4` |" in comment
    )


def test_only_a_built_in_check_links_to_its_page(reports):
    review, _ = reports
    findings = [replace(review.findings[0], rule_id=id, kind="x") for id in ("handles", "studio", "priced")]
    studio = replace(next(rule for rule in review.rules if rule.id == "handles"), id="studio")
    review = replace(review, findings=findings, rules=[*review.rules, studio])
    urls = [
        token.attrs["href"]
        for token in tokens(render(review, manual_url="https://host.invalid/v1"))
        if token.type == "link_open"
    ]
    assert urls == ["https://host.invalid/v1/docs/checks/handles.md"]
    assert "(see RowTether's `docs/checks/handles.md`)" in render(review)


def test_a_link_survives_an_odd_file_name(reports):
    review = replace(reports[0], findings=[replace(reports[0].findings[0], file="My Data (old)/é|.csv")])
    [url] = [token.attrs["href"] for token in tokens(render(review, link=link)) if token.type == "link_open"]
    assert unquote(url) == "https://host.invalid/My Data (old)/é|.csv#L2"


def test_a_rare_finding_is_not_folded_away_behind_common_ones(reports):
    [finding] = reports[0].findings
    findings = [*(replace(finding, row=f"r{number}") for number in range(49)), replace(finding, row="rare", kind="x")]
    comment = render(replace(reports[0], findings=findings))
    unfolded = re.sub(r"<details>.*?</details>", "", comment, flags=re.DOTALL)
    assert "49 Errors" in unfolded
    assert "r48" not in unfolded
    assert "r48" in comment
    assert "rare" in unfolded


@pytest.mark.parametrize("budget", [0, 30, 200, 700, 1500, 4000, 60_000])
def test_the_budget_is_never_exceeded(reports, budget):
    for report in filled_with("검|" * 8, *reports, copies=300):
        markdown = render(report, link=link, budget=budget)
        assert len(markdown.encode()) <= budget
        assert markdown.count("<details>") == markdown.count("</details>")
        assert budget < 700 or (markdown.startswith("### ❌") and "eft out for size" in markdown)
        assert budget < 4000 or len(markdown.encode()) > budget * 0.7


def test_no_section_starves_the_others_and_every_row_is_accounted_for(reports):
    comment = render(filled_with("row", *reports, copies=500)[1], link=link, budget=12_000)
    left_out = dict(re.findall(r"(\w[\w ]+) \((\d+)\)", comment.partition("Left out for size:**")[2]))
    for title in ("Removed rows", "Changed cells", "Changes to the profile"):
        body = re.split(r"\n####|\n<details><summary>\D", comment.partition(f"#### {title} (")[2])[0]
        shown = int(body.partition(" of 500)")[0])
        assert shown == len(re.findall(r"^(?:- |\| ).*\brow", body, re.MULTILINE)) > 0
        assert shown + int(left_out[title]) == 500
    # The other 500 are undated, and stand in an entry of their own.
    assert {"What to fix (500 of 1,000)", "Hidden by the change to the profile (500)"} <= {*headings(comment)}
