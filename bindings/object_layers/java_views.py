"""Writes the view of each primitive type that Java's lambdas index, which generics cannot give without boxing."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import java
from .java import javadoc, method
from .text import block


@dataclass(frozen=True)
class Primitive:
    name: str
    size: int
    elements: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def stored(self) -> str:
        """What follows `get` and `put` in a ByteBuffer's methods."""
        return "" if self.size == 1 else self.title

    def loaded(self, value: str) -> str:
        return f"{value} != 0" if self.name == "boolean" else value

    @property
    def to_store(self) -> str:
        return "(byte) (value ? 1 : 0)" if self.name == "boolean" else "value"


@dataclass(frozen=True)
class Indices:
    declared: str
    passed: str
    text: str
    packed: str | None = None


PRIMITIVES = [
    Primitive("boolean", 1, ("BOOL",)),
    Primitive("byte", 1, ("INT8", "UINT8")),
    Primitive("short", 2, ("INT16", "UINT16")),
    Primitive("char", 2, ("UINT16",)),
    Primitive("int", 4, ("INT32", "UINT32")),
    Primitive("long", 8, ("INT64", "UINT64")),
    Primitive("float", 4, ("FLOAT32",)),
    Primitive("double", 8, ("FLOAT64",)),
]
IN_A_ROW = "at a place in row-major order"
INDICES = [
    Indices("int index", "index", IN_A_ROW, "Objects.checkIndex(index, packed.limit())"),
    Indices("long index", "index", IN_A_ROW, "(int) Objects.checkIndex(index, packed.limit())"),
    Indices("int row, int column", "row, column", "of a matrix", "packedPlace(row, column)"),
    Indices(
        "int plane, int row, int column",
        "plane, row, column",
        "of an array with three axes",
        "packedPlace(plane, row, column)",
    ),
    Indices("int[] indices", "indices", "at an index for each axis"),
]
ATOMICS = {
    "atomicAdd": ("Adds to", "{} + value", "getAndAdd"),
    "atomicMin": ("Lowers, to at most a value,", "Math.min({}, value)", None),
    "atomicMax": ("Raises, to at least a value,", "Math.max({}, value)", None),
    "atomicExchange": ("Sets", None, "getAndSet"),
    "atomicAnd": ("Clears the bits that a value lacks in", None, "getAndBitwiseAnd"),
    "atomicOr": ("Sets the bits of a value in", None, "getAndBitwiseOr"),
    "atomicXor": ("Flips the bits of a value in", None, "getAndBitwiseXor"),
}
AT = "window(place), offset(place)"


def accessors(it: Primitive, indices: Indices) -> Iterator[list[str]]:
    place = [f"long place = place({indices.passed});"]
    buffer = f"{it.stored or 'Byte'}Buffer packed = elements;"
    read = [*place, "return " + it.loaded(f"window(place).get{it.stored}(offset(place))") + ";"]
    write = [*place, f"window(place).put{it.stored}(offset(place), {it.to_store});"]
    if indices.packed:
        read = [
            buffer,
            *method("if (packed != null)", ["return " + it.loaded(f"packed.get({indices.packed})") + ";"]),
            *read,
        ]
        write = [
            buffer,
            *method("if (packed != null)", [f"packed.put({indices.packed}, {it.to_store});", "return;"]),
            *write,
        ]
    yield javadoc(f"Reads the element {indices.text}.", [], 1) + method(
        f"public {it.name} get({indices.declared.replace('[]', '...')})", read
    )
    yield javadoc(f"Writes the element {indices.text}.", [], 1) + method(
        f"public void set({indices.declared}, {it.name} value)", write
    )


def atomics(it: Primitive, indices: Indices) -> Iterator[list[str]]:
    is_whole = it.name in ("int", "long")
    place = f"long place = place({indices.passed});"
    for name, (verb, update, direct) in ATOMICS.items():
        if direct and (is_whole or name == "atomicExchange"):
            body = [f"return ({it.name}) ATOMIC.{direct}({AT}, value);"]
        elif update:
            swap = f"ATOMIC.weakCompareAndSet({AT}, old, {update.format('old')})"
            body = method(
                "for (; ; )",
                [f"{it.name} old = ({it.name}) ATOMIC.getVolatile({AT});", *method(f"if ({swap})", ["return old;"])],
            )
        else:
            continue
        text = f"{verb} the element {indices.text} in one step, and gives what it was."
        yield javadoc(text, [], 1) + method(
            f"public {it.name} {name}({indices.declared}, {it.name} value)", [place, *body]
        )
    text = f"Sets the element {indices.text} in one step if it has the expected bits, and gives what it was."
    yield javadoc(text, [], 1) + method(
        f"public {it.name} compareAndExchange({indices.declared}, {it.name} expected, {it.name} value)",
        [place, f"return ({it.name}) ATOMIC.compareAndExchange({AT}, expected, value);"],
    )


def view(it: Primitive) -> list[str]:
    name, buffer = f"{it.title}View", f"{it.stored or 'Byte'}Buffer"
    types = ", ".join(f"ElementType.{element}" for element in it.elements)
    typed = f"memory.as{buffer}()" if it.stored else "memory"
    members = [
        [f"private {buffer} elements;"],
        method(f"{name}(DeviceArray array)", [f'super(array, "{it.name}", {types});']),
        ["@Override", *method("void setPacked(ByteBuffer memory)", [f"elements = memory != null ? {typed} : null;"])],
        *(member for indices in INDICES for member in accessors(it, indices)),
    ]
    if it.size >= 4:
        handle = f"MethodHandles.byteBufferViewVarHandle({it.name}[].class, ByteOrder.nativeOrder())"
        members.insert(0, [f"private static final VarHandle ATOMIC = {handle};"])
        members += [member for indices in INDICES[:4] for member in atomics(it, indices)]
    text = javadoc(f"An array's elements as {{@code {it.name}}} values, for a lambda to capture.", [], 0)
    imports = ["import java.lang.invoke.*;", "import java.nio.*;", "import java.util.Objects;", ""]
    return imports + text + block([f"public final class {name} extends DeviceView {{"], members)


def group_atomics() -> list[str]:
    """A group's items take turns on the CPU, so there these need nothing atomic."""
    members = [["GroupAtomics() {}"]]
    for name, (verb, update, _) in ATOMICS.items():
        for it in PRIMITIVES:
            if update and it.size >= 4:
                text = f"{verb} an element of an array of the group's in one step, and gives what it was."
                body = [f"{it.name} old = array[index];", f"array[index] = {update.format('old')};", "return old;"]
                members.append(
                    javadoc(text, [], 1)
                    + method(f"public {it.name} {name}({it.name}[] array, int index, {it.name} value)", body)
                )
    return block(["abstract class GroupAtomics {"], members)


def files() -> Iterator[tuple[str, str]]:
    yield "GroupAtomics", java.source(group_atomics())
    for primitive in PRIMITIVES:
        yield f"{primitive.title}View", java.source(view(primitive))
