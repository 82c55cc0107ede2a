"""A C program that prints where the C compiler puts each field, for the tests to hold both bindings to."""

from . import csharp_types, java, layout
from .java_names import identifier, qualified
from .model import Model, Record


def source(model: Model) -> str:
    """Each row is a language, a type, a field, an offset and a size. A row with no field is the whole struct's."""
    includes = dict.fromkeys(library.includes[-1] for library in model.libraries if library.key.startswith("cu"))
    rows = []
    for record, outer, path in java.structs(model):
        fields = [(identifier(slot.name), slot.path) for slot in layout.slots(record)]
        rows += _rows("java", qualified(record), outer, path, fields)
    for record, outer, path in csharp_types.structs(model):
        rows += _rows("csharp", record.name, outer, path, [(it.name, it.name) for it in csharp_types.fields(record)])
    headers = ("stddef.h", "stdio.h", "cuda.h", "cuda_runtime_api.h", *includes)
    return "\n".join([*(f"#include <{name}>" for name in headers), "int main(void) {", *rows, "return 0;", "}\n"])


def _rows(language: str, name: str, outer: Record, path: str, fields: list[tuple[str, str]]) -> list[str]:
    def row(field: str, offset: str, size: str) -> str:
        return f'printf("{language}\\t{name}\\t{field}\\t%zu\\t%zu\\n", (size_t)({offset}), {size});'

    def size(member: str) -> str:
        return f"sizeof((({outer.spelling}*)0)->{member})" if member else f"sizeof({outer.spelling})"

    start = f"offsetof({outer.spelling}, {path})" if path else "0"
    members = [(field, layout.join(path, member)) for field, member in fields]
    return [
        row("", "0", size(path)),
        *(row(field, f"offsetof({outer.spelling}, {member}) - {start}", size(member)) for field, member in members),
    ]
