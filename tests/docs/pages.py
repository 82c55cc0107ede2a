"""Reads the fenced blocks of the manual, each with the notes in the HTML comment just above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KEYS = {"needs", "given", "then", "claim", "inside", "quotes"}
BLOCK = re.compile(
    r"^(?:<!--(?P<notes>(?:(?!-->).)*)-->\n)?```(?P<language>\S*)\n(?P<code>.*?)^```$", re.MULTILINE | re.DOTALL
)


@dataclass
class Block:
    page: str
    line: int
    name: str
    language: str
    code: str
    notes: list[tuple[str, str]]

    @property
    def where(self) -> str:
        return f"{self.page}:{self.line}"

    def values(self, key: str) -> list[str]:
        return [value for found, value in self.notes if found == key]


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(text: str) -> list[str]:
    """The anchor of each heading, as GitHub makes it."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def read_notes(text: str, where: str) -> list[tuple[str, str]]:
    notes = []
    for line in re.sub(r"\n +", " ", text).strip().splitlines():
        key, _, value = line.partition(": ")
        if key not in KEYS:
            raise SystemExit(f"{where}: '{key}' is no note of an example; the notes are {', '.join(sorted(KEYS))}")
        notes.append((key, value))
    return notes


def blocks() -> Iterator[Block]:
    """A block is named for its page and heading, with a number if it is not the first of its language there."""
    for path in pages():
        page, text, seen = str(path.relative_to(ROOT)), path.read_text(encoding="utf-8"), []
        for match in BLOCK.finditer(text):
            line = text.count("\n", 0, match.start("language")) + 1
            name = f"{path.name}#{anchors(text[: match.start()])[-1]}"
            seen.append((name, match["language"]))
            if (count := seen.count(seen[-1])) > 1:
                name += f"-{count}"
            notes = read_notes(match["notes"] or "", f"{page}:{line}")
            yield Block(page, line, name, match["language"], match["code"], notes)
