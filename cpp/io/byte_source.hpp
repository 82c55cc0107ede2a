#pragma once

#include <span>
#include <string>

namespace culvert::io {

/// The bytes of a file, or of a member of an archive, from first to last.
class ByteSource {
public:
    ByteSource() = default;
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    /// Fills the buffer, unless the bytes end first. Returns how many it read.
    virtual size_t read(std::span<char> buffer) = 0;

    /// What errors call it.
    [[nodiscard]] virtual const std::string& path() const = 0;
};

}  // namespace culvert::io
