#pragma once

#include <string>
#include <string_view>

#include "os/files/file.hpp"

namespace culvert {

/// Where the bytes for a path go. A file is first written whole with no name, and takes its place on commit, so a
/// failure or a kill before then leaves the folder as it was. A pipe, a device or an output stream is written directly.
class FileDestination {
public:
    explicit FileDestination(std::string path);
    FileDestination(const FileDestination&) = delete;
    FileDestination& operator=(const FileDestination&) = delete;
    ~FileDestination();

    void write(std::string_view bytes) const;
    void commit();

private:
    enum class Way : uint8_t { direct, rename, overwrite };

    /// Follows symbolic links, even to nothing. Returns false if it stops at one that stands for an open descriptor.
    bool resolve();
    bool continue_stream();
    bool draft_beside();
    void draft_elsewhere();

    /// Calls create(name) until it has made the temporary name, or fails for another reason than that it is taken.
    template <class F>
    bool claim_temporary(F create);

    bool rename_into_place();
    void overwrite() const;

    std::string path_;
    std::string target_;  // The path, past its symbolic links.
    std::string name_;    // The target's last part.
    Descriptor folder_;
    Descriptor file_;
    std::string temporary_;  // The draft's name in the folder, while it has one.
    Way way_ = Way::direct;
};

}  // namespace culvert
