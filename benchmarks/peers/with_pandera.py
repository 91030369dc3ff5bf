"""Prints the failures of each rule, counted by pandera."""

import json
import sys
from collections import Counter
from pathlib import Path

import pandera.polars as pandera
from frames import tables

counts = Counter()
for frame, expressions in tables(Path(sys.argv[1])):
    checks = [
        pandera.Check(lambda data, e=holds: data.lazyframe.select(e), error=name) for name, holds in expressions.items()
    ]
    try:
        pandera.DataFrameSchema({"Key": pandera.Column(str, checks)}).validate(frame, lazy=True)
    except pandera.errors.SchemaErrors as errors:
        counts.update(errors.failure_cases["check"])
print(json.dumps(counts))
