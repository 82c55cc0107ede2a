#include "core/loader.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "core/cuda_install.hpp"
#include "core/error.hpp"
#include "core/host_signals.hpp"
#include "core/room.hpp"

namespace culvert {
namespace {

// These hold file by file, so they are the way to mix installs on purpose.
Folders overrides(bool for_cuda) {
    Folders folders;
    for (const std::string& folder : listed_in("CULVERT_LIBRARY_PATH")) {
        if (!for_cuda || !holds_other_cuda(folder)) folders.add(folder);
    }
    return folders;
}

// Chosen once, for the toolkit's files that no override supplies.
const CudaInstall& cuda_install(std::vector<std::string> files) {
    static const auto* const install = [&] {
        const Folders folders = overrides(true);
        for (const std::string& folder : folders.list())
            std::erase_if(files, [&](const std::string& file) { return exists(text(folder, "/", file)); });
        return new CudaInstall(choose_cuda_install(files));
    }();
    return *install;
}

// The files to try for one library, in order.
class Search {
public:
    explicit Search(const VendorLibrary::Description& library) : names_(library.files) {}

    [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

    void in(const std::vector<std::string>& folders) {
        for (const std::string& folder : folders) {
            if (!folders_.add(folder)) continue;
            for (const char* name : names_) files_.push_back(text(folder, "/", name));
        }
    }

    // A package carries libz.so.1 as libculvert-z.so.1, so that it never stands in for the program's own copy.
    void in_package() {
        const std::string folder = own_folder();
        if (folder.empty()) return;
        for (const std::string_view name : names_) files_.push_back(text(folder, "/libculvert-", name.substr(3)));
        in({folder});
    }

    // Given a bare name, the system's loader does its own search.
    void in_system() { files_.insert(files_.end(), names_.begin(), names_.end()); }

    [[nodiscard]] std::string explain_absence() const {
        const std::string name = names_.front();
        Folders all = folders_;
        for (const std::string& folder : library_path()) all.add(folder);
        std::string others;
        for (const std::string& folder : all.list()) {
            const std::vector<std::string> found = paths_in(folder, name.substr(0, name.rfind('.') + 1));
            if (!found.empty() && exists(found.front()) && !exists(text(folder, "/", name)))
                others += text(found.front(), " is another version; ");
        }
        return text(others, "found no usable ", name, " in ", folders_.joined(), folders_.list().empty() ? "" : " or ",
                    "the system's library path");
    }

private:
    std::vector<const char*> names_;
    Folders folders_;
    std::vector<std::string> files_;
};

// LD_LIBRARY_PATH outranks a library's own run path, and could supply these from another install.
void open_companions(const std::string& path) {
    if (!exists(path)) return;
    for (const std::string& companion : cuda_companions(path.substr(path.rfind('/') + 1)))
        keep_signals_from(Linkage::of(dlopen(text(folder_of(path), "/", companion).c_str(), RTLD_NOW | RTLD_LOCAL)));
}

// The loader says the same of a folder that forbids running its files. No library needs more than this.
bool lacked_room(const std::string& reason) {
    const auto says = [&](const char* words) { return reason.find(words) != std::string::npos; };
    return (says("failed to map") || says("cannot map") || says("Cannot allocate memory")) &&
           !room::exists_for(int64_t{1} << 30);
}

}  // namespace

bool VendorLibrary::open_file(const std::string& file, std::string& failures) {
    if (description_.in_toolkit) open_companions(file);
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) {
        // glibc keeps this text for each thread.
        const std::string reason = dlerror();  // NOLINT(concurrency-mt-unsafe)
        if (lacked_room(reason)) {
            fail(CULVERT_OUT_OF_MEMORY, "the process has too little address space left to load ", name(), " (", reason,
                 "); close some arrays, or raise ulimit -v");
        }
        if (!reason.starts_with(file + ": cannot open shared object file: No such file")) failures += reason + "; ";
        return false;
    }
    path_ = path_of(handle_);
    if (description_.in_toolkit) keep_signals_from(Linkage::of(handle_));
    return open_parts(failures);
}

bool VendorLibrary::open_parts(std::string& failures) {
    for (const char* part : description_.parts) {
        const std::string beside = text(folder_of(path_), "/", part);
        if (dlopen(exists(beside) ? beside.c_str() : part, RTLD_LAZY | RTLD_LOCAL) != nullptr) continue;
        failures += text(path_, " lacks a part: ", dlerror(), "; ");  // NOLINT(concurrency-mt-unsafe)
        dlclose(std::exchange(handle_, nullptr));
        return false;
    }
    return true;
}

void VendorLibrary::open() {
    if (description_.receive == nullptr) return find();
    description_.receive([&] {
        find();
        return handle_;
    });
}

void VendorLibrary::find() {
    for (VendorLibrary* needed : description_.needs) {
        if (!needed->available()) {
            problem_ = text("it needs ", needed->name(), ": ", needed->problem());
            return;
        }
    }
    const auto is_toolkit = [](const VendorLibrary* library) { return library->description_.in_toolkit; };
    std::vector<std::string> toolkit;
    for (const VendorLibrary* library : vendor_libraries()) {
        if (is_toolkit(library)) toolkit.emplace_back(library->description_.files.front());
    }
    const bool is_add_on = std::ranges::any_of(description_.needs, is_toolkit);
    Search search(description_);
    search.in(overrides(is_toolkit(this) || is_add_on).list());
    if (is_toolkit(this)) {
        search.in({cuda_install(toolkit).folder});
    } else if (is_add_on) {
        search.in(cuda_install(toolkit).add_on_folders());
        search.in_system();
    } else {
        search.in_package();
        search.in_system();
        if (const std::string conda = environment("CONDA_PREFIX"); !conda.empty()) search.in({conda + "/lib"});
    }
    std::string failures;
    if (std::ranges::any_of(search.files(), [&](const std::string& file) { return open_file(file, failures); })) return;
    problem_ = text(
        failures,
        is_toolkit(this) ? cuda_install(toolkit).explain_absence(description_.files.front()) : search.explain_absence(),
        "; ", description_.remedy);
}

bool VendorLibrary::available() {
    opened_([&] { open(); });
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
