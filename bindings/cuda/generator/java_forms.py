"""Adds the hand-written methods of a class named XForms to the generated class X.

They are declared again, and not inherited, because Scala and reflection do not see inherited static methods.
"""

import re
from pathlib import Path

_HEADING = r"/\*\*(?:(?!\*/).)*\*/(?:\s*@[^\n]*)*"
_METHOD = re.compile(rf"({_HEADING})\s*public static (\S+) (\w+)\(([^)]*)\)", re.DOTALL)


class Forms:
    def __init__(self, sources: Path) -> None:
        self.sources = sources

    def _text(self, name: str) -> str:
        path = self.sources / f"{name.replace('.', '/')}Forms.java"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def imports(self, name: str) -> list[str]:
        return re.findall(r"^import (?!static).*;$", self._text(name), re.MULTILINE)

    def methods(self, name: str) -> list[str]:
        """Each keeps its Javadoc and annotations. One whose first parameter is named self is an instance method."""
        text = self._text(name)
        found = _METHOD.findall(text)
        if len(found) != len(re.findall(r"^\s*public ", text, re.MULTILINE)):
            raise SystemExit(f"{name}Forms has a public member that is not a plain static method with Javadoc")
        lines = []
        for heading, result, method, listed in found:
            parameters = [" ".join(parameter.split()) for parameter in listed.split(",") if parameter.strip()]
            arguments = [parameter.split()[-1] for parameter in parameters]
            static = "static "
            if arguments[:1] == ["self"]:
                parameters, arguments, static = parameters[1:], ["this", *arguments[1:]], ""
            call = f"{name}Forms.{method}({', '.join(arguments)})"
            body = f"{call};" if result == "void" else f"return {call};"
            lines += [heading, f"public {static}{result} {method}({', '.join(parameters)}) {{ {body} }}"]
        return lines
