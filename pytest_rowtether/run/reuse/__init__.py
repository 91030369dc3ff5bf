"""Reuses the result of a task for as long as all that it read is the same, between runs and between two sides.

A task is a pure function of its table, the profile, and what it asks of its `Scope`. So it is given a view of the
scope that notes each question with a digest of the answer (`views.py`, `questions.py`). Its result is kept with those
notes, and stands in for the task whenever the same questions get the same answers (`store.py`).

A check needs no care. If it reaches for anything that is not a known question, its result is just not kept.
"""
