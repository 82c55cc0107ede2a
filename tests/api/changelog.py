"""Which of the entries that have left a listing need an upgrade step in CHANGELOG.md."""

import re
import subprocess
from collections import Counter
from pathlib import Path

MANUAL = ["README.md", "docs/*.md"]
CODE = re.compile(r"^```.*?^```|`[^`]+`", re.MULTILINE | re.DOTALL)


def name_of(entry: str) -> str:
    """The name that a program writes: the member's, or the type's for an entry about the type itself."""
    owner, _, member = entry.partition(": ")
    if owner.endswith(".h"):
        declared, _, detail = member.partition(": ")
        return detail.split()[0] if declared.startswith("enum ") else declared.split()[-1]
    about_type = re.search(r"^is |\.ctor\(|\b(class|interface|enum|struct)\b", member)
    text = re.sub(r"<.*", "", owner) if about_type else re.sub(r"(<[\w, ]*>)?\(.*| = .*", "", member)
    return re.sub(r"^[gs]et_", "", re.findall(r"\w+", text)[-1])


def plain(name: str) -> str:
    """A name's twins in the other languages differ from it only in case and underscores."""
    return name.replace("_", "").lower()


def names_in(text: str) -> Counter[str]:
    """The names in a page's code. culvert_kernel_top_k also counts as each of its endings, and so as topK."""
    words = [word.split("_") for code in CODE.findall(text) for word in re.findall(r"\w+", code)]
    return Counter(plain("".join(parts[start:])) for parts in words for start in range(len(parts)))


def current(root: Path, patterns: list[str]) -> str:
    return "".join(path.read_text(encoding="utf-8") for pattern in patterns for path in root.glob(pattern))


def when_listed(root: Path, patterns: list[str]) -> str:
    """The files as they were at the last commit to api/. Outside a git checkout there is nothing."""

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", "-C", root, *arguments], capture_output=True, encoding="utf-8", check=False
        ).stdout

    if not (root / ".git").exists():
        return ""
    commit = git("log", "-1", "--format=%H", "--", "api").strip()
    return git("grep", "-h", "", commit, "--", *patterns) if commit else ""


def owed(root: Path, surface: str, gone: set[str]) -> list[str]:
    """Those whose name the manual shows or showed, and no new text of the changelog does. C's headers count too."""
    gone = {entry for entry in gone if not entry.startswith("generated: ")}
    if not gone:
        return []
    shown = names_in(current(root, MANUAL)) + names_in(when_listed(root, MANUAL))
    logged = names_in(current(root, ["CHANGELOG.md"])) - names_in(when_listed(root, ["CHANGELOG.md"]))
    names = {entry: plain(name_of(entry)) for entry in sorted(gone)}
    return [entry for entry, name in names.items() if (surface == "c" or name in shown) and name not in logged]
