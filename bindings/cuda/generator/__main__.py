"""Usage: python3 -m generator OUTPUT JAVA_SOURCES HEADER_FOLDER... -- CLANG_FLAG..."""

import sys
from pathlib import Path

from . import csharp, headers, java, probe
from .plan import plan


def main(arguments: list[str]) -> None:
    split = arguments.index("--")
    output, sources, *folders = map(Path, arguments[:split])
    model = headers.read(folders, arguments[split + 1 :])
    plans = [plan(function) for function in model.functions]
    files = java.files(model, plans, sources) | csharp.files(model, plans)
    files["probe.c"] = probe.source(model)
    files["omitted.tsv"] = "".join(f"{symbol}\t{reason}\n" for symbol, reason in model.omitted.items())

    for language in ("java", "csharp"):
        for path in (output / language).rglob("*.*"):
            if str(path.relative_to(output)) not in files:
                path.unlink()
    for name, text in files.items():
        path = output / name
        # A file that keeps its time is not compiled again.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


main(sys.argv[1:])
