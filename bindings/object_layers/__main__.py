"""Usage: python3 -m object_layers HEADER_FOLDER SWIG_FOLDER OUTPUT"""

import sys
from pathlib import Path

from . import csharp, csharp_arrays, headers, java, java_arrays, java_views, model


def main(header_folder: Path, swig_folder: Path, output: Path) -> None:
    api = model.describe(headers.read(header_folder, swig_folder))
    in_java = [*java.files(api), *java_arrays.files(api), *java_views.files()]
    in_csharp = [*csharp.files(api), *csharp_arrays.files(api)]
    files = {output / "java/culvert" / f"{name}.java": text for name, text in in_java}
    files |= {output / "csharp" / f"{name}.g.cs": text for name, text in in_csharp}

    for path in [*output.rglob("*.java"), *output.rglob("*.cs")]:
        if path not in files:
            path.unlink()
    for path, text in files.items():
        # A file that keeps its time is not compiled again.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


try:
    main(*map(Path, sys.argv[1:]))
except headers.HeaderError as mistake:
    sys.exit(str(mistake))
