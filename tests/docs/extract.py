"""Writes the manual's examples as one source file for each language. Usage: extract.py FOLDER

docs/contributing.md describes the notes that an example may have.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from pages import Block, blocks

COMMENT = re.compile(r"(?:^|\s)(?://|/\*) (.*)")
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e-?\d+)?")
USING = re.compile(r"^using (?:static )?[\w.]+;$", re.MULTILINE)


@dataclass
class Form:
    """How one language writes a file of examples, an example, and the check of a claim."""

    file: str
    whole: str
    example: str
    claim: str


JAVA_IMPORTS = "".join(
    f"import {package}.*;\n"
    for package in ["culvert", "java.nio", "java.nio.file", "java.util", "java.util.concurrent"]
)
JAVA_EXAMPLE = '// {where}\nrun("{name}", "{needs}", () -> {{\n{body}\n}});\n'
JAVA_CLAIM = 'claim("{where}", new double[] {{{numbers}}}, new Object[] {{{values}}});'
JAVA_CLASS = " extends culvert.docs.Runner {{\npublic static void main(String[] args) {{\n{examples}finish();\n}}\n}}\n"
FORMS = {
    "c": Form(
        "examples.c",
        '#include "runner.h"\n\nint main(void) {{\n{examples}return finish();\n}}\n',
        '/* {where} */\nif (begin("{name}", "{needs}")) {{\n{body}\n}}\n',
        'CLAIM("{where}", NUMBERS({numbers}), NUMBERS({values}));',
    ),
    "java": Form(
        "Examples.java",
        JAVA_IMPORTS + "import org.graalvm.polyglot.*;\n\npublic class Examples" + JAVA_CLASS,
        JAVA_EXAMPLE,
        JAVA_CLAIM,
    ),
    # Spark is downloaded only for its own tests, so its examples cannot be compiled with the others.
    "spark": Form(
        "SparkExamples.java",
        "package culvert.samples.spark;\n\n"
        + JAVA_IMPORTS
        + "import org.apache.spark.api.java.*;\n\npublic class SparkExamples"
        + JAVA_CLASS,
        JAVA_EXAMPLE,
        JAVA_CLAIM,
    ),
    "csharp": Form(
        "Examples.cs",
        "using Culvert;\nusing static Runner;\n{usings}\n{examples}return Finish();\n",
        '// {where}\nawait Run("{name}", "{needs}", async () => {{\n{body}\n}});\n',
        'Claim("{where}", [{numbers}], [{values}]);',
    ),
    "js": Form(
        "examples.js",
        "{examples}finish();\n",
        "// {where}\nrun('{name}', '{needs}', () => {{\n{body}\n}});\n",
        "claim('{where}', [{numbers}], [{values}]);",
    ),
}


def check(form: Form, claim: str, comment: str, where: str) -> str:
    values, _, stated = claim.partition(" => ")
    numbers = NUMBER.findall(stated or comment)
    if not numbers:
        raise SystemExit(f"{where}: the claim '{claim}' has no numbers to be compared with")
    return form.claim.format(where=where, numbers=", ".join(numbers), values=values)


def body(form: Form, block: Block) -> str:
    """The example, with each comment followed by the check of its claim. The other claims are checked at its end."""
    lines, claims = block.values("given"), block.values("claim")
    for number, line in enumerate(USING.sub("", block.code).splitlines(), block.line + 1):
        lines.append(line)
        if comment := COMMENT.search(line):
            if not claims:
                raise SystemExit(f"{block.page}:{number}: this comment needs a claim in the notes above its example")
            lines.append(check(form, claims.pop(0), comment[1], f"{block.page}:{number}"))
    lines[-1:-1] = [check(form, claim, "", block.where) for claim in block.values("inside")]
    return "\n".join(lines + block.values("then") + [check(form, claim, "", block.where) for claim in claims])


def guarded(text: str, code: str) -> str:
    """Keeps the text from the compiler if the code uses Culvert.Cuda and the build lacks that add-on."""
    return f"#if RAW_BINDINGS\n{text}\n#endif\n" if "Culvert.Cuda" in code else text


def source(form: Form, examples: list[Block]) -> str:
    usings = sorted({guarded(using, using) for block in examples for using in USING.findall(block.code)})
    texts = [
        form.example.format(
            where=block.where,
            name=block.name,
            needs=" ".join(block.values("needs")),
            body=body(form, block),
        )
        for block in examples
    ]
    texts = [guarded(text, block.code) for text, block in zip(texts, examples, strict=True)]
    return form.whole.format(usings="\n".join(usings), examples="".join(texts))


def kind(block: Block) -> str:
    return "spark" if block.values("needs") == ["spark"] else block.language


if __name__ == "__main__":
    found = [block for block in blocks() if not block.values("quotes")]
    for language, form in FORMS.items():
        path = Path(sys.argv[1], form.file)
        text = source(form, [block for block in found if kind(block) == language])
        # A file that stays as it was is not compiled again.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
