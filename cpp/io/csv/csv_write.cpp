#include <charconv>

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "io/csv/cells.hpp"
#include "io/csv/csv.hpp"
#include "io/output_file.hpp"

namespace culvert::io {
namespace {

constexpr size_t bytes_per_write = 1 << 20;

std::string header_of(const std::vector<std::string>& names, char delimiter) {
    std::string line;
    for (const std::string& name : names) line += cell_for(name) + delimiter;
    if (line.empty()) return line;
    line.back() = '\n';
    // Without the mark, Excel reads UTF-8 as the system's code page.
    return std::ranges::all_of(line, [](unsigned char c) { return c < 0x80; }) ? line : "\xef\xbb\xbf" + line;
}

template <class T>
void append_cell(std::string& out, T value, char mark) {
    if (value != value) {
        out += "NaN";
        return;
    }
    std::array<char, 32> room{};
    char* const end = std::to_chars(room.data(), room.data() + room.size(), value).ptr;
    char* const point = std::find(room.data(), end, '.');
    if (point != end) *point = mark;
    out.append(room.data(), end);
    // Three decimals could be taken for a group of thousands.
    if (point != end && end - point == 4 && std::find(point, end, 'e') == end) out += '0';
}

}  // namespace

void write_csv(Stream& stream, const Block& array, const std::string& path, const Options& options) {
    options.allow({CULVERT_OPTION_DELIMITER, CULVERT_OPTION_DECIMAL_COMMA, CULVERT_OPTION_COLUMNS});
    stream.require_live("a download");
    const Dialect dialect(options);
    const char mark = dialect.mark.value_or('.');
    const char delimiter = dialect.delimiter.value_or(mark == ',' ? ';' : ',');
    require(mark != delimiter, "a file with decimal commas needs another delimiter than the comma");
    const View table = as_columns(array);
    require_matrix(table, "array");
    require(!is_complex(array.type), "array is ", array.type, ", but a CSV file holds real numbers");
    require(dialect.columns.empty() || std::ssize(dialect.columns) == table.columns(), "there are ",
            dialect.columns.size(), " names for ", table.columns(), " columns");
    dispatch_among<float, double, int64_t, uint64_t>(total_type(array.type), [&]<class T>() {
        const HostVector<T> values = [&] {
            Operation op(stream);
            op.read(array, "array");
            return to_host<T>(op, converted(op, table, type_of<T>()));
        }();
        OutputFile file(path);
        std::string out = header_of(dialect.columns, delimiter);
        for (int64_t i = 0; i < std::ssize(values); ++i) {
            append_cell(out, values[i], mark);
            // A single column needs a delimiter too, to show that its commas are decimal ones.
            if ((i + 1) % table.columns() != 0 || (table.columns() == 1 && mark == ',')) out += delimiter;
            if ((i + 1) % table.columns() == 0) out += '\n';
            if (out.size() >= bytes_per_write) file.write(std::exchange(out, {}));
        }
        file.write(out);
        file.commit();
    });
}

}  // namespace culvert::io
