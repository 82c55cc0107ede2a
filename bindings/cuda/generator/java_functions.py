"""The Java class of a library: its constants, and a method for each function."""

import re
from dataclasses import dataclass, field

from . import rules
from .java_names import accessor, identifier, literal, primitive, qualified, value
from .java_types import decode, element
from .libraries import Library
from .model import Address, Callback, Constant, Enum, Handle, Model, Number, Pointer, Record, Void
from .plan import Argument, Plan, Role, is_stream
from .rules import Extent, matches
from .thunks import RESULT_BYTES, Thunks

_FLAGS = "jcuda.internal.Call"


def library_class(library: Library, model: Model, plans: list[Plan], thunks: Thunks) -> list[str]:
    status = model.types[library.status]
    shared = next((found.java + ".$LIBRARY" for found in model.libraries if found.key == library.switch), "null")
    lines = [
        f"/** The functions and constants of {library.includes[0]}, under C's names. */",
        f"public class {library.java_class} {{",
        f'static final jcuda.internal.Library $LIBRARY = new jcuda.internal.Library("{library.vendor}", {len(plans)},',
        f"{qualified(status)}::stringFor, {qualified(status)}.{library.bad_value},",
        f"{qualified(status)}.{library.bad_handle}, {shared});",
        *(_constant(constant) for constant in model.constants if constant.library == library),
        f"private {library.java_class}() {{}}",
        "/** It has nothing to do: the library is loaded by the first call that needs it. */",
        "public static void initialize() {}",
        "/** Sets whether a status other than success throws a {@link jcuda.CudaException}. It starts off. */",
        "public static void setExceptionsEnabled(boolean enabled) { $LIBRARY.setExceptionsEnabled(enabled); }",
        "/** Sets what goes to the logger named jcuda: refused calls from LOG_ERROR on, every call from LOG_TRACE. */",
        "public static void setLogLevel(jcuda.LogLevel level) { $LIBRARY.setLogLevel(level); }",
    ]
    for index, plan in enumerate(plans):
        lines += _Method(plan, model, index, thunks.shape(plan.function)).lines()
    return lines


def _constant(constant: Constant) -> str:
    kind = constant.type
    if isinstance(kind, Number):
        return f"public static final {primitive(kind)} {constant.name} = {literal(constant.value, kind.size)};"
    made = f"jcuda.internal.Values.at(new {value(kind)}(), {literal(constant.value, 8)})"
    return f"public static final {value(kind)} {constant.name} = {made};"


def _extent(method: str, extent: Extent) -> str:
    if extent.count == "1" and extent.size == "1" and extent.width.isdigit():
        return extent.width
    return f"jcuda.internal.Extents.{method}({extent.count}, {extent.stride}, {extent.width}, {extent.size})"


@dataclass
class _Marshalled:
    type: str
    before: str
    after: list[str] = field(default_factory=list)


class _Method:
    def __init__(self, plan: Plan, model: Model, index: int, shape: int) -> None:
        self.plan, self.model, self.index, self.shape = plan, model, index, shape
        self.function = plan.function
        self.result = "String" if self._gives_text() else value(self.function.result)
        self.parts = [self._marshal(argument, at) for at, argument in enumerate(plan.arguments)]
        self.parameters = {identifier(it.name): part.type for it, part in zip(plan.arguments, self.parts)}

    def _gives_text(self) -> bool:
        return value(self.function.result) == "jcuda.Pointer"

    def lines(self) -> list[str]:
        plan, function = self.plan, self.function
        lines = [
            *self._head(function.name, self.parameters),
            f'var $ = $LIBRARY.begin({self.index}, "{function.name}", "{function.symbol}", {self.shape}, {len(self.parts)});',
            "try {",
            *(["$.keepsPointers();"] if plan.keeps_pointers else []),
            *self._measure(),
            *(part.before for part in self.parts),
            *self._copy(),
            "$.invoke();",
            *(line for part in self.parts for line in part.after),
            *self._finish(),
            "} finally { $.end(); } }",
        ]
        return lines + self._overloads()

    def _head(self, name: str, parameters: dict[str, str]) -> list[str]:
        listed = ", ".join(f"{kind} {parameter}" for parameter, kind in parameters.items())
        return [f"/** {{@code {self.function.prototype}}} */", f"public static {self.result} {name}({listed}) {{"]

    def _measure(self) -> list[str]:
        if not self.plan.measure:
            return []
        others = "".join(f"{argument.name}, " for argument in self.plan.arguments[:-1])
        return [
            f"var $size = new {'long' if self.plan.measure.endswith('Size') else 'int'}[1];",
            f"int $measured = {self.plan.measure}({others}$size);",
            "if ($measured != 0) return $measured;",
        ]

    def _copy(self) -> list[str]:
        plan, lines = self.plan, []
        if plan.copies:
            lines.append(f"$.copies({plan.stream or 'null'}, {str(plan.is_async).lower()});")
        for argument in plan.arguments:
            if plan.copies and isinstance(argument.type, Record) and matches(rules.JAVA_REGIONS, argument.type.name):
                lines.append(f"jcuda.internal.Regions.check($, {argument.name});")
        if plan.staged:
            source, target = plan.sides()
            assert source.extent and target.extent
            direction = {"upload": "1", "download": "2"}.get(plan.staged, plan.staged)
            packed = f"{_extent('packed', source.extent)}, {_extent('packed', target.extent)}"
            lines.append(f"$.stage({direction}, {source.name}, {target.name}, {packed});")
        return lines

    def _finish(self) -> list[str]:
        function = self.function
        if self.plan.gives_status:
            hooks = (hook for name, hook in rules.JAVA_AFTER.items() if matches(name, function.name))
            return [
                *(f"if ($.succeeded()) {{ {hook.format(*self.parameters)} }}" for hook in hooks),
                "return $.statusOrDeferred();" if function.name == "cublasGetError" else "return $.status();",
            ]
        lines = ["$.throwIfRefused();"]
        if function.library.key == "legacy":
            lines = ["$.deferIfRefused();", "if ($LIBRARY.exceptionsEnabled()) cublasGetError();"]
        return lines if isinstance(function.result, Void) else [*lines, f"return {decode(function.result, '0')};"]

    def _count(self, argument: Argument) -> str:
        counter = self.plan.find(argument.count)
        if self.plan.measure:
            return "$size[0]"
        if counter and counter.role == Role.ONE:
            return f"({counter.name} != null && {counter.name}.length > 0 ? {counter.name}[0] : 0)"
        return argument.count or "0"

    def _is_required(self, argument: Argument, at: int) -> bool:
        """Any other null is passed on, for the library to judge."""
        kind, library = argument.type, self.function.library
        if argument.optional or is_stream(kind) and argument.role == Role.VALUE:
            return False
        if argument.role == Role.VALUE:
            first = isinstance(kind, Handle) and kind.name != "CUcontext" and (at == 0 or argument.name == "handle")
            return first or isinstance(kind, Record) or (kind == Address() and self.plan.copies)
        if argument.role == Role.DATA:
            scalar = matches(rules.SCALARS, argument.name)
            return scalar or self.plan.copies or library.key in ("cublas", "legacy", "curand")
        if argument.role in (Role.ONE, Role.POINTER_OUT):
            return at == 0 or library.key == "nvrtc" or (library.is_math and isinstance(kind, Number | Enum))
        return argument.role in (Role.TEXT_BUFFER, Role.TEXT_OUT) or (argument.role == Role.LIST and at == 0)

    def _marshal(self, argument: Argument, position: int) -> _Marshalled:
        name = identifier(argument.name)
        marshalled = self._by_role(argument, name, RESULT_BYTES + 8 * position, f"${position}")
        if self._is_required(argument, position):
            marshalled.before = f'$.required({name}, "{name}"); {marshalled.before}'
        if argument.destroyed:
            marshalled.after = [f"$.destroyed({name});"]
        return marshalled

    def _by_role(self, argument: Argument, name: str, at: int, room: str) -> _Marshalled:
        kind, count = argument.type, self._count(argument)
        match argument.role:
            case Role.VALUE:
                return self._value(argument, name, at)
            case Role.DATA:
                return _Marshalled("jcuda.Pointer", self._pointer(argument, name, at))
            case Role.ONE if isinstance(kind, Record):
                after = [f"$.update({room}, {name});"] if argument.writes else []
                return _Marshalled(value(kind), f"int {room} = $.struct({at}, {name});", after)
            case Role.ONE | Role.POINTER_OUT if isinstance(kind, Handle | Address):
                output = "output" if not argument.reads else "inAndOut"
                before = f'int {room} = $.{output}({at}, {name}, "{name}");'
                declared = self.function.parameters[self.plan.arguments.index(argument)].type
                assert isinstance(declared, Pointer)
                return _Marshalled(value(declared.target), before, [f"$.update({room}, {name}, {kind.size});"])
            case Role.ONE | Role.LIST:
                return self._list(argument, name, at, room)
            case Role.TEXT:
                return _Marshalled("String", f'$.text({at}, {name}, "{name}");')
            case Role.TEXTS:
                return _Marshalled("String[]", f'$.texts({at}, {name}, "{name}", {count});')
            case Role.TEXT_OUT:
                after = [f"if ($.succeeded()) {name}[0] = {_FLAGS}.textAt($.getLong({room}));"]
                return _Marshalled("String[]", f'int {room} = $.room({at}, {name}, "{name}", 8);', after)
            case Role.TEXT_BUFFER:
                succeeded = "$.succeeded()" if self.plan.gives_status else "!$.isRefused()"
                after = [f"if ({succeeded}) {name}[0] = $.getText({room});"]
                return _Marshalled("String[]", f'int {room} = $.room({at}, {name}, "{name}", {count});', after)
            case Role.LIST_OUT:
                counter = argument.count
                length = f"$.getLong(${[found.name for found in self.plan.arguments].index(counter)})"
                listed = f"$.listAt({room}, null, {length}, {value(kind)}[]::new{element(kind)})"
                after = [f"if ($.succeeded() && {name} != null && {counter} != null) {name}[0] = {listed};"]
                return _Marshalled(f"{value(kind)}[][]", f'int {room} = $.room({at}, {name}, "{name}", 8);', after)
        return self._callback(argument, name, at, room)

    def _value(self, argument: Argument, name: str, at: int) -> _Marshalled:
        kind = argument.type
        if isinstance(kind, Number) and kind.size == 1 and kind.kind != "unsigned":
            return _Marshalled("char", f"$.putByte({at}, (byte) {name});")
        if isinstance(kind, Number | Enum):
            passed = (it for pattern, it in rules.JAVA_ARGUMENTS.items() if matches(pattern, self.plan.name, name))
            return _Marshalled(value(kind), f"$.put{accessor(kind)}({at}, {next(passed, name)});")
        if isinstance(kind, Record):
            return _Marshalled(value(kind), f"$.struct({at}, {name});")
        if isinstance(kind, Address):
            return _Marshalled(value(kind), self._pointer(argument, name, at))
        return _Marshalled(value(kind), f'$.handle({at}, {name}, "{name}");')

    def _pointer(self, argument: Argument, name: str, at: int) -> str:
        native = argument.device_only or (self.plan.keeps_pointers and not matches(rules.ARGUMENT_LISTS, name))
        flags = {
            "WRITTEN": argument.writes,
            "NATIVE": native,
            "LIST": native and argument.type == Address() and not argument.device_only,
            "SCALAR": matches(rules.SCALARS, name),
            "EXACT": argument.extent is not None and not matches(rules.SCALARS, name),
        }
        listed = " | ".join(f"{_FLAGS}.{flag}" for flag, holds in flags.items() if holds) or "0"
        return (
            f'$.pointer({at}, {name}, "{name}", {listed}, {_extent("of", argument.extent) if argument.extent else 0});'
        )

    def _list(self, argument: Argument, name: str, at: int, room: str) -> _Marshalled:
        kind, one = argument.type, argument.role == Role.ONE
        count = "1" if one else self._count(argument)
        maker = element(kind)
        before = (
            f'int {room} = $.list({at}, {name}, "{name}", {count}, {str(one or argument.optional).lower()}{maker});'
        )
        return _Marshalled(f"{value(kind)}[]", before, [f"$.update({room}, {name}{maker});"] if argument.writes else [])

    def _callback(self, argument: Argument, name: str, at: int, room: str) -> _Marshalled:
        own = next(found for found in self.plan.arguments if isinstance(found.type, Callback))
        assert isinstance(own.type, Callback)
        kind = self.model.callbacks.index(own.type)
        if argument.role == Role.CALLBACK:
            how = "callback" if own.type.user is not None else "onlyCallback"
            how = "localCallback" if matches(rules.CALLS_BACK_AT_ONCE, self.plan.name) else how
            return _Marshalled(value(own.type), f"$.{how}({at}, {kind}, {name});")
        if argument.role == Role.USER:
            once = str(matches(rules.CALLS_BACK_ONCE, self.plan.name)).lower()
            # What is captured into a graph runs at each launch.
            once += f" && !$.isCapturing({self.plan.stream})" if self.plan.stream else ""
            return _Marshalled("Object", f"$.user({at}, {own.name}, {name}, {once});")
        before = f'int {room} = $.room({at}, {name}, "{name}", 8);'
        user = next((at for at, found in enumerate(self.plan.arguments) if found.role == Role.USER_OUT), None)
        if argument.role == Role.USER_OUT:
            found = f"$.userAt({room})"
        elif user is None:
            found = f"$.onlyCallbackAt({room}, {kind}, {value(own.type)}.class)"
        else:
            found = f"$.callbackAt(${user}, {value(own.type)}.class)"
        java = "Object[]" if argument.role == Role.USER_OUT else f"{value(own.type)}[]"
        return _Marshalled(java, before, [f"if ($.succeeded() && {name} != null) {name}[0] = {found};"])

    def _forward(self, name: str, parameters: dict[str, str], passed: dict[str, str], opening: str = "") -> list[str]:
        call = f"{self.function.name}({', '.join(passed.get(it, it) for it in self.parameters)});"
        body = call if self.result == "void" else f"return {call}"
        return [*self._head(name, parameters), f"{opening} {{ {body} }} }}"]

    def _overloads(self) -> list[str]:
        name, lines = self.function.name, []
        aliases = [re.sub(it, alias, name) for it, alias in rules.JAVA_ALIASES.items() if matches(it, name)]
        names = [*self.function.names, *(it for it in aliases if "_v2" not in it or it == self.function.symbol)]
        for other in names[1:]:
            lines += self._forward(other, self.parameters, {})
        for functions, left_out, default in rules.JAVA_SHORT_FORMS:
            passed = {it: default for it in self.parameters if matches(functions, name) and matches(left_out, it)}
            if passed:
                lines += self._forward(
                    name, {it: kind for it, kind in self.parameters.items() if it not in passed}, passed
                )
        for argument in self.plan.arguments:
            for pattern, place in rules.JAVA_ARRAY_FORMS:
                if matches(pattern, name, argument.name):
                    lines += [line for other in names for line in self._array_form(other, argument, place)]
        return lines + self._per_device_form()

    def _per_device_form(self) -> list[str]:
        """JCuda also has the pivots in Java's memory there, and a workspace's size as an int."""
        name = self.function.name
        lists = [it for it in self.parameters if matches(rules.JAVA_PER_DEVICE, name, it)]
        if not lists:
            return []
        parameters = self.parameters | {it: "int[][]" if it.endswith("IPIV") else "jcuda.Pointer[]" for it in lists}
        passed = {it: f"$each.list({it})" for it in lists}
        if parameters.get("lwork") == "long[]":
            parameters["lwork"], passed["lwork"] = "int[]", "$each.size(lwork)"
        return self._forward(name, parameters, passed, "try (var $each = new jcuda.internal.PerDevice())")

    def _array_form(self, name: str, argument: Argument, place: str) -> list[str]:
        number = primitive(argument.type) if isinstance(argument.type, Number) else "byte"
        parameters = self.parameters | {argument.name: f"{number}[]"}
        if place == "host":
            return self._forward(name, parameters, {argument.name: f"jcuda.Pointer.to({argument.name})"})
        opening = f"try (var $copy = jcuda.internal.DeviceCopy.of({argument.name}))"
        return self._forward(name, parameters, {argument.name: "$copy.pointer()"}, opening)
