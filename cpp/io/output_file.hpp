#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace culvert::io {

/// Writes beside the path and renames on commit, so that a failure leaves an earlier file whole. A pipe or a device
/// is written directly. A path that ends in .gz is compressed.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    struct Deflater;

    void write_raw(std::string_view bytes) const;
    void write_deflated(std::string_view bytes, bool last);

    std::string path_;
    std::string target_;
    std::string temporary_;  // Empty if there is nothing to rename or remove.
    Descriptor file_;
    std::unique_ptr<Deflater> deflater_;
};

}  // namespace culvert::io
