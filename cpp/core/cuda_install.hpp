// Which of the machine's CUDA installs the toolkit's libraries come from.
#pragma once

#include <string>
#include <vector>

#include "core/folders.hpp"

namespace culvert {

/// cuSPARSE and cuRAND keep their file names across CUDA releases, and the libraries of a release call each other, so
/// all of them are taken from one folder.
struct CudaInstall {
    std::string folder;  // Empty if there is no install.
    Folders searched;

    /// Why a file of the toolkit cannot be had.
    [[nodiscard]] std::string explain_absence(const char* file) const;

    /// Where a library that is installed apart, as cuDNN is, may be: this install's own places first.
    [[nodiscard]] std::vector<std::string> add_on_folders() const;
};

/// The first of the installs that hold the most of `files`.
CudaInstall choose_cuda_install(const std::vector<std::string>& files);

/// Whether a folder holds a CUDA release that Culvert cannot use, and not the one that it can.
bool holds_other_cuda(const std::string& folder);

/// The toolkit's files that `file` links to, and that Culvert has no use for itself.
std::vector<std::string> cuda_companions(std::string_view file);

}  // namespace culvert
