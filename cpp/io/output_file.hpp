#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "os/files/destination.hpp"

namespace culvert::io {

/// A file that takes its place on commit. One whose path ends in .gz is compressed.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    struct Deflater;

    void write_deflated(std::string_view bytes, bool last);

    std::unique_ptr<Deflater> deflater_;
    FileDestination destination_;
};

}  // namespace culvert::io
