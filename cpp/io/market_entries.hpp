// Reads the entries of a Matrix Market file on all cores, a batch of text at a time.
#pragma once

#include <optional>
#include <ranges>

#include "io/fields.hpp"
#include "io/market_file.hpp"
#include "io/whole_numbers.hpp"
#include "sparse/assembler.hpp"

namespace culvert::io {

/// T is a field type, or Whole for any integer type.
template <class T>
class EntryReader {
public:
    using Entry = sparse::Entry<T>;

    using Index = sparse::Index;
    using Pair = std::pair<Index, Index>;

    struct Piece {
        /// The line of each entry, the mirror images included.
        [[nodiscard]] std::vector<int64_t> entry_lines(Symmetry symmetry) const {
            std::vector<int64_t> found;
            found.reserve(entries.size());
            Fields fields(text.data(), text.data() + text.size());
            for (int64_t line = lines_before + 1; !fields.exhausted(); fields.skip_line(), ++line) {
                if (fields.more()) found.push_back(line);
            }
            for (size_t e = 0, given = found.size(); symmetry != Symmetry::general && e < given; ++e) {
                if (entries[e].row != entries[e].column) found.push_back(found[e]);
            }
            return found;
        }

        std::string_view text;
        std::vector<Entry> entries;
        int64_t lines = 0;
        std::optional<LineFault> fault;  // In the line after `lines`.
        int64_t lines_before = 0;
        int64_t entries_before = 0;
        // The positions off the diagonal that a mirrored file gives, as row and column of the lower triangle. These
        // two grow from batch to batch.
        std::vector<Pair> given_below;
        std::vector<Pair> given_above;
    };

    /// The file's rows and columns fit 32 bits.
    EntryReader(MarketFile& file, Type type) : file_(file), range_(type), expected_(expected_entries(file)) {}

    static int64_t expected_entries(const MarketFile& file) {
        return file.format == Format::coordinate ? file.declared_entries : stored_before(file, file.columns);
    }

    /// Calls digest(entries) on several threads, with mirror images included, and then collect(result, piece)
    /// with each result in the order of the file.
    template <class Digest, class Collect>
    void read(Digest digest, Collect collect) {
        for (std::string_view lines; !(lines = file_.next_lines(seen_)).empty();) {
            const size_t count = split(lines);
            parallel_for(static_cast<int64_t>(count), [&](int64_t i) { parse(pieces_[i]); });
            for (size_t i = 0; i < count; ++i) number(pieces_[i]);
            std::vector<std::invoke_result_t<Digest, std::span<const Entry>>> results(count);
            parallel_for(static_cast<int64_t>(count), [&](int64_t i) {
                complete(pieces_[i]);
                results[i] = digest(std::span<const Entry>(pieces_[i].entries));
            });
            for (size_t i = 0; i < count; ++i) collect(std::move(results[i]), pieces_[i]);
        }
        if (seen_ < expected_) {
            file_.reader.fail_line(file_.lines, "the file is cut off: it ends after ", seen_, " of its ", expected_,
                                   " entries");
        }
        require_one_triangle();
    }

private:
    // The values that an array file holds in the columns before one.
    static int64_t stored_before(const MarketFile& file, int64_t column) {
        if (file.symmetry == Symmetry::general) return file.rows * column;
        return (file.rows - first_stored_row(file.symmetry, 0)) * column - column * (column - 1) / 2;
    }

    size_t split(std::string_view lines) {
        constexpr size_t piece_bytes = size_t{1} << 19;
        const char* end = lines.data() + lines.size();
        size_t count = 0;
        for (const char* at = lines.data(); at < end; ++count) {
            const char* stop = static_cast<size_t>(end - at) > piece_bytes ? next_line(at + piece_bytes, end) : end;
            if (count == pieces_.size()) pieces_.emplace_back();
            pieces_[count].text = {std::exchange(at, stop), stop};
        }
        return count;
    }

    static Index index(Fields& fields, const char* what, int64_t extent) {
        const int64_t value = fields.whole_number(what);
        if (value < 1 || value > extent) refuse_line("the ", what, " is ", value, "; it must be from 1 to ", extent);
        return static_cast<Index>(value - 1);
    }

    T value(Fields& fields) const {
        if constexpr (is_same<T, Whole>) {
            if (file_.field == Field::pattern) return 1;
            const Whole whole = allowed(read_integer(fields, range_, file_.field));
            if (file_.symmetry == Symmetry::skew && !range_.holds(-whole))
                refuse_line("the matrix is skew-symmetric, and the negative of this value does not fit ", range_.type);
            return whole;
        } else {
            if (file_.field == Field::pattern) return convert<T>(1);
            if (holds_integers(file_.field)) return convert<T>(allowed(read_whole_real<Real<T>>(fields)));
            const auto real = fields.number<Real<T>>("value");
            if constexpr (is_complex_v<T>) {
                if (file_.field == Field::complex) return {real, fields.number<Real<T>>("imaginary part")};
            }
            return convert<T>(real);
        }
    }

    template <class N>
    N allowed(N number) const {
        if (number < 0 && file_.field == Field::unsigned_integer)
            refuse_line("the value is negative in a file of unsigned integers");
        return number;
    }

    void parse(Piece& piece) const {
        // Worked on here, because neighbouring pieces share cache lines.
        std::vector<Entry> entries = std::move(piece.entries);
        entries.clear();
        int64_t lines = 0;
        try {
            for (Fields fields(piece.text.data(), piece.text.data() + piece.text.size()); !fields.exhausted();
                 ++lines) {
                if (fields.more()) {
                    Entry entry{};
                    if (file_.format == Format::coordinate) {
                        entry.row = index(fields, "row index", file_.rows);
                        if (!file_.one_index) entry.column = index(fields, "column index", file_.columns);
                    }
                    entry.value = value(fields);
                    if (fields.more()) {
                        refuse_line(Quoted{fields.word()}, " is one field too many for a ", file_.field, " ",
                                    file_.format, file_.one_index ? " vector" : " file");
                    }
                    entries.push_back(entry);
                }
                fields.skip_line();
            }
        } catch (LineFault& fault) {
            piece.fault = std::move(fault);
        }
        piece.entries = std::move(entries);
        piece.lines = lines;
    }

    template <class... Parts>
    [[noreturn]] void fail_entry(const Piece& piece, int64_t entry, const Parts&... parts) const {
        int64_t line = piece.lines_before + 1;
        Fields fields(piece.text.data(), piece.text.data() + piece.text.size());
        for (; !fields.more() || entry-- > 0; ++line) fields.skip_line();
        file_.reader.fail_line(line, parts...);
    }

    void number(Piece& piece) {
        piece.lines_before = std::exchange(file_.lines, file_.lines + piece.lines);
        piece.entries_before = std::exchange(seen_, seen_ + std::ssize(piece.entries));
        if (seen_ > expected_) {
            fail_entry(piece, expected_ - piece.entries_before, "there are more entries than the ", expected_,
                       " that the size line calls for");
        }
        if (piece.fault) file_.reader.fail_line(file_.lines + 1, piece.fault->message);
    }

    void place_array_values(Piece& piece) const {
        const auto columns = std::views::iota(int64_t{0}, file_.columns);
        int64_t column = *std::ranges::partition_point(
            columns, [&](int64_t j) { return stored_before(file_, j + 1) <= piece.entries_before; });
        int64_t row = first_stored_row(file_.symmetry, column) + piece.entries_before - stored_before(file_, column);
        for (Entry& entry : piece.entries) {
            if (row == file_.rows) row = first_stored_row(file_.symmetry, ++column);
            entry.row = static_cast<Index>(row++);
            entry.column = static_cast<Index>(column);
        }
    }

    void complete(Piece& piece) const {
        if (file_.format == Format::array && !piece.entries.empty()) place_array_values(piece);
        if (file_.symmetry == Symmetry::general) return;
        const auto given = std::ssize(piece.entries);
        for (int64_t e = 0; e < given; ++e) {
            const auto [row, column, value] = piece.entries[e];
            if (row != column) {
                piece.entries.push_back({column, row, mirror(file_.symmetry, value)});
                if (file_.format == Format::array) continue;
                (row > column ? piece.given_below : piece.given_above)
                    .emplace_back(std::max(row, column), std::min(row, column));
            } else if (!(mirror(file_.symmetry, value) == value)) {
                fail_entry(piece, e, "the diagonal of a ", file_.symmetry, " matrix must be ",
                           file_.symmetry == Symmetry::skew ? "zero" : "real", ", but in row ", row + 1, " it is not");
            }
        }
    }

    // Mirroring a file that already has both triangles would silently double them.
    void require_one_triangle() const {
        if (std::ranges::all_of(pieces_, [](const Piece& piece) { return piece.given_below.empty(); })) return;
        std::vector<Pair> above;
        for (const Piece& piece : pieces_)
            above.insert(above.end(), piece.given_above.begin(), piece.given_above.end());
        if (above.empty()) return;
        std::ranges::sort(above);
        for (const Piece& piece : pieces_) {
            for (const auto& [i, j] : piece.given_below) {
                if (!std::ranges::binary_search(above, Pair(i, j))) continue;
                fail(CULVERT_BAD_FILE, file_.reader.file().path(), ": the file is ", file_.symmetry,
                     " but gives both (", i + 1, ", ", j + 1, ") and (", j + 1, ", ", i + 1,
                     "); keep one triangle, or make the banner say general");
            }
        }
    }

    MarketFile& file_;
    IntegerRange range_;
    int64_t expected_;
    int64_t seen_ = 0;
    std::vector<Piece> pieces_;
};

}  // namespace culvert::io
