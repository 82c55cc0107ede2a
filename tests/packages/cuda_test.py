"""How the packaged library finds CUDA. Each install is a set of stubs, with the names and links of the real ones."""

import shutil
import unittest
from pathlib import Path

from outside import HERE, OutsideTest, mapped_files

# Each library with those that it links to, which come before it.
CUDA_13 = {
    "libcudart.so.13": [],
    "libnvrtc.so.13": [],
    "libnvJitLink.so.13": [],
    "libcublasLt.so.13": [],
    "libcublas.so.13": ["libcublasLt.so.13"],
    "libcusparse.so.12": ["libnvJitLink.so.13"],
    "libcusolver.so.12": ["libcublas.so.13", "libcublasLt.so.13", "libcusparse.so.12", "libnvJitLink.so.13"],
    "libcusolverMg.so.12": ["libcublas.so.13", "libcublasLt.so.13"],
    "libcurand.so.10": [],
    "libcufft.so.12": [],
}
# By the wheel that has them.
WHEELS_12 = {
    "cuda_runtime": ["libcudart.so.12"],
    "cuda_nvrtc": ["libnvrtc.so.12"],
    "nvjitlink": ["libnvJitLink.so.12"],
    "cublas": ["libcublasLt.so.12", "libcublas.so.12"],
    "cusparse": ["libcusparse.so.12"],
    "cusolver": ["libcusolver.so.11", "libcusolverMg.so.11"],
    "curand": ["libcurand.so.10"],
    "cufft": ["libcufft.so.11"],
}
CUDA_12 = [name for names in WHEELS_12.values() for name in names]
CUDNN_PARTS = ["graph", "ops", "cnn", "heuristic", "engines_precompiled", "engines_runtime_compiled"]
CUDNN = ["libcudnn.so.9", *(f"libcudnn_{part}.so.9" for part in CUDNN_PARTS)]
SITE = "lib/python3.12/site-packages"


class Cuda(OutsideTest):
    def setUp(self):
        super().setUp()
        prefix = self.unpack_archive()
        library = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lculvert", "-ldl"]
        self.cc(HERE / "cuda/libraries.c", "-o", "libraries", *library)
        self.cc("-c", "-fPIC", HERE / "cuda/stub.c")
        self.system = []

    def install(self, place: str, names=CUDA_13) -> Path:
        folder = self.folder / place
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            shutil.copy(self.stub(name, CUDA_13 if "libnvJitLink.so.13" in names else {}), folder)
        return folder

    def stub(self, name: str, links: dict[str, list[str]]) -> Path:
        needed = links.get(name, [])
        stub = self.folder / "stubs" / str(len(needed)) / name
        if not stub.exists():
            stub.parent.mkdir(parents=True, exist_ok=True)
            linking = f"-Wl,-soname,{name},--enable-new-dtags,-rpath,$ORIGIN,--no-as-needed"
            self.cc("-shared", linking, "stub.o", *(self.stub(it, links) for it in needed), "-o", stub)
        return stub

    def own_system(self) -> None:
        """From now on the folders below `system` stand in for those that may hold this machine's own CUDA."""
        places = "usr/local opt etc/ld.so.conf.d"
        script = f'for p in {places}; do mkdir -p "$1/$p"; mount --bind "$1/$p" "/$p"; done'
        self.system = self.mounted(script, self.folder / "system")

    def report(self, *opened: Path, **variables) -> dict[str, str]:
        output = self.execute(*self.system, "./libraries", *opened, env=variables)
        self.files = mapped_files(output)
        return dict(line.split("\t") for line in output.splitlines() if "\t" in line)

    def assert_uses(self, folder: Path | str, *opened: Path, **variables) -> None:
        report = self.report(*opened, **variables)
        used = {file for file in self.files if file.name in CUDA_13}
        self.assertEqual(used, {Path(folder, name) for name in CUDA_13}, report)

    def assert_uses_12(self, files: set[Path], **variables) -> None:
        report = self.report(**variables)
        self.assertEqual({file for file in self.files if file.name in [*CUDA_12, *CUDA_13]}, files, report)
        self.assertRegex(report["raw calls"], "cuBLAS is missing: raw calls need CUDA 13.*using CUDA 12")

    def test_it_is_found_through_cuda_home(self):
        for below in ["lib64", "lib", "targets/x86_64-linux/lib"]:
            home = f"a [new] '{len(below)}' *"
            self.assert_uses(self.install(f"{home}/{below}"), CUDA_HOME=self.folder / home)

    def test_it_is_found_in_a_conda_environment(self):
        self.assert_uses(self.install("conda/lib"), CONDA_PREFIX=self.folder / "conda")

    def test_it_is_found_in_the_wheels_of_an_active_environment(self):
        toolkit = self.install(f"venv/{SITE}/nvidia/cu13/lib")
        cudnn = self.install(f"venv/{SITE}/nvidia/cudnn/lib", CUDNN)
        for variable in ["VIRTUAL_ENV", "CONDA_PREFIX"]:
            self.assert_uses(toolkit, **{variable: self.folder / "venv"})
            self.assertLessEqual({cudnn / name for name in CUDNN}, self.files)

    def test_it_is_found_in_the_wheels_of_other_pythons(self):
        self.own_system()
        toolkit = self.install(f".local/{SITE}/nvidia/cu13/lib")
        (self.install(".local/bin", []) / "python3").touch()
        self.assert_uses(toolkit, HOME=self.folder)
        self.assert_uses(toolkit, PYTHONPATH=f"/absent::{self.folder}/.local/{SITE}")
        self.assert_uses(toolkit, PATH=self.folder / ".local/bin")
        self.install("system/usr/local/lib/python3.12/dist-packages/nvidia/cu13/lib")
        self.assert_uses("/usr/local/lib/python3.12/dist-packages/nvidia/cu13/lib")

    def test_it_is_found_in_a_system_install(self):
        """Each new install outranks those before it."""
        self.own_system()
        for place in ["opt/cuda", "usr/local/cuda-13.2", "usr/local/cuda-13.10"]:
            self.install(f"system/{place}/lib64")
            self.assert_uses(f"/{place}/lib64")
        configured = self.install("configured")
        (self.folder / "system/etc/ld.so.conf.d/cuda.conf").write_text(f"# CUDA\n{configured}\n")
        self.assert_uses(configured)
        self.install("system/usr/local/cuda/lib64")
        self.assert_uses("/usr/local/cuda/lib64")
        self.assert_uses(self.install("listed"), LD_LIBRARY_PATH=self.folder / "listed")

    def test_among_several_installs_one_supplies_every_library(self):
        home = self.install("home/lib64")
        others = {"CONDA_PREFIX": self.install("conda/lib").parent, "LD_LIBRARY_PATH": self.install("listed")}
        self.assert_uses(home, CUDA_HOME=home.parent, **others)

    def test_a_whole_install_is_preferred_to_a_part_of_one(self):
        part = self.install("home/lib64", ["libnvrtc.so.13", "libcublas.so.13", "libcublasLt.so.13"])
        whole = self.install("conda/lib")
        self.assert_uses(whole, CUDA_HOME=part.parent, CONDA_PREFIX=whole.parent)

    def test_the_install_that_the_program_has_opened_is_preferred(self):
        own = self.install("own")
        self.assert_uses(own, own / "libcublas.so.13", CUDA_HOME=self.install("home/lib64").parent)

    def test_cuda_12_supplies_none_of_the_files_that_it_shares_with_13(self):
        old = self.install("old/lib64", CUDA_12 + CUDNN)
        self.install(f"old/{SITE}/nvidia/cuda_nvrtc/lib", ["libnvrtc.so.12"])
        self.install(f"old/{SITE}/nvidia/cudnn/lib", CUDNN)
        new = self.install("new/lib")
        cudnn = self.install("cudnn", CUDNN)
        variables = {"CUDA_HOME": old.parent, "VIRTUAL_ENV": old.parent, "CULVERT_LIBRARY_PATH": old}
        self.assert_uses(new, LD_LIBRARY_PATH=f"{old}:{new}:{cudnn}", **variables)
        self.assertLessEqual({cudnn / name for name in CUDNN}, self.files)

    def test_a_library_that_the_install_lacks_is_not_taken_from_another(self):
        self.own_system()
        most = self.install("home/lib64", [name for name in CUDA_13 if name != "libcurand.so.10"])
        other = self.install("other", ["libnvrtc.so.13", "libcurand.so.10"])
        report = self.report(CUDA_HOME=most.parent, LD_LIBRARY_PATH=other)
        self.assertEqual(report["cuSOLVER"], f"{most}/libcusolver.so.12")
        self.assertRegex(report["cuRAND"], f"install in {most} has no usable libcurand.so.10.*set CUDA_HOME")

    def test_culvert_library_path_replaces_single_files(self):
        home = self.install("home/lib64")
        patch = self.install("patch", ["libcurand.so.10"])
        report = self.report(CUDA_HOME=home.parent, CULVERT_LIBRARY_PATH=patch)
        self.assertEqual([report["cuRAND"], report["NVRTC"]], [f"{patch}/libcurand.so.10", f"{home}/libnvrtc.so.13"])

    def test_cuda_12_serves_where_there_is_no_13(self):
        self.own_system()
        home = self.install("home/lib64", [*CUDA_12, "libnvrtc-builtins.so.12.4"])
        self.assert_uses_12({home / name for name in CUDA_12}, CUDA_HOME=home.parent)

    def test_the_wheels_of_cuda_12_are_one_install(self):
        self.own_system()
        wheels = {self.install(f"venv/{SITE}/nvidia/{wheel}/lib", names): names for wheel, names in WHEELS_12.items()}
        cudnn = self.install(f"venv/{SITE}/nvidia/cudnn/lib", CUDNN)
        files = {folder / name for folder, names in wheels.items() for name in names}
        self.assert_uses_12(files, VIRTUAL_ENV=self.folder / "venv")
        self.assertLessEqual({cudnn / name for name in CUDNN}, self.files)

    def test_the_driver_or_the_user_chooses_between_the_releases(self):
        self.own_system()
        new, old = self.install("new/lib64"), self.install("old/lib", CUDA_12)
        driver = self.install("driver", ["libcuda.so.1"])
        both = {"CUDA_HOME": new.parent, "CONDA_PREFIX": old.parent, "CULVERT_LIBRARY_PATH": driver}
        self.assert_uses(new, DRIVER="13000", **both)
        self.assertNotIn("raw calls", self.report(DRIVER="13000", **both))
        self.assert_uses_12({old / name for name in CUDA_12}, DRIVER="12080", **both)
        self.assert_uses_12({old / name for name in CUDA_12}, DRIVER="13000", CULVERT_CUDA="12", **both)
        self.assertIn("it needs driver 580", self.report(DRIVER="12080", CULVERT_CUDA="13", **both)["NVRTC"])
        self.assertIn("must be 12 or 13", self.report(DRIVER="13000", CULVERT_CUDA="twelve", **both)["NVRTC"])
        problem = self.report(DRIVER="12080", CUDA_HOME=new.parent, CULVERT_LIBRARY_PATH=driver)["NVRTC"]
        self.assertIn(f"{new} has CUDA 13; found no CUDA 12.4 to 12.9 (CUDA 13 needs driver 580)", problem)

    def test_a_wrong_version_is_named_with_what_to_do(self):
        self.own_system()
        old = self.install("old/lib64", ["libnvrtc.so.11.2", "libcublas.so.11", "libcurand.so.10"])
        wheel = self.install(f"venv/{SITE}/nvidia/cuda_nvrtc/lib", ["libnvrtc.so.12", "libnvrtc-builtins.so.12.1"])
        report = self.report(CUDA_HOME=old.parent, VIRTUAL_ENV=self.folder / "venv")
        remedy = "found no CUDA 12.4 or later in .*; install CUDA 13, or set CUDA_HOME to it"
        for library in ["NVRTC", "cuBLAS", "cuSPARSE", "cuRAND"]:
            self.assertRegex(report[library], f"{old} has CUDA 11; {wheel} has CUDA 12.1; {remedy}")
        new = self.install("new/lib64", [*CUDA_13, "libcudnn.so.8"])
        problem = self.report(CUDA_HOME=new.parent)["cuDNN"]
        self.assertRegex(problem, f"{new}/libcudnn.so.8 is another version; .*install all of cuDNN 9")

    def test_an_old_driver_is_named_with_what_to_do(self):
        reason = self.report(LD_LIBRARY_PATH=self.install("driver", ["libcuda.so.1"]), DRIVER="12020")["default device"]
        self.assertIn("the driver supports CUDA 12.2, but Culvert needs CUDA 12.4; install driver 550 or later", reason)


if __name__ == "__main__":
    unittest.main()
