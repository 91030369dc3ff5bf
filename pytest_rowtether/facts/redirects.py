"""The Core Redirects that one config file holds."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pytest_rowtether.facts.config import Config
from pytest_rowtether.unreal.redirects import PathParts, Redirect

_KINDS = ("Package", "Object", "Class", "Struct", "Enum", "Property")
_OLD_STYLE = {  # The kind, and how the setting's members spell the old name and the new.
    "ActiveGameNameRedirects": ("Package", "{oldgamename}", "{newgamename}"),
    "ActivePluginRedirects": ("Package", "/{oldpluginname}/", "/{newpluginname}/"),
    "ActiveClassRedirects": ("Class", "{oldclassname}", "{newclassname}"),
    "ActiveStructRedirects": ("Struct", "{oldstructname}", "{newstructname}"),
    "TaggedPropertyRedirects": ("Property", "{classname}.{oldpropertyname}", "{newpropertyname}"),
    "EnumRedirects": ("Enum", "{enumname}", ""),
}
_WILDCARD = "..."
_MEMBER = re.compile(r'\b(\w++)=(?:"([^"]*+)|\s*+([^,()\s]*+))')
_VALUE_CHANGE = re.compile(r'\(\s*+"?([^",()\s]++)"?\s*+,\s*+"?([^",()\s]++)"?\s*+\)')


def read_redirects(config: Config) -> Iterator[Redirect]:
    """The engine ignores a redirect that it cannot parse, and so does this."""
    for kind in _KINDS:
        for setting in config.in_effect("CoreRedirects", f"{kind}Redirects"):
            with suppress(KeyError, ValueError):
                yield _core_redirect(kind, setting.value)
    for key, (kind, *templates) in _OLD_STYLE.items():
        for setting in config.in_effect("/Script/Engine.Engine", key):
            with suppress(KeyError, ValueError):
                members = _members(setting.value)
                old, new = (PathParts.parse(template.format_map(members)) for template in templates)
                values = ((members["oldenumentry"], members["newenumentry"]),) if kind == "Enum" else ()
                if any(old):
                    yield Redirect(kind, old, new, "{}" if key == "ActivePluginRedirects" else "", values)


def _members(value: str) -> dict[str, str]:
    """The engine parses no struct here. It picks the first `Name=` out of the line, whatever stands around it."""
    return {name.lower(): quoted or bare for name, quoted, bare in reversed(_MEMBER.findall(value))}


def _core_redirect(kind: str, value: str) -> Redirect:
    members = _members(value)
    old, pattern = members["oldname"], ""
    if members.get("matchwildcard", "").lower() == "true":
        pattern = "^" * (not old.startswith(_WILDCARD)) + "{}" + "$" * (not old.endswith(_WILDCARD))
        old = old.removeprefix(_WILDCARD).removesuffix(_WILDCARD)
    elif members.get("matchsubstring", "").lower() == "true":
        pattern = "{}"
    if not any(name := PathParts.parse(old)):
        raise ValueError("it names nothing")
    values = tuple(_VALUE_CHANGE.findall(value.partition("ValueChanges=")[2]))
    return Redirect(kind, name, PathParts.parse(members.get("newname", "")), pattern, values)
