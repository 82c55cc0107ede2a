#include "os/files/folders.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/text.hpp"

namespace culvert {
namespace {

struct CloseFolder {
    void operator()(DIR* folder) const { closedir(folder); }
};

}  // namespace

bool Folders::add(const std::string& folder) {
    struct stat added{};
    if (stat(folder.c_str(), &added) != 0 || !S_ISDIR(added.st_mode)) return false;
    const auto is_same = [&](const std::string& name) {
        struct stat known{};
        return stat(name.c_str(), &known) == 0 && known.st_dev == added.st_dev && known.st_ino == added.st_ino;
    };
    if (std::ranges::any_of(names_, is_same)) return false;
    names_.push_back(folder);
    return true;
}

std::string Folders::joined() const {
    std::string joined;
    for (const std::string& name : names_) joined += text(joined.empty() ? "" : ", ", name);
    return joined;
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_executable(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

// std::filesystem's iterator ends the process if it runs out of memory.
std::vector<std::string> paths_in(const std::string& folder, std::string_view prefix) {
    std::vector<std::string> paths;
    const std::unique_ptr<DIR, CloseFolder> listing(opendir(folder.c_str()));
    while (const dirent* entry = listing != nullptr ? readdir(listing.get()) : nullptr) {
        const std::string_view name = entry->d_name;
        if (name.starts_with(prefix)) paths.push_back(text(folder, "/", name));
    }
    std::ranges::sort(paths, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) > 0; });
    return paths;
}

}  // namespace culvert
