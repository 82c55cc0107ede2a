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

bool is_executable(const std::string& path);

std::string folder_of(const std::string& path);

/// The paths in a folder whose names start with `prefix`, the highest version first.
std::vector<std::string> paths_in(const std::string& folder, std::string_view prefix);

}  // namespace culvert
