"""The kinds of hint. Each module has its wording, and a function that finds its slips."""

from pytest_rowtether.hints.kinds import (
    copied_value,
    default_choice,
    empty_value,
    entry_without_row,
    half_set_handle,
    missed_row,
    name_mismatch,
    number_jump,
    only_zero,
    outlier,
    placeholder,
    stale_text,
    undone_edit,
    unlike_copies,
)

_MODULES = (
    copied_value,
    default_choice,
    empty_value,
    entry_without_row,
    half_set_handle,
    missed_row,
    name_mismatch,
    number_jump,
    only_zero,
    outlier,
    placeholder,
    stale_text,
    undone_edit,
    unlike_copies,
)
KINDS = [module.KIND for module in _MODULES]
