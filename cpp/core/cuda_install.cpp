#include "core/cuda_install.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/text.hpp"

namespace culvert {
namespace {

constexpr std::string_view release = "13";

// These three are named for the toolkit's release. The other libraries have numbers of their own.
constexpr std::array<std::string_view, 3> marks{"libnvrtc.so.", "libcublas.so.", "libcudart.so."};

bool holds_this_cuda(const std::string& folder) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return exists(text(folder, "/", mark, release)); });
}

// Empty unless the folder holds another release, and not this one.
std::string other_release(const std::string& folder) {
    if (holds_this_cuda(folder)) return "";
    for (const std::string_view mark : marks) {
        for (const std::string& path : paths_in(folder, mark)) {
            const std::string number = path.substr(path.rfind(mark) + mark.size());
            if (exists(path)) return number.substr(0, number.find('.'));
        }
    }
    return "";
}

// The program may use CUDA itself, and the system's loader would bind Culvert's libraries to those that it has open.
void add_loaded(Folders& folders, const std::vector<std::string>& files) {
    for (const std::string& file : files) {
        void* handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        if (handle == nullptr) continue;
        folders.add(folder_of(path_of(handle)));
        dlclose(handle);
    }
}

void add_toolkit(Folders& folders, const std::string& root) {
    if (root.empty()) return;
    for (const char* below : {"/lib64", "/lib", "/targets/x86_64-linux/lib"}) folders.add(root + below);
}

// CUDA 13's wheels share one folder, but for cuDNN's. CUDA 12's have one each, and are listed to be named as wrong.
void add_wheels(Folders& folders, const std::string& site) {
    for (const std::string& wheel : {text("cu", release), text("cudnn"), text("cuda_nvrtc")})
        folders.add(text(site, "/nvidia/", wheel, "/lib"));
}

void add_python(Folders& folders, const std::string& prefix) {
    if (prefix.empty()) return;
    for (const char* lib : {"/lib", "/lib64"}) {
        for (const std::string& python : paths_in(prefix + lib, "python3")) {
            add_wheels(folders, python + "/site-packages");
            add_wheels(folders, python + "/dist-packages");
        }
    }
}

// The loader's cache has no interface, so the files that it is made from are read.
void add_configured(Folders& folders) {
    std::vector<std::string> files = paths_in("/etc/ld.so.conf.d", "");
    files.emplace_back("/etc/ld.so.conf");
    for (const std::string& file : files) {
        if (!file.ends_with(".conf")) continue;
        std::ifstream lines(file);
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with('/')) folders.add(line);
        }
    }
}

// What the user has named or activated comes before what is merely installed.
Folders candidates(const std::vector<std::string>& files) {
    Folders folders;
    add_loaded(folders, files);
    for (const char* root : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) add_toolkit(folders, environment(root));
    for (const char* prefix : {"VIRTUAL_ENV", "CONDA_PREFIX"}) add_python(folders, environment(prefix));
    for (const std::string& folder : library_path()) folders.add(folder);
    add_toolkit(folders, "/usr/local/cuda");
    add_configured(folders);
    for (const std::string& root : paths_in("/usr/local", "cuda-")) add_toolkit(folders, root);
    add_toolkit(folders, "/opt/cuda");
    for (const std::string& site : listed_in("PYTHONPATH")) add_wheels(folders, site);
    for (const std::string& bin : listed_in("PATH")) {
        if (bin.starts_with('/') && exists(bin + "/python3")) add_python(folders, bin + "/..");
    }
    if (const std::string home = environment("HOME"); !home.empty()) add_python(folders, home + "/.local");
    for (const char* prefix : {"/usr/local", "/usr"}) add_python(folders, prefix);
    return folders;
}

// cuDNN has one file name for every CUDA release. The libraries or the wheels beside it tell which it is for.
bool serves_other_cuda(const std::string& folder) {
    const std::string wheels = folder_of(folder_of(folder));
    return holds_other_cuda(folder) ||
           (holds_other_cuda(wheels + "/cuda_nvrtc/lib") && !exists(text(wheels, "/cu", release)));
}

}  // namespace

CudaInstall choose_cuda_install(const std::vector<std::string>& files) {
    const Folders folders = candidates(files);
    CudaInstall install{.searched = folders};
    ptrdiff_t most = -1;
    for (const std::string& folder : folders.list()) {
        const ptrdiff_t held =
            std::ranges::count_if(files, [&](const std::string& file) { return exists(text(folder, "/", file)); });
        if (held <= most || !holds_this_cuda(folder)) continue;
        most = held;
        install.folder = folder;
    }
    return install;
}

std::string CudaInstall::explain_absence(const char* file) const {
    if (!folder.empty())
        return text("the CUDA install in ", folder, " has no usable ", file, ", and installs are never mixed");
    std::string others;
    for (const std::string& place : searched.list()) {
        if (holds_other_cuda(place)) others += text(place, " has CUDA ", other_release(place), "; ");
    }
    return text(others, "found no CUDA ", release, " in ", searched.joined(), " or pip's wheels");
}

std::vector<std::string> CudaInstall::add_on_folders() const {
    std::vector<std::string> folders;
    if (!folder.empty()) folders = {folder, folder_of(folder_of(folder)) + "/cudnn/lib"};
    std::ranges::remove_copy_if(searched.list(), std::back_inserter(folders), serves_other_cuda);
    return folders;
}

bool holds_other_cuda(const std::string& folder) { return !other_release(folder).empty(); }

std::vector<std::string> cuda_companions(std::string_view file) {
    if (file.starts_with("libcublas.")) return {text("libcublasLt.so.", release)};
    if (file.starts_with("libcusparse.") || file.starts_with("libcufft.")) return {text("libnvJitLink.so.", release)};
    return {};
}

}  // namespace culvert
