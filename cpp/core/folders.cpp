#include "core/folders.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <memory>
#include <span>

#include "core/text.hpp"

namespace culvert {
namespace {

// In glibc a link map is also a handle.
link_map* own_map() {
    Dl_info info{};
    void* map = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_map), &info, &map, RTLD_DL_LINKMAP);
    return static_cast<link_map*>(map);
}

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

std::vector<std::string> listed_in(const char* variable) { return split(environment(variable), ':'); }

std::string path_of(void* handle) {
    link_map* map = nullptr;
    return dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

// The origin was made absolute at load time, so it holds after the program changes its working folder.
std::string own_folder() {
    link_map* map = own_map();
    std::array<char, PATH_MAX> origin{};
    if (map != nullptr && *map->l_name != '\0') dlinfo(map, RTLD_DI_ORIGIN, origin.data());
    return origin.data();
}

std::vector<std::string> library_path() {
    link_map* map = own_map();
    Dl_serinfo size{};
    if (map == nullptr || dlinfo(map, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
    // The names follow the table in the same block.
    std::vector<Dl_serinfo> block(size.dls_size / sizeof size + 1, size);
    if (dlinfo(map, RTLD_DI_SERINFO, block.data()) != 0) return {};
    std::vector<std::string> folders;
    for (const Dl_serpath& entry : std::span(&block[0].dls_serpath[0], size.dls_cnt))
        folders.emplace_back(entry.dls_name);
    return folders;
}

}  // namespace culvert
