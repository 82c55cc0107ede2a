#include "core/loader.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"

namespace culvert {
namespace {

// Stands in a list of folders for the system loader's own search.
constexpr const char* system_search = "";

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

std::string own_folder() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(&own_folder), &info);
    return folder_of(info.dli_fname != nullptr ? info.dli_fname : "");
}

// cuSPARSE and others keep their file names across CUDA releases, so once one toolkit library is open, the rest are
// looked for beside it first.
struct Toolkit {
    std::mutex mutex;
    std::string folder;
};

Toolkit& toolkit() {
    static auto* const one = new Toolkit;
    return *one;
}

std::vector<std::string> folders_to_search(bool in_toolkit) {
    std::vector<std::string> folders;
    const auto add = [&](const std::string& root, const char* below = "") {
        if (!root.empty() && std::ranges::count(folders, root + below) == 0) folders.push_back(root + below);
    };
    std::istringstream list(environment("CULVERT_LIBRARY_PATH"));
    for (std::string folder; std::getline(list, folder, ':');) add(folder);
    if (in_toolkit) {
        const std::scoped_lock lock(toolkit().mutex);
        add(toolkit().folder);
        add(environment("CUDA_HOME"), "/lib64");
    } else {
        add(own_folder());
    }
    folders.emplace_back(system_search);
    add(environment("CONDA_PREFIX"), "/lib");
    if (in_toolkit) add("/usr/local/cuda/lib64");
    return folders;
}

}  // namespace

bool VendorLibrary::open_file(const std::string& file, std::string& failures) {
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) {
        // glibc keeps this text for each thread.
        const std::string reason = dlerror();  // NOLINT(concurrency-mt-unsafe)
        if (!reason.starts_with(file + ": cannot open shared object file: No such file")) failures += reason + "; ";
        return false;
    }
    link_map* map = nullptr;
    path_ = dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : file;
    return open_parts(failures);
}

bool VendorLibrary::open_parts(std::string& failures) {
    for (const char* part : description_.parts) {
        const std::string beside = text(folder_of(path_), "/", part);
        if (dlopen(access(beside.c_str(), F_OK) == 0 ? beside.c_str() : part, RTLD_LAZY | RTLD_LOCAL) != nullptr)
            continue;
        failures += text(path_, " lacks a part: ", dlerror(), "; ");  // NOLINT(concurrency-mt-unsafe)
        dlclose(std::exchange(handle_, nullptr));
        return false;
    }
    return true;
}

void VendorLibrary::open() {
    for (VendorLibrary* needed : description_.needs) {
        if (!needed->available()) {
            problem_ = text("it needs ", needed->name(), ": ", needed->problem());
            return;
        }
    }
    std::string failures;
    std::string places;
    for (const std::string& folder : folders_to_search(description_.in_toolkit)) {
        for (const char* file : description_.files) {
            if (!open_file(folder.empty() ? file : folder + "/" + file, failures)) continue;
            const std::scoped_lock lock(toolkit().mutex);
            if (description_.in_toolkit && toolkit().folder.empty()) toolkit().folder = folder_of(path_);
            return;
        }
        places += text(places.empty() ? "" : ", ", folder.empty() ? "the system's library path" : folder);
    }
    problem_ =
        text(failures, "found no usable ", description_.files.front(), " in ", places, "; ", description_.remedy);
}

bool VendorLibrary::available() {
    std::call_once(opened_, [&] { open(); });
    return handle_ != nullptr;
}

std::string VendorLibrary::version() { return available() ? description_.version() : ""; }

std::string VendorLibrary::path() { return available() ? path_ : ""; }

std::string VendorLibrary::problem() { return available() ? "" : problem_; }

void* VendorLibrary::symbol(const char* name) {
    if (!available()) fail(CULVERT_UNAVAILABLE, description_.name, " is missing: ", problem_);
    void* address = dlsym(handle_, name);
    if (address == nullptr) fail(CULVERT_UNAVAILABLE, path_, " has no ", name, "; ", description_.remedy);
    return address;
}

std::vector<VendorLibrary*>& vendor_libraries() {
    static auto* const libraries = new std::vector<VendorLibrary*>;
    return *libraries;
}

}  // namespace culvert
