"""What both object layers offer, in terms of neither language."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from . import irregular
from .headers import Comment, Declaration, Function, Header, HeaderError

HANDLES = {
    "culvert_sparse": "SparseMatrix",
    "culvert_factorization": "Factorization",
    "culvert_preconditioner": "Preconditioner",
    "culvert_random": "DeviceRandom",
}
NUMBERS = {"int32_t": "int32", "int64_t": "int64", "uint64_t": "uint64", "double": "real", "culvert_bool": "bool"}
OPTION_TYPES = {"bool", "int32", "int64", "real", "axes", "texts", "array"}
# As CulvertException chooses them. Any other status is a plain CulvertException.
EXCEPTIONS = {
    "CULVERT_INVALID_ARGUMENT": "InvalidArgumentException",
    "CULVERT_INVALID_HANDLE": "ClosedObjectException",
    "CULVERT_OUT_OF_MEMORY": "DeviceOutOfMemoryException",
    "CULVERT_OVER_BUDGET": "DeviceOutOfMemoryException",
    "CULVERT_UNAVAILABLE": "UnavailableException",
    "CULVERT_SINGULAR": "SingularException",
    "CULVERT_NOT_POSITIVE_DEFINITE": "NotPositiveDefiniteException",
    "CULVERT_BAD_FILE": "BadFileException",
    "CULVERT_IO_ERROR": "BadFileException",
    "CULVERT_BUILD_FAILED": "BuildFailedException",
    "CULVERT_DEVICE_LOST": "DeviceLostException",
    "CULVERT_NOT_CONVERGED": "NotConvergedException",
}


@dataclass
class Member:
    """A value of an enumeration, or an option. Like every name here, its own is in lower case with underscores."""

    name: str
    text: str
    constant: str = ""
    flat_class: str = ""
    type: str = ""


@dataclass
class Enumeration:
    name: str
    where: str
    text: str
    values: list[Member]
    is_flags: bool
    is_reported: bool
    default: Member | None


@dataclass
class OptionClass:
    name: str
    where: str
    text: str
    keys: list[Member]
    held: list[Member]


class Kind(Enum):
    ARRAY = auto()
    ARRAYS = auto()
    SCALAR = auto()
    HANDLE = auto()
    ENUMERATION = auto()
    NUMBER = auto()
    AXES = auto()
    TEXT = auto()
    OPTIONS = auto()
    CALLBACK = auto()


@dataclass
class Parameter:
    """`type` is a class, one of NUMBERS, or for arrays and scalars the note on their elements, if they have one."""

    name: str
    kind: Kind
    type: str
    text: str = ""
    is_output: bool = False
    is_nullable: bool = False
    default: Member | None = None

    @property
    def is_made(self) -> bool:
        return self.is_output and self.kind != Kind.NUMBER


@dataclass
class Record:
    name: str
    where: str
    text: str
    components: list[Parameter]


@dataclass
class Operation:
    """`parameters` are those of the flat layer, after the stream. `promised` is what a callback is given.

    `instance` is None unless arrays have it as a method, and then it holds that method's defaults. One that `is_long`
    may take long on any device, and one that `waits` may wait for a GPU.
    """

    c_name: str
    where: str
    name: str
    flat_class: str
    flat_name: str
    text: str
    parameters: list[Parameter]
    failures: dict[str, str]
    record: Record | None = None
    promised: Parameter | None = None
    instance: dict[str, str] | None = None
    owner: str = ""
    waits: bool = False
    has_async_form: bool = False

    @property
    def is_long(self) -> bool:
        return self.owner == "Solver" or (self.owner == "Sparse" and self.waits)

    @property
    def inputs(self) -> list[Parameter]:
        """The objects among its arguments."""
        return [it for it in self.arguments if it.kind in (Kind.ARRAY, Kind.HANDLE, Kind.OPTIONS)]

    @property
    def changed(self) -> Parameter | None:
        """The object that it works on, if it gives nothing."""
        return None if self.outputs else self.inputs[-1]

    @property
    def outputs(self) -> list[Parameter]:
        return [it for it in self.parameters if it.is_output]

    @property
    def options(self) -> Parameter | None:
        """A function with no tag for its options is passed the defaults."""
        return next((it for it in self.parameters if it.kind == Kind.OPTIONS and it.type), None)

    @property
    def arguments(self) -> list[Parameter]:
        """What the caller gives, with the options last."""
        given = [it for it in self.parameters if not it.is_output and it.kind not in (Kind.OPTIONS, Kind.CALLBACK)]
        return [*given, self.options] if self.options else given

    @property
    def has_scalars(self) -> bool:
        return any(it.kind == Kind.SCALAR for it in self.parameters)


@dataclass
class Api:
    """Enumerations are listed by their C type, and operations by their class."""

    enumerations: dict[str, Enumeration] = field(default_factory=dict)
    option_classes: dict[str, OptionClass] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    operations: dict[str, list[Operation]] = field(default_factory=dict)


def split_note(text: str) -> tuple[str, str]:
    """'(int64) the indices' has the note 'int64'."""
    match = re.match(r"\(([\w ]+)\) (.*)", text)
    return (match[1], match[2]) if match else ("", text)


def prose_of(declaration: Declaration) -> str:
    if not declaration.comment.prose:
        raise HeaderError(declaration.where, f"{declaration.name or 'this class'} needs a description")
    return declaration.comment.prose


def enumerations(header: Header) -> Iterator[tuple[str, Enumeration]]:
    for found in header.enumerations:
        name, tags = found.comment.last("named"), found.comment
        if not name or found.name.endswith("_option"):
            continue
        prefix = os.path.commonprefix([it.name for it in found.constants]).rpartition("_")[0] + "_"
        values = [
            Member(it.name.removeprefix(prefix).lower(), text, it.name, header.flat_class, note)
            for it in found.constants
            if it.name not in tags.words("omit")
            for note, text in [split_note(it.comment.prose)]
        ]
        if name not in irregular.BOTH and (bare := [it.constant for it in values if not it.text]):
            raise HeaderError(found.where, f"{bare[0]} needs a description")
        default = next((it for it in values if it.constant == tags.last("default")), None)
        flags, reported = bool(tags.all("flags")), bool(tags.all("reported"))
        described = Enumeration(name, found.where, prose_of(found), values, flags, reported, default)
        yield found.name.removesuffix("_value"), described


def option_keys(headers: list[Header], api: Api) -> dict[str, Member]:
    keys = {}
    for header in headers:
        for key in (it for found in header.enumerations if found.name.endswith("_option") for it in found.constants):
            note, text = split_note(prose_of(key))
            enumeration = api.enumerations.get(note.removesuffix("_value"))
            if not enumeration and note not in OPTION_TYPES:
                types = ", ".join(sorted(OPTION_TYPES))
                raise HeaderError(key.where, f"{key.name} needs its type in brackets: an enumeration, or {types}")
            name = key.name.removeprefix("CULVERT_OPTION_").lower()
            keys[key.name] = Member(name, text, key.name, header.flat_class, enumeration.name if enumeration else note)
    return keys


def option_classes(header: Header, keys: dict[str, Member]) -> Iterator[OptionClass]:
    declared: list[tuple[Declaration, list[str]]] = [
        (found, [it.name for it in found.constants]) for found in header.enumerations if found.name.endswith("_option")
    ]
    declared += [(it, [f"CULVERT_OPTION_{key}" for key in it.comment.words("keys")]) for it in header.loose_comments]
    for found, names in declared:
        if not found.comment.last("named"):
            continue
        if unknown := [name for name in names if name not in keys]:
            raise HeaderError(found.where, f"there is no {unknown[0]}")
        notes = {name: split_note(text) for name, text in found.comment.by_first_word("holds").items()}
        held = [Member(name, text, type=note) for name, (note, text) in notes.items()]
        yield OptionClass(found.comment.last("named"), found.where, prose_of(found), [keys[it] for it in names], held)


def family_of(function: Function, header: Header) -> list[Function]:
    """The functions whose names begin this one's, which comes last."""
    family = [it for it in header.functions if f"{function.name}_".startswith(f"{it.name}_")]
    return sorted(family, key=lambda it: len(it.name))


def waits(function: Function, header: Header) -> bool:
    said = " ".join(it.comment.prose for it in family_of(function, header))
    return bool(re.search(r"\b(and|[Ii]t) waits\b", said)) and "not wait" not in function.comment.prose


def tags_of(function: Function, header: Header) -> Comment:
    """The header's tags, then those of its family. A later one wins."""
    comments = [header.comment, *(it.comment for it in family_of(function, header))]
    return Comment(prose_of(function), [tag for comment in comments for tag in comment.tags])


def unsupported(function: Function, what: str) -> HeaderError:
    return HeaderError(function.where, f"{function.name} has {what}; write it by hand, and list it in irregular.py")


def parameter(c_type: str, name: str, function: Function, tags: Comment, api: Api) -> Parameter:
    if c_type == "culvert_result_callback":
        return Parameter(name, Kind.CALLBACK, "")
    if c_type == "culvert_options":
        if (options := tags.last("options")) and options not in api.option_classes:
            raise HeaderError(function.where, f"no header declares {options}")
        return Parameter(name, Kind.OPTIONS, options, "the modes that differ from their defaults")

    note, text = split_note(tags.by_first_word("param").get(name, ""))
    is_output = c_type.endswith("*") and not c_type.startswith("const ")
    plain = c_type.removesuffix("*") if is_output else c_type
    default = None
    if plain == "culvert_array":
        kind, named = Kind.ARRAY, note
    elif plain in HANDLES:
        kind, named = Kind.HANDLE, HANDLES[plain]
    elif plain in NUMBERS:
        kind, named = Kind.NUMBER, NUMBERS[plain]
    elif c_type == "const culvert_array*":
        kind, named = Kind.ARRAYS, note
    elif c_type == "const int64_t*":
        kind, named = Kind.AXES, ""
    elif c_type == "const char*":
        kind, named = Kind.TEXT, "text"
    elif c_type == "culvert_scalar":
        kind, named = Kind.SCALAR, note
    elif enumeration := api.enumerations.get(c_type):
        kind, named, default = Kind.ENUMERATION, enumeration.name, enumeration.default
        text = text or enumeration.text[0].lower() + enumeration.text[1:].partition(". ")[0].removesuffix(".")
    else:
        raise unsupported(function, f"a parameter of type {c_type}")

    if not text:
        raise HeaderError(function.where, f"{function.name} needs '@param {name}', here or at the top of the header")
    if kind in (Kind.ARRAY, Kind.ARRAYS, Kind.SCALAR) and not re.fullmatch(r"|bool|int32|int64|real|[a-z]+ type", note):
        raise HeaderError(function.where, f"({note}) is no type of elements")
    is_nullable = name in tags.words("nullable") and not is_output
    return Parameter(irregular.NAMES_BY_TYPE.get(c_type, name), kind, named, text, is_output, is_nullable, default)


def parameters(function: Function, tags: Comment, api: Api) -> Iterator[Parameter]:
    """The flat layers fold a list's length into the list, and a callback's data and release into the callback."""
    rest = iter(function.parameters[1:])
    for c_type, name in rest:
        found = parameter(c_type, name, function, tags, api)
        for _ in range({Kind.ARRAYS: 1, Kind.AXES: 1, Kind.CALLBACK: 2}.get(found.kind, 0)):
            next(rest, None)
        yield found


def record(function: Function, tags: Comment, outputs: list[Parameter], api: Api) -> Record:
    if any(it.kind != Kind.ARRAY for it in outputs):
        raise unsupported(function, "several results that are not all arrays")
    name, _, text = tags.last("record").partition(" ")
    if not text and name not in api.records:
        raise HeaderError(
            function.where, f"{function.name} makes several arrays, and needs '@record CLASS Description.'"
        )
    found = api.records.setdefault(name, Record(name, function.where, text, outputs))
    if [(it.name, it.type) for it in found.components] != [(it.name, it.type) for it in outputs]:
        raise HeaderError(function.where, f"the results of {function.name} are not those of {name}")
    return found


def failures(tags: Comment, makes: bool) -> dict[str, str]:
    reasons = {"CULVERT_OUT_OF_MEMORY": "if the result does not fit in memory"} if makes else {}
    reasons |= tags.by_first_word("fails")
    by_exception: dict[str, list[str]] = {}
    for status, reason in reasons.items():
        by_exception.setdefault(EXCEPTIONS.get(status, "CulvertException"), []).append(reason)
    general = "if an argument is refused, an object is closed, or the device fails"
    by_exception["CulvertException"] = [*by_exception.pop("CulvertException", []), general]
    return {exception: ", or ".join(found) for exception, found in by_exception.items()}


def operation(function: Function, header: Header, api: Api, earlier: list[Operation]) -> Operation:
    tags = tags_of(function, header)
    if unknown := set(function.comment.by_first_word("param")) - {name for _, name in function.parameters}:
        raise HeaderError(function.where, f"{function.name} has no parameter {min(unknown)}")
    statuses = {it.constant for it in api.enumerations["culvert_status"].values}
    if unknown := set(tags.by_first_word("fails")) - statuses:
        raise HeaderError(function.where, f"{min(unknown)} is no status")
    flat_name = function.name.removeprefix("culvert_").removeprefix(f"{header.flat_class[:-3].lower()}_")
    name = tags.last("named") or flat_name.removesuffix("_into")
    listed = list(parameters(function, tags, api))
    failing = failures(tags, any(it.is_made for it in listed))
    found = Operation(function.name, function.where, name, header.flat_class, flat_name, tags.prose, listed, failing)
    found.owner, found.waits = header.comment.last("methods"), waits(function, header)
    found.has_async_form = bool(tags.all("async")) and not function.name.endswith("_into")
    if function.comment.all("instance"):
        defaults = function.comment.words("instance")
        found.instance = {name: value for name, _, value in (it.partition("=") for it in defaults)}
    if len(found.outputs) > 1:
        return replace(found, record=record(function, tags, found.outputs, api))
    if any(it.kind == Kind.CALLBACK for it in listed):
        twin = next((it for it in earlier if f"{it.c_name}_async" == function.name), None)
        if not twin or [it.type for it in twin.outputs] not in (["real"], ["int64"]):
            raise unsupported(function, "a callback, but no twin before it that waits for a double or an int64_t")
        return replace(found, text=twin.text.replace("and waits", "and does not wait"), promised=twin.outputs[0])
    return found


def describe(headers: list[Header]) -> Api:
    api = Api({c_type: found for header in headers for c_type, found in enumerations(header)})
    keys = option_keys(headers, api)
    api.option_classes = {found.name: found for header in headers for found in option_classes(header, keys)}
    for header in headers:
        if owner := header.comment.last("methods"):
            listed = api.operations.setdefault(owner, [])
            for function in header.functions:
                if function.parameters[0][0] == "culvert_stream" and function.name not in irregular.BOTH:
                    listed.append(operation(function, header, api, listed))
    return api
