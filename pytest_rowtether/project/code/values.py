"""Works out which strings reach a call: through constants, variables, macros and the callers of its function.

    const FName Starter = TEXT("Skiff");                          // Ids.h
    const FBoatRow* Boat(FName Id) { return Boats->FindRow<FBoatRow>(Id, TEXT("")); }
    Boat(Ids::Starter);

Here `reaching` gives the first argument of `FindRow` the value "Skiff", with its place in Ids.h.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from pytest_rowtether.facts.cpp.defaults import number
from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Function, Node
from pytest_rowtether.project.code import calls, variables
from pytest_rowtether.project.code.calls import Caller, Proof
from pytest_rowtether.project.code.index import CodeIndex, Site

HOLE = "\0"
"""Stands in a value's text for a part that is not known."""

_RECEIVER = -1
_PASSES_ON = {
    **dict.fromkeys(["static_cast", "Cast", "CastChecked", "FObjectFinder", "FObjectFinderOptional"], 0),
    **dict.fromkeys(["FSoftObjectPath", "TSoftObjectPtr", "TArray", "TSet"], 0),
    **dict.fromkeys(["[]", "Get", "GetData", "Resolve", "TrimStartAndEnd", "LoadSynchronous", "TryLoad"], _RECEIVER),
    "LoadObject": 1,
    "StaticLoadObject": 2,
}
"""Calls of the engine that give one of their arguments. An asset's value is its path, and a list's is any item."""
_PLACEHOLDERS = {"Printf": re.compile(r"(%[-+ #0-9.]*l*[a-zA-Z])"), "Format": re.compile(r"(\{\w*\})")}
_NUMERIC = re.compile(r"\b(?:u?int\d*|float|double|bool|long|short|size_t)\b")
_MOST_CALLERS_DEEP = 6
_MOST_VISITS = 8
"""Functions that all call each other have far more ways through them than can be followed."""
_MOST_STEPS, _MOST_JOINS, _DEEPEST = 50_000, 4096, 40
"""For one expression. What lies beyond any of these limits is unknown."""


class Value(NamedTuple):
    text: str
    literal: Site | None = None
    """Where it is written. Of a value that is joined from several literals, the last."""
    proof: Proof = Proof.SURE
    through: tuple[Site, ...] = ()
    """The calls that passed it on, from the outermost."""

    @property
    def is_known(self) -> bool:
        return HOLE not in self.text

    def could_be(self, text: str) -> bool:
        """In any letter case."""
        first, *others = self.text.lower().split(HOLE)
        text, at = text.lower(), len(first)
        for part in others[:-1]:
            if (at := text.find(part, at)) < 0:
                return False
            at += len(part)
        return text.startswith(first) and (text[at:].endswith(others[-1]) if others else text == first)

    def weakened(self, proof: Proof) -> "Value":
        return self._replace(proof=proof) if proof < self.proof else self


UNKNOWN = Value(HOLE)


class Reach(NamedTuple):
    """One way in which a call is reached."""

    values: list[list[Value]]
    """For each expression that was asked about, those that it may have."""
    template: str
    """The call's template argument, as the callers fill it in."""
    origin: Site
    """The outermost call on the way."""
    call: Site


def reaching(code: CodeIndex, call: Site, *nodes: Node, follows_callers: bool = True) -> Iterator[Reach]:
    """If the nodes depend on a parameter, there is a reach for each caller, and for each of its callers in turn."""
    visits: Counter[tuple[str, int]] = Counter()

    def follow(given: Mapping[Function, Caller | None], origin: Site) -> Iterator[Reach]:
        evaluator = _Evaluator(code, given)
        values, template = [evaluator.values(call.at(node)) for node in nodes], evaluator.template(call)
        if (wanted := evaluator.wanted) is None:
            yield Reach(values, template, origin, call)
        elif not follows_callers or len(given) >= _MOST_CALLERS_DEEP or visits[origin.key] >= _MOST_VISITS:
            yield Reach([[UNKNOWN] for _ in nodes], template, origin, call)
        else:
            visits[origin.key] += 1
            callers: Sequence[Caller | None] = calls.callers(code, wanted.file, wanted.function)
            for caller in callers or [None]:
                yield from follow({**given, wanted.function: caller}, caller.site if caller else origin)

    return follow({}, call)


def values_given(code: CodeIndex, name: str, position: int) -> Iterator[tuple[Reach, Value]]:
    """All that reaches one argument of any call of a name."""
    for call in calls.calls_of(code, name):
        for reach in reaching(code, call, call.node.argument(position)):
            yield from ((reach, value) for value in reach.values[0])


class _Evaluator:
    def __init__(self, code: CodeIndex, given: Mapping[Function, Caller | None]) -> None:
        self._code, self._given, self._steps = code, dict(given), iter(range(_MOST_STEPS))
        self.wanted: Site | None = None
        """A parameter whose function has no caller in `given` yet."""
        self._open: list[tuple[str, int, Form]] = []

    def values(self, site: Site) -> list[Value]:
        key = *site.key, site.node.form
        if key in self._open:
            return []
        if len(self._open) > _DEEPEST or next(self._steps, None) is None:
            return [UNKNOWN]
        self._open.append(key)
        found = self._of_node(site)
        self._open.pop()
        return found

    def template(self, call: Site) -> str:
        name, function = call.node.type.rpartition(" ")[2], call.function
        for _ in range(_MOST_CALLERS_DEEP):
            names = function.templates or [each.text for each in function.parameters if function.is_macro]
            if name not in names or not (caller := self._caller(Site(call.file, function, NOTHING))):
                break
            call, at = caller.site, names.index(name)
            written = [each.name for each in call.node.arguments] if function.is_macro else call.node.type.split()
            name, function = "".join(written[at : at + 1]), call.function
        return name

    def _all(self, sites: Iterable[Site]) -> list[Value]:
        return [value for site in sites for value in self.values(site)]

    def _of_node(self, site: Site) -> list[Value]:
        node = site.node
        match node.form:
            case Form.STRING:
                return [Value(node.text.replace(HOLE, ""), site)]
            case Form.NUMBER if type(value := number(node.text)) is int:
                return [Value(str(value), site)]
            case Form.LIST:
                return self._all(site.at(NOTHING if each.form is Form.LIST else each) for each in node.parts)
            case Form.CHOICE:
                return self._all(map(site.at, node.parts[1:]))
            case Form.JOIN:
                return _joined([_unless_a_term(self.values(site.at(each))) for each in node.parts])
            case Form.SPELLING:
                return self._spelling(site)
            case Form.NAME | Form.MEMBER:
                return self._of_name(site)
            case Form.CALL:
                return self._of_call(site)
        return [UNKNOWN]

    def _spelling(self, site: Site) -> list[Value]:
        """What `#` makes of a macro's argument."""
        names = [each.text for each in site.function.parameters]
        if site.node.text not in names:
            return [UNKNOWN]
        if not (caller := self._caller(site)):
            return []
        outer, argument = caller.site, caller.site.node.argument(names.index(site.node.text))
        if outer.function.is_macro and any(each.text == argument.text for each in outer.function.parameters):
            return self.values(outer.at(argument._replace(form=Form.SPELLING)))
        steps = list(argument.walk())[::-1]
        if any(each.form not in (Form.NAME, Form.MEMBER) or "##" in each.text for each in steps):
            return [UNKNOWN]
        text = ".".join(each.text for each in steps)
        return [Value(text, outer.at(Node(Form.STRING, text, steps[0].start)), caller.proof, (outer,))]

    def _of_name(self, site: Site) -> list[Value]:
        if site.node.form is Form.MEMBER and site.node.text == "Object":  # Of an `FObjectFinder`.
            return self.values(site.at(site.node.receiver))
        found = variables.declarations(self._code, site)
        if site.node.form is Form.MEMBER:  # Any struct may have been copied from a table's row.
            found = [each for each in found if variables.is_constant(each) or variables.scope_of(each)[-1][0] in "UA"]
        if not found:
            return [UNKNOWN]
        if found[0].node in found[0].function.parameters:
            return self._of_parameter(found[0])
        return self._of_variable(found)

    def _of_variable(self, found: Sequence[Site]) -> list[Value]:
        code, declared = self._code, found[0]
        sources = [each.at(each.node.parts[0]) for each in found if each.node.parts[0]]
        is_member, is_number = declared.function.is_scope, _NUMERIC.search(declared.node.type)
        is_fixed = is_member or is_number or declared.function.is_macro  # A local `const TCHAR*` may be assigned to.
        if is_fixed and sources and any(map(variables.is_constant, found)):
            return _weakened(self._all(sources), Proof.SURE if len(sources) == 1 else Proof.DOUBTFUL)
        if is_number:
            return [UNKNOWN]
        writes, wanted = variables.writes_to(code, declared), self.wanted
        values = self._all([*sources, *writes.values])
        if is_member and self.wanted is not wanted:  # Those who call a setter are too far from the use.
            self.wanted, values = wanted, [*values, UNKNOWN]
        is_list = "TArray" in declared.node.type or "TSet" in declared.node.type
        if is_member and (declared.node.name in declared.function.editable or self._is_set_from_outside(declared)):
            return [*_weakened(values, Proof.DOUBTFUL), UNKNOWN]
        if writes.is_extended or writes.is_altered:
            start = [UNKNOWN] if writes.is_altered else values or [UNKNOWN]
            return [*values, UNKNOWN] if is_list else _joined([start, [UNKNOWN]])
        is_settled = is_list or len(sources) + len(writes.values) == 1
        return _weakened(values, Proof.SURE if is_settled else Proof.DOUBTFUL) or [UNKNOWN] * (self.wanted is None)

    def _is_set_from_outside(self, declared: Site) -> bool:
        name = declared.node.name
        sets = re.compile(rb"(?:\.|(?<!this)->)%s\s*=[^=]" % re.escape(name).encode())
        return any(sets.search(self._code.files[file]) for file in self._code.files_with(name))

    def _of_parameter(self, declared: Site) -> list[Value]:
        function, writes = declared.function, variables.writes_to(self._code, declared)
        if writes.is_extended or writes.is_altered or not function.name:
            return [UNKNOWN]
        values = _weakened(self._all(writes.values), Proof.DOUBTFUL)
        if caller := self._caller(declared):
            argument = caller.site.node.argument(function.parameters.index(declared.node))
            passed = self.values(declared.at(declared.node.parts[0]) if not argument else caller.site.at(argument))
            values += [each.weakened(caller.proof)._replace(through=(*each.through, caller.site)) for each in passed]
        elif function in self._given and calls.may_have_unseen_callers(self._code, function):
            values.append(UNKNOWN)
        return values

    def _caller(self, inside: Site) -> Caller | None:
        if inside.function not in self._given:
            self.wanted = self.wanted or inside
        return self._given.get(inside.function)

    def _of_call(self, call: Site) -> list[Value]:
        node = call.node
        if node.name in _PLACEHOLDERS:
            return [
                value for pattern in self.values(call.at(node.argument(0))) for value in self._filled(call, pattern)
            ]
        if node.name == "Replace" and all(node.argument(at).form is Form.STRING for at in (0, 1)):
            old, new = node.argument(0).text, node.argument(1).text
            return [each._replace(text=each.text.replace(old, new)) for each in self.values(call.at(node.receiver))]
        if node.name in _PASSES_ON and (source := node.argument(_PASSES_ON[node.name])):
            return self.values(call.at(source))
        found = []
        for file, function, _ in calls.definitions(self._code, node.name):
            if function not in self._given and (proof := calls.proof_of_call(self._code, call, file, function)):
                self._given[function] = Caller(call, proof)
                values = self._all(Site(file, function, each.parts[0]) for each in function.returns)
                del self._given[function]
                proof = min(proof, Proof.SURE if len(function.returns) == 1 else Proof.DOUBTFUL)
                found += [
                    each._replace(through=tuple(step for step in each.through if step is not call))
                    for each in _weakened(values, proof)
                ]
        return found or [UNKNOWN] * (self.wanted is None)

    def _filled(self, call: Site, pattern: Value) -> list[Value]:
        """`Printf(TEXT("Slot.%s"), *Name)`."""
        parts = []
        for at, piece in enumerate(_PLACEHOLDERS[call.node.name].split(pattern.text)):
            if at % 2:
                parts.append(
                    self.values(call.at(call.node.argument(1 + at // 2))) if piece in ("%s", "%d") else [UNKNOWN]
                )
            elif piece:
                parts.append([pattern._replace(text=piece)])
        return _joined(parts)


def _weakened(values: Iterable[Value], proof: Proof) -> list[Value]:
    return [value.weakened(proof) for value in values]


def _unless_a_term(values: list[Value]) -> list[Value]:
    """A number beside a `+` may be added, and not appended."""
    return [UNKNOWN if each.literal and each.literal.node.form is Form.NUMBER else each for each in values]


def _joined(parts: Sequence[Sequence[Value]]) -> list[Value]:
    found = []
    for pieces in islice(product(*parts), _MOST_JOINS):
        text = re.sub(f"{HOLE}+", HOLE, "".join(each.text for each in pieces))
        written = [each for each in pieces if each.literal] or [UNKNOWN]
        last = max(reversed(written), key=lambda each: len(each.through))
        found.append(Value(text, last.literal, min((each.proof for each in pieces), default=Proof.SURE), last.through))
    return found + [UNKNOWN] * (len(found) == _MOST_JOINS)
