#include "io/market_file.hpp"

#include <algorithm>

#include "io/fields.hpp"

namespace culvert::io {
namespace {

// A pipe or a gzip file could go on for ever. Its text may run this far ahead of its entries.
constexpr int64_t most_slack = int64_t{64} << 20;
constexpr int64_t most_bytes_per_entry = 1024;

constexpr const char* example_banner = "%%MatrixMarket matrix coordinate real general";

template <class Enum, size_t Count>
Enum keyword(std::string_view word, const std::array<std::string_view, Count>& words, const char* what) {
    const auto found = std::ranges::find(words, lower_case(word));
    if (found != words.end()) return static_cast<Enum>(found - words.begin());
    std::string choices;
    for (const std::string_view choice : words) choices += text(choices.empty() ? "" : ", ", choice);
    refuse_line("the banner's ", what, " is ", word.empty() ? "missing" : text(Quoted{word}), "; it must be one of ",
                choices);
}

bool is_banner(Fields& fields) {
    const std::string first = lower_case(fields.word());
    return first == "%%matrixmarket" || first == "%matrixmarket";
}

void read_banner(Fields& fields, MarketFile& file) {
    file.one_index = keyword<bool>(fields.word(), std::array<std::string_view, 2>{"matrix", "vector"}, "object");
    file.format = keyword<Format>(fields.word(), format_words, "format");
    const std::string_view field = fields.word();
    file.field = lower_case(field) == "double" ? Field::real : keyword<Field>(field, field_words, "field");
    if (!file.one_index || fields.more()) file.symmetry = keyword<Symmetry>(fields.word(), symmetry_words, "symmetry");
    if (fields.more()) refuse_line("the banner ends with the extra word ", Quoted{fields.word()});
    if (file.format == Format::array && file.field == Field::pattern) refuse_line("an array file cannot be a pattern");
}

// Some programs write a vector with the sizes and indices of a matrix.
bool has_sizes_of_matrix(Fields fields, Format format) {
    int count = 0;
    for (; fields.more(); fields.word()) ++count;
    return count > (format == Format::coordinate ? 2 : 1);
}

void read_size(Fields& fields, MarketFile& file) {
    file.one_index = file.one_index && !has_sizes_of_matrix(fields, file.format);
    file.rows = fields.whole_number(file.one_index ? "length" : "number of rows");
    file.columns = file.one_index ? 1 : fields.whole_number("number of columns");
    if (file.format == Format::coordinate) file.declared_entries = fields.whole_number("number of entries");
    if (fields.more())
        refuse_line("the size line has an extra ", Quoted{fields.word()}, " for the ", file.format, " format");
    if (file.symmetry != Symmetry::general && file.rows != file.columns) {
        refuse_line("a ", file.symmetry, " matrix must be square, but this one is ", file.rows, "×", file.columns);
    }
}

}  // namespace

MarketFile::MarketFile(std::string path) : reader(std::move(path)) {
    bool has_banner = false;
    for (bool has_size = false; !has_size;) {
        const std::string_view batch = next_lines(0);
        if (batch.empty() && has_banner) reader.fail_line(lines, "the file is cut off before its size line");
        if (batch.empty()) reader.fail_line(1, "the file has no banner, such as ", example_banner);
        Fields fields(batch.data(), batch.data() + batch.size());
        try {
            for (; !fields.exhausted() && !has_size; fields.skip_line()) {
                ++lines;
                if (fields.more()) {
                    if (!has_banner)
                        refuse_line("a banner such as ", example_banner, " must come before ", Quoted{fields.word()});
                    read_size(fields, *this);
                    has_size = true;
                } else if (!has_banner && is_banner(fields)) {
                    read_banner(fields, *this);
                    has_banner = true;
                }
            }
        } catch (const LineFault& fault) {
            reader.fail_line(lines, fault.message);
        }
        unread_ = batch.substr(fields.position() - batch.data());
    }
}

void MarketFile::refuse_sum(int64_t line, int64_t row, int64_t column, Type type) const {
    reader.fail_line(line, "the duplicates at (", row + 1, ", ", column + 1, ") add up to a value that ", type,
                     " cannot hold exactly; read the file as a wider type");
}

std::string_view MarketFile::next_lines(int64_t entries_so_far) {
    if (!unread_.empty()) return std::exchange(unread_, {});
    if (!reader.file().is_bounded() && reader.bytes_read() > most_slack + most_bytes_per_entry * entries_so_far) {
        reader.fail_line(lines, "the file has expanded to ", Bytes{static_cast<double>(reader.bytes_read())},
                         " with only ", entries_so_far, " entries, and may never end");
    }
    return reader.next(lines);
}

}  // namespace culvert::io
