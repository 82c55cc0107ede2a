"""Reads the declarations of the C headers, each with its comment.

The headers keep to a few plain forms, so this needs no compiler, and the bindings need no libclang.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

TAGS = {
    "async",
    "default",
    "fails",
    "flags",
    "holds",
    "instance",
    "keys",
    "methods",
    "named",
    "nullable",
    "omit",
    "options",
    "param",
    "record",
    "reported",
}
COMMENT = r"/\*(?P<comment>(?:(?!\*/).)*)\*/"
DECLARATION = re.compile(
    rf"^(?=\S)(?:{COMMENT}\n)?(?:"
    r"(?:typedef int32_t \w+;\n)?enum (?P<enumeration>\w+) \{(?P<constants>.*?)\};"
    r"|CULVERT_API [\w* ]+ (?P<function>\w+)\((?P<parameters>[^)]*)\);"
    r")?",
    re.MULTILINE | re.DOTALL,
)
CONSTANT = re.compile(rf"(?:{COMMENT}\s*)?(?P<name>CULVERT_\w+) = ", re.DOTALL)


class HeaderError(Exception):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}. See bindings/object_layers/README.md.")


@dataclass
class Comment:
    prose: str
    tags: list[tuple[str, str]]

    def all(self, tag: str) -> list[str]:
        return [text for found, text in self.tags if found == tag]

    def last(self, tag: str) -> str:
        return ["", *self.all(tag)][-1]

    def words(self, tag: str) -> list[str]:
        return " ".join(self.all(tag)).split()

    def by_first_word(self, tag: str) -> dict[str, str]:
        return {word: rest for word, _, rest in (text.partition(" ") for text in self.all(tag))}


@dataclass
class Declaration:
    where: str
    name: str
    comment: Comment


@dataclass
class Enumeration(Declaration):
    constants: list[Declaration]


@dataclass
class Function(Declaration):
    parameters: list[tuple[str, str]]


@dataclass
class Header:
    name: str
    flat_class: str
    comment: Comment
    enumerations: list[Enumeration] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    loose_comments: list[Declaration] = field(default_factory=list)


def comment(text: str | None, where: str) -> Comment:
    lines = [re.sub(r"^\s*\*?", "", line).strip() for line in (text or "").splitlines()]
    first_tag = next((index for index, line in enumerate(lines) if line.startswith("@")), len(lines))
    tags = []
    for line in filter(None, lines[first_tag:]):
        tag, _, rest = line.partition(" ")
        if not tag.startswith("@"):
            raise HeaderError(where, f"'{line}' follows a tag, but tags come last and take one line each")
        if tag[1:] not in TAGS:
            raise HeaderError(where, f"{tag} is no tag; the tags are {', '.join(sorted(TAGS))}")
        tags.append((tag[1:], rest))
    return Comment(" ".join(filter(None, lines[:first_tag])), tags)


def parse(name: str, text: str, flat_class: str) -> Header:
    first, *matches = (match for match in DECLARATION.finditer(text) if match[0])
    header = Header(name, flat_class, comment(first["comment"], f"{name}:1"))
    for match in matches:
        line = text.count("\n", 0, match.start()) + 1
        where = f"{name}:{line}"
        said = comment(match["comment"], where)
        if match["enumeration"]:
            found = CONSTANT.finditer(match["constants"])
            constants = [Declaration(where, it["name"], comment(it["comment"], where)) for it in found]
            header.enumerations.append(Enumeration(where, match["enumeration"], said, constants))
        elif match["function"]:
            pairs = (" ".join(it.split()).rpartition(" ") for it in match["parameters"].split(","))
            parameters = [(c_type, parameter) for c_type, _, parameter in pairs]
            header.functions.append(Function(where, match["function"], said, parameters))
        else:
            header.loose_comments.append(Declaration(where, "", said))
    if len(header.functions) != len(re.findall(r"^CULVERT_API", text, re.MULTILINE)):
        raise HeaderError(name, "a function is not declared as CULVERT_API TYPE NAME(PARAMETERS);")
    return header


def read(folder: Path, swig_folder: Path) -> list[Header]:
    """The headers that the flat layers have."""
    found = []
    for path in sorted(swig_folder.glob("*.i")):
        text = path.read_text(encoding="utf-8")
        for name in re.findall(r'%include "culvert/(\w+\.h)"', text):
            flat_class = re.findall(r"%module (\w+)", text)[0]
            found.append(parse(name, (folder / name).read_text(encoding="utf-8"), flat_class))
    return found
