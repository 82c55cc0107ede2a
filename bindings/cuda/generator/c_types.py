"""Turns libclang's types into the model's, and gives each named type one name and one library."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from clang.cindex import Cursor, CursorKind, TypeKind
from clang.cindex import Type as CType

from . import rules
from .libraries import LIBRARIES, Library
from .model import (
    Address,
    Array,
    Callback,
    Enum,
    Field,
    Handle,
    Model,
    Named,
    Number,
    Parameter,
    Pointer,
    Record,
    Type,
    Unsupported,
    Void,
)

_SIGNED = (TypeKind.SCHAR, TypeKind.SHORT, TypeKind.INT, TypeKind.LONG, TypeKind.LONGLONG)
_UNSIGNED = (TypeKind.UCHAR, TypeKind.USHORT, TypeKind.UINT, TypeKind.ULONG, TypeKind.ULONGLONG)
_TAGGED = (TypeKind.RECORD, TypeKind.ENUM)


def _header(cursor: Cursor) -> Path:
    return Path(cursor.location.file.name if cursor.location.file else "")


def _owner(cursor: Cursor) -> Library | None:
    file = cursor.location.file
    return owner_of(file.name) if file else None


@cache
def owner_of(header: str) -> Library | None:
    """The library whose types a header declares."""
    return next((found for found in LIBRARIES if found.types and re.fullmatch(found.types, Path(header).stem)), None)


def _place(declaration: Cursor) -> tuple[Path, int]:
    """What identifies a struct or an enumeration, named or not."""
    first = declaration.canonical
    return _header(first), first.location.offset


class TypeReader:
    def __init__(self, model: Model, cursors: list[Cursor]) -> None:
        self.model = model
        self.cursors = [cursor for cursor in cursors if _owner(cursor)]
        self.typedefs: dict[str, Cursor] = {}
        self.names: dict[tuple[Path, int], list[Cursor]] = {}
        self.handles: dict[str, str] = {}
        for cursor in self.cursors:
            if cursor.kind != CursorKind.TYPEDEF_DECL or rules.is_second_name(cursor.spelling, _header(cursor).name):
                continue
            self.typedefs[cursor.spelling] = cursor
            kind = cursor.underlying_typedef_type.get_canonical()
            if kind.kind in _TAGGED:
                self.names.setdefault(_place(kind.get_declaration()), []).append(cursor)
            elif _is_opaque_pointer(kind):
                self.handles.setdefault(kind.get_pointee().get_declaration().spelling, cursor.spelling)

    def read_all(self, library: Library) -> None:
        """Reads every type of a library, whether or not a function mentions it."""
        for cursor in self.cursors:
            if _owner(cursor) != library or re.fullmatch(rules.DEVICE_CODE_TYPES, cursor.spelling):
                continue
            if cursor.kind == CursorKind.TYPEDEF_DECL and cursor.spelling in self.typedefs:
                self.named(cursor.spelling)
            elif cursor.kind != CursorKind.TYPEDEF_DECL and _header(cursor).stem != "vector_types":
                self.of(cursor.type, "")

    def named(self, name: str) -> Type:
        """A typedef, or a pointer to one."""
        if name.endswith("*"):
            return Pointer(self.named(name[:-1]), const=False)
        if name == "void":
            return Void()
        return self.of(self.typedefs[name].type, name)

    def add_alias(self, name: str, target: str, library: Library) -> bool:
        """Takes a macro for another name of a type, if it is one."""
        found = self.model.types.get(target)
        if isinstance(found, Enum | Record):
            found.aliases.append(Named(name, library, found.header))
        return found is not None

    def of(self, kind: CType, hint: str) -> Type:
        """`hint` names a type that has no name of its own."""
        if kind.kind == TypeKind.ELABORATED:
            return self.of(kind.get_named_type(), hint)
        if kind.kind == TypeKind.TYPEDEF:
            return self._typedef(kind.get_declaration())
        if kind.kind == TypeKind.POINTER:
            return self._pointer(kind.get_pointee(), hint)
        if kind.kind == TypeKind.INCOMPLETEARRAY:
            element = kind.get_array_element_type()
            const = element.get_canonical().is_const_qualified() or kind.get_canonical().is_const_qualified()
            return Pointer(self.of(element, hint), const, as_array=True)
        if kind.kind == TypeKind.CONSTANTARRAY:
            return Array(self.of(kind.get_array_element_type(), hint), kind.get_array_size(), kind.get_size())
        if kind.kind in _TAGGED:
            return self._tagged(kind.get_declaration(), hint)
        if kind.kind in (TypeKind.FLOAT, TypeKind.DOUBLE):
            return Number("float", kind.get_size())
        if kind.kind in _SIGNED + _UNSIGNED:
            return Number("signed" if kind.kind in _SIGNED else "unsigned", kind.get_size())
        if kind.kind in (TypeKind.CHAR_S, TypeKind.CHAR_U):
            return Number("char", 1)
        if kind.kind == TypeKind.VOID:
            return Void()
        if kind.get_canonical().kind != kind.kind:
            return Number("size", 8) if kind.spelling.endswith("size_t") else self.of(kind.get_canonical(), hint)
        return Unsupported(f"neither language has a form of {kind.spelling}")

    def _typedef(self, cursor: Cursor) -> Type:
        name, kind = rules.SAME_TYPE.get(cursor.spelling, cursor.spelling), cursor.underlying_typedef_type
        library, canonical = _owner(cursor), kind.get_canonical()
        if name == "size_t":
            return Number("size", 8)
        if name == "FILE":
            return Unsupported("neither language can make a FILE; the library's OpenFile function does the same work")
        if name == "CUdeviceptr":
            return Address()
        if name in self.model.types:
            return self.model.types[name]
        if library and (_is_opaque_pointer(canonical) or re.fullmatch(rules.OTHER_HANDLES, name)):
            target = canonical.get_pointee()
            tag = target.get_declaration().spelling if _is_opaque_pointer(canonical) else ""
            const = bool(tag) and target.is_const_qualified()
            return self._keep(Handle(name, library, _header(cursor).name, kind.get_size(), tag, const))
        if library and canonical.kind == TypeKind.POINTER and canonical.get_pointee().kind == TypeKind.FUNCTIONPROTO:
            names = [child.spelling for child in cursor.get_children() if child.kind == CursorKind.PARM_DECL]
            return self._callback(Callback(name, library, _header(cursor).name), kind.get_pointee(), names)
        return self.of(kind, name)

    def _pointer(self, target: CType, hint: str) -> Type:
        canonical = target.get_canonical()
        if canonical.kind == TypeKind.FUNCTIONPROTO:
            name = rules.CALLBACK_NAMES.get(hint, hint)
            return self._callback(Callback(name, self.model.libraries[-1], ""), target, [])
        if canonical.kind == TypeKind.RECORD:
            tag = canonical.get_declaration().spelling
            if tag in self.handles:
                return self.named(self.handles[tag])
            if re.fullmatch(rules.OPAQUE_STRUCTS, tag):
                declaration = canonical.get_declaration()
                name = self.names[_place(declaration)][0].spelling
                library = _owner(declaration) or self.model.libraries[-1]
                return self.model.types.get(name) or self._keep(Handle(name, library, _header(declaration).name))
        return Pointer(self.of(target, hint), canonical.is_const_qualified())

    def _callback(self, callback: Callback, signature: CType, names: list[str]) -> Type:
        if callback.name in self.model.types:
            return self.model.types[callback.name]
        if signature.kind != TypeKind.FUNCTIONPROTO:
            signature = signature.get_canonical()
        callback.result = self.of(signature.get_result(), "")
        for at, kind in enumerate(signature.argument_types()):
            name = names[at] if at < len(names) and names[at] else f"argument{at}"
            callback.parameters.append(Parameter(name, self.of(kind, "")))
        return self._keep(callback)

    def _tagged(self, declaration: Cursor, hint: str) -> Type:
        declaration = declaration.get_definition() or declaration
        library, tag = _owner(declaration), declaration.spelling
        typedefs = self.names.get(_place(declaration), [])
        typedefs = [found for found in typedefs if not re.search(r"_v\d$", found.spelling)] or typedefs[:1]
        inner = declaration.is_anonymous() and not typedefs
        name = rules.TYPE_NAMES.get(tag) or (typedefs[0].spelling if typedefs else hint if inner else tag)
        if library is None or not declaration.is_definition() or not name or re.fullmatch(rules.OPAQUE_STRUCTS, tag):
            return Unsupported(f"{tag} is not declared in full by CUDA's headers")
        found = self.model.types.get(name)
        if found is None:
            header = _header(declaration).name
            if declaration.kind == CursorKind.ENUM_DECL:
                children = [child for child in declaration.get_children() if child.kind.is_declaration()]
                constants = {child.spelling: child.enum_value for child in children}
                found = Enum(name, library, header, declaration.type.get_size(), constants)
            else:
                spelling = "" if inner else typedefs[0].spelling if typedefs else declaration.type.spelling
                found = self._record(Record(name, library, header, spelling), declaration)
            if not inner:
                self._keep(found)
        if isinstance(found, Enum | Record) and tag not in rules.TYPE_NAMES:
            known = {name, *(alias.name for alias in found.aliases)}
            others = [other for other in typedefs if other.spelling not in known]
            found.aliases += [Named(other.spelling, _owner(other) or library, found.header) for other in others]
        return found

    def _record(self, record: Record, declaration: Cursor) -> Record:
        kind = declaration.type
        fields = []
        for member in kind.get_fields():
            name = member.spelling if member.spelling.isidentifier() else ""
            retyped = rules.retyped(record.library, record.name, name)
            found = self.named(retyped) if retyped else self.of(member.type, f"{record.name}_{name or 'union'}")
            if member.is_bitfield():
                raise SystemExit(f"{record.name}.{name} is a bit field, for which the generator has no rule")
            fields.append(Field(name, found, member.get_field_offsetof() // 8))
        union = declaration.kind == CursorKind.UNION_DECL
        return replace(record, size=kind.get_size(), align=kind.get_align(), union=union, fields=fields)

    def _keep(self, found: Enum | Handle | Record | Callback) -> Type:
        self.model.types[found.name] = found
        return found


def _is_opaque_pointer(canonical: CType) -> bool:
    if canonical.kind != TypeKind.POINTER:
        return False
    target = canonical.get_pointee()
    return bool(target.kind == TypeKind.RECORD and target.get_size() < 0)
