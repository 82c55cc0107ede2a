"""Lists every function of the C headers, as C++ for catalogue.hpp. Usage: catalogue.py OUTPUT HEADER..."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

PLAIN_ROLES = {
    "culvert_handle": "any_handle",
    "culvert_scalar": "scalar",
    "size_t": "length",
    "double": "real",
    "float": "real",
}


@dataclass(frozen=True)
class Declaration:
    """A parameter, split into its type's spelling and its name."""

    spelling: str
    name: str


def declarations(parameters: str) -> list[Declaration]:
    found = []
    for parameter in [] if parameters.strip() == "void" else parameters.split(","):
        match = re.fullmatch(r"\s*(.*[\s*])(\w+)\s*", parameter, re.DOTALL)
        if match is None:
            raise ValueError(f"the parameter '{parameter}' is not a type and a name")
        found.append(Declaration(" ".join(match[1].split()), match[2]))
    return found


class Api:
    def __init__(self, source: str) -> None:
        source = re.sub(r"/\*.*?\*/|^\s*#[^\n]*", "", source, flags=re.DOTALL | re.MULTILINE)
        self.handles = set(re.findall(r"typedef struct \w+\s*\*\s*(\w+);", source))
        self.enumerations = set(re.findall(r"typedef int32_t (\w+);", source))
        self.callbacks = set(re.findall(r"typedef [^;(]+\(\*(\w+)\)", source))
        self.functions = re.findall(r"CULVERT_API\s+([^;(]*[\s*])(\w+)\s*\(([^;]*)\)\s*;", source)
        if len(self.functions) != source.count("CULVERT_API"):
            raise ValueError("a declaration was not understood")
        self.values = {
            name: re.findall(r"(\w+)\s*=", body)
            for name, body in re.findall(r"enum (\w+)_value\s*{(.*?)}", source, re.DOTALL)
        }
        self.values["culvert_option"] = re.findall(r"(CULVERT_OPTION_\w+)\s*=", source)

    def role(self, base: str) -> str:
        if base in self.handles:
            return "handle"
        if base in self.callbacks:
            return "callback"
        if base in self.enumerations:
            return "enumeration"
        if re.fullmatch(r"u?int(32|64)_t|u?intptr_t", base):
            return "integer"
        return PLAIN_ROLES.get(base, "other")

    def parameter(self, declaration: Declaration) -> str:
        spelling = declaration.spelling
        base = " ".join(re.findall(r"\b(?!const\b)\w+", spelling))
        stars = spelling.count("*")
        role = self.role(base)
        element = base
        if base in ("char", "void"):
            is_text = base == "char" and spelling.startswith("const")
            role, element, stars = "text" if is_text else "memory", "void*", stars - 1
        is_list = re.search(r"const\s*\*$", spelling) or (spelling.count("*") == 1 and spelling.startswith("const"))
        passing = "value" if stars == 0 else "list" if is_list else "output"
        values = ", ".join(self.values.get(base, ["0", "1"])) if role == "enumeration" else ""
        callback = f"Value::of(&Idle<{base}>::call)" if role == "callback" else "{}"
        return (
            f'{{"{declaration.name}", "{base}", Role::{role}, Passing::{passing}, sizeof({element}), '
            f"{{{values}}}, {callback}}}"
        )

    def function(self, result: str, name: str, parameters: str) -> str:
        declared = declarations(parameters)
        call = f"{name}({', '.join(f'a[{i}].as<{p.spelling}>()' for i, p in enumerate(declared))})"
        gives_status = result.strip() == "culvert_status"
        body = f"return {call};" if gives_status else f"{call}; return culvert_status{{CULVERT_OK}};"
        return (
            f'{{"{name}", {str(gives_status).lower()}, {{{", ".join(map(self.parameter, declared))}}},\n'
            f" []([[maybe_unused]] const Value* a) {{ {body} }}}},\n"
        )


def main(output: str, *headers: str) -> None:
    api = Api("\n".join(Path(header).read_text(encoding="utf-8") for header in headers))
    Path(output).write_text(
        '#include "catalogue.hpp"\n'
        + "".join(f'#include "{header}"\n' for header in headers)
        + "const std::vector<Function>& catalogue() {\nstatic const std::vector<Function> all{\n"
        + "".join(api.function(*function) for function in api.functions)
        + "};\nreturn all;\n}\n"
        + "const std::vector<int64_t>& option_keys() {\nstatic const std::vector<int64_t> keys{"
        + ", ".join(api.values["culvert_option"])
        + "};\nreturn keys;\n}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
