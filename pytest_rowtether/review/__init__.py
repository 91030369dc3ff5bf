"""A profile and tables in; outcomes, findings, relations and coverage out."""
