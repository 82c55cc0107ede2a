""".npz and CSV files, with NumPy and Python's own modules on the other side."""

import csv
import math
import tempfile
import zipfile
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path

import numpy
from culvert_api import CODES, call, get, handles
from drawing import ALL, COMPLEX, FLOATS, REALS, Drawing

DELIMITER, DECIMAL_COMMA, COLUMNS, HEADER_LINE, COMPRESSED = 710, 711, 712, 713, 720
CLEAN = [[1234.5, -2], [0.25, math.nan], [3, 1e-7]]
FORMS = [
    "a,b\n1234.5,-2\n0.25,\n3,1e-7",
    "\ufeffa,b\r\n1234.5,-2\r\n0.25,NA\r\n3,1E-07\r\n\r\n",
    "Sales, by month\n\nMade on 31.12.2026 by hand,\n,\na,b\n1234.5,-2\n,\n0.25,#N/A\n3,0.0000001\n",
    "a;b\r1.234,5;-2\r0,25;\r3;1E-07\r",
    "sep=;\n'a;b;\n1 234,50;\u22122;\n,25;;\n+3;1e-7;\n",
    'a\tb\n"1,234.5"\t-2\n 0.25 \t""\n3.\t1e-7\n',
    ',,\n,"a","b"\n,"1234,5","-2"\n,"0,25",\n,3,"1,0e-7"\n',
    '"A title\nof two lines"\na | b\n1\'234.5 | -2\n.25 | nan\n3 | 1e-7\n',
    "a,b\n,kg\n1234.5,-2\n0.25,\n3,1e-7",
    "Title;\na;b\n[m];[m/s]\n1234,5;-2\n0,25;\n3;1e-7",
    "# a b\n1.2345e+03 -2.0e+00\n  0.25   nan \n3 1e-7\n",
    "Report\n31.12.2026\na,b\n1234.5,-2\n0.25,\n3,1e-7",
]
WRONG = [
    ("conc\n<0.01\n0.5\n", "line 2: '<0.01' is not a number"),
    ("a,b\n5%,6%\n7%,8%\n0,0\n", "line 2: '5%' is not a number"),
    ("a,b\n#DIV/0!,#N/A\n2,3\n", "line 2: '#DIV/0!' is not a number"),
    ("a,b\n-,-\n2,3\n", "line 2: '-' is not a number"),
    ('a,b\n1,2\n"3,4\n5,6\n"7",8\n', "line 3: a quote is not closed"),
    ("x y\n1 200\n2 400\n", "line 2: its blanks may separate columns"),
    (",0,1\n0,1.5,2\n", "line 1: it may number the columns"),
    ("a,b\n1,2\n3,x\n", "line 3: in column 'b', 'x' is not a number"),
    ("a,b\n1,oops\n3,4\n", "line 2: 'oops' is not a number"),
    ('"a\nb",c\n1,2\n3\n', "line 4: it has 1 cell, but the table has 2"),
    ("price\n1,5\n2,5\n", "line 2: it has 2 cells.*decimal"),
    ('a,b\n1,"2\n3,4\n', "line 2: a quote is never closed"),
    ("a;b\n1.234;2\n", "line 2: '1.234' may be thousands or a fraction"),
    ('a,b\n7,"1,234"\n', "line 2: '1,234' may be thousands or a fraction"),
    ("a;b\n1,5;2\n1.5;2\n", "line 3: .*'1.5' is not a number in a file with decimal commas"),
    ("id\n9007199254740993\n", "line 2: .*would be rounded"),
    ("a\n1\n1e999\n", "line 3: .*does not fit float64"),
    ("", "no row of numbers"),
]


class FileCases(Drawing):
    def path(self, name):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name, name)

    def read_csv(self, source, dtype="f8", **options):
        path = source if isinstance(source, Path) else self.path("a.csv")
        if path is not source:
            path.write_bytes(source.encode(options.pop("encoding", "utf-8")))
        array, names = c_void_p(), c_char_p()
        settings = self.gpu.options({globals()[key]: value for key, value in options.items()})
        call(
            "io_read_csv", self.gpu.stream, bytes(path), CODES[numpy.dtype(dtype)], settings, byref(array), byref(names)
        )
        return array, names.value.decode().split("\n")[:-1]

    def test_npz_files_go_both_ways(self):
        path = self.path("a.npz")
        for _ in range(self.rounds):
            arrays = {f"größe {i}": x for i, x in zip(range(self.random.integers(4)), self.cases(2, ALL))}
            self.pick([numpy.savez, numpy.savez_compressed])(path, **arrays)
            names = get("io_npz_names", self.gpu.stream, bytes(path), result=c_char_p).value
            self.assertEqual(names.decode().splitlines(), list(arrays))
            for name, x in arrays.items():
                self.same(self.gpu.run("io_read_npz", bytes(path), name.encode(), 0, None), x)
            given = handles([self.gpu.upload(x, self.random) for x in arrays.values()])
            call(
                "io_write_npz",
                self.gpu.stream,
                *given,
                names,
                bytes(path),
                self.gpu.options({COMPRESSED: self.pick([0, 1])}),
            )
            with numpy.load(path) as back:
                numpy.testing.assert_equal(dict(back), arrays)

    def test_a_damaged_npz_file_is_refused(self):
        path, x = self.path("a.npz"), self.random.integers(9, size=5_000_000)
        array = self.gpu.make("evaluate", self.put(x))
        for compressed in (0, 1):
            part = get("array_subscript", array, [0, x.size // (100 if compressed else 1), 1])
            call(
                "io_write_npz",
                self.gpu.stream,
                *handles([part]),
                b"x",
                bytes(path),
                self.gpu.options({COMPRESSED: compressed}),
            )
            self.same(self.gpu.run("io_read_npz", bytes(path), b"x", 0, None), self.gpu.download(part))
            whole = bytearray(path.read_bytes())
            self.refused("no array 'y'; it has 'x'", self.gpu.run, "io_read_npz", bytes(path), b"y", 0, None)
            self.refused("slash", call, "io_write_npz", self.gpu.stream, *handles([array]), b"../x", bytes(path), None)
            self.assertEqual(path.read_bytes(), whole)
            whole[len(whole) // 2] ^= 1
            for damaged in (whole, whole[:-30]):
                path.write_bytes(damaged)
                self.refused("damaged|cut off|more than", self.gpu.run, "io_read_npz", bytes(path), b"x", 0, None)

    def test_sparse_npz_files_in_every_format(self):
        path = self.path("a.npz")

        def compressed(dense):
            rows, columns = numpy.nonzero(dense.reshape(*dense.shape[:2], -1).any(2))
            return {
                "data": dense[rows, columns],
                "indices": columns.astype("i4"),
                "indptr": numpy.searchsorted(rows, range(len(dense) + 1)),
            }

        for _ in range(self.rounds):
            shape, dtype = (2 * self.pick([1, 5]), 3 * self.pick([1, 4])), self.pick(["i2", "b1", *FLOATS, *COMPLEX])
            dense = self.draw(dtype, shape, False) * (self.random.random(shape) < 0.3)
            rows, columns = numpy.nonzero(dense)
            offsets = numpy.arange(-shape[0], shape[1] + 1)
            across = numpy.arange(shape[1])
            down = across - offsets[:, None]
            for name, parts in [
                ("csr", compressed(dense)),
                ("csc", compressed(dense.T)),
                ("bsr", compressed(dense.reshape(-1, 2, shape[1] // 3, 3).swapaxes(1, 2))),
                ("coo", {"data": dense[rows, columns], "row": rows, "col": columns}),
                ("coo", {"data": dense[rows, columns], "coords": numpy.stack([rows, columns])}),
                ("dia", {"data": dense[down % shape[0], across], "offsets": offsets}),
            ]:
                numpy.savez_compressed(path, format=self.pick([name, name.encode()]), shape=shape, **parts)
                matrix = self.gpu.run("io_read_sparse_npz", bytes(path), 0, None)
                expected = dense if dense.dtype.kind in "fc" else dense.astype("f8")
                self.same(self.gpu.run("sparse_to_dense", matrix), expected, name)
            call("io_write_sparse_npz", self.gpu.stream, matrix, bytes(path), None)
            with numpy.load(path) as back:
                numpy.testing.assert_equal(dict(back), {"format": b"csr", "shape": shape, **compressed(expected)})
        numpy.savez(path, format="coo", shape=(1, 2), data=[False, True, True, True], row=[0] * 4, col=[1, 1, 0, 1])
        self.same(self.gpu.run("sparse_to_dense", self.gpu.run("io_read_sparse_npz", bytes(path), 0, None)), [[1.0, 1]])
        for parts, words in [
            ({"indptr": [0, 2, 1]}, "do not fit"),
            ({"indices": [0, 2]}, "column index 2"),
            ({"data": [1, 2**53 + 1]}, "cannot hold exactly"),
            ({"format": "lil"}, "'lil'"),
        ]:
            numpy.savez(
                path,
                **{"format": "csr", "shape": [2, 2], "data": [1, 2], "indices": [0, 1], "indptr": [0, 1, 2]} | parts,
            )
            self.refused(words, self.gpu.run, "io_read_sparse_npz", bytes(path), 0, None)
        with zipfile.ZipFile(path, "w") as other:
            other.writestr("sheet.xml", "")
        self.refused("no .npy files", self.gpu.run, "io_read_sparse_npz", bytes(path), 0, None)

    def test_a_csv_file_reads_as_people_save_it(self):
        for source, encoding in [*((it, "utf-8") for it in FORMS), (FORMS[5], "utf-16")]:
            with self.subTest(source):
                array, names = self.read_csv(source, encoding=encoding)
                self.same(array, CLEAN)
                self.assertEqual(names, ["a", "b"])
        for source, words in WRONG:
            with self.subTest(source):
                self.refused(words, self.read_csv, source)
        self.refused("line 3: .*missing", self.read_csv, "a,b\n1,2\n3,\n", "i4")
        self.refused("line 1: .*'300' does not fit uint8", self.read_csv, "1,300\n", "u1")
        self.same(self.read_csv("9007199254740993,3.0,TRUE\n", "i8")[0], [[2**53 + 1, 3, 1]])
        self.same(self.read_csv("a;b\n1.234;2\n", DECIMAL_COMMA=1)[0], [[1234.0, 2]])
        self.same(self.read_csv("price\n1,5\n", DELIMITER=1)[0], [[1.5]])
        self.same(self.read_csv("1.234,5\n2,25\n", DECIMAL_COMMA=1)[0], [[1234.5], [2.25]])
        self.same(self.read_csv('"1,5",2\n', DECIMAL_COMMA=1)[0], [[1.5, 2]])
        self.same(self.read_csv("1 200\n", DELIMITER=1)[0], [[1200.0]])
        self.same(self.read_csv("sep= \n1 200\n")[0], [[1.0, 200]])
        self.same(self.read_csv('t\n""\n1\n""\n\n3\n')[0], [[math.nan], [1], [math.nan], [3]])
        self.same(self.read_csv("w\tx\n1,5\t1.234\n", COLUMNS=("x",))[0], [[1234.0]])
        self.assertEqual(self.read_csv("Quantiles,\n10%,50%\n1,2\n")[1], ["10%", "50%"])
        self.same(self.read_csv("a,b\n")[0], numpy.empty((0, 2)))
        self.assertEqual(self.read_csv("Year,2026\n2025,2026\n1,2\n", HEADER_LINE=2)[1], ["2025", "2026"])
        self.same(self.read_csv('Title\nday;who;x;y\n1.2.2026;"A; B";1,5;2\n', COLUMNS=("y", "x"))[0], [[2, 1.5]])

    def test_a_long_csv_file_keeps_its_lines_across_batches(self):
        source = "note,x\n" + "".join(f'"one\ntwo",{i}\n' for i in range(60_000))
        self.same(
            self.read_csv(source + ',"0,5"\n', COLUMNS=("x",))[0], numpy.append(numpy.arange(60_000), 0.5)[:, None]
        )
        self.refused("line 120002", lambda: self.read_csv(source + ",?\n", COLUMNS=("x",)))

    def test_a_written_csv_file_reads_back_and_its_header_stays_text(self):
        path = self.path(self.pick(["a.csv", "a.csv.gz"]))
        names = ("=1+1", "@SUM(A1)", "-2", "2026", "NaN", "'quoted'", 'a "b", c;d', "größe", " +cmd")
        for _ in range(3 * self.rounds):
            x = self.draw(self.pick([*REALS, "b1"]), [self.pick([1, 30]), self.pick([1, 2, len(names)])])
            x = numpy.round(x, 3) if x.dtype in FLOATS and self.random.random() < 0.5 else x
            options = self.pick([{}, {DECIMAL_COMMA: 1}, {DELIMITER: 1}, {DELIMITER: 2, DECIMAL_COMMA: 1}])
            header = self.pick([(), names[: x.shape[1]]])
            call(
                "io_write_csv",
                self.gpu.stream,
                self.gpu.upload(x, self.random),
                bytes(path),
                self.gpu.options(options | ({COLUMNS: header} if header else {})),
            )
            array, found = self.read_csv(path, x.dtype)
            self.same(array, x)
            self.assertEqual(found, list(header))
        path = self.path("b.csv")
        call(
            "io_write_csv",
            self.gpu.stream,
            self.gpu.upload(numpy.full((1, 9), 0.1), self.random),
            bytes(path),
            self.gpu.options({COLUMNS: names}),
        )
        header, row = csv.reader(path.read_text("utf-8-sig").splitlines())
        self.assertEqual(header, [name if name[0] in "ag" else "'" + name for name in names])
        self.assertEqual(row, ["0.1"] * 9)
