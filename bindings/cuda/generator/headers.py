"""Reads one library's headers into the model, with libclang."""

import re
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit, TypeKind

from . import rules
from .c_types import TypeReader
from .libraries import LIBRARIES, Library
from .model import Constant, Enum, Function, Handle, Model, Number, Parameter, Pointer, Type, Unsupported

_TYPE_DECLARATIONS = (CursorKind.TYPEDEF_DECL, CursorKind.ENUM_DECL, CursorKind.STRUCT_DECL)
_FLOAT = re.compile(r"\d*\.?\d+(e[-+]?\d+)?")


def read(folders: list[Path], flags: list[str]) -> Model:
    """A library whose first header is in none of the folders is left out."""
    model = Model()
    flags = [*flags, *(f"-I{folder}" for folder in folders), "-ferror-limit=0", "-w"]
    for library in LIBRARIES:
        present = [name for name in library.includes if any((folder / name).exists() for folder in folders)]
        if library.includes[0] in present:
            model.libraries.append(library)
            _Unit(model, library, "".join(f"#include <{name}>\n" for name in present), flags).read()
    return model


class _Unit:
    def __init__(self, model: Model, library: Library, source: str, flags: list[str]) -> None:
        self.model, self.library, self.source, self.flags = model, library, source, flags
        unit = self._parse(source, TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        errors = [str(found) for found in unit.diagnostics if found.severity >= Diagnostic.Error]
        if errors:
            raise SystemExit(f"{library.includes[0]} does not compile: {errors[0]}")
        cursors = [cursor for cursor in unit.cursor.get_children() if cursor.kind != CursorKind.MACRO_INSTANTIATION]
        self.functions = [cursor for cursor in cursors if cursor.kind == CursorKind.FUNCTION_DECL]
        self.macros = {
            cursor.spelling: (cursor, [token.spelling for token in cursor.get_tokens()][1:])
            for cursor in cursors
            if cursor.kind == CursorKind.MACRO_DEFINITION and re.match("(?i)cu|nvrtc|max_cu", cursor.spelling)
        }
        self.types = TypeReader(model, [cursor for cursor in cursors if cursor.kind in _TYPE_DECLARATIONS])

    def _parse(self, source: str, options: int = 0) -> TranslationUnit:
        options |= TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
        return Index.create().parse("unit.c", self.flags, [("unit.c", source)], options)

    def read(self) -> None:
        self.types.read_all(self.library)
        self._read_functions()
        self._read_constants()

    def _declared(self) -> Iterator[Cursor]:
        for cursor in self.functions:
            header = Path(cursor.location.file.name).stem
            borrowed = self.library.key == "legacy" and re.fullmatch(rules.SHARED_WITH_LEGACY, cursor.spelling)
            if borrowed or re.fullmatch(self.library.functions, header):
                yield cursor

    def _read_functions(self) -> None:
        declared = {cursor.spelling: cursor for cursor in self._declared()}
        renames: dict[str, list[str]] = {}
        for name, (_, body) in self.macros.items():
            for symbol in declared.keys() & body:
                renames.setdefault(symbol, []).append(name)
        for symbol, cursor in declared.items():
            names = [name for name in renames.get(symbol, []) if name != symbol]
            if not names or not re.search(r"_v\d", symbol):
                names.insert(0, symbol)
            self._add(cursor, names)

    def _add(self, cursor: Cursor, names: list[str]) -> None:
        parameters = []
        for at, argument in enumerate(cursor.get_arguments()):
            name = argument.spelling or f"argument{at}"
            retyped = rules.retyped(self.library, names[0], name)
            kind = self.types.named(retyped) if retyped else self.types.of(argument.type, f"{names[0]}_{name}")
            parameters.append(Parameter(name, kind))
        result = self.types.of(cursor.result_type, names[0])
        variadic = cursor.type.kind == TypeKind.FUNCTIONPROTO and cursor.type.is_function_variadic()
        reasons = [_why_not(kind) for kind in (result, *(parameter.type for parameter in parameters))]
        reason = "it is variadic" if variadic else next(filter(None, reasons), "")
        if reason:
            self.model.omitted[cursor.spelling] = reason
            return
        listed = ", ".join(f"{found.type.spelling} {found.spelling}" for found in cursor.get_arguments())
        prototype = f"{cursor.result_type.spelling} {names[0]}({listed})".replace(" * ", "* ")
        header = Path(cursor.location.file.name).name
        function = Function(cursor.spelling, names, self.library, header, result, parameters, prototype)
        self.model.functions.append(function)

    def _read_constants(self) -> None:
        """The compiler works out each macro's value and type. One that it refuses is no constant."""
        own = {
            name: body
            for name, (cursor, body) in self.macros.items()
            if body and cursor.location.file and re.fullmatch(self.library.types, Path(cursor.location.file.name).stem)
        }
        probes = []
        for name, body in own.items():
            if len(body) == 1 and _FLOAT.fullmatch(body[0]) and not body[0].isdigit():
                self.model.constants.append(Constant(name, self.library, Number("float", 8), float(body[0])))
            elif not (len(body) == 1 and self.types.add_alias(name, body[0], self.library)):
                probes.append(name)
        first = self.source.count("\n") + 1
        lines = (
            f"enum : long long {{ value_{name} = (long long)({name}) }}; __typeof__({name}) type_{name};\n"
            for name in probes
            if not {"{", "__attribute__"} & set(own[name])
        )
        unit = self._parse(self.source + "".join(lines))
        failed = {found.location.line for found in unit.diagnostics if found.severity >= Diagnostic.Error}
        values = {}
        for cursor in unit.cursor.get_children():
            place = cursor.location
            if not place.file or place.file.name != "unit.c" or place.line < first or place.line in failed:
                continue
            if cursor.kind == CursorKind.ENUM_DECL:
                values.update({child.spelling[6:]: child.enum_value for child in cursor.get_children()})
            elif cursor.kind == CursorKind.VAR_DECL:
                name = cursor.spelling[5:]
                self._add_constant(name, own[name], self.types.of(cursor.type.get_canonical(), name), values[name])

    def _add_constant(self, name: str, body: list[str], kind: Type, value: int) -> None:
        for found in self.model.types.values():
            if isinstance(found, Enum) and len(body) == 1 and body[0] in found.constants:
                found.constants.setdefault(name, value)
                return
            if isinstance(found, Handle) and found.name in body:
                kind = found
        if isinstance(kind, Number | Handle | Pointer):
            self.model.constants.append(Constant(name, self.library, kind, value))


def _why_not(kind: Type) -> str:
    while isinstance(kind, Pointer):
        kind = kind.target
    return kind.reason if isinstance(kind, Unsupported) else ""
