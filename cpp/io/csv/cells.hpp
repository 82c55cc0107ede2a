// The cells of a CSV file, and the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culvert::io {

/// Takes one record after another from whole lines of text, by the quoting of RFC 4180.
struct Records {
    /// Returns false, and stays where it is, if the text ends before the record does.
    bool next();

    [[nodiscard]] bool is_blank() const;

    std::string_view rest;
    char delimiter;
    int64_t lines = 0;  // Those before the rest.
    int64_t line = 0;   // Where the record starts, from 1.

    /// Without the blanks and quotes around them. A quote inside one is still doubled.
    std::vector<std::string_view> cells{};
    bool is_one_quoted_cell = false;
    bool has_stray_quote = false;  // One that runs over several lines, and closes in the middle of a cell.
};

/// The delimiter that most of the lines with digits have. A comma comes last, since it may be a decimal one.
char guess_delimiter(std::string_view text, bool has_decimal_commas);

/// Whether every blank between numbers could as well stand between groups of digits.
bool may_be_one_column(std::string_view text);

/// With either decimal mark. A missing value counts.
bool is_number(std::string_view cell);

/// Whether it is a number, one with some sign or unit, or a spreadsheet's error.
bool resembles_value(std::string_view cell);

/// A number as C spells it, from a cell with this decimal mark that may have its digits in groups. A cell that is empty
/// or says that its value is missing gives an empty text, and one that is no number gives none.
std::optional<std::string> plain_number(std::string_view cell, char mark);

/// A header's cell as a name, on one line.
std::string name_in(std::string_view cell);

/// A name as a cell that a spreadsheet keeps as text.
std::string cell_for(std::string_view name);

}  // namespace culvert::io
