"""The C library, from its archive and from its sources."""

import os
import shlex
import shutil
import unittest

from outside import ANSWER, CHECKOUT, HERE, SYSTEM_PATH, VERSION, OutsideTest, mapped_files

CMAKE = os.environ["CMAKE"]


class Archive(OutsideTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.unpack_archive().rename(self.folder / "moved")

    def configure(self, version: str, **options) -> str:
        tools = [
            "-GNinja",
            f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}",
            f"-DCMAKE_C_COMPILER={self.system_tool('cc')}",
        ]
        package = [f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCULVERT_VERSION={version}"]
        folders = ["-S", self.project("cmake"), "-B", "build"]
        return self.execute(CMAKE, *folders, *tools, *package, env={"PATH": SYSTEM_PATH}, **options)

    def test_a_new_cmake_project_solves_with_an_empty_environment(self):
        self.configure(VERSION)
        self.execute(CMAKE, "--build", "build", env={"PATH": SYSTEM_PATH})
        self.assert_solved(self.execute("build/solve"), self.prefix)

    def test_cmake_refuses_it_to_a_project_that_needs_a_later_version(self):
        self.assertIn(f"version: {VERSION}", self.configure(f"{VERSION}.1", status=1))

    def test_a_program_built_with_pkg_config_solves(self):
        def pkg_config(*question: str) -> list[str]:
            path = {"PKG_CONFIG_PATH": self.prefix / "lib/pkgconfig"}
            return shlex.split(self.execute(self.system_tool("pkg-config"), *question, "culvert", env=path))

        self.assertEqual(pkg_config("--modversion"), [VERSION])
        strict = ["-std=c99", "-pedantic", "-Wall", "-Werror"]
        self.cc(*strict, HERE / "cmake/solve.c", "-o", "solve", *pkg_config("--cflags", "--libs"))
        self.assert_solved(self.execute("./solve", env={"LD_LIBRARY_PATH": "moved/lib"}), self.prefix)

    def test_it_leaves_the_programs_own_cxx_library_sound(self):
        """That library is opened after oneDNN's, as a plug-in's or cuDNN's is."""
        library = [f"-I{self.prefix}/include", f"-L{self.prefix}/lib", f"-Wl,-rpath,{self.prefix}/lib", "-lculvert"]
        self.cc(HERE / "cmake/solve.c", "-shared", "-fPIC", "-Dmain=solve", "-o", "solve.so", *library)
        plug_in = [HERE / "plug_ins/locales.cpp", "-shared", "-fPIC", "-o", "locales.so"]
        self.execute(self.system_tool("c++"), *plug_in, env={"PATH": SYSTEM_PATH})
        self.cc(HERE / "plug_ins/host.c", "-o", "host", "-ldl")
        output = self.execute("./host", "./solve.so", "solve", "./locales.so", "use_locales")
        self.assert_solved(output, self.prefix)
        self.assertIn("collates 1, formats 1.5 and 2.5", output)


class Sources(OutsideTest):
    def commit_working_tree(self) -> str:
        repository = self.folder / "culvert"
        listing = self.build("git", "-C", CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        for name in listing.split("\0"):
            if (CHECKOUT / name).is_file():
                (repository / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, repository / name)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for step in [["init", "--initial-branch=main"], ["add", "."], ["commit", "--no-verify", "--message=Copy"]]:
            self.build(*git, *step)
        return repository.as_uri()

    def test_a_new_project_takes_it_from_git_with_fetch_content(self):
        project = self.project("fetch_content")
        shutil.copy(HERE / "cmake/solve.c", project)
        # With no flags the core is not optimised, and so builds sooner.
        url = f"-DCULVERT_URL={self.commit_working_tree()}"
        self.build(CMAKE, "-S", project, "-B", "build", "-GNinja", url, CXXFLAGS="")
        self.build(CMAKE, "--build", "build", "--parallel", str(len(os.sched_getaffinity(0))))
        # A build from the sources carries no libraries, and finds the toolchain's.
        output = self.build("build/solve")
        self.assertIn(ANSWER, output)
        built = self.folder / "build/_deps/culvert-build/stage"
        self.assertIn(built / "lib/libculvert.so.1", mapped_files(output))
        self.assertEqual(sorted(file.name for file in built.glob("*/*")), ["libculvert.so", "libculvert.so.1"])


if __name__ == "__main__":
    unittest.main()
