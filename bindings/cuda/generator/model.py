"""What the headers declare, apart from any target language."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from .libraries import Library


@dataclass(frozen=True)
class Void:
    pass


@dataclass(frozen=True)
class Number:
    kind: Literal["signed", "unsigned", "size", "float", "char"]
    size: int


@dataclass(frozen=True)
class Address:
    """CUdeviceptr: a pointer that C holds in an integer."""

    size: int = 8


@dataclass(frozen=True)
class Pointer:
    target: Type
    const: bool
    as_array: bool = False  # It was declared with brackets.
    size: int = 8


@dataclass(frozen=True)
class Array:
    element: Type
    length: int
    size: int


@dataclass(frozen=True)
class Unsupported:
    reason: str


@dataclass(eq=False)
class Named:
    name: str
    library: Library
    header: str


@dataclass(eq=False)
class Enum(Named):
    size: int = 4
    constants: dict[str, int] = field(default_factory=dict)
    aliases: list[Named] = field(default_factory=list)


@dataclass(eq=False)
class Handle(Named):
    size: int = 8
    tag: str = ""  # The struct that it points to, if it does.
    const: bool = False


@dataclass(frozen=True)
class Field:
    name: str  # Empty for an anonymous union.
    type: Type
    offset: int


@dataclass(eq=False)
class Record(Named):
    spelling: str = ""  # How C names it. Empty for one that is declared inside another.
    size: int = 0
    align: int = 1
    union: bool = False
    fields: list[Field] = field(default_factory=list)
    aliases: list[Named] = field(default_factory=list)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type


@dataclass(eq=False)
class Callback(Named):
    result: Type = field(default_factory=Void)
    parameters: list[Parameter] = field(default_factory=list)
    size: int = 8

    @property
    def user(self) -> int | None:
        """The position of its user data, which is its first untyped pointer."""
        untyped = Pointer(Void(), const=False)
        return next((at for at, parameter in enumerate(self.parameters) if parameter.type == untyped), None)


Type = Void | Number | Address | Pointer | Array | Unsupported | Enum | Handle | Record | Callback


@dataclass(eq=False)
class Function:
    symbol: str
    names: list[str]  # What C programs call it. Macros rename many functions to a versioned symbol.
    library: Library
    header: str
    result: Type
    parameters: list[Parameter]
    prototype: str

    @property
    def name(self) -> str:
        return self.names[0]


@dataclass(frozen=True)
class Constant:
    name: str
    library: Library
    type: Type
    value: int | float


@dataclass
class Model:
    libraries: list[Library] = field(default_factory=list)
    types: dict[str, Enum | Handle | Record | Callback] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    constants: list[Constant] = field(default_factory=list)
    omitted: dict[str, str] = field(default_factory=dict)  # Each function that is left out, with the reason.

    @property
    def records(self) -> list[Record]:
        return [found for found in self.types.values() if isinstance(found, Record)]

    @property
    def callbacks(self) -> list[Callback]:
        return [found for found in self.types.values() if isinstance(found, Callback)]


def size_of(kind: Type) -> int:
    return 0 if isinstance(kind, Void | Unsupported) else kind.size
