"""Mentions in the literals of C++ and of scripts."""

import re
from collections.abc import Iterator, Set
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.facts.cpp.defaults import number
from pytest_rowtether.facts.cpp.nodes import Form
from pytest_rowtether.facts.spots import LONGEST_NAME, Spot
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code import variables
from pytest_rowtether.project.code.index import CodeIndex, Site, stored_with_code
from pytest_rowtether.project.code.places import Context, Place, place_of, places_in, uses_of_constant
from pytest_rowtether.references.code_lookups import LOOKUPS, Lookup, Need, code_lookups
from pytest_rowtether.references.mentions.mention import Mention, by_key, by_spot
from pytest_rowtether.results.use import Origin
from pytest_rowtether.tables.arrays import fold_word

IN_TEST = Spot("", is_foreign=True)
"""The one spot of all that stands in test code."""
_QUOTED = re.compile(rb"""(?=(["'`])([^"`\n]{1,%d}?)\1)""" % LONGEST_NAME)
_INTEGER = re.compile(rb"\b[0-9]+")
_COLLECTION_METHODS = re.compile(
    r"Add(Unique)?|Emplace|Push|Insert|Contains|Find(Ref|Checked|OrAdd)?|Remove|(Is)?Equals?|Compare"
)
_ENGINE_CALLS = re.compile(
    r"U[A-Z]+|UE_\w+|\w*LOC(TEXT|TABLE)\w*|INVTEXT|(check|ensure|verify)\w*|DEFINE_\w+|DECLARE_\w+|\w*SCOPE\w*"
    r"|Create\w*DefaultSubobject|Printf|Format|From(String|StringTable)|AddOnScreenDebugMessage|OpenLevel|AddRow"
    r"|GetAllRows|ForeachRow|(Try)?[GS]et\w+Field|Bind(Action|Axis)|(Starts|Ends)With|Replace|Append"
    r"|Print(String)?|print|require|log|WriteLine"
)
_FILES_TO_SAMPLE = 24
"""So many show what a spot holds."""


class LookedUp(NamedTuple):
    """A `Lookup` as plain data, with the key of each of its sites."""

    mention: Mention
    literal: tuple[str, int]
    origin: tuple[str, int]
    is_passed_on: bool
    key_field: str
    need: Need


class CodeHaystack:
    """A literal that initialises a constant is also mentioned at each spot where the constant stands."""

    def __init__(self, code: CodeIndex) -> None:
        self._code = code

    def find(self, keys: Set[str], topics: Set[str]) -> list[Mention]:
        found = [mention for key in sorted(keys) for mention in self._looked_up.get(key, ())]
        index = _files_by_value(self._code)
        for file in sorted({file for key in keys for file in index.get(key, ())}):
            found += [mention for _, mentions in self.literals_in(file, keys) for mention in mentions]
        return found

    def literals_in(self, file: str, keys: Set[str]) -> Iterator[tuple[Mention, list[Mention]]]:
        """Each literal with one of the values: as it stands, and at the spots that it reaches other than lookups."""
        code = self._code
        for literal in places_in(code, file):
            if fold_word(value := _value_of(literal.site)) in keys and not literal.context.is_operand:
                own, origins = (
                    _mention(code, literal.site, value, _spot_of(code, literal)),
                    self._origins.get(literal.site.key, ()),
                )
                uses = (use for use in uses_of_constant(code, literal) if not use.context.is_operand)
                spots = (_spot_of(code, use) for use in uses if (use.site.file, use.context.call.start) not in origins)
                yield own, [own] * (not origins) + [own._replace(spot=spot) for spot in dict.fromkeys(spots)]

    def neighbours(self, mention: Mention) -> list[Set[str]]:
        code, spot = self._code, mention.spot
        if mention.in_struct or mention.in_table:
            return [self._lookups_by_spot.get(spot, set())] * 2
        files = code.files_with(spot.label)[:_FILES_TO_SAMPLE] if spot.label and not spot.is_shared else []
        close = values_at(code, mention.file, spot)
        return [close, close.union(*(values_at(code, file, spot) for file in files))]

    @cached_property
    def _origins(self) -> dict[tuple[str, int], set[tuple[str, int]]]:
        found: dict[tuple[str, int], set[tuple[str, int]]] = {}
        for each in looked_up(self._code):
            found.setdefault(each.literal, set()).add(each.origin)
        return found

    @cached_property
    def _looked_up(self) -> dict[str, list[Mention]]:
        return by_key(dict.fromkeys(each.mention for each in looked_up(self._code)))

    @cached_property
    def _lookups_by_spot(self) -> dict[Spot, set[str]]:
        return by_spot(mention for some in self._looked_up.values() for mention in some)


@stored_with_code
def _files_by_value(code: CodeIndex) -> dict[str, list[str]]:
    """The files by the folded values that their bytes seem to hold."""
    index: dict[str, list[str]] = {}
    for file, data in code.files.items():
        for value in quoted_in(data).union(each.decode() for each in _INTEGER.findall(data)):
            index.setdefault(value, []).append(file)
    return index


def quoted_in(data: bytes) -> set[str]:
    """Whatever stands between two quotes, folded. That is more than the literals, and far quicker to find."""
    return {fold_word(text.decode(errors="replace")) for _, text in _QUOTED.findall(data)}


@stored_with_code
def looked_up(code: CodeIndex) -> list[LookedUp]:
    return [
        LookedUp(
            _mention_of(code, each),
            each.literal.key,
            each.origin.key,
            bool(each.value.through),
            each.key_field,
            each.need,
        )
        for each in code_lookups(code)
    ]


def _mention_of(code: CodeIndex, lookup: Lookup) -> Mention:
    mention = _mention(code, lookup.literal, lookup.value.text, Spot("FindRow", lookup.struct))
    return mention._replace(in_table=lookup.table, in_struct=lookup.struct.removeprefix("F").lower())


@remembered
def haystack_of(code: CodeIndex) -> CodeHaystack:
    return CodeHaystack(code)


@remembered
def values_at(code: CodeIndex, file: str, spot: Spot) -> set[str]:
    """The folded values at one spot of a file, be they literals or constants."""
    sites = _sites_by_spot(code, file).get(spot, [])
    named = [] if spot.is_shared or spot.is_foreign else sites
    declared = (each for site in named for each in variables.declarations(code, site) if variables.is_constant(each))
    return {fold_word(_value_of(site)) for site in (*sites, *(each.at(each.node.parts[0]) for each in declared))} - {""}


@remembered
def _sites_by_spot(code: CodeIndex, file: str) -> dict[Spot, list[Site]]:
    found: dict[Spot, list[Site]] = {}
    for place in places_in(code, file):
        if not place.context.is_operand:
            found.setdefault(_spot_of(code, place), []).append(place.site)
    return found


def _mention(code: CodeIndex, literal: Site, value: str, spot: Spot) -> Mention:
    node, place = literal.node, place_of(code, literal)
    name = place.context.variable or place.context.call.name if place else ""
    span = (node.start, node.end) if node.end and node.text == value else None
    return Mention(value, spot, Origin.CODE, literal.file, name, code.line(literal), span=span)


def _value_of(site: Site) -> str:
    node = site.node
    if node.form is Form.NUMBER:
        is_decimal = type(value := number(node.text)) is int and (node.text[0] != "0" or value == 0)
        return str(value) if is_decimal else ""
    return node.text if node.form is Form.STRING else ""


def _spot_of(code: CodeIndex, place: Place) -> Spot:
    return IN_TEST if code.is_test(place.site) else _spot(place.context)


def _spot(context: Context) -> Spot:
    call, template, receiver = context.call.name, context.call.type, context.receiver
    if context.variable:
        return Spot(context.variable, is_foreign=call.isupper() and bool(_ENGINE_CALLS.fullmatch(call)))
    if call in LOOKUPS:  # The second argument is text for the log.
        return Spot(call, template or receiver, is_foreign=context.argument > 0)
    if call == "GetRow" and template and len(context.call.arguments) == 1:  # So is that of a row handle's.
        return Spot(call, is_foreign=True)
    if receiver and _COLLECTION_METHODS.fullmatch(call):
        return Spot(receiver, detail=str(context.argument or ""))
    return Spot(call, template, str(context.argument), bool(_ENGINE_CALLS.fullmatch(call)), not call)
