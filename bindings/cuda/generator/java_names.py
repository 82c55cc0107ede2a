"""What JCuda's conventions call each type."""

from . import rules
from .model import Address, Array, Callback, Enum, Handle, Named, Number, Pointer, Record, Type, Void

_KEYWORDS = {"assert", "boolean", "byte", "class", "final", "import", "native", "new", "package", "super", "this"}


def identifier(name: str) -> str:
    return f"{name}_" if name in _KEYWORDS else name


def simple(named: Named) -> str:
    return named.name if rules.matches(rules.JAVA_NAMES_KEPT, named.name) else named.name.removesuffix("_t")


def package(named: Named) -> str:
    return "jcuda" if rules.matches(rules.JAVA_CORE_TYPES, simple(named)) else named.library.package


def qualified(named: Named) -> str:
    return f"{package(named)}.{simple(named)}"


def primitive(kind: Number | Enum) -> str:
    if isinstance(kind, Number) and kind.kind == "float":
        return "float" if kind.size == 4 else "double"
    return {1: "byte", 2: "short", 4: "int", 8: "long"}[kind.size]


def value(kind: Type) -> str:
    """The type of a value, a field or a list's element."""
    match kind:
        case Void():
            return "void"
        case Number() | Enum():
            return primitive(kind)
        case Address():
            return "jcuda.driver.CUdeviceptr"
        case Array():
            return f"{value(kind.element)}[]"
        case Handle() | Record() | Callback():
            return qualified(kind)
        case Pointer():
            return "jcuda.Pointer"
    raise SystemExit(f"Java has no form of {kind}")


def accessor(kind: Number | Enum) -> str:
    """The end of the names of Call's methods that put and get it."""
    return primitive(kind).capitalize()


def literal(number: float, size: int) -> str:
    """Unsigned values keep their bits."""
    if isinstance(number, float):
        return repr(number)
    bits = 8 * max(size, 4)
    return f"{(number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)}{'L' if bits == 64 else ''}"
