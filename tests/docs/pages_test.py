"""Holds the manual's blocks, links and paths true. EXAMPLES is the folder that extract.py filled."""

import os
import re
import unittest
from pathlib import Path

from extract import FORMS
from pages import BLOCK, ROOT, anchors, blocks, pages

# Looser than the extractor's pattern, so that it also finds the blocks which that would miss.
FENCE = re.compile(r"^[\s>*-]*(?:```+|~~~+)\s*(?:c|h|java|csharp|cs|c#|js|mjs|javascript)(?![\w+])", re.IGNORECASE)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


class Pages(unittest.TestCase):
    def test_every_block_in_c_java_csharp_or_javascript_is_an_example_or_a_quotation(self):
        sources = "".join(Path(os.environ["EXAMPLES"], form.file).read_text("utf-8") for form in FORMS.values())
        covered = set(re.findall(r"^/[/*] (\S+\.md:\d+)", sources, re.MULTILINE))
        covered |= {block.where for block in blocks() if block.values("quotes")}
        fences = {
            f"{page.relative_to(ROOT)}:{number}"
            for page in pages()
            for number, line in enumerate(page.read_text(encoding="utf-8").split("\n"), 1)
            if FENCE.match(line)
        }
        self.assertTrue(fences)
        self.assertEqual(sorted(fences - covered), [])

    def test_every_quotation_is_in_its_file(self):
        for block in blocks():
            for file in block.values("quotes"):
                quoted, whole = (" ".join(text.split()) for text in (block.code, (ROOT / file).read_text("utf-8")))
                with self.subTest(block.where):
                    self.assertTrue(quoted in whole, f"{file} does not have this text")

    def test_every_link_leads_to_a_file_and_a_heading(self):
        for page in [*pages(), ROOT / "CHANGELOG.md"]:
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
                target = page.parent / file if file else page
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertEqual(anchors(target.read_text(encoding="utf-8")).count(anchor), 1)

    def test_every_path_into_the_sources_exists(self):
        folders = "api|bench|bindings|capi|cmake|cpp|docs|packaging|samples|scripts|tests"
        for page in pages():
            for path in re.findall(rf"`((?:{folders})/[\w./-]+)`", prose(page)):
                with self.subTest(f"{page.name}: {path}"):
                    self.assertTrue((ROOT / path).exists())

    def test_the_readme_links_every_page(self):
        readme, *manual = pages()
        self.assertEqual([page.name for page in manual if f"](docs/{page.name})" not in prose(readme)], [])


if __name__ == "__main__":
    unittest.main()
