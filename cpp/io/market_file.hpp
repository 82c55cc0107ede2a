#pragma once

#include "io/market_format.hpp"
#include "io/text_reader.hpp"

namespace culvert::io {

/// An open Matrix Market file whose banner and size line have been read.
class MarketFile {
public:
    explicit MarketFile(std::string path);

    /// The next lines after the size line, or nothing at the end. The caller adds to `lines` what it consumes.
    std::string_view next_lines(int64_t entries_so_far);

    /// Refuses the duplicates at a position, counted from 0, whose last is on a line.
    [[noreturn]] void refuse_sum(int64_t line, int64_t row, int64_t column, Type type) const;

    TextReader reader;
    int64_t lines = 0;

    Format format = Format::coordinate;
    Field field = Field::real;
    Symmetry symmetry = Symmetry::general;
    bool one_index = false;  // A vector, which is read as one column.
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t declared_entries = 0;  // Of a coordinate file.

private:
    std::string_view unread_;
};

}  // namespace culvert::io
