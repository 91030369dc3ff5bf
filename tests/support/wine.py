"""A pytest plugin for .ci/wine. It skips the tests that need more than Wine, or the Git built for it, has."""

import os

import pytest

os.environ["WATCHFILES_FORCE_POLLING"] = "1"  # Wine 8 does not tell of changes below a folder.

NO_HTTP, NO_ICONV, NO_SHELL = (f"the Git under Wine has no {part}" for part in ("HTTP", "iconv", "shell"))
# By how the name of a test starts.
CANNOT_RUN = {
    "test_a_converted_checkout_gives_what_its_revision_does[*.csv": NO_ICONV,
    "test_a_loss_in_a_merge_that_has_no_message_yet": NO_SHELL,
    "test_a_push_is_judged_by_its_commits": NO_SHELL,
    "test_a_revision_gives_the_encoding_that_a_checkout_does": NO_ICONV,
    "test_folders_are_made_and_no_draft_is_left": "Wine 8 fails to resolve a path of more than 260 characters",
    "test_git_does_not_get_it_for_another_remote": NO_HTTP,
    "test_git_gets_it_for_the_server_and_not_as_an_argument": NO_HTTP,
    "test_git_itself_runs_the_hook": NO_SHELL,
    "test_it_answers_each_save": "polling misses a second save within one second",
    "test_neither_an_asset_nor_a_workbook_that_is_read_is_replaced[linked": "Wine 8 makes no symbolic links",
    "test_one_command_sets_up_git": NO_SHELL,
    "test_that_fetch_has_the_token_and_is_not_green_if_it_fails": NO_HTTP,
    "test_the_checkouts_own_credentials_are_not_doubled": NO_HTTP,
    "test_git_diff_with_dump_as_the_textconv": NO_SHELL,
    "test_two_harmless_branches_cannot_merge": NO_SHELL,
}


def pytest_itemcollected(item):
    for start, reason in CANNOT_RUN.items():
        if item.name.startswith(start):
            item.add_marker(pytest.mark.skip(reason=reason))
