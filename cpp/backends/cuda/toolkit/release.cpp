#include "backends/cuda/toolkit/release.hpp"

#include <algorithm>
#include <charconv>

#include "backends/cuda/toolkit/places.hpp"
#include "base/text.hpp"
#include "os/files/paths.hpp"

namespace culvert::cuda {
namespace {

// These three are named for the toolkit's release. The other libraries have numbers of their own.
constexpr std::array<std::string_view, 3> marks{"nvrtc", "cublas", "cudart"};

// What comes before the version in the name of a library's file.
std::string stem_of(std::string_view name) {
    return on_windows ? text(name, name == "nvJitLink" ? "_" : "64_") : text("lib", name, ".so.");
}

// What follows `prefix` in the name of a file in the folder, or -1.
int number_after(const std::string& folder, std::string_view prefix) {
    for (const std::string& path : paths_in(folder, prefix)) {
        const std::string name = last_part(path);
        int number = 0;
        std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
        if (exists(path)) return number;
    }
    return -1;
}

// Of the toolkit's files, only NVRTC's built-ins always have the minor version in their name.
std::string too_old(const std::string& folder) {
    constexpr int major = oldest_version / 1000;
    for (const std::string& part : with_sibling_wheels(folder)) {
        const int minor = number_after(part, text(stem_of("nvrtc-builtins"), major, on_windows ? "" : "."));
        if (minor >= 0 && minor < oldest_version % 1000 / 10) return text(major, ".", minor);
    }
    return "";
}

}  // namespace

std::string library_file(std::string_view name, int major) {
    if (!on_windows) return text(stem_of(name), major);
    return text(stem_of(name), major, name == "nvrtc" || name == "nvJitLink" ? "0_0.dll" : ".dll");
}

std::string builtins_file(std::string version) {
    if (on_windows) std::erase(version, '.');
    return text(stem_of("nvrtc-builtins"), version, on_windows ? ".dll" : "");
}

std::vector<std::string> with_sibling_wheels(const std::string& folder) {
    constexpr std::array names{"cuda_nvrtc", "cuda_runtime", "nvjitlink", "cublas",
                               "cusparse",   "cusolver",     "curand",    "cufft"};
    const std::string wheels = wheels_above(folder);
    std::vector<std::string> siblings;
    for (const char* name : names) siblings.push_back(text(wheels, "/", name, within_wheel));
    const bool is_wheel = wheels.ends_with("/nvidia") && std::ranges::count(siblings, folder) > 0;
    return is_wheel ? siblings : std::vector{folder};
}

bool holds(const std::string& folder, int release) {
    if (release == oldest_version / 1000 && !too_old(folder).empty()) return false;
    return std::ranges::any_of(
        marks, [&](std::string_view mark) { return exists(text(folder, "/", library_file(mark, release))); });
}

std::string other_than(int release, const std::string& folder) {
    if (holds(folder, release)) return "";
    for (const std::string_view mark : marks) {
        int major = number_after(folder, stem_of(mark));
        if (major < 0) continue;
        // Windows' names may run a minor version on, as in nvrtc64_112_0.dll and PhysX's cudart64_65.dll.
        if (on_windows && major >= 30) major /= 10;
        const std::string old = too_old(folder);
        return old.empty() ? text(major) : old;
    }
    return "";
}

}  // namespace culvert::cuda
