"""The built-in operators, in the order that users see them listed."""

from pytest_rowtether.operators import assets, collections, cycles, equality, ordering, references, usage, values

OPERATORS = [
    *equality.OPERATORS,
    *ordering.OPERATORS,
    equality.ONE_OF,
    *values.OPERATORS,
    *assets.OPERATORS,
    *references.OPERATORS,
    *usage.OPERATORS,
    *cycles.OPERATORS,
    *collections.OPERATORS,
]
