// Tables of numbers as spreadsheets save them. docs/files.md has the rules.
#pragma once

#include <culvert/io.h>

#include <optional>

#include "handles/options.hpp"
#include "runtime/context.hpp"

namespace culvert::io {

struct Table {
    Block values;
    std::vector<std::string> names;
};

Table read_csv(Stream& stream, const std::string& path, culvert_type type, const Options& options);
void write_csv(Stream& stream, const Block& array, const std::string& path, const Options& options);

/// What the options say of a file's form.
struct Dialect {
    explicit Dialect(const Options& options) : columns(options.texts(CULVERT_OPTION_COLUMNS, "columns")) {
        const int32_t chosen = options.choice(CULVERT_OPTION_DELIMITER, "delimiter", enumerations::delimiter, -1);
        if (chosen >= 0) delimiter = ",;\t|"[chosen];
        if (options.has(CULVERT_OPTION_DECIMAL_COMMA))
            mark = options.flag(CULVERT_OPTION_DECIMAL_COMMA, "decimal comma") ? ',' : '.';
    }

    std::optional<char> delimiter;
    std::optional<char> mark;
    std::vector<std::string> columns;
};

}  // namespace culvert::io
