"""What the generator of the object layers makes of a new declaration, and what it says of a mistake in one."""

import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bindings"))

from object_layers import csharp, headers, java, model

HEADERS = ROOT / "capi/include/culvert"


def generate(declarations: str) -> tuple[str, str]:
    """The Java and the C# methods of ArrayMath, each on one line, once map.h ends with the declarations."""
    found = [header for header in headers.read(HEADERS, ROOT / "bindings/swig") if header.name != "map.h"]
    text = (HEADERS / "map.h").read_text(encoding="utf-8") + declarations
    api = model.describe([*found, headers.parse("map.h", text, "KernelApi")])
    sources = dict(java.files(api))["ArrayMathForwarders"], dict(csharp.files(api))["ArrayMath"]
    return " ".join(sources[0].split()), " ".join(sources[1].split())


def declare(parameters: str, *lines: str) -> str:
    comment = "".join(f" * {line}\n" for line in lines)
    return f"/**\n{comment} */\nCULVERT_API culvert_status culvert_kernel_probe(culvert_stream stream, {parameters});\n"


class Generator(unittest.TestCase):
    def test_the_readmes_operation_needs_no_java_or_csharp(self) -> None:
        readme = (ROOT / "bindings/object_layers/README.md").read_text(encoding="utf-8")
        example = re.findall(r"```c\n(.*?)```", readme, re.DOTALL)[0]
        in_java, in_csharp = generate(example.replace("cummax", "probe"))
        self.assertIn("public DeviceArray probe(DeviceArray x, int axis)", in_java)
        self.assertIn("public void probe(DeviceArray x, int axis, DeviceArray y)", in_java)
        self.assertIn("public DeviceArray<T> Probe<T>(DeviceArray<T> x, int axis)", in_csharp)
        self.assertIn("public void Probe<T>(DeviceArray<T> x, int axis, DeviceArray<T> y)", in_csharp)

    def test_every_object_whose_handle_is_passed_is_kept_alive(self) -> None:
        parameters = "culvert_scalar alpha, culvert_sparse a, culvert_options options, culvert_array x"
        in_java, in_csharp = generate(
            declare(parameters, "Probes.", "@param alpha a", "@param a b", "@options MathOptions")
        )
        kept = "".join(f"Reference.reachabilityFence({name}); " for name in ["on", "alpha", "a", "x", "options"])
        self.assertIn(f"Scalars.of(alpha), a.handle, options.values.handle(), x.handle); {kept}", in_java)
        kept = "".join(f"GC.KeepAlive({name}); " for name in ["on", "alpha", "a", "x"])
        self.assertIn(f"alpha.AsScalar, a.Handle, settings.Handle, x.Handle); {kept}", in_csharp)

    def test_a_comment_becomes_documentation(self) -> None:
        lines = [
            "Probes `first_row` < 1 with CULVERT_OPTION_AXIS.",
            "@param first_row the row",
            "@fails CULVERT_SINGULAR if flat",
        ]
        in_java, in_csharp = generate(declare("int64_t first_row", *lines))
        self.assertIn("Probes <code>firstRow</code> &lt; 1 with {@link MathOptions#axis}.", in_java)
        self.assertIn("@param firstRow the row * @throws SingularException if flat", in_java)
        self.assertIn('Probes <c>firstRow</c> &lt; 1 with <see cref="Culvert.MathOptions.Axis"/>.', in_csharp)
        self.assertIn(
            '<param name="firstRow">The row.</param> /// <exception cref="SingularException">If flat.', in_csharp
        )

    def test_a_mistake_names_its_place_and_its_cure(self) -> None:
        mistakes = {
            "needs '@param z'": declare("culvert_array z", "Probes."),
            "needs a description": declare("culvert_array x"),
            "has no parameter z": declare("culvert_array x", "Probes.", "@param z gone"),
            "@parm is no tag": declare("culvert_array x", "Probes.", "@parm x this"),
            "take one line each": declare("culvert_array x", "Probes.", "@param x this", "and more"),
            "is no type of elements": declare("culvert_array x", "Probes.", "@param x (int46) this"),
            "no header declares Modes": declare("culvert_options options", "Probes.", "@options Modes"),
            "CULVERT_SINGLE is no status": declare("culvert_array x", "Probes.", "@fails CULVERT_SINGLE if flat"),
            "list it in irregular.py": declare("void* x", "Probes."),
            "needs '@record": declare("culvert_array* x, culvert_array* axis", "Probes."),
            "say it in words": declare("culvert_array x", "Like culvert_array_copy."),
        }
        for cure, declaration in mistakes.items():
            with self.subTest(cure), self.assertRaisesRegex(headers.HeaderError, rf"^map\.h:\d+: .*{re.escape(cure)}"):
                generate(declaration)


if __name__ == "__main__":
    unittest.main()
