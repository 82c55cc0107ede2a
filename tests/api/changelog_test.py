"""When api_listings asks for an entry in the changelog."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from changelog import name_of, owed

JAVA = "culvert.ArrayMath: TopK topK(DeviceArray, long, int)"
CSHARP = "Culvert.ArrayMath: TopK<T> TopK<T>(DeviceArray<T> x, Int64 k, Int32 axis, MathOptions options=default)"
C = "map.h: culvert_kernel_top_k: culvert_status (culvert_stream, culvert_array)"


class Changelog(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.write("api/java.txt", JAVA)
        self.write("docs/math.md", "Call `math.topK(x, 3, 0)` to take the largest.\n")
        self.write("CHANGELOG.md", "# Changelog\n")

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text)

    def commit(self) -> None:
        settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            subprocess.run(["git", "-C", self.root, *settings, *command], check=True, capture_output=True)

    def test_a_name_in_the_manual_and_its_twin_need_an_entry(self) -> None:
        self.assertEqual(owed(self.root, "java", {JAVA}), [JAVA])
        self.assertEqual(owed(self.root, "csharp", {CSHARP}), [CSHARP])

    def test_a_name_that_is_only_a_word_of_the_prose_needs_none(self) -> None:
        self.assertEqual(owed(self.root, "java", {"culvert.ArrayMath: DeviceArray take(DeviceArray)"}), [])

    def test_whatever_the_headers_declare_needs_an_entry(self) -> None:
        self.write("docs/math.md", "")
        self.assertEqual(owed(self.root, "c", {C}), [C])

    def test_an_entry_under_the_c_name_serves_every_language(self) -> None:
        self.write("CHANGELOG.md", "`culvert_kernel_top_k` has gone.\n")
        for surface, entry in [("c", C), ("java", JAVA), ("csharp", CSHARP)]:
            self.assertEqual(owed(self.root, surface, {entry}), [])

    def test_taking_the_name_out_of_the_manual_is_not_enough(self) -> None:
        self.commit()
        self.write("docs/math.md", "")
        self.assertEqual(owed(self.root, "java", {JAVA}), [JAVA])

    def test_an_earlier_entry_is_not_enough(self) -> None:
        self.write("CHANGELOG.md", "`topK` is faster.\n")
        self.commit()
        self.assertEqual(owed(self.root, "java", {JAVA}), [JAVA])
        self.write("CHANGELOG.md", "`topK` is faster.\n`topK` has gone.\n")
        self.assertEqual(owed(self.root, "java", {JAVA}), [])

    def test_each_kind_of_entry_has_the_name_that_a_program_writes(self) -> None:
        names = {
            "types.h: enum culvert_type_value: CULVERT_INT16 = 3": "CULVERT_INT16",
            "types.h: typedef culvert_type: int32_t": "culvert_type",
            "types.h: struct culvert_scalar: 40 bytes": "culvert_scalar",
            "culvert.Blas: final class Blas": "Blas",
            "culvert.Triangle: static final Triangle LOWER": "LOWER",
            "Culvert.Svd<T, TReal>: is IDisposable": "Svd",
            "Culvert.BlasOptions: .ctor()": "BlasOptions",
            "Culvert.BlasOptions: Nullable<Boolean> get_Tf32()": "Tf32",
            "Culvert.MarketField: MarketField Auto = 0": "Auto",
        }
        self.assertEqual({entry: name_of(entry) for entry in names}, names)


if __name__ == "__main__":
    unittest.main()
