#include "backends/cuda/toolkit/install.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "loader/vendor_library.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"

namespace culvert::cuda {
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

bool holds_other_cuda(const std::string& folder) { return !other_release(folder).empty(); }

// The program may use CUDA itself, and the system's loader would bind Culvert's libraries to those that it has open.
void add_loaded(Folders& folders, const std::vector<std::string>& files) {
    for (const std::string& file : files) {
        SharedLibrary library = SharedLibrary::if_loaded(file);
        if (library) folders.add(folder_of(library.path()));
        library.close();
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

// What the user has named or activated comes before what is merely installed.
Folders candidates(const std::vector<std::string>& files) {
    Folders folders;
    add_loaded(folders, files);
    for (const char* root : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) add_toolkit(folders, environment(root));
    for (const char* prefix : {"VIRTUAL_ENV", "CONDA_PREFIX"}) add_python(folders, environment(prefix));
    for (const std::string& folder : library_path()) folders.add(folder);
    add_toolkit(folders, "/usr/local/cuda");
    for (const std::string& folder : cached_library_path()) folders.add(folder);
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

struct Install {
    std::string folder;  // Empty if there is none.
    Folders searched;
};

std::vector<std::string> users_cuda_folders() {
    std::vector<std::string> folders = users_folders();
    std::erase_if(folders, holds_other_cuda);
    return folders;
}

// The toolkit's files that none of the user's folders supplies.
std::vector<std::string> wanted_files() {
    std::vector<std::string> files;
    for (const VendorLibrary* library : vendor_libraries()) {
        if (library->description().locate == search_toolkit) files.emplace_back(library->description().files.front());
    }
    for (const std::string& folder : users_cuda_folders())
        std::erase_if(files, [&](const std::string& file) { return exists(text(folder, "/", file)); });
    return files;
}

Install choose_install() {
    const std::vector<std::string> files = wanted_files();
    const Folders folders = candidates(files);
    Install install{.searched = folders};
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

const Install& chosen_install() {
    static const auto* const install = new Install(choose_install());
    return *install;
}

std::string explain_absence(const char* file) {
    const auto& [folder, searched] = chosen_install();
    if (!folder.empty())
        return text("the CUDA install in ", folder, " has no usable ", file, ", and installs are never mixed");
    std::string others;
    for (const std::string& place : searched.list()) {
        if (holds_other_cuda(place)) others += text(place, " has CUDA ", other_release(place), "; ");
    }
    return text(others, "found no CUDA ", release, " in ", searched.joined(), " or pip's wheels");
}

// Some files link to one that Culvert has no use for itself. LD_LIBRARY_PATH outranks a library's own run path, and
// could supply that from another install.
void open_companion(const std::string& path) {
    const std::string file = path.substr(path.rfind('/') + 1);
    const bool links_code = file.starts_with("libcusparse.") || file.starts_with("libcufft.");
    if (!exists(path) || !(links_code || file.starts_with("libcublas."))) return;
    const char* companion = links_code ? "/libnvJitLink.so." : "/libcublasLt.so.";
    keep_signals_from(Linkage(SharedLibrary::open(text(folder_of(path), companion, release))));
}

}  // namespace

void search_toolkit(Search& search) {
    search.in(users_cuda_folders());
    search.in({chosen_install().folder});
    search.prepare = open_companion;
    search.absence = explain_absence;
}

void search_beside_toolkit(Search& search) {
    const auto& [folder, searched] = chosen_install();
    std::vector<std::string> folders = users_cuda_folders();
    if (!folder.empty()) folders.insert(folders.end(), {folder, folder_of(folder_of(folder)) + "/cudnn/lib"});
    std::ranges::remove_copy_if(searched.list(), std::back_inserter(folders), serves_other_cuda);
    search.in(folders);
    search.in_system();
}

}  // namespace culvert::cuda
