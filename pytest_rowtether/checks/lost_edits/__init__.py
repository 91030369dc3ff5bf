"""`lost-edits`: rows and cells that one side of a merge changed, and that the merge dropped."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.lost_edits.wording import NO_HISTORY

CHECK = Check(
    "lost-edits",
    "Merges keep both sides' edits",
    without_change=NO_HISTORY,
    idle="no merge lies between the baseline and the candidate",
    suffices_alone=False,
    revised_in="0.3.0",
    rank=110,
)
