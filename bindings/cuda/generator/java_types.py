"""The Java classes of enumerations, handles, structs and callbacks. Each function gives a class's lines."""

import re

from . import layout, rules
from .java_names import accessor, identifier, literal, qualified, simple, value
from .layout import Slot, Union
from .model import Address, Array, Callback, Enum, Handle, Model, Named, Number, Pointer, Record, Type, Void
from .plan import is_stream, is_text

_CALL = "jcuda.internal.Call"
_VALUES = "jcuda.internal.Values"


def _doc(named: Named) -> str:
    return f"/** {{@code {named.name}}} of {named.header or named.library.includes[0]}. */"


def enumeration(kind: Enum, named: Named) -> list[str]:
    constants = kind.constants | rules.JAVA_DROPPED_CONSTANTS.get(named.name, {})
    first_names = {number: name for name, number in reversed(constants.items())}
    return [
        _doc(named),
        f"public final class {simple(named)} {{",
        *(f"public static final int {name} = {literal(number, 4)};" for name, number in constants.items()),
        f"private {simple(named)}() {{}}",
        "/** The name of a value. */",
        "public static String stringFor(int n) { return switch (n) {",
        *(f'case {name} -> "{name}";' for name in first_names.values()),
        f'default -> "INVALID {simple(named)}: " + n; }}; }}',
    ]


def _stem(handle: Handle) -> str:
    return re.sub(r"^(CU|cuda)|_t$|ory", "", handle.name).lower()


def handle(kind: Handle, model: Model) -> list[str]:
    """A handle that is not const can stand for its const twin. The driver's and the runtime's make each other."""
    others = [found for found in model.types.values() if isinstance(found, Handle) and found is not kind]
    const = next((found for found in others if found.const and not kind.const and found.tag == kind.tag), None)
    twins = [
        found
        for found in others
        if {found.library.key, kind.library.key} == {"driver", "runtime"} and _stem(found) == _stem(kind)
    ]
    name = simple(kind)
    lines = [
        _doc(kind),
        f"public class {name} extends {qualified(const) if const else 'jcuda.NativePointerObject'} {{",
        "/** A null handle, for a call to fill. */",
        f"public {name}() {{}}",
    ]
    for twin in twins:
        lines += ["/** The same handle. */", f"public {name}({qualified(twin)} other) {{ super(other); }}"]
    if const:
        lines += [
            "/** This handle, which needs no conversion. */",
            f"public {qualified(const)} asConst() {{ return this; }}",
        ]
    return lines


def _callback_type(kind: Callback, at: int) -> str:
    parameter = kind.parameters[at].type
    if at == kind.user:
        return "Object"
    if is_text(parameter):
        return "String"
    return value(
        parameter.target if isinstance(parameter, Pointer) and isinstance(parameter.target, Record) else parameter
    )


def callback(kind: Callback) -> list[str]:
    listed = ", ".join(f"{_callback_type(kind, at)} {identifier(it.name)}" for at, it in enumerate(kind.parameters))
    return [
        _doc(kind),
        "@FunctionalInterface",
        f"public interface {simple(kind)} {{",
        "/** What it throws goes to the thread's handler of uncaught exceptions. */",
        f"{value(kind.result)} call({listed});",
    ]


def decode(kind: Type, at: str) -> str:
    """A new Java value for what a frame holds."""
    if isinstance(kind, Number | Enum):
        return f"$.get{accessor(kind)}({at})"
    if isinstance(kind, Record):
        return f"$.read({at}, new {value(kind)}())"
    if is_text(kind):
        return f"{_CALL}.textAt($.getLong({at}))"
    if isinstance(kind, Pointer) and isinstance(kind.target, Record):
        return f"$.readAt($.getLong({at}), new {value(kind.target)}())"
    word = "Int" if isinstance(kind, Handle) and kind.size == 4 else "Long"
    return f"{_VALUES}.at(new {value(kind)}(), $.get{word}({at}))"


def element(kind: Type) -> str:
    """The last arguments of Call's methods for a list, which say what its elements are."""
    if isinstance(kind, Handle):
        return f", {value(kind)}::new, {kind.size}"
    return f", {value(kind)}::new" if isinstance(kind, Record) else ""


def relays(model: Model) -> list[str]:
    """Calls each kind of callback with the words that its trampoline saved."""
    cases, users = [], []
    for index, kind in enumerate(model.callbacks):
        arguments = (
            "user" if at == kind.user else decode(it.type, f"at + {8 * at}") for at, it in enumerate(kind.parameters)
        )
        call = f"(({qualified(kind)}) callback).call({', '.join(arguments)})"
        cases.append(f"case {index}: {f'{call}; return 0' if isinstance(kind.result, Void) else f'return {call}'};")
        users.append(str(-1 if kind.user is None else kind.user))
    return [
        "final class Relays {",
        f"static final int[] USER_WORDS = {{{', '.join(users)}}};",
        "static long call(int kind, Object callback, Object user, Call $, int at) { switch (kind) {",
        *cases,
        'default: throw new IllegalArgumentException("kind"); } }',
    ]


def _constructors(named: Named, fields: dict[str, str]) -> list[str]:
    lines = []
    for pattern, names in rules.JAVA_CONSTRUCTORS.items():
        if rules.matches(pattern, named.name):
            listed = ", ".join(f"{fields[name]} {name}" for name in names.split())
            body = " ".join(f"this.{name} = {name};" for name in names.split())
            forms = {listed: body}
            if _reserved(named):
                forms[f"{listed}, int[] reserved"] = f"{body} this.reserved = reserved;"
            if rules.matches(rules.JAVA_INT_CONSTRUCTORS, named.name):
                forms[", ".join(f"int {name}" for name in names.split())] = body
            for parameters, sets in forms.items():
                lines += ["/** Sets these fields. */", f"public {simple(named)}({parameters}) {{ this(); {sets} }}"]
    return lines


def _reserved(named: Named) -> list[str]:
    lengths = (length for pattern, length in rules.JAVA_RESERVED.items() if rules.matches(pattern, named.name))
    return [f"/** No call reads or writes it. */ public int[] reserved = new int[{length}];" for length in lengths]


class Struct:
    def __init__(self, record: Record, model: Model) -> None:
        self.record, self.callbacks = record, model.callbacks
        self.slots = list(layout.slots(record))
        self.callback = next((slot for slot in self.slots if isinstance(slot.type, Callback)), None)
        self.fields = {identifier(slot.name): self._type(slot) for slot in self.slots}

    def alias(self, named: Named) -> list[str]:
        return [
            _doc(named),
            f"public class {simple(named)} extends {qualified(self.record)} {{",
            "/** All zeros. */",
            f"public {simple(named)}() {{}}",
            *_constructors(named, self.fields),
        ]

    def lines(self) -> list[str]:
        record, name = self.record, simple(self.record)
        dropped = rules.JAVA_DROPPED_FIELDS.get(record.name, "").split()
        shown = [f'"{slot.name}", {self._shown(slot)}' for slot in self.slots] + [f'"{it}", {it}' for it in dropped]
        return [
            _doc(record),
            f"public class {name} extends jcuda.NativeStruct {{",
            *(f"public {self._type(slot)} {identifier(slot.name)}{self._initial(slot)};" for slot in self.slots),
            *(f"/** CUDA 13 has no such field, so the binding fills it in. */ public int {it};" for it in dropped),
            *_reserved(record),
            "/** Its nested structs, arrays and handles are made too. */",
            f"public {name}() {{ super({record.size}, {record.align}); }}",
            *_constructors(record, self.fields),
            f"/** @hidden */ @Override protected void write({_CALL} $, int $at) {{",
            *(line for part in layout.parts(record) for line in self._write_part(part)),
            "}",
            f"/** @hidden */ @Override protected void read({_CALL} $, int $at) {{",
            # A list is read after the field that counts it.
            *(line for part in sorted(layout.parts(record), key=_is_list) for line in self._read_part(part)),
            "}",
            f"/** @hidden */ @Override protected Object[] fields() {{ return new Object[] {{{', '.join(shown)}}}; }}",
            "/** Its fields, one to a line. */",
            "public String toFormattedString() { return lines(); }",
        ]

    def _is_user(self, slot: Slot) -> bool:
        return self.callback is not None and rules.matches(rules.USER_DATA, slot.name)

    def _type(self, slot: Slot) -> str:
        if self._is_user(slot):
            return "Object"
        if isinstance(slot.type, Pointer) and slot.count:
            return f"{value(slot.type.target)}[]"
        return value(_pointed_struct(slot) or slot.type)

    def _initial(self, slot: Slot) -> str:
        kind = slot.type
        if isinstance(kind, Array):
            return f" = new {value(kind.element)}[{kind.length}]"
        if isinstance(kind, Record | Handle | Address) or self._type(slot) == "jcuda.Pointer":
            return f" = new {value(kind)}()"
        return (
            f" = {rules.JAVA_INITIAL_VALUES[self.record.name]}" if self.record.name in rules.JAVA_INITIAL_VALUES else ""
        )

    def _shown(self, slot: Slot) -> str:
        name = identifier(slot.name)
        return f"{qualified(slot.type)}.stringFor({name})" if isinstance(slot.type, Enum) else name

    def _write_part(self, part: Slot | Union) -> list[str]:
        if isinstance(part, Slot):
            return [self._write(part)]
        bodies = [" ".join(self._write(slot) for slot in member.slots) for member in part.members]
        merged = f"var $u = $.union($at + {part.offset}, {part.size}); {' $u.next(); '.join(bodies)} $u.end();"
        return _choose(part, bodies, merged)

    def _read_part(self, part: Slot | Union) -> list[str]:
        if isinstance(part, Slot):
            return [self._read(part)]
        bodies = [" ".join(self._read(slot) for slot in member.slots) for member in part.members]
        # With no tag to say which member is in use, no list can be followed.
        plain = (body for body, member in zip(bodies, part.members) if not any(map(_has_list, member.slots)))
        return _choose(part, bodies, " ".join(plain))

    def _write(self, slot: Slot) -> str:
        kind, name, at = slot.type, identifier(slot.name), f"$at + {slot.offset}"
        if self._is_user(slot):
            assert self.callback is not None
            return f"$.user({at}, {self.callback.name}, {name}, false);"
        if isinstance(kind, Number | Enum):
            return f"$.put{accessor(kind)}({at}, {name});"
        if isinstance(kind, Array):
            return f'$.inline({at}, {name}, {kind.length}, "{name}");'
        if isinstance(kind, Record):
            return f"$.write({at}, {name});"
        if is_stream(kind):
            # As null, a destroyed one would be the default stream.
            return f'$.handle({at}, {name}, "{name}");'
        if isinstance(kind, Handle):
            return f"$.handleField({at}, {name}, {kind.size});"
        if isinstance(kind, Callback):
            return f"$.callback({at}, {self.callbacks.index(kind)}, {name});"
        if slot.count:
            assert isinstance(kind, Pointer)
            return f'$.list({at}, {name}, "{name}", {slot.count}, true{element(kind.target)});'
        if _pointed_struct(slot):
            return f"$.struct({at}, {name});"
        if rules.matches(rules.ARGUMENT_LISTS, name):
            return f'$.pointer({at}, {name}, "{name}", 0, 0);'
        return (
            f'$.pointerField({at}, {name}, "{name}", {str(not isinstance(kind, Pointer) or not kind.const).lower()});'
        )

    def _read(self, slot: Slot) -> str:
        kind, name, at = slot.type, identifier(slot.name), f"$at + {slot.offset}"
        if self._is_user(slot):
            assert self.callback is not None and isinstance(self.callback.type, Callback)
            own = self.callback.name
            return f"{own} = $.callbackAt({at}, {value(self.callback.type)}.class); {name} = $.userAt({at});"
        if isinstance(kind, Number | Enum):
            return f"{name} = {decode(kind, at)};"
        if isinstance(kind, Array):
            return f"{name} = $.fill({at}, {name} != null ? {name} : new {value(kind.element)}[{kind.length}]);"
        if isinstance(kind, Record):
            return f"{name} = $.read({at}, {name} != null ? {name} : new {value(kind)}());"
        if isinstance(kind, Callback) or _pointed_struct(slot):
            return ""
        if isinstance(kind, Pointer) and slot.count:
            return f"{name} = $.listAt({at}, {name}, {slot.count}, {value(kind.target)}[]::new{element(kind.target)});"
        return f"if ($.changed({at}, {name}, {8 if not isinstance(kind, Handle) else kind.size})) {name} = {decode(kind, at)};"


def _pointed_struct(slot: Slot) -> Record | None:
    return slot.type.target if isinstance(slot.type, Pointer) and isinstance(slot.type.target, Record) else None


def _is_list(part: Slot | Union) -> bool:
    return isinstance(part, Slot) and bool(part.count)


def _has_list(slot: Slot) -> bool:
    return bool(slot.count) or (isinstance(slot.type, Record) and any(map(_has_list, layout.slots(slot.type))))


def _choose(union: Union, bodies: list[str], otherwise: str) -> list[str]:
    if not union.tag:
        return [f"{{ {otherwise} }}"]
    cases = (
        f"case {', '.join(literal(tag, 4) for tag in member.tags)} -> {{ {body} }}"
        for member, body in zip(union.members, bodies)
        if member.tags
    )
    return [f"switch ({identifier(union.tag)}) {{", *cases, f"default -> {{ {otherwise} }} }}"]
