"""Edits a profile's YAML or JSON in place, keeping its comments, order, quoting, line ends and encoding.

The text is spliced rather than loaded and dumped. A round trip through ruamel.yaml ties the comment above a rule to the
last value of the rule before it, so removing or moving a rule loses or misplaces its neighbour's comment.
"""

from collections.abc import Collection
from contextlib import suppress

import webencodings
import yaml

from pytest_rowtether import limits
from pytest_rowtether.errors import ProfileError, UsageError
from pytest_rowtether.profile.consistency import Signatures, inconsistencies
from pytest_rowtether.profile.document import Document
from pytest_rowtether.profile.editing.editor import edit, meaning
from pytest_rowtether.profile.loading import load_profile, located
from pytest_rowtether.profile.model import Profile

_PASSES = 4


class TooLarge(UsageError):
    pass


def rewritten(name: str, data: bytes, wanted: Profile, operators: Signatures, checks: Collection[str]) -> bytes:
    """The bytes of the profile file `name`, changed so that they load as exactly the wanted profile.

    A new entry is written with the keys that were set on its model, so build it with no defaults spelt out.
    """
    if problems := list(inconsistencies(wanted, operators, checks)):
        raise ProfileError("\n".join(located(None, problems)))
    text, encoding = webencodings.decode(data, webencodings.UTF8)
    body = webencodings.encode(text, encoding)
    if not data.endswith(body):
        raise UsageError(f"{name} is not valid {encoding.name}, so an edit would garble it. Save it as UTF-8.")
    mark = data[: len(data) - len(body)]
    line_end = "\r" if "\r" in text and "\n" not in text else "\n"  # The editor itself keeps CRLF.
    with suppress(ProfileError, yaml.YAMLError):
        # Changing what a YAML anchor holds changes its aliases too, and the next pass puts those back.
        for _ in range(_PASSES):
            document = Document(name, data)
            profile = load_profile(document, operators, checks)
            if meaning(profile) == meaning(wanted):
                return data
            edited = edit(document.text.replace(line_end, "\n"), document.is_json, profile, wanted)
            data = mark + webencodings.encode(edited.replace("\n", line_end), encoding)
            if len(data) > limits.PROFILE_BYTES:
                raise TooLarge(f"{name} is unchanged, since it would be larger than a profile may be, which is 1 MiB.")
    raise UsageError(
        f"{name} cannot be edited safely, and is unchanged: the change may remove a YAML anchor that is in use. "
        "Make the change by hand."
    )
