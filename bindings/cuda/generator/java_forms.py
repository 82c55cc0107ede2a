"""Adds the hand-written methods of a class named XForms to the generated class X.

They are declared again, and not inherited, because Scala and reflection do not see inherited static methods.
"""

import re
from pathlib import Path

_METHOD = re.compile(r"(/\*\*(?:(?!\*/).)*\*/)\s*public static (\S+) (\w+)\(([^)]*)\)", re.DOTALL)


class Forms:
    def __init__(self, sources: Path) -> None:
        self.sources = sources

    def _text(self, name: str) -> str:
        path = self.sources / f"{name.replace('.', '/')}Forms.java"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def imports(self, name: str) -> list[str]:
        return re.findall(r"^import (?!static).*;$", self._text(name), re.MULTILINE)

    def methods(self, name: str) -> list[str]:
        """A method whose first parameter is named self becomes an instance method."""
        lines = []
        for doc, result, method, listed in _METHOD.findall(self._text(name)):
            parameters = [" ".join(parameter.split()) for parameter in listed.split(",") if parameter.strip()]
            arguments = [parameter.split()[-1] for parameter in parameters]
            static = "static "
            if arguments[:1] == ["self"]:
                parameters, arguments, static = parameters[1:], ["this", *arguments[1:]], ""
            call = f"{name}Forms.{method}({', '.join(arguments)})"
            body = f"{call};" if result == "void" else f"return {call};"
            lines += [doc, f"public {static}{result} {method}({', '.join(parameters)}) {{ {body} }}"]
        return lines
