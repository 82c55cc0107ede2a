"""Writes the C# sources. A class such as Blas is partial, and gets its generated methods that way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from . import irregular
from .headers import HeaderError
from .model import Api, Enumeration, Kind, Member, Operation, OptionClass, Parameter, Record
from .text import INDENT, NOTICE, Markup, block, camel, pascal, sentence, wrapped

TYPES = {
    "bool": "bool",
    "int32": "int",
    "int64": "long",
    "uint64": "ulong",
    "real": "double",
    "axes": "IReadOnlyList<long>",
    "text": "string",
    "texts": "IReadOnlyList<string>",
    "array": "DeviceArray",
}
TYPED = (Kind.ARRAY, Kind.ARRAYS, Kind.SCALAR)
# A type argument cannot follow from another, so a method that makes a real array has an overload for each of these.
REAL_PARTS = {"T": "T", "Complex64": "float", "System.Numerics.Complex": "double"}


def source(lines: list[str]) -> str:
    return "\n".join([NOTICE, "#nullable enable", "using Culvert.Flat;", "", "namespace Culvert;", "", *lines, ""])


def xml(tag: str, text: str, depth: int) -> list[str]:
    return wrapped(f"<{tag}>{text}</{tag.split()[0]}>", "/// ", "/// ", depth)


def constant(member: Member) -> str:
    return f"{member.flat_class}.{member.constant}"


def enumeration(found: Enumeration, markup: Markup) -> list[str]:
    values = [("None", "0", "None of them.")] if found.is_flags else []
    values += [(pascal(it.name), constant(it), markup.render(it.text, found.where)) for it in found.values]
    head = xml("summary", markup.render(found.text, found.where), 0)
    head += [*(["[Flags]"] if found.is_flags else []), f"public enum {found.name}", "{"]
    return block(head, [[*xml("summary", text, 1), f"{name} = {code},"] for name, code, text in values])


def option_class(found: OptionClass, markup: Markup) -> list[str]:
    members = []
    for option in [*found.keys, *found.held]:
        access = "internal" if option.constant in irregular.INTERNAL_IN_CSHARP else "public"
        declared = f"{access} {TYPES.get(option.type, option.type)}? {pascal(option.name)} {{ get; init; }}"
        members.append([*xml("summary", markup.render(option.text, found.where, found.name), 1), declared])
    settings = [
        f"{INDENT}({constant(it)}, {'' if it.type in TYPES and it.type != 'int32' else '(long?)'}{pascal(it.name)}),"
        for it in found.keys
    ]
    members.append(["internal NativeOptions ToNative() => new(", *settings[:-1], f"{settings[-1][:-1]});"])
    text = f"{markup.render(found.text, found.where, found.name)} What is left unset has its default."
    return block([*xml("summary", text, 0), f"public sealed partial record {found.name}", "{"], members)


def element_of(parameter: Parameter) -> str:
    """The type argument of an array or a scalar. An array that may have several types has none."""
    match parameter.type:
        case "":
            return "T"
        case "real":
            return "TReal" if parameter.is_output else ""
        case "any type":
            return ""
    return TYPES.get(parameter.type) or f"T{pascal(parameter.type.removesuffix(' type'))}"


def variables_in(elements: list[str]) -> list[str]:
    return sorted({element for element in elements if element.startswith("T")})


def generic(name: str, arguments: list[str]) -> str:
    return f"{name}<{', '.join(arguments)}>" if any(arguments) else name


def constraints(variables: list[str]) -> str:
    return "".join(f" where {variable} : unmanaged" for variable in variables)


def record(found: Record, markup: Markup) -> list[str]:
    variables = variables_in([element_of(it) for it in found.components])
    components = ", ".join(f"{generic('DeviceArray', [element_of(it)])} {pascal(it.name)}" for it in found.components)
    head = xml("summary", markup.render(found.text, found.where), 0)
    for it in found.components:
        head += xml(f'param name="{pascal(it.name)}"', markup.render(sentence(it.text), found.where), 0)
    declared = f"public sealed record {generic(found.name, variables)}({components}) : IDisposable, IHoldsArrays"
    dispose = block(["public void Dispose()", "{"], [[f"{pascal(it.name)}.Dispose();" for it in found.components]])
    head += [*wrapped(declared + constraints(variables), "", INDENT, 0), "{"]
    arrays = f"DeviceArray[] IHoldsArrays.Arrays => [{', '.join(pascal(it.name) for it in found.components)}];"
    return block(head, [[arrays], ["/// <summary>Closes its arrays.</summary>", *dispose]])


@dataclass
class Overload:
    """One method of an operation. `bound` has the type arguments that this one fixes."""

    operation: Operation
    on_device: bool
    left_out: list[Parameter] = field(default_factory=list)
    bound: dict[str, str] = field(default_factory=dict)
    is_async: bool = False

    @property
    def given(self) -> list[Parameter]:
        return [it for it in self.operation.arguments if it not in self.left_out and not self.is_type_argument(it)]

    @property
    def makes(self) -> bool:
        return any(it.is_made for it in self.operation.outputs)

    def is_type_argument(self, parameter: Parameter) -> bool:
        return parameter.type == "ElementType" and self.makes

    def is_optional(self, parameter: Parameter) -> bool:
        """Only the last parameters can have defaults. One before those is left out by another overload."""
        arguments = self.operation.arguments
        return all(it.default or it.kind == Kind.OPTIONS for it in arguments[arguments.index(parameter) :])

    def element(self, parameter: Parameter) -> str:
        """A type argument says that two things have one type, or what a result's type is. Any other is needless."""
        element = element_of(parameter)
        alike = [it for it in self.operation.parameters if it.kind in TYPED and element_of(it) == element]
        needless = element == "T" and len(alike) == 1 and parameter.kind != Kind.SCALAR
        made = any(
            it.is_output and it.type in ("", "real") for it in self.operation.parameters if it.kind == Kind.ARRAY
        )
        if needless and not made and self.operation.c_name not in irregular.GENERIC_IN_CSHARP:
            return ""
        return self.bound.get(element, element)

    @property
    def variables(self) -> list[str]:
        return variables_in([self.element(it) for it in self.operation.parameters if it.kind in TYPED])

    def type_of(self, parameter: Parameter) -> str:
        array = generic("DeviceArray", [self.element(parameter)]) if parameter.kind in TYPED else ""
        match parameter.kind:
            case Kind.ARRAY:
                return array
            case Kind.ARRAYS:
                return f"IReadOnlyList<{'ArrayOperand' if parameter.type == 'any type' else array}>"
            case Kind.SCALAR:
                return array if self.on_device else self.element(parameter) or "double"
            case Kind.AXES:
                # A lambda cannot capture a span.
                return "long[]" if self.makes or self.operation.promised else "ReadOnlySpan<long>"
        return TYPES.get(parameter.type, parameter.type)

    @property
    def result_type(self) -> str:
        operation = self.operation
        if operation.promised:
            return f"Task<{self.type_of(operation.promised)}>"
        if operation.record:
            variables = variables_in([element_of(it) for it in operation.outputs])
            return generic(operation.record.name, [self.bound.get(it, it) for it in variables])
        return self.type_of(operation.outputs[0]) if operation.outputs else "void"

    @property
    def signature(self) -> str:
        declared = []
        for it in self.given:
            nullable = "?" if it.is_nullable or it.kind == Kind.OPTIONS else ""
            default = f" = {default_of(it)}" if self.is_optional(it) else ""
            declared.append(f"{self.type_of(it)}{nullable} {camel(it.name)}{default}")
        if self.operation.promised or self.is_async:
            declared.append("CancellationToken cancellationToken = default")
        name = generic(pascal(self.operation.name) + ("Async" if self.is_async else ""), self.variables)
        result = self.result_type
        if self.is_async:
            result = "Task" if result == "void" else f"Task<{result}>"
        return f"public {result} {name}({', '.join(declared)}){constraints(self.variables)}"

    @property
    def settings(self) -> list[str]:
        return ["using NativeOptions settings = options?.ToNative() ?? default;"] if self.operation.options else []

    def flat_argument(self, parameter: Parameter) -> str:
        name = camel(parameter.name)
        if parameter.is_output:
            return f"out {name}" if parameter.is_made else f"out {self.type_of(parameter)} {name}"
        match parameter.kind:
            case Kind.ARRAY | Kind.HANDLE:
                return f"{name}?.Handle ?? 0" if parameter.is_nullable else f"{name}.Handle"
            case Kind.ARRAYS:
                return f"Calls.Handles({name}, stackalloc nint[Calls.HandlesOnStack])"
            case Kind.SCALAR if self.on_device:
                return f"{name}.AsScalar"
            case Kind.SCALAR:
                element = self.element(parameter)
                return f"Element<{element}>.ToScalar({name})" if element else f"Scalar.OfReal({name})"
            case Kind.ENUMERATION:
                return "Element<T>.Code" if self.is_type_argument(parameter) else f"(int){name}"
            case Kind.OPTIONS:
                return "settings.Handle" if parameter.type else "0"
        return name

    def maker(self, output: Parameter) -> str:
        made = self.type_of(output)
        return "DeviceArray.OfItsOwnType" if made == "DeviceArray" else f"new {made}"

    def making(self, call: str) -> list[str]:
        """A type argument that no input has is the caller's claim, which is checked."""
        operation = self.operation
        names = [camel(it.name) for it in operation.outputs]
        handles = zip(operation.outputs, ["made", *names[1:]])
        made = ", ".join(f"{self.maker(it)}({handle}, on.Context)" for it, handle in handles)
        lines = [*(f"nint {name} = 0;" for name in names[1:]), f"nint made = Calls.Create((out {names[0]}) => {call});"]

        known = {self.element(it) for it in operation.arguments if it.kind in TYPED}
        known |= {"T" for it in operation.arguments if self.is_type_argument(it)}
        matrix = next((it for it in operation.arguments if it.type == "SparseMatrix"), None)
        for variable in sorted(set(self.variables) - known):
            if variable == "TReal":
                lines.insert(0, 'Element<TReal>.Expect(Element<T>.PartType, "a real part");')
            elif variable == "T" and matrix:
                lines.insert(0, f'Element<T>.Expect({camel(matrix.name)}.Type, "the matrix");')
            elif not operation.record:
                made = f"Calls.Expected({made})"
            else:
                raise HeaderError(operation.where, f"no input of {operation.c_name} has the type of its results")
        return [*lines, f"return new({made});" if operation.record else f"return {made};"]

    def forwarding(self) -> list[str]:
        """An object must stay reachable until the call that uses its handle returns. A lambda keeps its captures."""
        operation = self.operation
        arguments = ", ".join(["on.StreamHandle", *map(self.flat_argument, operation.parameters)])
        call = f"{operation.flat_class}.{pascal(operation.flat_name)}({arguments})"
        lines = self.settings
        if operation.promised:
            callback = next(camel(it.name) for it in operation.parameters if it.kind == Kind.CALLBACK)
            part = "Real" if operation.promised.type == "real" else "Bits"
            return [*lines, f"return Tasks.Of({callback} => {call}, scalar => scalar.{part}, cancellationToken);"]
        if self.makes:
            return lines + self.making(call)
        holders = {Kind.ARRAY, Kind.ARRAYS, Kind.HANDLE} | ({Kind.SCALAR} if self.on_device else set())
        kept = ["on", *(camel(it.name) for it in operation.arguments if it.kind in holders)]
        return [
            *lines,
            f"int status = {call};",
            *(f"GC.KeepAlive({name});" for name in kept),
            "Calls.Check(status);",
            *(f"return {camel(it.name)};" for it in operation.outputs),
        ]

    def delegating(self) -> list[str]:
        whole = replace(self, left_out=[], bound={})
        passed = [default_of(it) if it in self.left_out else camel(it.name) for it in whole.given]
        passed += ["cancellationToken"] if self.operation.promised else []
        name = generic(pascal(self.operation.name), [self.bound.get(it, it) for it in whole.variables])
        return [f"{'' if self.result_type == 'void' else 'return '}{name}({', '.join(passed)});"]

    def starting(self) -> list[str]:
        operation = self.operation
        name = generic(pascal(operation.name), self.variables)
        call = f"own.{operation.owner}.{name}({', '.join(camel(it.name) for it in self.given)})"
        work = f"own => {call}" if operation.outputs else f"own => {{ {call}; return true; }}"
        inputs = ", ".join(
            "settings.Handle" if it.kind == Kind.OPTIONS else f"{camel(it.name)}.Handle" for it in operation.inputs
        )
        start = f"Making(on, {work}"
        if operation.changed:
            start = f"Changing(on, {work}, {camel(operation.changed.name)}.Handle"
        return [*self.settings, f"return Tasks.{start}, [{inputs}], cancellationToken);"]

    def comment(self, markup: Markup) -> list[str]:
        operation = self.operation
        text = (
            re.sub(r",? and waits\b", "", operation.text) + " It returns at once." if self.is_async else operation.text
        )
        text += "".join(f" The {it.name} is {it.default.constant}." for it in self.left_out if it.default)
        if "TReal" in self.variables:
            text += " This form is for generic code: `TReal` is the type of the real part of `T`."
        elif self.bound.get("T") == "T":
            text += " This form is for real elements."
        tags = [("summary", text)]
        for it in self.given:
            late = ", in a one-element array that is read when the work runs"
            more = late if it.kind == Kind.SCALAR and self.on_device else ", or null" if it.is_nullable else ""
            tags.append((f'param name="{camel(it.name)}"', sentence(it.text + more)))
        if operation.promised or self.is_async:
            tags.append(('param name="cancellationToken"', "Cancels the task, and stops the work where it can."))
        if operation.promised:
            tags.append(("returns", f"A task for {operation.promised.text}."))
        elif operation.record:
            tags.append(("returns", "The new arrays, which are disposed together."))
        else:
            tags += [("returns", sentence(it.text)) for it in operation.outputs]
        tags += [(f'exception cref="{name}"', sentence(reason)) for name, reason in operation.failures.items()]
        options = operation.options.type if operation.options else ""
        return [line for tag, said in tags for line in xml(tag, markup.render(said, operation.where, options), 1)]

    def lines(self, markup: Markup) -> list[str]:
        statements = self.delegating() if self.left_out or self.bound else self.forwarding()
        if self.is_async:
            statements = self.starting()
        body = [line for statement in statements for line in wrapped(statement, "", INDENT, 2)]
        return block([*self.comment(markup), *wrapped(self.signature, "", INDENT, 1), "{"], [body])


def default_of(parameter: Parameter) -> str:
    return f"{parameter.type}.{pascal(parameter.default.name)}" if parameter.default else "null"


def overloads(operation: Operation) -> Iterator[Overload]:
    for on_device in [False, True] if operation.has_scalars else [False]:
        whole = Overload(operation, on_device)
        yield whole
        if inner := [it for it in operation.arguments if it.default and not whole.is_optional(it)]:
            yield replace(whole, left_out=inner)
        if "TReal" in whole.variables:
            yield from (replace(whole, bound={"T": of, "TReal": real}) for of, real in REAL_PARTS.items())


def forwarders(owner: str, operations: list[Operation], markup: Markup) -> list[str]:
    generated = [it for it in operations if it.c_name not in irregular.HAND_WRITTEN_IN_CSHARP]
    plain = [overload for operation in generated for overload in overloads(operation)]
    later = [replace(it, is_async=True) for it in plain if it.operation.has_async_form]
    members = [overload.lines(markup) for overload in plain + later]
    return block([f"public sealed partial class {owner}", "{"], members)


def markup_of(api: Api) -> Markup:
    def link(owner: str, member: Member) -> str:
        return f'<see cref="Culvert.{owner}.{pascal(member.name)}"/>'

    return Markup(api, "<c>{}</c>", link, link)


def files(api: Api) -> Iterator[tuple[str, str]]:
    markup = markup_of(api)
    for found in api.enumerations.values():
        if found.name not in irregular.HAND_WRITTEN_IN_CSHARP:
            yield found.name, source(enumeration(found, markup))
    for name, options in api.option_classes.items():
        yield name, source(option_class(options, markup))
    for name, result in api.records.items():
        yield name, source(record(result, markup))
    for owner, operations in api.operations.items():
        yield owner, source(forwarders(owner, operations, markup))
