"""What Culvert's C headers declare."""

from pathlib import Path

from clang.cindex import CursorKind, Diagnostic, Index


def declarations(folder, flags):
    source = "".join(f'#include "{header}"\n' for header in sorted(Path(folder).glob("*.h")))
    unit = Index.create().parse("all.c", flags, [("all.c", source)])
    errors = [str(found) for found in unit.diagnostics if found.severity >= Diagnostic.Error]
    assert not errors, errors
    return [found for found in unit.cursor.get_children() if Path(found.location.file.name).parent == Path(folder)]


def functions(folder, flags):
    """Each function's name, with its header's."""
    found = (cursor for cursor in declarations(folder, flags) if cursor.kind == CursorKind.FUNCTION_DECL)
    return {cursor.spelling: Path(cursor.location.file.name).name for cursor in found}


def entries(folder, flags):
    for cursor in declarations(folder, flags):
        name, header = cursor.spelling, Path(cursor.location.file.name).name
        if cursor.kind == CursorKind.FUNCTION_DECL:
            yield f"{header}: {name}: {cursor.type.spelling}"
        elif cursor.kind == CursorKind.TYPEDEF_DECL:
            yield f"{header}: typedef {name}: {cursor.underlying_typedef_type.spelling}"
        elif cursor.kind == CursorKind.ENUM_DECL:
            yield from (f"{header}: enum {name}: {it.spelling} = {it.enum_value}" for it in cursor.get_children())
        elif cursor.is_definition():
            yield f"{header}: struct {name}: {cursor.type.get_size()} bytes"
            for field in cursor.type.get_fields():
                yield f"{header}: struct {name}: {field.type.spelling} {field.spelling} at {field.get_field_offsetof() // 8}"
