"""Writes the methods of C#'s arrays and expressions.

A result whose type is known only at run time is an ArrayExpression. One that has the array's own type is made again in
DeviceArray<T>, as a typed array.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from . import array_methods, csharp, irregular
from .array_methods import OWNER, ElementFunction
from .csharp import TYPES, Overload, xml
from .model import Api, Kind, Member, Operation, Parameter
from .text import INDENT, Markup, block, camel, pascal, wrapped


def shorthand(text: str, signature: str, value: str) -> list[str]:
    return [*xml("summary", text, 1), *wrapped(f"public {signature} => {value};", "", INDENT, 1)]


def element_function(function: ElementFunction) -> Iterator[list[str]]:
    member = function.member
    applied = f"ArrayExpression.Of(ElementFunction.{pascal(member.name)}"
    declared = ", ".join(f"KernelArgument {name}" for name in function.others)
    signature = f"ArrayExpression {pascal(member.name)}({declared})"
    yield shorthand(function.text, signature, f"{', '.join([applied, 'this', *function.others])})")

    if sign := irregular.OPERATORS_IN_CSHARP.get(member.name):
        head = f"static ArrayExpression operator {sign}"
        if not function.others:
            yield shorthand(member.text, f"{head}({OWNER} operand)", f"{applied}, operand)")
            return
        # The left operand of a shift must be of the declaring class.
        on_the_left = [] if sign in ("<<", ">>") else [("KernelArgument", OWNER)]
        for left, right in [(OWNER, OWNER), (OWNER, "KernelArgument"), *on_the_left]:
            yield shorthand(member.text, f"{head}({left} left, {right} right)", f"{applied}, left, right)")


def reduction(member: Member, markup: Markup) -> Iterator[list[str]]:
    text = markup.render(member.text, member.constant)
    element = irregular.REDUCED_IN_CSHARP.get(member.constant)
    result = f"DeviceArray<{element}>" if element else "ArrayExpression"
    forms = [
        ("params long[] axes", "axes, null"),
        ("int axis, bool keepDims", "[axis], new() { KeepDims = keepDims }"),
        ("long[] axes, MathOptions? options", "axes, options"),
    ]
    for (declared, passed), how in zip(forms, array_methods.REDUCTION_FORMS, strict=True):
        value = f"Reduce(Reduction.{pascal(member.name)}, {passed})"
        yield shorthand(f"{text} {how}", f"{result} {pascal(member.name)}({declared})", value)


@dataclass
class Method(Overload):
    """`is_typed` is for the one in DeviceArray<T>. With `is_short`, it takes axes one by one, and no options."""

    is_typed: bool = False
    is_short: bool = False

    @property
    def given(self) -> list[Parameter]:
        return [it for it in array_methods.given(self.operation) if not (self.is_short and it.kind == Kind.OPTIONS)]

    @property
    def variables(self) -> list[str]:
        return []

    def type_of(self, parameter: Parameter) -> str:
        if parameter.kind != Kind.ARRAY:
            return super().type_of(parameter)
        if not parameter.is_output:
            return OWNER
        if parameter.type in TYPES:
            return f"DeviceArray<{TYPES[parameter.type]}>"
        return "DeviceArray<T>" if self.is_typed else "ArrayExpression"

    def maker(self, output: Parameter) -> str:
        made = self.type_of(output)
        return "ArrayExpression.Computed" if made == "ArrayExpression" else f"new {made}"

    def declared(self, parameter: Parameter) -> str:
        name = camel(parameter.name)
        if parameter.kind == Kind.OPTIONS:
            return f"{parameter.type}? {name}{'' if has_axes(self.operation) else ' = null'}"
        if parameter.kind == Kind.AXES and parameter is self.given[-1]:
            return f"params long[] {name}"
        default = (
            csharp.default_of(parameter) if parameter.default else array_methods.default_of(self.operation, parameter)
        )
        return f"{self.type_of(parameter)}{'?' if parameter.is_nullable else ''} {name}{f' = {default}' if default else ''}"

    @property
    def signature(self) -> str:
        hides = "new " if self.is_typed and not self.operation.record else ""
        declared = ", ".join(map(self.declared, self.given))
        return f"public {hides}{self.result_type} {pascal(self.operation.name)}({declared})"

    def forwarding(self) -> list[str]:
        if self.is_short:
            return [f"return {pascal(self.operation.name)}({', '.join(camel(it.name) for it in self.given)}, null);"]
        return ["DeviceContext on = Worker;", *super().forwarding()]


def has_axes(operation: Operation) -> bool:
    return operation.options is not None and any(it.kind == Kind.AXES for it in operation.parameters)


def keeps_type(operation: Operation) -> bool:
    return not operation.parameters[0].type and any(not it.type for it in operation.outputs)


def methods(operation: Operation, is_typed: bool, markup: Markup) -> Iterator[list[str]]:
    for is_short in [False, True] if has_axes(operation) else [False]:
        yield Method(operation, False, is_typed=is_typed, is_short=is_short).lines(markup)


def files(api: Api) -> Iterator[tuple[str, str]]:
    markup, operations = csharp.markup_of(api), array_methods.operations(api)
    untyped = [
        *(lines for it in array_methods.element_functions(api) for lines in element_function(it)),
        *(lines for it in array_methods.reductions(api) for lines in reduction(it, markup)),
        *(lines for it in operations if not it.record for lines in methods(it, False, markup)),
    ]
    typed = [lines for it in operations if keeps_type(it) for lines in methods(it, True, markup)]
    yield OWNER, csharp.source(block([f"public abstract partial class {OWNER}", "{"], untyped))
    yield "DeviceArray", csharp.source(block(["public sealed partial class DeviceArray<T>", "{"], typed))
