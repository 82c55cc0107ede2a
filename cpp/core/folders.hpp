// The folders in which the loader looks for libraries.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culvert {

/// Folders that exist, in order, each once under whatever name it was first given.
class Folders {
public:
    /// Whether it exists and is new.
    bool add(const std::string& folder);

    [[nodiscard]] const std::vector<std::string>& list() const { return names_; }

    /// The names, with commas between them.
    [[nodiscard]] std::string joined() const;

private:
    std::vector<std::string> names_;
};

bool exists(const std::string& path);

std::string folder_of(const std::string& path);

/// The paths in a folder whose names start with `prefix`, the highest version first.
std::vector<std::string> paths_in(const std::string& folder, std::string_view prefix);

/// The folders of an environment variable that separates them with colons.
std::vector<std::string> listed_in(const char* variable);

/// The file that a handle from dlopen stands for.
std::string path_of(void* handle);

/// The folder of libculvert, or nothing if the core is linked into a program.
std::string own_folder();

/// What the system's loader searches, its cache aside: run paths, LD_LIBRARY_PATH and the default folders.
std::vector<std::string> library_path();

}  // namespace culvert
