"""Writes the methods that Java's arrays and expressions inherit."""

from collections.abc import Iterator
from itertools import product

from . import array_methods, java
from .array_methods import OWNER, ElementFunction
from .java import javadoc, method
from .model import Api, Kind, Member, Operation, Parameter
from .text import Markup, block, camel

NAME = f"{OWNER}Forwarders"
BASE = [
    method(f"{NAME}(long handle, DeviceResource owner)", ["super(handle, owner);"]),
    ["abstract DeviceContext worker();"],
    ["abstract ArrayExpression apply(ElementFunction function, Object... operands);"],
    ["abstract DeviceArray reduce(Reduction reduction, long[] axes, MathOptions options);"],
]


def element_function(function: ElementFunction) -> Iterator[list[str]]:
    member = function.member
    passed = ", ".join([f"ElementFunction.{member.name.upper()}", "this", *function.others])
    for types in product([OWNER, "long", "double"], repeat=len(function.others)):
        declared = ", ".join(f"{of} {name}" for of, name in zip(types, function.others))
        signature = f"public ArrayExpression {camel(member.name)}({declared})"
        yield javadoc(function.text, [], 1) + method(signature, [f"return apply({passed});"])


def reduction(member: Member, markup: Markup) -> Iterator[list[str]]:
    text = markup.render(member.text, member.constant)
    forms = [
        ("long... axes", "axes, MathOptions.DEFAULTS"),
        ("int axis, boolean keepDims", "new long[] {axis}, MathOptions.DEFAULTS.keepDims(keepDims)"),
        ("long[] axes, MathOptions options", "axes, options"),
    ]
    for (declared, passed), how in zip(forms, array_methods.REDUCTION_FORMS, strict=True):
        body = [f"return reduce(Reduction.{member.name.upper()}, {passed});"]
        yield javadoc(f"{text} {how}", [], 1) + method(f"public DeviceArray {camel(member.name)}({declared})", body)


def type_of(parameter: Parameter, is_last: bool) -> str:
    if parameter.kind == Kind.ARRAY:
        return OWNER
    return "long..." if parameter.kind == Kind.AXES and is_last else java.type_of(parameter)


def overloads(operation: Operation, markup: Markup) -> Iterator[list[str]]:
    name, every = camel(operation.name), array_methods.given(operation)
    defaults = {it.name: array_methods.default_of(operation, it) for it in every}
    defaults |= {it.name: java.default_of(it) for it in every if it.kind == Kind.OPTIONS or it.default}
    for count in range(len(every), -1, -1):
        given, left_out = every[:count], every[count:]
        if not all(defaults[it.name] for it in left_out):
            return
        said = [f" Its `{it.name}` is {defaults[it.name]}." for it in left_out if it.kind != Kind.OPTIONS]
        if left_out:
            passed = [*(camel(it.name) for it in given), *(str(defaults[it.name]) for it in left_out)]
            body = [f"return {name}({', '.join(passed)});"]
        else:
            body = ["DeviceContext on = worker();", *java.forwarding(operation, False)]
        declared = ", ".join(f"{type_of(it, it is given[-1])} {camel(it.name)}" for it in given)
        comment = java.comment(operation, operation.text + "".join(said), given, False, markup)
        yield comment + method(f"public {java.result_type(operation)} {name}({declared})", body)


def files(api: Api) -> Iterator[tuple[str, str]]:
    markup = java.markup_of(api)
    members = [
        *BASE,
        *(lines for it in array_methods.element_functions(api) for lines in element_function(it)),
        *(lines for it in array_methods.reductions(api) for lines in reduction(it, markup)),
        *(lines for it in array_methods.operations(api) for lines in overloads(it, markup)),
    ]
    head = [f"/** The methods of {{@link {OWNER}}} that the headers give. */"]
    yield NAME, java.source(block([*head, f"abstract class {NAME} extends DeviceResource {{"], members))
