"""The built-in operators."""

from pytest_rowtether.review.operators import collections, comparisons, cycles, references, values

OPERATORS = [
    *comparisons.OPERATORS,
    *values.OPERATORS,
    *references.OPERATORS,
    *cycles.OPERATORS,
    *collections.OPERATORS,
]
