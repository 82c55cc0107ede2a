"""The fields of a struct that users see, and which member of a union a struct's tag selects."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import rules
from .model import Enum, Field, Model, Pointer, Record, Type


@dataclass(frozen=True)
class Slot:
    """A field, with the unions around it flattened away as JCuda has them: res.linear.devPtr is linear_devPtr."""

    name: str
    type: Type
    offset: int
    path: str  # As C spells it.

    @property
    def count(self) -> str:
        """The field that counts it, if it is a list."""
        return rules.FIELD_COUNTS.get(self.name, "") if isinstance(self.type, Pointer) else ""


@dataclass(frozen=True)
class Member:
    tags: list[int]  # The values of the tag that select it.
    slots: list[Slot]


@dataclass(frozen=True)
class Union:
    offset: int
    size: int
    tag: str  # The field that says which member is in use. It may be empty.
    members: list[Member]


def visible(record: Record) -> list[Field]:
    """A struct that is all reserved bytes is a token, whose bytes users pass around."""
    return [found for found in record.fields if not rules.matches(rules.HIDDEN_FIELDS, found.name)] or record.fields


def is_inner(kind: Type) -> bool:
    return isinstance(kind, Record) and not kind.spelling


def with_inner(model: Model) -> Iterator[tuple[Record, Record, str]]:
    """Every struct and union, each with the outermost one that holds it and its path there."""

    def walk(record: Record, outer: Record, path: str) -> Iterator[tuple[Record, Record, str]]:
        yield record, outer, path
        for found in visible(record):
            if isinstance(found.type, Record) and is_inner(found.type):
                yield from walk(found.type, outer, join(path, found.name))

    for record in model.records:
        yield from walk(record, record, "")


def join(*names: str) -> str:
    return ".".join(name for name in names if name)


def parts(record: Record) -> list[Slot | Union]:
    if record.union:
        return [_union(Field("", record, 0), None, set())]
    found: list[Slot | Union] = []
    tag = None
    for member in visible(record):
        if isinstance(member.type, Record) and member.type.union and is_inner(member.type):
            found.append(_union(member, tag, {other.name for other in record.fields if other is not member}))
        else:
            found.append(Slot(member.name, member.type, member.offset, member.name))
            tag = member if isinstance(member.type, Enum) else tag
    return found


def slots(record: Record) -> Iterator[Slot]:
    for part in parts(record):
        yield from [part] if isinstance(part, Slot) else (slot for member in part.members for slot in member.slots)


def _union(field: Field, tag: Field | None, taken: set[str]) -> Union:
    assert isinstance(field.type, Record)
    members = visible(field.type)
    selected = _selections(tag.type, [member.name for member in members]) if tag else {}
    flattened = []
    for member in members:
        name = f"{field.name}_{member.name}" if member.name in taken else member.name
        path = join(field.name, member.name)
        if isinstance(member.type, Record) and is_inner(member.type):
            inside = [
                Slot(f"{name}_{found.name}", found.type, field.offset + found.offset, join(path, found.name))
                for found in visible(member.type)
            ]
        else:
            inside = [Slot(name, member.type, field.offset, path)]
        flattened.append(Member([value for value, chosen in selected.items() if chosen == member.name], inside))
    return Union(field.offset, field.type.size, tag.name if tag and selected else "", flattened)


def _selections(tag: Type, members: list[str]) -> dict[int, str]:
    """A constant selects the longest member whose every word starts a word of its own, as WAIT_EVENT does eventWait."""
    assert isinstance(tag, Enum)
    common = len(_words(os.path.commonprefix(list(tag.constants))))
    selected: dict[int, str] = {}
    for constant, value in tag.constants.items():
        own = _words(constant)[common:]
        fitting = [name for name in members if all(any(it.startswith(word) for it in own) for word in _words(name))]
        if fitting:
            selected.setdefault(value, max(fitting, key=len))
    return selected


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]
