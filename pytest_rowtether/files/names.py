"""What a profile is called. The pytest plugin asks this of every file, so it imports next to nothing."""

import re

_PROFILE = re.compile(r"(.+\.)?rowtether\.(json|ya?ml)", re.IGNORECASE)


def is_profile_name(name: str) -> bool:
    return _PROFILE.fullmatch(name) is not None
