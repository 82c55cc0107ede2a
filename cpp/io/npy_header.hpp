// The header of a NumPy .npy file: a magic string, a version, and a Python dictionary.
#pragma once

#include "io/byte_source.hpp"
#include "view/view.hpp"

namespace culvert::io {

struct NpyHeader {
    Type type;
    Shape shape;
    Layout layout = Layout::row_major;
    bool big_endian = false;
};

NpyHeader read_npy_header(ByteSource& file);
std::string format_npy_header(const NpyHeader& header);

}  // namespace culvert::io
