#include "backends/cuda/toolkit/release.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "os/files/folders.hpp"

namespace culvert::cuda {
namespace {

// These three are named for the toolkit's release. The other libraries have numbers of their own.
constexpr std::array<std::string_view, 3> marks{"libnvrtc.so.", "libcublas.so.", "libcudart.so."};

// What follows `prefix` in the name of a file in the folder, or -1.
long number_after(const std::string& folder, std::string_view prefix) {
    for (const std::string& path : paths_in(folder, prefix)) {
        if (exists(path)) return std::strtol(&path[path.rfind(prefix) + prefix.size()], nullptr, 10);
    }
    return -1;
}

// Of the toolkit's files, only NVRTC's built-ins always have the minor version in their name.
std::string too_old(const std::string& folder) {
    constexpr int major = oldest_version / 1000;
    for (const std::string& part : with_sibling_wheels(folder)) {
        const long minor = number_after(part, text("libnvrtc-builtins.so.", major, "."));
        if (minor >= 0 && minor < oldest_version % 1000 / 10) return text(major, ".", minor);
    }
    return "";
}

}  // namespace

std::vector<std::string> with_sibling_wheels(const std::string& folder) {
    constexpr std::array names{"cuda_nvrtc", "cuda_runtime", "nvjitlink", "cublas",
                               "cusparse",   "cusolver",     "curand",    "cufft"};
    const std::string wheels = folder_of(folder_of(folder));
    std::vector<std::string> siblings;
    for (const char* name : names) siblings.push_back(text(wheels, "/", name, "/lib"));
    const bool is_wheel = wheels.ends_with("/nvidia") && std::ranges::count(siblings, folder) > 0;
    return is_wheel ? siblings : std::vector{folder};
}

bool holds(const std::string& folder, int release) {
    if (release == oldest_version / 1000 && !too_old(folder).empty()) return false;
    return std::ranges::any_of(marks, [&](std::string_view mark) { return exists(text(folder, "/", mark, release)); });
}

std::string other_than(int release, const std::string& folder) {
    if (holds(folder, release)) return "";
    for (const std::string_view mark : marks) {
        const long major = number_after(folder, mark);
        if (major < 0) continue;
        const std::string old = too_old(folder);
        return old.empty() ? text(major) : old;
    }
    return "";
}

}  // namespace culvert::cuda
