"""Decides the part that each parameter of a function plays, once for both languages."""

import re
from dataclasses import dataclass, replace
from enum import Enum as Choice
from enum import auto

from . import rules
from .model import Address, Callback, Enum, Function, Handle, Number, Parameter, Pointer, Record, Type, Void, size_of
from .rules import Extent, matches


class Role(Choice):
    VALUE = auto()  # A number, an enumeration, a handle, an address or a struct, by value.
    TEXT = auto()
    TEXTS = auto()
    TEXT_OUT = auto()  # The library points it at text of its own.
    TEXT_BUFFER = auto()  # The library fills it with text.
    DATA = auto()  # Memory of the host's or the device's, which the binding does not look into.
    POINTER_OUT = auto()
    ONE = auto()  # A pointer to one value on the host.
    LIST = auto()
    LIST_OUT = auto()  # The library points it at a list of its own.
    CALLBACK = auto()
    CALLBACK_OUT = auto()
    USER = auto()
    USER_OUT = auto()


@dataclass(frozen=True)
class Argument:
    name: str
    role: Role
    type: Type  # That of the value, or of what the pointer leads to.
    reads: bool = True  # Whether the library reads what it leads to.
    writes: bool = False
    count: str = ""  # The parameter or the number that gives a list's length.
    extent: Extent | None = None
    optional: bool = False
    device_only: bool = False
    destroyed: bool = False


@dataclass(frozen=True)
class Plan:
    function: Function
    arguments: list[Argument]
    measure: str  # The function that gives the length of its last argument.
    stream: str  # The parameter that it queues its work on.
    staged: str  # "upload", "download", "kind" or nothing.

    @property
    def name(self) -> str:
        return self.function.name

    @property
    def gives_status(self) -> bool:
        result = self.function.result
        return isinstance(result, Enum) and result.name == self.function.library.status

    @property
    def copies(self) -> bool:
        return matches(rules.COPIES, self.name)

    @property
    def keeps_pointers(self) -> bool:
        return matches(rules.KEEPS_POINTERS, self.name)

    @property
    def is_async(self) -> bool:
        return bool(self.stream) and "Async" in self.name

    def find(self, name: str) -> Argument | None:
        return next((argument for argument in self.arguments if argument.name == name), None)

    def sides(self) -> tuple[Argument, Argument]:
        """A staged copy's source and target."""
        first, second = (found for found in self.arguments if found.role == Role.DATA or found.type == Address())
        return (first, second) if self.name.startswith("cublas") else (second, first)


def plan(function: Function) -> Plan:
    arguments = [_argument(function, parameter) for parameter in function.parameters]
    counters = {argument.count for argument in arguments if argument.role != Role.LIST_OUT}
    arguments = [replace(found, reads=True) if found.name in counters else found for found in arguments]
    if matches(rules.DESTROYS, function.name):
        last = max((at for at, found in enumerate(arguments) if isinstance(found.type, Handle)), default=None)
        arguments = [replace(found, destroyed=at == last) for at, found in enumerate(arguments)]
    streams = [found.name for found in arguments if found.role == Role.VALUE and is_stream(found.type)]
    measures = (
        re.sub(name, size, function.name) for name, size in rules.MEASURED.items() if matches(name, function.name)
    )
    staged = (how for name, how in rules.STAGED.items() if matches(name, function.name))
    return Plan(function, arguments, next(measures, ""), streams[0] if streams else "", next(staged, ""))


def is_stream(kind: Type) -> bool:
    return isinstance(kind, Handle) and kind.tag == "CUstream_st"


def is_text(kind: Type) -> bool:
    return isinstance(kind, Pointer) and kind.target == Number("char", 1)


def _argument(function: Function, parameter: Parameter) -> Argument:
    name, kind = parameter.name, parameter.type
    if isinstance(kind, Callback):
        return Argument(name, Role.CALLBACK, kind)
    if not isinstance(kind, Pointer):
        return Argument(name, Role.VALUE, kind, extent=_extent(function, name, kind) if kind == Address() else None)
    role, target = _role(function, name, kind)
    inputs = kind.const or role in (Role.DATA, Role.LIST) or matches(rules.IN_AND_OUT, function.name, name)
    if role == Role.ONE and isinstance(target, Record):
        inputs = kind.const or not matches(rules.STRUCT_OUTPUTS, function.name, name)
    only_read = role in (Role.DATA, Role.LIST) and matches(rules.INPUT_LISTS, function.name, name)
    return Argument(
        name,
        role,
        target,
        reads=inputs,
        writes=not kind.const and not only_read,
        count=_count(function, name),
        extent=_extent(function, name, target) if role == Role.DATA else None,
        optional=matches(rules.OPTIONAL, function.name, name) or (role == Role.LIST and _checks_lists(function)),
        device_only=matches(rules.DEVICE_ONLY.get(function.library.key, ""), function.name, name),
    )


def _role(function: Function, name: str, kind: Pointer) -> tuple[Role, Type]:
    target = kind.target
    if matches(rules.USER_DATA, name) and any(_callback_in(found.type) for found in function.parameters):
        return (Role.USER if isinstance(target, Void) else Role.USER_OUT), Void()
    if isinstance(target, Callback):
        return Role.CALLBACK_OUT, target
    if is_text(kind):
        return Role.TEXT if kind.const else Role.TEXT_BUFFER if matches(rules.TEXT_OUTPUTS, name) else Role.LIST, target
    if is_text(target):
        return (Role.TEXTS if kind.const else Role.TEXT_OUT), target
    if isinstance(target, Pointer):
        if kind.const or kind.as_array or matches(rules.POINTER_LISTS, name):
            return Role.DATA, Address()
        return (Role.LIST_OUT, target.target) if _count(function, name) else (Role.POINTER_OUT, Address())
    if isinstance(target, Address):
        return (Role.DATA if _count(function, name) else Role.POINTER_OUT), target
    if not _is_the_hosts(function, name, target):
        return Role.DATA, target
    measured = any(matches(pattern, function.name) for pattern in rules.MEASURED)
    numbers = isinstance(target, Number | Enum) and (kind.const or kind.as_array or measured)
    listed = numbers or _count(function, name) or matches(rules.ALSO_ONE_VALUE, function.name, name)
    return (Role.LIST if listed else Role.ONE), target


def _checks_lists(function: Function) -> bool:
    """The driver and the runtime refuse a null list themselves, where it is not allowed."""
    return function.library.key in ("driver", "runtime")


def _callback_in(kind: Type) -> bool:
    return isinstance(kind.target if isinstance(kind, Pointer) else kind, Callback)


def _is_the_hosts(function: Function, name: str, target: Type) -> bool:
    if isinstance(target, Record):
        return target.name not in rules.TYPE_NAMES.values()
    if isinstance(target, Number) and target.kind != "size" and function.library.is_math:
        return matches(rules.HOST_NUMBERS[function.library.key], function.name, name)
    return isinstance(target, Number | Enum | Handle)


def _count(function: Function, name: str) -> str:
    if name in rules.FIXED_LISTS:
        return str(rules.FIXED_LISTS[name])
    counters = " ".join(counts for lists, counts in rules.LISTS.items() if matches(lists, name))
    found = (
        other.name for counter in counters.split() for other in function.parameters if matches(counter, other.name)
    )
    return next(found, "")


def _extent(function: Function, name: str, target: Type) -> Extent | None:
    names = [parameter.name for parameter in function.parameters]
    extent = next((found for pattern, found in rules.EXTENTS.items() if matches(pattern, function.name, name)), None)
    if extent is None:
        count = _count(function, name) if target == Address() else ""
        scalar = matches(rules.SCALARS, name) and size_of(target) > 0
        return Extent(count, "8") if count else Extent(str(size_of(target))) if scalar else None
    return Extent(
        next((found for found in names if matches(extent.width, found)), extent.width),
        str(size_of(target)) if extent.size == "element" else extent.size,
        extent.count,
        names[names.index(name) + 1] if extent.stride == "next" else extent.stride,
    )
