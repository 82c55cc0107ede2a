"""Fails if a C function is out of reach of either object layer. Usage: reach.py ROOT GENERATED CLANG_FLAG..."""

import re
import sys
from pathlib import Path

import c_surface

root, generated, flags = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
functions = c_surface.functions(root / "capi/include/culvert", flags)
modules = {
    header: path.stem
    for path in (root / "bindings/swig").glob("*.i")
    for header in re.findall(r'%include "culvert/(\w+\.h)"', path.read_text())
}

# Where a layer reaches a function's work through another function.
TWINS = {
    r"culvert_\w+_close": ["culvert_discard"],
    r"culvert_array_(up|down)load(_movable)?": [r"culvert_array_\1load", r"culvert_array_\1load_movable"],
    r"culvert_array_download(_movable)?_async": [
        "culvert_array_download_async",
        "culvert_array_download_movable_async",
    ],
}
# What the languages do for themselves.
OWN = {
    r"culvert_(real|complex|integer|unsigned|truth|on_device|bytes|local)": "each makes a scalar, which the flat layer's Scalar does",
    r"culvert_(type_name|type_size|status_name)": "an enumeration has its own names and sizes",
    r"culvert_exceptions_set|culvert_error_set_handler": "they govern the flat layer, and an object layer always throws",
    r"culvert_threads_identify_with": "the JNI glue calls it, and C# keeps a recording on one thread",
    r"culvert_threads_interrupt_with": "the JNI glue calls it, and C# has tokens",
    r"culvert_task_synchronize": "a future or a task has its own wait",
    r"culvert_device_(set|is)_current": "a virtual thread or an async flow has its own choice, which its language keeps",
}
LAYERS = {
    "Java": ("bindings/java/culvert/src/main", "*.java", "bindings/cuda/native/jni.cpp"),
    "C#": ("bindings/csharp/Culvert", "*.cs", "bindings/csharp/Culvert.Cuda/Vendor.cs"),
}


def flat_name(function):
    module = modules[functions[function]]
    return module, function.removeprefix("culvert_").removeprefix(f"{module}_").replace("_", "")


problems = [f"no function is {it}" for it in (*TWINS, *OWN) if not any(re.fullmatch(it, name) for name in functions)]
for language, (folder, pattern, add_on) in LAYERS.items():
    sources = [*(root / folder).rglob(pattern), *generated.rglob(pattern)]
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", "".join(map(Path.read_text, sources)), flags=re.DOTALL)
    called = {(module.lower(), name.lower()) for module, name in re.findall(r"(\w+)Api\s*(?:\.|::)(\w+)", code)}
    for function, header in functions.items():
        twins = [
            re.sub(it, twin, function) for it, others in TWINS.items() if re.fullmatch(it, function) for twin in others
        ]
        if any(re.fullmatch(it, function) for it in OWN):
            continue
        if header == "vendor.h":
            reached = function in (root / add_on).read_text()
        else:
            reached = any(flat_name(name) in called for name in (function, *twins))
        if not reached:
            problems.append(f"{function} is out of reach of {language}")
print(f"{len(functions)} functions")
sys.exit("\n".join(problems) or None)
