"""Finds the values that an asset stores for members which its Blueprint structs no longer have as they were."""

from collections.abc import Iterator

from pytest_rowtether.unreal.loading.conversions import Loads, conversion, member_guid
from pytest_rowtether.unreal.loading.places import Fate, Loss, Place, Variant, Within, number_losses
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import FieldType


def blueprint_losses(saved: FieldType, declared: FieldType, place: Place = ()) -> Iterator[Loss]:
    """`saved` is the type as the table's own file shows it, and `declared` is the one that its structs give."""
    if saved.key and declared.key:
        yield from blueprint_losses(saved.key, declared.key, (*place, Within.KEYS))
    if saved.element and declared.element:
        within = Within.VALUES if saved.key else Within.ELEMENTS
        yield from blueprint_losses(saved.element, declared.element, (*place, within))
    for path in saved.variants.keys() & declared.variants.keys():
        yield from blueprint_losses(saved.variants[path], declared.variants[path], (*place, Variant(path)))
    by_id = {member_guid(type): type for type in declared.members.values() if type.stored_name}
    saved_ids = set(map(member_guid, saved.members.values()))
    unsaved = {field_key(name): name for name, type in declared.members.items() if member_guid(type) not in saved_ids}
    for name, type in saved.members.items() if by_id else ():
        inner, now = (*place, name), by_id.get(member_guid(type))
        if now is None:
            # A rename keeps the Guid, so only a member that was deleted and added again has a successor.
            heir = unsaved.get(field_key(name), "")
            yield Loss(Fate.REMOVED, inner, declared.name, type, declared.members.get(heir), heir)
        elif (loads := conversion(type, now)) is not Loads.YES:
            yield Loss(Fate.RETYPED if loads is Loads.NO else Fate.UNSURE, inner, declared.name, type, now)
        else:
            yield from number_losses(type, now, inner, declared.name)
            yield from blueprint_losses(type, now, inner)
