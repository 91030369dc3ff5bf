"""Tools about the project and its profile."""

from functools import partial
from typing import Annotated

from pydantic import Field

from pytest_rowtether import __version__, limits
from pytest_rowtether.automation import bounds, jobs
from pytest_rowtether.automation.arguments import GivenProfile
from pytest_rowtether.automation.codes import OutcomeCode, ToolError
from pytest_rowtether.automation.declaration import CURRENT, tool
from pytest_rowtether.automation.envelope import MESSAGE_BYTES, Json, Reply, as_json, encode
from pytest_rowtether.automation.proposals.store import MOST_WAITING, Proposal
from pytest_rowtether.automation.service import Service, as_written, configuration_fingerprint
from pytest_rowtether.comparison.profiles import property_changes
from pytest_rowtether.errors import ProfileError
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.project.loader import digest
from pytest_rowtether.run.summary import profile_fingerprint
from pytest_rowtether.validation import Validation, validate

_ID_DIGITS = 8
_MOST_CHANGES = 500


@tool(
    "GetConnection",
    "connection",
    CURRENT,
    returns="`projectName`, `projectPath`, `profileFile`, `version`, `pendingProposals` and `capabilities`, which "
    "lists the operators, checks and limits.",
    codes=(OutcomeCode.PROJECT_UNAVAILABLE,),
)
def get_connection(service: Service) -> Reply:
    """Identify the project, versions, limits and waiting proposals. Call first, to confirm the project."""
    fingerprint = service.fingerprint()
    warnings = [] if fingerprint else ["The saved profile is not valid. GetConfiguration says why."]
    descriptors = sorted(service.project.glob("*.uproject")) or sorted(service.project.glob("*.uplugin"))
    data = {
        "projectName": descriptors[0].stem if descriptors else service.project.name,
        "projectPath": str(service.project),
        "profileFile": service.site().profile_file,
        "version": __version__,
        "capabilities": {
            "schemaVersions": [1, 2],
            "operators": list(service.extensions.operators),
            "checks": {check.id: check.name for check in service.extensions.checks.values()},
            "tableFormats": [".uasset", *service.extensions.formats],
            "retainedJobs": jobs.RETAINED,
            "lifetimeSeconds": jobs.LIFETIME_SECONDS,
            "reviewSeconds": jobs.RUNNING_SECONDS,
            "proposals": MOST_WAITING,
            "messageBytes": MESSAGE_BYTES,
            "profileBytes": limits.PROFILE_BYTES,
        },
        "pendingProposals": [proposal.heading(fingerprint) for proposal in service.proposals.waiting()],
    }
    steps = ["You can find tables with ListTables, and read the saved rules with GetConfiguration."]
    return Reply(data, {}, steps, warnings)


@tool(
    "GetConfiguration",
    "configuration",
    CURRENT,
    returns="`profile`, `hasSavedProfile`, `profileFile`, `profileFingerprint` and `configurationFingerprint`.",
    refs=("expectedConfigurationFingerprint",),
    codes=(OutcomeCode.PROJECT_UNAVAILABLE, OutcomeCode.PROFILE_INVALID),
)
def get_configuration(service: Service) -> Reply:
    """Read the saved profile, and the fingerprint that ProposeProfile needs. Both are given even if none is saved."""
    workspace = service.saved()
    saved, fingerprint = workspace.document is not None, configuration_fingerprint(workspace)
    data = {
        "profile": as_written(workspace.profile),
        "hasSavedProfile": saved,
        "profileFile": workspace.site.profile_file,
        "profileFingerprint": profile_fingerprint(workspace.profile),
        "configurationFingerprint": fingerprint,
    }
    steps = ["You can review the data with StartReview.", "You can try an edited copy with ValidateProfile."]
    warnings = [] if saved else ["No profile is saved, so only the built-in checks run, on the table assets."]
    return Reply(data, {"expectedConfigurationFingerprint": fingerprint}, steps, warnings)


@tool(
    "ValidateProfile",
    "validate",
    CURRENT,
    returns="`valid`, `tables`, `rules`, `errors`, `unverified` and `notes`. A call that fails gives these too.",
    codes=(OutcomeCode.PROJECT_UNAVAILABLE, OutcomeCode.PROFILE_INVALID, OutcomeCode.TABLE_UNAVAILABLE),
)
def validate_profile(service: Service, profile: GivenProfile) -> Reply:
    """Check a profile's syntax, and that its fields and operators fit the real tables. It does not judge the data."""
    _, result = _fitted(service, profile)
    if result.unverified:
        raise ToolError(OutcomeCode.TABLE_UNAVAILABLE, "\n".join(result.unverified), data=bounds.evidence(result))
    return Reply(as_json(result), {}, ["You can see what the profile finds with StartReview."])


def _fitted(service: Service, content: Json) -> tuple[Profile, Validation]:
    try:
        profile = service.parse(content)
        result = validate(service.under(profile))
    except ProfileError as error:
        result = Validation.refused(error)
    if result.errors:
        raise ToolError(OutcomeCode.PROFILE_INVALID, "\n".join(result.errors), data=bounds.evidence(result))
    return profile, result


@tool(
    "ProposeProfile",
    "propose",
    "A draft outside the project. Nothing is saved until a person applies it.",
    returns="`proposalId`, `title`, `summary`, `expiresAt`, and each changed `property` under `changes`.",
    codes=(
        OutcomeCode.PROJECT_UNAVAILABLE,
        OutcomeCode.PROFILE_INVALID,
        OutcomeCode.STALE_CONFIGURATION,
        OutcomeCode.PROPOSAL_QUEUE_FULL,
        OutcomeCode.STORE_UNAVAILABLE,
    ),
    read_only=False,
)
def propose_profile(
    service: Service,
    profile: GivenProfile,
    title: Annotated[str, Field(min_length=1, max_length=120, pattern=r"\S", description="1 to 120 characters.")],
    expected_configuration_fingerprint: Annotated[
        str, Field(description="From the GetConfiguration call that the draft was built on, and never a later one.")
    ],
    summary: Annotated[
        str, Field(max_length=2000, description="What changes and why, in up to 2,000 characters.")
    ] = "",
) -> Reply:
    """Queue a whole new profile for a person to inspect and apply. Keep the rules and ids that do not change."""
    workspace = service.saved()
    fingerprint = configuration_fingerprint(workspace)
    if expected_configuration_fingerprint != fingerprint:
        raise ToolError(OutcomeCode.STALE_CONFIGURATION)
    proposed, validation = _fitted(service, profile)
    if workspace.document and profile_fingerprint(proposed) == profile_fingerprint(workspace.profile):
        raise ToolError(OutcomeCode.INVALID_ARGUMENT, "The profile is the same as the saved one.")
    proposal = Proposal(
        id=digest(encode([fingerprint, profile_fingerprint(proposed), title, summary]))[:_ID_DIGITS],
        title=title,
        summary=summary,
        created=service.clock(),
        expected_fingerprint=fingerprint,
        before=as_written(workspace.profile),
        profile=as_written(proposed),
    )
    changes = [as_json(change) for change in property_changes(workspace.profile, proposed)]
    data = {
        **proposal.heading(fingerprint),
        "totalChanges": len(changes),
        "changes": [*map(bounds.cut, changes[:_MOST_CHANGES])],
    }
    data["evidenceTruncated"] = data["changes"] != changes
    steps = [f"You can tell the user that `rowtether proposals show {proposal.id}` shows it; only they can apply it."]
    return Reply(data, {}, steps, bounds.sentences(validation.unverified), partial(service.proposals.add, proposal))
