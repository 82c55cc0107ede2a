"""Every file of the Java binding."""

from collections.abc import Iterator
from pathlib import Path

from . import java_types, layout
from .java_forms import Forms
from .java_functions import library_class
from .java_names import qualified, simple
from .model import Callback, Enum, Handle, Model, Record
from .plan import Plan
from .thunks import Thunks


def files(model: Model, plans: list[Plan], sources: Path) -> dict[str, str]:
    forms, thunks = Forms(sources), Thunks(model)
    classes = dict(_types(model))
    classes["jcuda.internal.Relays"] = java_types.relays(model)
    for library in model.libraries:
        own = [plan for plan in plans if plan.function.library == library]
        classes[library.java] = library_class(library, model, own, thunks)
    written = {"thunks.c": thunks.source()}
    for name, (doc, *lines) in classes.items():
        head = [f"package {name.rpartition('.')[0]};", *forms.imports(name), doc]
        # A struct's protected methods mention a class that the module does not export.
        head += ['@SuppressWarnings("exports")'] if doc.startswith("/**") else []
        written[f"java/{name.replace('.', '/')}.java"] = "\n".join([*head, *lines, *forms.methods(name), "}\n"])
    return written


def structs(model: Model) -> Iterator[tuple[Record, Record, str]]:
    """Those that are classes in Java, which a union inside a struct and its members are not."""
    used = {slot.type for record, _, _ in layout.with_inner(model) for slot in layout.slots(record)}
    return (found for found in layout.with_inner(model) if not layout.is_inner(found[0]) or found[0] in used)


def _types(model: Model) -> Iterator[tuple[str, list[str]]]:
    for record, _, _ in structs(model):
        struct = java_types.Struct(record, model)
        yield qualified(record), struct.lines()
        yield from ((qualified(it), struct.alias(it)) for it in record.aliases if simple(it) != simple(record))
    for kind in model.types.values():
        if isinstance(kind, Enum):
            yield from ((qualified(named), java_types.enumeration(kind, named)) for named in (*kind.aliases, kind))
        elif isinstance(kind, Handle):
            yield qualified(kind), java_types.handle(kind, model)
        elif isinstance(kind, Callback):
            yield qualified(kind), java_types.callback(kind)
