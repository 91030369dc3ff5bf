"""Validates two sides with dataframely, and prints how many rows datacompy finds changed in the files that differ."""

import filecmp
import sys
from pathlib import Path

import polars as pl
from datacompy import PolarsCompare
from with_dataframely import count_failures

base, head = map(Path, sys.argv[1:])
count_failures(base)
count_failures(head)
changed = 0
for new in head.glob("Content/*/*.csv"):
    old = base / new.relative_to(head)
    if not filecmp.cmp(old, new, shallow=False):
        frames = (pl.read_csv(file, infer_schema=False) for file in (old, new))
        changed += len(PolarsCompare(*frames, join_columns="---").all_mismatch())
print(changed)
