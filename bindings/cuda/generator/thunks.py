"""The C half of the Java binding. Java lays a call's arguments out in memory, and a thunk makes the call.

Functions that pass the same kinds of value share a thunk, and the C compiler sees to the calling convention.
"""

from .model import Callback, Function, Model, Number, Record, Type, Void, size_of

# A frame starts with room for the result. A word for each argument follows, which for a struct holds its address.
RESULT_BYTES = 32


def c_type(kind: Type) -> str:
    if isinstance(kind, Void):
        return "void"
    if isinstance(kind, Record):
        return kind.spelling
    if isinstance(kind, Number) and kind.kind == "float":
        return "float" if kind.size == 4 else "double"
    unsigned = isinstance(kind, Number) and kind.kind == "unsigned" and kind.size < 4
    return f"{'u' if unsigned else ''}int{8 * size_of(kind)}_t"


class Thunks:
    def __init__(self, model: Model) -> None:
        self.callbacks = model.callbacks
        self.shapes: dict[tuple[str, ...], int] = {}
        self.structs = {record.spelling for record in model.records}

    def shape(self, function: Function) -> int:
        assert size_of(function.result) <= RESULT_BYTES
        kinds = (function.result, *(parameter.type for parameter in function.parameters))
        return self.shapes.setdefault(tuple(c_type(kind) for kind in kinds), len(self.shapes))

    def source(self) -> str:
        return "\n".join(
            [
                *(f"#include <{name}>" for name in ("cuComplex.h", "cuda.h", "cuda_runtime_api.h", "string.h")),
                '#include "thunks.h"',
                *(self._thunk(index, shape[0], shape[1:]) for shape, index in self.shapes.items()),
                f"const thunk thunks[] = {{{', '.join(f'thunk{index}' for index in self.shapes.values())}}};",
                *(_trampoline(index, callback) for index, callback in enumerate(self.callbacks)),
                "const routine trampolines[] = {",
                *(f"    (routine)trampoline{index}," for index in range(len(self.callbacks))),
                "};\n",
            ]
        )

    def _thunk(self, index: int, result: str, parameters: tuple[str, ...]) -> str:
        arguments = ", ".join(
            f"{f'**({kind}**)' if kind in self.structs else f'*({kind}*)'}(frame + {RESULT_BYTES + 8 * at})"
            for at, kind in enumerate(parameters)
        )
        store = "(void)frame; " if result == "void" else f"*({result}*)frame = "
        call = f"(({result} (*)({', '.join(parameters) or 'void'}))function)({arguments})"
        return f"static void thunk{index}(routine function, char* frame) {{ {store}{call}; }}"


def _trampoline(index: int, callback: Callback) -> str:
    kinds = [c_type(parameter.type) for parameter in callback.parameters]
    result = c_type(callback.result)
    stores = "".join(f"memcpy(&words[{at}], &a{at}, sizeof a{at}); " for at in range(len(kinds)))
    return (
        f"static {result} trampoline{index}({', '.join(f'{kind} a{at}' for at, kind in enumerate(kinds))}) {{ "
        f"int64_t words[{len(kinds)}] = {{0}}; {stores}"
        f"{'' if result == 'void' else f'return ({result})'}call_back({index}, words, {len(kinds)}); }}"
    )
