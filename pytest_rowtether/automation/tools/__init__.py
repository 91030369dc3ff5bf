"""Every tool, in the order of the reference."""

from pytest_rowtether.automation.tools import comparing, configuration, evidence, reviews, skills, tables

WORKSPACE_TOOLS = (
    configuration.get_connection,
    tables.list_tables,
    tables.inspect_table,
    tables.query_rows,
    configuration.get_configuration,
    configuration.validate_profile,
    reviews.start_review,
    reviews.list_reviews,
    reviews.get_review_status,
    reviews.cancel_review,
    evidence.get_results,
    evidence.get_relationships,
    evidence.explain_finding,
    evidence.analyze_impact,
    comparing.compare_reviews,
    configuration.propose_profile,
    comparing.preview_csv,
)
SKILL_TOOLS = (skills.list_skills, skills.get_skills)
TOOLS = (*WORKSPACE_TOOLS, *SKILL_TOOLS)
