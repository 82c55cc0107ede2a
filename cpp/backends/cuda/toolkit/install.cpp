#include "backends/cuda/toolkit/install.hpp"

#include <algorithm>

#include "backends/cuda/toolkit/release.hpp"
#include "backends/cuda/toolkit/vendor.hpp"
#include "base/text.hpp"
#include "loader/vendor_library.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"

namespace culvert::cuda {
namespace {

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

// CUDA 13's wheels share one folder, but for cuDNN's. Of CUDA 12's, NVRTC's stands for the others.
void add_wheels(Folders& folders, const std::string& site) {
    for (const char* wheel : {"cu13", "cudnn", "cuda_nvrtc"}) folders.add(text(site, "/nvidia/", wheel, "/lib"));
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

bool holds_other(const std::string& folder, int release) { return !other_than(release, folder).empty(); }

// cuDNN has one file name for every CUDA release. The libraries or the wheels beside it tell which it is for.
bool serves_other(const std::string& folder, int release) {
    const auto is_other = [&](const std::string& place) { return holds_other(place, release); };
    const std::string wheels = folder_of(folder_of(folder));
    const std::array beside{wheels + "/cu13/lib", wheels + "/cuda_nvrtc/lib"};
    return is_other(folder) ||
           (std::ranges::any_of(beside, is_other) && !holds(beside[0], release) && !holds(beside[1], release));
}

// The path of the file in the first of the folders that has it, or nothing.
std::string found_in(const std::vector<std::string>& folders, std::string_view file) {
    for (const std::string& folder : folders) {
        if (std::string path = text(folder, "/", file); exists(path)) return path;
    }
    return "";
}

struct Install {
    int release = 0;
    size_t place = 0;                  // Of the release, among `releases`.
    std::vector<std::string> users;    // The user's folders that hold no other release.
    std::vector<std::string> folders;  // Empty if there is no install.
    Folders searched;
    std::string wanted;  // What was looked for, in words.

    [[nodiscard]] bool is_found() const {
        return !folders.empty() ||
               std::ranges::any_of(users, [&](const std::string& it) { return holds(it, release); });
    }
};

Install install_of(size_t place) {
    Install install;
    install.release = releases.at(place);
    install.place = place;
    install.users = users_folders();
    std::erase_if(install.users, [&](const std::string& folder) { return holds_other(folder, install.release); });

    std::vector<std::string> files;
    for (const VendorLibrary* library : vendor_libraries()) {
        if (library->description().locate != search_toolkit) continue;
        const char* file = library->description().files.at(place);
        if (found_in(install.users, file).empty()) files.emplace_back(file);
    }
    install.searched = candidates(files);
    ptrdiff_t most = -1;
    for (const std::string& folder : install.searched.list()) {
        if (!holds(folder, install.release)) continue;
        std::vector<std::string> parts = with_sibling_wheels(folder);
        const ptrdiff_t held =
            std::ranges::count_if(files, [&](const std::string& file) { return !found_in(parts, file).empty(); });
        if (held <= most) continue;
        most = held;
        install.folders = std::move(parts);
    }
    return install;
}

// A driver runs the toolkits of its own release and of older ones. Without a driver, NVRTC still compiles.
bool driver_runs(int release) {
    if (!library_of(CUresult{}).available()) return true;
    int version = 0;
    return CUDA(cuDriverGetVersion).attempt(&version) != CUDA_SUCCESS || version / 1000 >= release;
}

Install choose_install() {
    const std::string named = environment("CULVERT_CUDA");
    const bool runs_newest = driver_runs(releases[0]);
    Install install = install_of(named == "12" || !runs_newest ? 1 : 0);
    if (!named.empty() && named != text(install.release)) {
        install.users.clear();
        install.folders.clear();
        install.wanted = named == "13"
                             ? "CUDA 13 that the driver runs (CULVERT_CUDA asks for it, and it needs driver 580)"
                             : text("CUDA '", named, "' (CULVERT_CUDA must be 12 or 13)");
    } else if (!named.empty()) {
        install.wanted = text(install.place == 0 ? "CUDA 13" : "CUDA 12.4 to 12.9", " (CULVERT_CUDA asks for it)");
    } else if (!runs_newest) {
        install.wanted = "CUDA 12.4 to 12.9 (CUDA 13 needs driver 580)";
    } else if (!install.is_found()) {
        if (Install older = install_of(1); older.is_found()) install = std::move(older);
        install.wanted = "CUDA 12.4 or later";
    } else {
        install.wanted = "CUDA 13";
    }
    return install;
}

const Install& chosen_install() {
    static const auto* const install = new Install(choose_install());
    return *install;
}

std::string explain_absence(const char* file) {
    const Install& install = chosen_install();
    if (!install.folders.empty()) {
        const std::string& first = install.folders.front();
        return text("the CUDA install in ", install.folders.size() == 1 ? first : folder_of(folder_of(first)),
                    " has no usable ", file, ", and installs are never mixed");
    }
    std::string others;
    for (const std::string& place : install.searched.list()) {
        const std::string other = other_than(install.release, place);
        if (!other.empty()) others += text(place, " has CUDA ", other, "; ");
    }
    return text(others, "found no ", install.wanted, " in ", install.searched.joined(), " or pip's wheels");
}

// Some files link to one that Culvert has no use for itself. LD_LIBRARY_PATH outranks a library's own run path, and
// could supply that from another install.
void open_companion(const std::string& path) {
    const std::string file = path.substr(path.rfind('/') + 1);
    const bool links_code = file.starts_with("libcusparse.") || file.starts_with("libcufft.");
    if (!exists(path) || !(links_code || file.starts_with("libcublas."))) return;
    const std::string companion = found_in(with_sibling_wheels(folder_of(path)),
                                           text(links_code ? "libnvJitLink.so." : "libcublasLt.so.", release()));
    if (!companion.empty()) keep_signals_from(Linkage(SharedLibrary::open(companion)));
}

}  // namespace

int release() { return chosen_install().release; }

// They lie beside the folder of the libraries, in a system install, conda and NVIDIA's wheels alike.
std::vector<std::string> header_folders() {
    const std::string nvrtc = library_of(nvrtcResult{}).expected_file();
    if (nvrtc.empty()) return {};
    for (const std::string& libraries : with_sibling_wheels(folder_of(nvrtc))) {
        const std::string headers = folder_of(libraries) + "/include";
        if (exists(headers + "/cuda_fp16.h")) return {headers, headers + "/cccl"};
    }
    return {};
}

void search_toolkit(Search& search) {
    const Install& install = chosen_install();
    search.keep_name(install.place);
    search.in(install.users);
    search.in(install.folders);
    search.prepare = open_companion;
    search.absence = explain_absence;
}

void search_beside_toolkit(Search& search) {
    const Install& install = chosen_install();
    std::vector<std::string> folders = install.users;
    if (!install.folders.empty()) {
        const std::string& first = install.folders.front();
        folders.insert(folders.end(), {first, folder_of(folder_of(first)) + "/cudnn/lib"});
    }
    std::ranges::remove_copy_if(install.searched.list(), std::back_inserter(folders),
                                [&](const std::string& folder) { return serves_other(folder, install.release); });
    search.in(folders);
    search.in_system();
}

}  // namespace culvert::cuda
