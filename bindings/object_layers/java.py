"""Writes the Java sources. Java has no partial classes, so a class such as Blas inherits its generated methods."""

import re
from collections.abc import Iterator

from . import irregular
from .model import Api, Enumeration, Kind, Member, Operation, OptionClass, Parameter, Record
from .text import INDENT, NOTICE, Markup, block, camel, wrapped

TYPES = {
    "bool": "boolean",
    "int32": "int",
    "int64": "long",
    "uint64": "long",
    "real": "double",
    "axes": "long...",
    "text": "String",
    "texts": "String...",
    "array": "DeviceArray",
}
IMPORTS = {
    r"\b(\w+Api|Scalar)[.:]": "culvert.flat",
    r"\b(Reference)\.": "java.lang.ref",
    r"\b(List)<": "java.util",
    r"\b(CompletableFuture)<": "java.util.concurrent",
}


def source(lines: list[str]) -> str:
    code = "\n".join(lines)
    imports = {f"import {package}.{it};\n" for pattern, package in IMPORTS.items() for it in re.findall(pattern, code)}
    return "\n".join(filter(None, [f"{NOTICE}\npackage culvert;\n", "".join(sorted(imports)), f"{code}\n"]))


def javadoc(text: str, tags: list[str], depth: int) -> list[str]:
    if not tags and len(line := wrapped(f"/** {text} */", "", "", depth)) == 1:
        return line
    tagged = [line for tag in tags for line in wrapped(tag, " * ", " *     ", depth)]
    return ["/**", *wrapped(text, " * ", " * ", depth), *([" *"] if tags else []), *tagged, " */"]


def method(signature: str, statements: list[str]) -> list[str]:
    body = [line for statement in statements for line in wrapped(statement, "", 2 * INDENT, 2)]
    return block(wrapped(f"{signature} {{", "", 2 * INDENT, 1), [body])


def constant(member: Member) -> str:
    return f"{member.flat_class}.{member.constant}"


def enumeration(found: Enumeration, markup: Markup) -> list[str]:
    values = [(it.name.upper(), constant(it), markup.render(it.text, found.where)) for it in found.values]
    members = [["final int code;"], method(f"{found.name}(int code)", ["this.code = code;"])]
    if found.is_reported:
        values.append(("UNKNOWN", "-1", "One from a newer native library."))
        find = "return Calls.find(values(), value -> value.code == code, UNKNOWN);"
        members.append(method(f"static {found.name} of(long code)", [find]))
    lines = [line for name, code, text in values for line in [*javadoc(text, [], 1), f"{name}({code}),"]]
    lines[-1] = f"{lines[-1][:-1]};"
    head = [*javadoc(markup.render(found.text, found.where), [], 0), f"public enum {found.name} {{"]
    return block(head, [lines, *members])


def option_class(found: OptionClass, markup: Markup) -> list[str]:
    name = found.name
    fields = {"values": "NativeOptions"} | {camel(it.name): it.type for it in found.held}
    declared = ", ".join(f"{of} {field}" for field, of in fields.items())
    members = [
        [f"static final {name} DEFAULTS = new {name}();"],
        [f"final {of} {field};" for field, of in fields.items()],
        [
            "/** The defaults. */",
            *method(f"public {name}()", [f"this(NativeOptions.NONE{', null' * len(found.held)});"]),
        ],
        method(f"private {name}({declared})", [f"this.{field} = {field};" for field in fields]),
    ]
    for option in [*found.keys, *found.held]:
        value, passed = camel(option.name), list(fields)
        if option.constant:
            setter = "withReal" if option.type == "real" else "with"
            passed[0] = f"values.{setter}({constant(option)}, {value}{'' if option.type in TYPES else '.code'})"
        tags = [f"@param {value} the new value", "@return a copy with this change"]
        signature = f"public {name} {value}({TYPES.get(option.type, option.type)} {value})"
        comment = javadoc(markup.render(option.text, found.where, name), tags, 1)
        members.append(comment + method(signature, [f"return new {name}({', '.join(passed)});"]))
    text = f"{markup.render(found.text, found.where, name)} It is immutable: each method returns a changed copy."
    return block([*javadoc(text, [], 0), f"public final class {name} {{"], members)


def described(parameter: Parameter, on_device: bool = False) -> str:
    text = parameter.text
    if parameter.kind == Kind.SCALAR and on_device:
        number = "" if parameter.type == "real" else "a complex number or "
        return f"{text}, as {number}a one-element array that is read when the work runs"
    if parameter.kind == Kind.ARRAY and parameter.type in TYPES:
        text += f" ({parameter.type})"
    return f"{text}, or null" if parameter.is_nullable else text


def record(found: Record, markup: Markup) -> list[str]:
    names = [camel(it.name) for it in found.components]
    tags = [f"@param {camel(it.name)} {markup.render(described(it), found.where)}" for it in found.components]
    components = ", ".join(f"DeviceArray {name}" for name in names)
    head = wrapped(f"public record {found.name}({components}) implements AutoCloseable {{", "", 2 * INDENT, 0)
    close = method("public void close()", [f"{name}.close();" for name in names])
    comment = javadoc(markup.render(found.text, found.where), tags, 0)
    return block(comment + head, [["/** Closes its arrays. */", "@Override", *close]])


def type_of(parameter: Parameter, on_device: bool = False) -> str:
    match parameter.kind:
        case Kind.ARRAY:
            return "DeviceArray"
        case Kind.ARRAYS:
            return "List<? extends ArrayOperand>" if parameter.type == "any type" else "List<DeviceArray>"
        case Kind.SCALAR if on_device:
            return "DeviceArray" if parameter.type == "real" else "Coefficient"
        case Kind.SCALAR:
            return "double"
        case Kind.AXES:
            return "long[]"
    return TYPES.get(parameter.type, parameter.type)


def flat_argument(parameter: Parameter, on_device: bool) -> str:
    name = camel(parameter.name)
    match parameter.kind:
        case Kind.ARRAY | Kind.HANDLE if not parameter.is_output:
            return f"Calls.optional({name})" if parameter.is_nullable else f"{name}.handle"
        case Kind.ARRAYS:
            return f"Calls.handles({name})"
        case Kind.SCALAR:
            return f"Scalars.of({name})" if on_device else f"Scalar.ofReal({name})"
        case Kind.ENUMERATION:
            return f"{name}.code"
        case Kind.OPTIONS:
            return f"{name}.values.handle()" if parameter.type else "0"
    return name


def result_type(operation: Operation) -> str:
    if operation.promised:
        return f"CompletableFuture<{type_of(operation.promised).capitalize()}>"
    if operation.record:
        return operation.record.name
    return type_of(operation.outputs[0]) if operation.outputs else "void"


def forwarding(operation: Operation, on_device: bool) -> list[str]:
    """An object must stay reachable until the call that uses its handle returns. A lambda keeps those it captures."""
    arguments = ", ".join(["on.stream", *(flat_argument(it, on_device) for it in operation.parameters)])
    call = f"{operation.flat_class}.{camel(operation.flat_name)}({arguments})"
    outputs = [camel(it.name) for it in operation.outputs]
    if operation.promised:
        callback = next(camel(it.name) for it in operation.parameters if it.kind == Kind.CALLBACK)
        part = "real" if operation.promised.type == "real" else "bits"
        return [f"return Futures.ofScalar({callback} -> {call}, Scalar::{part});"]

    if outputs and operation.outputs[0].is_made:
        handles = ["made", *(f"{name}[0]" for name in outputs[1:])]
        made = ", ".join(f"new {type_of(it)}({at}, on.context())" for it, at in zip(operation.outputs, handles))
        return [
            *(f"long[] {name} = new long[1];" for name in outputs[1:]),
            f"long made = Calls.newHandle({outputs[0]} -> {call});",
            f"return new {operation.record.name}({made});" if operation.record else f"return {made};",
        ]

    holders = {Kind.ARRAY, Kind.ARRAYS, Kind.HANDLE, Kind.OPTIONS} | ({Kind.SCALAR} if on_device else set())
    kept = ["on", *(camel(it.name) for it in operation.arguments if it.kind in holders)]
    result = result_type(operation)
    return [
        *(f"{result}[] {name} = new {result}[1];" for name in outputs),
        f"int status = {call};",
        *(f"Reference.reachabilityFence({name});" for name in kept),
        "Calls.check(status);",
        *(f"return {name}[0];" for name in outputs),
    ]


def sparing_carrier(operation: Operation) -> list[str]:
    """A virtual thread has the same call made on another thread."""
    if not operation.is_long and not operation.waits:
        return []
    test = "Waits.holdCarrier()" if operation.is_long else "Waits.holdCarrier(on)"
    call = f"() -> {camel(operation.name)}({', '.join(camel(it.name) for it in operation.arguments)})"
    aside = [f"return Waits.aside({call});"] if operation.outputs else [f"Waits.runAside({call});", "return;"]
    return [f"if ({test}) {{", *(INDENT + line for line in aside), "}"]


def default_of(parameter: Parameter) -> str:
    return f"{parameter.type}.{parameter.default.name.upper() if parameter.default else 'DEFAULTS'}"


def comment(operation: Operation, text: str, given: list[Parameter], on_device: bool, markup: Markup) -> list[str]:
    tags = [f"@param {camel(it.name)} {described(it, on_device)}" for it in given]
    if operation.promised:
        tags.append(f"@return a future of {operation.promised.text}")
    elif operation.record:
        tags.append("@return the new arrays, which close together")
    else:
        tags += [f"@return {described(it)}" for it in operation.outputs]
    tags += [f"@throws {exception} {reason}" for exception, reason in operation.failures.items()]
    options = operation.options.type if operation.options else ""
    text, *tags = (markup.render(it, operation.where, options) for it in [text, *tags])
    return javadoc(text, tags, 1)


def overload(operation: Operation, on_device: bool, left_out: list[Parameter], markup: Markup) -> list[str]:
    name, result = camel(operation.name), result_type(operation)
    given = [it for it in operation.arguments if it not in left_out]
    text = operation.text + "".join(f" The {it.name} is {it.default.constant}." for it in left_out if it.default)
    if left_out:
        passed = ", ".join(default_of(it) if it in left_out else camel(it.name) for it in operation.arguments)
        body = [f"{'' if result == 'void' else 'return '}{name}({passed});"]
    else:
        body = sparing_carrier(operation) + forwarding(operation, on_device)
    declared = ", ".join(f"{type_of(it, on_device)} {camel(it.name)}" for it in given)
    return comment(operation, text, given, on_device, markup) + method(f"public {result} {name}({declared})", body)


def async_overload(operation: Operation, left_out: list[Parameter]) -> list[str]:
    name, result = camel(operation.name), result_type(operation)
    given = [it for it in operation.arguments if it not in left_out]
    call = f"own.{operation.owner.lower()}().{name}({', '.join(camel(it.name) for it in given)})"
    work = f"own -> {call}" if operation.outputs else f"own -> {{ {call}; return null; }}"
    inputs = [camel(it.name) + (".values" if it.kind == Kind.OPTIONS else "") for it in operation.inputs if it in given]
    if operation.changed:
        inputs.insert(0, inputs.pop())
    start = "changing" if operation.changed else "making"
    link = f"{{@link #{name}({', '.join(map(type_of, given))})}}"
    declared = ", ".join(f"{type_of(it)} {camel(it.name)}" for it in given)
    signature = f"public CompletableFuture<{result if operation.outputs else 'Void'}> {name}Async({declared})"
    text = f"Starts {link}, and returns at once. Cancelling the future stops the work."
    return javadoc(text, [], 1) + method(signature, [f"return Tasks.{start}(on, {work}, {', '.join(inputs)});"])


def overloads(operation: Operation, markup: Markup) -> Iterator[list[str]]:
    optional = [it for it in operation.arguments if it.default or it is operation.options]
    for on_device in [False, True] if operation.has_scalars else [False]:
        for first in range(len(optional) + 1):
            yield overload(operation, on_device, optional[first:], markup)
    if operation.has_async_form:
        yield from (async_overload(operation, optional[first:]) for first in range(len(optional) + 1))


def forwarders(owner: str, operations: list[Operation], markup: Markup) -> list[str]:
    name = f"{owner}Forwarders"
    members = [["final DeviceStream on;"], method(f"{name}(DeviceStream on)", ["this.on = on;"])]
    for operation in operations:
        if operation.c_name not in irregular.HAND_WRITTEN_IN_JAVA:
            members += overloads(operation, markup)
    head = [f"/** The methods of {{@link {owner}}} that are one flat call each. */", f"abstract class {name} {{"]
    return block(head, members)


def markup_of(api: Api) -> Markup:
    return Markup(
        api,
        "<code>{}</code>",
        lambda owner, value: f"{{@link {owner}#{value.name.upper()}}}",
        lambda owner, key: f"{{@link {owner}#{camel(key.name)}}}",
    )


def files(api: Api) -> Iterator[tuple[str, str]]:
    markup = markup_of(api)
    for found in api.enumerations.values():
        if found.name not in irregular.HAND_WRITTEN_IN_JAVA:
            yield found.name, source(enumeration(found, markup))
    for name, options in api.option_classes.items():
        yield name, source(option_class(options, markup))
    for name, result in api.records.items():
        yield name, source(record(result, markup))
    for owner, operations in api.operations.items():
        yield f"{owner}Forwarders", source(forwarders(owner, operations, markup))
