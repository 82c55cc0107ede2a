"""The C# method of each function."""

from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from . import rules
from .csharp_types import identifier, value
from .model import Address, Callback, Handle, Model, Number, Record, Void
from .plan import Argument, Plan, Role, is_text
from .rules import Extent, matches


@dataclass
class _Marshalled:
    declared: str
    passed: str
    native: str = "void*"
    refusals: list[tuple[str, str]] = field(default_factory=list)  # Each condition, and the call that refuses.
    before: str = ""
    pinned: str = ""
    after: str = ""
    initial: str = ""  # Sets an out parameter.


def _extent(method: str, extent: Extent) -> str:
    return f"Extents.{method}({', '.join(f'(long){it}' for it in (extent.count, extent.stride, extent.width, extent.size))})"


class Method:
    def __init__(self, plan: Plan, model: Model, index: int) -> None:
        self.plan, self.model, self.index = plan, model, index
        self.function = plan.function
        self.library = f"{self.function.library.key}_"
        self.result = "string?" if is_text(self.function.result) else value(self.function.result)
        self.parts = [self._marshal(argument) for argument in plan.arguments]

    def lines(self) -> list[str]:
        function, parts = self.function, self.parts
        native = ", ".join([*(part.native for part in parts), value(function.result)])
        address = f'{self.library}.Address({self.index}, "{function.symbol}")'
        call = f"((delegate* unmanaged<{native}>)function__)({', '.join(part.passed for part in parts)});"
        void = isinstance(function.result, Void)
        lines = [
            *self._head(function.name, [part.declared for part in parts]),
            *(part.initial for part in parts),
            f"nint function__ = {address};",
            *self._measure(),
            *(f"if ({wrong}) {self._refuse(how)}" for part in parts for wrong, how in part.refusals),
            *(part.before for part in parts),
            *([] if void else [f"{value(function.result)} result__;"]),
            *(f"fixed ({part.pinned})" for part in parts if part.pinned),
            "{",
            *self._before_copy(),
            call if void else f"result__ = {call}",
            *([f"if (spans__) Vendor.Wait({self.plan.stream}.Value);"] if self._waits() else []),
            *(part.after for part in parts),
            "}",
            *self._finish(),
            "}",
        ]
        return [line for line in lines if line] + self._overloads()

    def _head(self, name: str, declared: list[str]) -> list[str]:
        doc = f"/// <summary><c>{escape(self.function.prototype)}</c></summary>"
        return [doc, f"public static {self.result} {name}({', '.join(declared)}) {{"]

    def _refuse(self, how: str) -> str:
        method, _, arguments = how.partition("(")
        refusal = f'{self.library}.{method}("{self.function.name}", {arguments}'
        return f"return {self.library}.Report({refusal});" if self.plan.gives_status else f"throw {refusal};"

    def _measure(self) -> list[str]:
        if not self.plan.measure:
            return []
        others = "".join(f"{argument.name}, " for argument in self.plan.arguments[:-1])
        return [f"if ({self.plan.measure}({others}out var size__) is not 0 and var measured__) return measured__;"]

    def _data(self) -> list[str]:
        return [identifier(argument.name) for argument in self.plan.arguments if argument.role == Role.DATA]

    def _waits(self) -> bool:
        return self.plan.copies and self.plan.is_async and not self.plan.keeps_pointers and bool(self._data())

    def _before_copy(self) -> list[str]:
        plan, lines = self.plan, []
        stream = f"{plan.stream}.Value" if plan.stream else "0"
        if self._waits():
            lines.append(f"bool spans__ = {' || '.join(f'{name}.Region.IsSpan' for name in self._data())};")
            refusal = self._refuse(f'Captured("{plan.stream}")')
            lines.append(f"if (spans__ && Vendor.IsCapturing({stream})) {refusal}")
        if plan.staged:
            source, target = plan.sides()
            assert source.extent and target.extent
            direction = {"upload": "1", "download": "2"}.get(plan.staged, f"(int){plan.staged}")
            sides = (
                f"{it.name}.Region" if it.role == Role.DATA else f"new Region({it.name})" for it in (source, target)
            )
            packed = f"{_extent('Packed', source.extent)}, {_extent('Packed', target.extent)}"
            lines.append(f"if (Vendor.Stage({direction}, {', '.join(sides)}, {packed}, {stream})) return 0;")
        return lines

    def _finish(self) -> list[str]:
        function = self.function
        if self.plan.gives_status:
            return [f'return {self.library}.Check("{function.name}", result__);']
        lines = ["if (ExceptionsEnabled) cublasGetError();"] if function.library.key == "legacy" else []
        if isinstance(function.result, Void):
            return lines
        return [*lines, "return Texts.At(result__);" if is_text(function.result) else "return result__;"]

    def _count(self, argument: Argument) -> str:
        return "size__" if self.plan.measure else f"(long){identifier(argument.count)}" if argument.count else "0"

    def _marshal(self, argument: Argument) -> _Marshalled:
        kind, name, own = argument.type, identifier(argument.name), f"{argument.name}_"
        count, quoted = self._count(argument), f'"{argument.name}"'
        text = argument.role == Role.TEXT_BUFFER or (kind == Number("char", 1) and argument.count == "len")
        match argument.role:
            case Role.VALUE if kind == Number("char", 1):
                return _Marshalled(f"char {name}", f"(byte){name}", "byte")
            case Role.VALUE:
                return self._tracked(argument, _Marshalled(f"{value(kind)} {name}", name, value(kind)))
            case Role.DATA:
                return self._pointer(argument)
            case Role.ONE | Role.POINTER_OUT:
                return self._tracked(argument, self._one(argument))
            case Role.TEXT:
                refusals = [(f"Texts.HasNul({name})", f"Nul({quoted})")]
                return _Marshalled(
                    f"string? {name}", own, refusals=refusals, pinned=f"byte* {own} = Texts.Bytes({name})"
                )
            case Role.TEXTS:
                refusals = [(f"{name}.Length < {count}", f"Short({quoted}, {name}.Length, {count})")]
                refusals.append((f"Texts.HasNul({name})", f"Nul({quoted})"))
                pinned = f"CUdeviceptr* {own} = Texts.List({name})"
                return _Marshalled(f"ReadOnlySpan<string> {name}", own, refusals=refusals, pinned=pinned)
            case Role.TEXT_OUT:
                return self._output("string?", name, own, "byte*", f"Texts.At({own})")
            case Role.TEXT_BUFFER | Role.LIST if text:
                return _Marshalled(
                    f"out string {name}",
                    own,
                    refusals=[(f"{count} is < 0 or >= int.MaxValue / 2", f"Length({quoted}, {count})")],
                    initial=f'{name} = "";',
                    pinned=f"byte* {own} = new byte[{count} + 1]",
                    after=f"{name} = Texts.At({own})!;",
                )
            case Role.LIST:
                short = f"{name}.Length < {count}" + (f" && !{name}.IsEmpty" if argument.optional else "")
                return _Marshalled(
                    f"{'Span' if argument.writes else 'ReadOnlySpan'}<{value(kind)}> {name}",
                    own,
                    refusals=[(short, f"Short({quoted}, {name}.Length, {count})")] if count != "0" else [],
                    pinned=f"{value(kind)}* {own} = {name}",
                )
            case Role.LIST_OUT:
                found = f"new ReadOnlySpan<{value(kind)}>({own}, {own} != null ? (int){argument.count} : 0).ToArray()"
                return self._output(f"{value(kind)}[]?", name, own, f"{value(kind)}*", found)
        return self._callback(argument)

    @staticmethod
    def _output(declared: str, name: str, own: str, native: str, found: str) -> _Marshalled:
        before, after = f"{native} {own} = default;", f"{name} = {found};"
        return _Marshalled(
            f"out {declared} {name}", f"&{own}", initial=f"{name} = default;", before=before, after=after
        )

    def _tracked(self, argument: Argument, part: _Marshalled) -> _Marshalled:
        """The driver and the runtime check their own handles. The other libraries' are plain pointers."""
        kind, name = argument.type, identifier(argument.name)
        if not isinstance(kind, Handle) or kind.library.key in ("driver", "runtime") or kind.size == 4:
            return part
        handles = (it for it in self.model.types.values() if isinstance(it, Handle))
        family = next(it for it in handles if it is kind or (kind.tag and it.tag == kind.tag))
        known = f"Destroyed<{family.name}>"
        if not argument.reads:
            part.after += f"if (result__ == 0) {known}.Remove({name}.Value);"
            return part
        part.refusals.append((f"{known}.Has({name}.Value)", f'Stale("{argument.name}")'))
        if argument.destroyed:
            # It is marked first, because another thread may be given its address as soon as it is free.
            part.before += f"nint gone__ = {name}.Value; {known}.Add(gone__);"
            part.after += f"if (result__ != 0) {known}.Remove(gone__);"
        return part

    def _pointer(self, argument: Argument) -> _Marshalled:
        name, own, kind = identifier(argument.name), f"{argument.name}_", argument.type
        element = "" if isinstance(kind, Void) else f"<{value(kind)}>"
        # For a list of pointers, ReadOnlyData could not tell the list's address from its only entry.
        part = _Marshalled(
            f"{'' if argument.writes or kind == Address() else 'ReadOnly'}Data{element} {name}",
            own,
            pinned=f"byte* {own} = {name}.Region",
        )
        if argument.device_only or (self.plan.keeps_pointers and kind != Address()):
            part.refusals.append((f"{name}.Region.IsSpan", f'Managed("{argument.name}")'))
        if argument.extent:
            needed = _extent("Of", argument.extent)
            part.refusals.append(
                (f"{name}.Region.Bytes < {needed}", f'Past("{argument.name}", {name}.Region.Bytes, {needed})')
            )
        return part

    def _one(self, argument: Argument) -> _Marshalled:
        kind, name, own = argument.type, identifier(argument.name), f"{argument.name}_"
        typed = value(kind)
        if isinstance(kind, Record) and argument.optional:
            before = f"var {own} = {name}.GetValueOrDefault();"
            return _Marshalled(f"{typed}? {name}", f"{name}.HasValue ? &{own} : null", before=before)
        mode = "in" if not argument.writes else "ref" if argument.reads else "out"
        part = _Marshalled(f"{mode} {typed} {name}", own, initial=f"{name} = default;" if mode == "out" else "")
        if isinstance(kind, Record) and kind.align > 16:
            room = f"(((nint){own}room + {kind.align - 1}) & -{kind.align})"
            part.before = f"byte* {own}room = stackalloc byte[{kind.size + kind.align}]; var {own} = ({typed}*){room}; *{own} = {name};"
            part.after = f"{name} = *{own};" if argument.writes else ""
        else:
            part.pinned = f"{typed}* {own} = &{name}"
        return part

    def _callback(self, argument: Argument) -> _Marshalled:
        name, own = identifier(argument.name), f"{argument.name}_"
        function = next(found for found in self.plan.arguments if isinstance(found.type, Callback))
        kind = function.type
        assert isinstance(kind, Callback)
        index = self.model.callbacks.index(kind)
        if argument.role == Role.CALLBACK:
            part = _Marshalled(f"{kind.name}? {name}", f"{name} != null ? ({value(kind)})&Relays.{kind.name}_ : null")
            if matches(rules.CALLS_BACK_AT_ONCE, self.plan.name):
                part.before = f"using var {own} = Callbacks.Local({index}, {name});"
            elif kind.user is None:
                part.before = f"Callbacks.Only({index}, {name});"
            return part
        if argument.role == Role.USER:
            once = str(matches(rules.CALLS_BACK_ONCE, self.plan.name)).lower()
            once += f" && !Vendor.IsCapturing({self.plan.stream}.Value)" if self.plan.stream else ""
            before = f"CUdeviceptr {own} = Callbacks.Add({function.name}, {name}, {once});"
            after = f"if (result__ != 0) Callbacks.Take({own});"
            return _Marshalled(f"object? {name}", own, "CUdeviceptr", before=before, after=after)
        if argument.role == Role.USER_OUT:
            return self._output("object?", name, own, "CUdeviceptr", f"Callbacks.Take({own})?.User")
        user = next((found.name for found in self.plan.arguments if found.role == Role.USER_OUT), "")
        entry = f"Callbacks.Take({user}_)" if user else f"Callbacks.OfKind({index})"
        return self._output(f"{kind.name}?", name, own, "nint", f"{own} != 0 ? {entry}?.Callback as {kind.name} : null")

    def _forward(self, name: str, declared: list[str], passed: list[str], first: str = "") -> list[str]:
        call = f"{self.function.name}({', '.join(passed)});"
        return [*self._head(name, declared), f"{first} {call if self.result == 'void' else f'return {call}'} }}"]

    def _overloads(self) -> list[str]:
        declared = [part.declared for part in self.parts]
        words = [it.split() for it in declared]
        passed = [f"{it[0]} {it[-1]}" if it[0] in ("in", "ref", "out") else it[-1] for it in words]
        lines = [line for other in self.function.names[1:] for line in self._forward(other, declared, passed)]
        for at, argument in enumerate(self.plan.arguments):
            if (
                matches(rules.ALSO_ONE_VALUE, self.plan.name, argument.name)
                and argument.writes
                and not isinstance(argument.type, Void)
            ):
                name, typed = argument.name, value(argument.type)
                one = [*declared[:at], f"out {typed} {name}", *declared[at + 1 :]]
                span = [*passed[:at], f"new Span<{typed}>(ref {name})", *passed[at + 1 :]]
                lines += self._forward(self.function.name, one, span, f"{name} = default;")
        return lines
