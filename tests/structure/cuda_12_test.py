"""Whatever the cuda back end takes from CUDA 13's headers means the same in CUDA 12.4's, so one binary serves both.

Usage: cuda_12_test.py LIBCULVERT HEADERS_13 HEADERS_12 [COMPILER FLAGS]
"""

import re
import sys
import unittest
from pathlib import Path

from clang.cindex import CursorKind, Diagnostic, Index, TranslationUnit, TypeKind

BACK_END = Path(__file__).parents[2] / "cpp/backends/cuda"
HEADERS = ["cuda.h", "nvrtc.h", "cublas_v2.h", "cusparse.h", "cusolverDn.h", "curand.h", "cufftXt.h"]
# docs/installing.md lists what needs these.
LATER = {"cusolverDnXgeev", "cusolverDnXgeev_bufferSize"}


def layout(kind):
    """All that the binary interface holds of a type. Names are no part of it."""
    kind = kind.get_canonical()
    match kind.kind:
        case TypeKind.POINTER:
            return ("pointer", layout(kind.get_pointee()))
        case TypeKind.FUNCTIONPROTO:
            return (layout(kind.get_result()), *map(layout, kind.argument_types()))
        case TypeKind.CONSTANTARRAY:
            return (kind.element_count, layout(kind.element_type))
        case TypeKind.RECORD:
            return ("record", kind.get_size())
        case _:
            return (kind.kind.name, kind.get_size())


def fields(kind, path="", start=0):
    """Each field of a struct, at any depth, with its place and type."""
    for field in kind.get_canonical().get_fields():
        name, offset = f"{path}.{field.spelling}", start + field.get_field_offsetof()
        yield name, (offset, layout(field.type))
        yield from fields(field.type, name, offset)


class Headers:
    def __init__(self, folder):
        source = "".join(f"#include <{name}>\n" for name in HEADERS)
        options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
        unit = Index.create().parse("unit.c", [f"-I{folder}", "-w", *sys.argv[4:]], [("unit.c", source)], options)
        assert not (errors := [str(it) for it in unit.diagnostics if it.severity >= Diagnostic.Error]), errors
        self.functions, self.constants, self.types = {}, {}, {}
        for cursor in unit.cursor.get_children():
            if not str(cursor.location.file).startswith(folder):
                continue
            if cursor.kind == CursorKind.FUNCTION_DECL:
                self.functions[cursor.spelling] = layout(cursor.type)
            elif cursor.kind == CursorKind.ENUM_DECL:
                self.constants |= {it.spelling: it.enum_value for it in cursor.get_children()}
            elif cursor.kind == CursorKind.TYPEDEF_DECL:
                self.types[cursor.spelling] = cursor.type
            elif cursor.kind == CursorKind.MACRO_DEFINITION and re.fullmatch("CU[A-Z_0-9]+", cursor.spelling):
                self.constants[cursor.spelling] = [token.spelling for token in cursor.get_tokens()]


class Cuda12(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.new, cls.old = Headers(sys.argv[2]), Headers(sys.argv[3])
        cls.words = {word for path in BACK_END.rglob("*.?pp") for word in re.findall(r"\w+", path.read_text())}

    def assert_agree(self, names, new, old, least):
        self.assertGreaterEqual(len(names), least, "too few names were found for this test to mean anything")
        self.assertEqual({name: (new[name], old.get(name)) for name in names if new[name] != old.get(name)}, {})

    def test_each_routine_that_is_looked_up_has_the_same_symbol_and_signature(self):
        symbols = {it.decode() for it in re.findall(rb"(?:cu|nvrtc)\w+(?=\0)", Path(sys.argv[1]).read_bytes())}
        self.assert_agree((symbols & self.new.functions.keys()) - LATER, self.new.functions, self.old.functions, 200)
        self.assertEqual(LATER & self.old.functions.keys(), set())

    def test_each_constant_has_the_same_value(self):
        names = {
            name
            for name in self.words & self.new.constants.keys()
            if not re.search("_VER(SION|_)|ATTRIBUTE_MAX$", name)
        }
        self.assert_agree(names, self.new.constants, self.old.constants, 100)

    def test_each_type_has_the_same_size_and_each_field_in_use_the_same_place(self):
        names = self.words & self.new.types.keys()

        def facts(headers):
            kinds = {name: headers.types[name] for name in names & headers.types.keys()}
            return {name: layout(kind) for name, kind in kinds.items()} | {
                path: place
                for name, kind in kinds.items()
                for path, place in fields(kind, name)
                if self.words.issuperset(path.split("."))
            }

        new = facts(self.new)
        self.assert_agree(new.keys(), new, facts(self.old), 50)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
