"""The C# form of each type."""

from collections.abc import Iterator

from . import layout, rules
from .model import Address, Array, Callback, Enum, Field, Handle, Model, Named, Number, Pointer, Record, Type, Void
from .plan import is_text

_KEYWORDS = {
    "base",
    "checked",
    "event",
    "field",
    "fixed",
    "in",
    "internal",
    "lock",
    "object",
    "operator",
    "out",
    "params",
    "ref",
}
# The elements whose arrays and spans convert to Data and ReadOnlyData.
_ELEMENTS = "byte sbyte short ushort int uint long ulong Half float double cuComplex cuDoubleComplex CUdeviceptr"


def identifier(name: str) -> str:
    return f"@{name}" if name in _KEYWORDS else name


def value(kind: Type) -> str:
    """A type with C's layout. size_t is long, as lengths are in .NET."""
    match kind:
        case Void():
            return "void"
        case Number(kind="float"):
            return "float" if kind.size == 4 else "double"
        case Number(size=1):
            return "sbyte" if kind.kind == "signed" else "byte"
        case Number():
            return ("u" if kind.kind == "unsigned" else "") + {2: "short", 4: "int", 8: "long"}[kind.size]
        case Address() | Pointer(target=Void() | Pointer()):
            return "CUdeviceptr"
        case Pointer():
            return f"{value(kind.target)}*"
        case Array():
            return f"FixedArray{kind.length}<{value(kind.element)}>"
        case Callback():
            kinds = (*(parameter.type for parameter in kind.parameters), kind.result)
            return f"delegate* unmanaged<{', '.join(value(found) for found in kinds)}>"
        case Enum() | Handle() | Record():
            return kind.name
    raise SystemExit(f"C# has no form of {kind}")


def literal(number: float, kind: str) -> str:
    return repr(number) if isinstance(number, float) else f"unchecked(({kind})({number}))"


def fields(record: Record) -> Iterator[Field]:
    """The members of an anonymous union are the struct's own, as in C."""
    for found in layout.visible(record):
        if isinstance(found.type, Record) and not found.name:
            yield from (Field(it.name, it.type, found.offset + it.offset) for it in fields(found.type))
        else:
            yield found


def structs(model: Model) -> Iterator[tuple[Record, Record, str]]:
    return (found for found in layout.with_inner(model) if not found[0].name.endswith("_union"))


def declarations(model: Model) -> list[str]:
    lines = []
    for kind in model.types.values():
        if isinstance(kind, Enum):
            constants = (f"{name} = {literal(number, 'int')}," for name, number in kind.constants.items())
            lines += [_doc(kind), f"public enum {kind.name} {{", *constants, "}"]
        elif isinstance(kind, Handle):
            lines += _handle(kind, model)
        elif isinstance(kind, Callback):
            lines += _callback(kind, model.callbacks.index(kind))
    lengths = set()
    for record, _, _ in structs(model):
        lines += _struct(record)
        lengths |= {found.type.length for found in fields(record) if isinstance(found.type, Array)}
    for length in sorted(lengths):
        lines += [
            f"/// <summary>{length} elements inside a struct.</summary>",
            f"[InlineArray({length})] public struct FixedArray{length}<T> where T : unmanaged {{ private T first;",
            "public override readonly string ToString() => StructText.Of<T>(this); }",
        ]
    return lines + _conversions()


def _doc(named: Named) -> str:
    return f"/// <summary><c>{named.name}</c> of {named.header or named.library.includes[0]}.</summary>"


def _handle(kind: Handle, model: Model) -> list[str]:
    """A handle converts to its const twin, and between the driver and the runtime."""
    others = (found for found in model.types.values() if isinstance(found, Handle) and found is not kind)
    twins = [found for found in others if kind.tag and found.tag == kind.tag and not kind.const]
    return [
        _doc(kind),
        f"public readonly record struct {kind.name}({'int' if kind.size == 4 else 'nint'} Value) {{",
        *(f"public static implicit operator {twin.name}({kind.name} handle) => new(handle.Value);" for twin in twins),
        "}",
    ]


def _callback(kind: Callback, index: int) -> list[str]:
    declared, passed = [], []
    for at, parameter in enumerate(kind.parameters):
        name, found = identifier(parameter.name), parameter.type
        if at == kind.user:
            declared.append(f"object? {name}")
            passed.append("entry.User")
        elif is_text(found):
            declared.append(f"string? {name}")
            passed.append(f"Texts.At({name})")
        elif isinstance(found, Pointer) and isinstance(found.target, Record):
            declared.append(f"in {value(found.target)} {name}")
            passed.append(f"in *{name}")
        else:
            declared.append(f"{value(found)} {name}")
            passed.append(name)
    key = f"Callbacks.OfKind({index})" if kind.user is None else f"Callbacks.Take({kind.parameters[kind.user].name})"
    call = f"(({kind.name})entry.Callback)({', '.join(passed)})"
    void = isinstance(kind.result, Void)
    body = f"if ({key} is {{ }} entry) {call};" if void else f"return {key} is {{ }} entry ? {call} : 0;"
    native = ", ".join(f"{value(parameter.type)} {identifier(parameter.name)}" for parameter in kind.parameters)
    return [
        _doc(kind),
        f"public delegate {value(kind.result)} {kind.name}({', '.join(declared)});",
        "internal static unsafe partial class Relays {",
        f"[UnmanagedCallersOnly] internal static {value(kind.result)} {kind.name}_({native}) {{ {body} }} }}",
    ]


def _struct(record: Record) -> list[str]:
    own = list(fields(record))
    shown = (f'("{it.name}", {"(nint)" if "*" in value(it.type) else ""}{identifier(it.name)})' for it in own)
    lines = [
        _doc(record),
        f"[StructLayout(LayoutKind.Explicit, Size = {record.size})] public unsafe partial struct {record.name} {{",
        *(f"[FieldOffset({found.offset})] public {value(found.type)} {identifier(found.name)};" for found in own),
        f"private readonly (string, object)[] Fields => [{', '.join(shown)}];",
        "/// <summary>Its fields, one to a line.</summary>",
        f'public readonly string ToFormattedString() => StructText.Lines("{record.name}", Fields);',
        f'public override readonly string ToString() => StructText.Line("{record.name}", Fields);',
    ]
    if rules.matches(rules.CSHARP_CONSTRUCTORS, record.name):
        listed = ", ".join(f"{value(found.type)} {found.name}" for found in own)
        lines.append(f"public {record.name}({listed}) {{ {' '.join(f'this.{it.name} = {it.name};' for it in own)} }}")
    return [*lines, "}"]


def _conversions() -> list[str]:
    """C# has no generic conversions."""
    lines = []
    for data, span in (("Data", "Span"), ("ReadOnlyData", "ReadOnlySpan")):
        lines.append(f"public readonly ref partial struct {data} {{")
        for element in _ELEMENTS.split():
            for source in sorted({f"{element}[]", f"Span<{element}>", f"{span}<{element}>"}):
                lines.append(f"public static implicit operator {data}({source} values) => Of<{element}>(values);")
        lines.append("}")
    return lines
