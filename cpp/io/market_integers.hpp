#pragma once

#include "io/market_file.hpp"

namespace culvert::io {

/// The bytes of a file's matrix, row by row, in an integer type. Its size has been checked.
HostVector<uint8_t> read_integer_rows(MarketFile& file, Type type);

}  // namespace culvert::io
