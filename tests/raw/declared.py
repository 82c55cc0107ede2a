"""Lists the functions that CUDA's headers declare, using the C compiler and nothing of the generator's.

Usage: declared.py OUTPUT COMPILER FLAG...
Each row is a header, a symbol, and the names that a C program can call it by.
"""

import re
import subprocess
import sys
from pathlib import Path

HEADERS = (
    "cuda.h cudaGL.h cuda_runtime_api.h cuda_gl_interop.h nvrtc.h cublas_v2.h cusparse.h cusolverDn.h cusolverSp.h "
    "cusolverSp_LOWLEVEL_PREVIEW.h cusolverRf.h cusolverMg.h curand.h cudnn.h cufft.h cufftXt.h"
)


def preprocess(source, *flags):
    command = [*sys.argv[2:], "-E", *flags, "-x", "c", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout


def declarations(source):
    """Each header's text, cut into statements, with the bodies of structs and inline functions left out."""
    texts = {}
    for line in preprocess(source).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            header = Path(marker[1]).name
        elif not line.startswith("#"):
            texts.setdefault(header, []).append(line)
    for header, lines in texts.items():
        text, changed = " ".join(lines), 1
        while changed:
            text, changed = re.subn(r"\{[^{}]*\}", " @;", text)
        for statement in re.sub(r'"[^"]*"', "", text).split(";"):
            name = re.search(r"\b((?:cu|nvrtc)\w+)\s*\((?!\s*\*)", statement)
            if name and not re.search(r"\btypedef\b|\bstatic\b|@", statement):
                yield header, name[1]


rows = {}
# The legacy header cannot be included with the new one.
for unit in (HEADERS, "cublas.h"):
    source = "".join(f"#include <{header}>\n" for header in unit.split())
    macros = re.findall(r"#define ((?:cu|nvrtc)\w+) ", preprocess(source, "-dM"))
    expanded = re.findall(
        r'"(\w+)" (\w+)$', preprocess(source + "".join(f'"{it}" {it}\n' for it in macros), "-P"), re.MULTILINE
    )
    for header, symbol in declarations(source):
        names = [name for name, target in expanded if target == symbol] or [symbol]
        rows.setdefault((header, symbol), ",".join(names))
Path(sys.argv[1]).write_text("".join(f"{header}\t{symbol}\t{names}\n" for (header, symbol), names in rows.items()))
