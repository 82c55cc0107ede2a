// NumPy's .npy format. The data moves in pieces, so a file of any size needs little host memory.
#pragma once

#include "handles/options.hpp"
#include "io/byte_source.hpp"
#include "os/host_vector.hpp"
#include "runtime/operation.hpp"

namespace culvert::io {

Block read_npy(Stream& stream, ByteSource& file, culvert_type type);
Block read_npy(Stream& stream, const std::string& path, culvert_type type, const Options& options);

/// Refuses an array that cannot be written, before any file is touched.
void require_npy_takes(Stream& stream, const Block& array);

/// The bytes of an .npy file that holds an array as it was at one moment. It may keep the stream until it has given
/// all.
class NpyBytes {
public:
    NpyBytes(Stream& stream, const Block& array);

    [[nodiscard]] int64_t size() const { return std::ssize(header_) + packed_.bytes(); }

    /// The next piece, which lasts until the one after it, or nothing at the end.
    std::string_view next();

private:
    Stream& stream_;
    std::string header_;
    std::optional<Operation> op_;
    Block packed_;
    HostVector<char> host_;
    int64_t done_ = -1;
};

void write_npy(Stream& stream, const Block& array, const std::string& path, const Options& options);

}  // namespace culvert::io
