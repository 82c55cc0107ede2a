#include <charconv>
#include <numeric>
#include <set>

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "io/csv/cells.hpp"
#include "io/csv/csv.hpp"
#include "io/fields.hpp"
#include "threads/stop.hpp"

namespace culvert::io {
namespace {

// Finds where a table starts, which of its columns are wanted, and how it writes its numbers.
class Sheet {
public:
    Sheet(const std::string& path, const Options& options)
        : dialect_(options),
          header_line_(options.within(CULVERT_OPTION_HEADER_LINE, "header line", 0, INT64_MAX, -1)),
          file_(path) {
        require(header_line_ != 0 || dialect_.columns.empty(), "columns can only be named in a file with a header");
        records_.rest = file_.next(0);
        // Excel's own way to name the delimiter.
        const std::string_view start = records_.rest;
        const bool is_declared =
            start.size() > 5 && lower_case(start.substr(0, 4)) == "sep=" && ends_line(start[5]) && !ends_line(start[4]);
        records_.delimiter =
            dialect_.delimiter.value_or(is_declared ? start[4] : guess_delimiter(start, dialect_.mark == ','));
        const bool is_doubtful = records_.delimiter == ' ' && !is_declared && may_be_one_column(start);
        if (is_declared) records_.next();
        has_row_ = find_first_row();
        if (is_doubtful)
            refuse(line(), "its blanks may separate columns or groups of digits; for one column name a delimiter, and ",
                   "for several put the line 'sep= ' first");
        if (!has_row_) lay_out({});
    }

    [[nodiscard]] const std::vector<size_t>& wanted() const { return wanted_; }
    [[nodiscard]] char mark() const { return dialect_.mark.value_or('.'); }
    [[nodiscard]] int64_t line() const { return records_.line; }

    /// It is empty where there is no header.
    [[nodiscard]] std::string name(size_t column) const { return column < header_.size() ? header_[column] : ""; }

    /// Calls visit(cells) for each row, with at least those that are wanted.
    template <class F>
    void for_each_row(F visit) {
        for (bool more = has_row_; more; more = next()) {
            if (is_skipped(width_)) continue;
            if (std::exchange(is_new_batch_, false) && !dialect_.mark) find_mark();
            std::vector<std::string_view>& cells = records_.cells;
            if (cells.size() < least_cells_ || (cells.size() > width_ && filled(cells) > width_)) {
                refuse(line(), "it has ", cells.size(), cells.size() == 1 ? " cell" : " cells", ", but the table has ",
                       cells.size() < least_cells_ ? least_cells_ : width_,
                       cells.size() > width_ && records_.delimiter == ','
                           ? "; if its commas are decimal ones, say so in the options"
                           : "");
            }
            cells.resize(width_);
            visit(cells);
        }
    }

    template <class... Parts>
    [[noreturn]] void refuse(int64_t line, const Parts&... parts) const {
        file_.fail_line(line, parts...);
    }

    [[nodiscard]] std::string label(size_t column) const {
        return name(column).empty() ? text("column ", column + 1) : text("column ", Quoted{name(column)});
    }

private:
    static size_t filled(const auto& cells) {
        return cells.rend() -
               std::find_if(cells.rbegin(), cells.rend(), [](const auto& cell) { return !cell.empty(); });
    }

    bool next() {
        while (!records_.next()) {
            std::string unfinished(records_.rest);
            const std::string_view more = file_.next(records_.lines);
            if (!unfinished.empty() && (more.empty() || unfinished.size() > TextReader::longest_line))
                refuse(records_.lines + 1, "a quote is never closed");
            if (more.empty()) return false;
            if (!unfinished.empty()) joined_ = std::move(unfinished += more);
            records_.rest = records_.rest.empty() ? more : joined_;
            is_new_batch_ = true;
        }
        if (records_.has_stray_quote) refuse(line(), "a quote is not closed before its cell ends");
        cells_unheeded_ += records_.cells.size();
        if (cells_unheeded_ > 1 << 16) {
            cells_unheeded_ = 0;
            stop::heed();
        }
        return true;
    }

    // In a single column, "" is how a missing value is told from a blank row.
    [[nodiscard]] bool is_skipped(size_t width) const {
        return records_.is_blank() && (width != 1 || !records_.is_one_quoted_cell);
    }

    // The header that pandas writes for columns with no names.
    static bool counts_columns(const std::vector<std::string_view>& cells) {
        for (size_t i = 1; i < cells.size(); ++i) {
            if (cells[i] != std::to_string(i - 1)) return false;
        }
        return cells.size() > 1 && cells[0].empty();
    }

    // Units under a header are all in brackets, or tell fewer columns apart than the names do.
    [[nodiscard]] bool gives_units(const std::vector<std::string_view>& cells) const {
        const auto distinct = [](const auto& line) {
            std::set<std::string_view> names(line.begin(), line.end());
            names.erase("");
            return names.size();
        };
        const auto is_bracketed = [](std::string_view cell) {
            return cell.empty() || cell[0] == '(' || cell[0] == '[';
        };
        return cells.size() == header_.size() &&
               (distinct(cells) < distinct(header_) || std::ranges::all_of(cells, is_bracketed));
    }

    // What comes before the first row is a title, but for the header and a line of units under that.
    bool find_first_row() {
        bool has_header = header_line_ == 0;
        std::optional<std::pair<int64_t, std::string>> spoilt;  // A line that may be a row with no sound number.
        while (next()) {
            if (is_skipped(header_.size()) || line() < header_line_) continue;
            const std::vector<std::string_view>& cells = records_.cells;
            const auto is_text = [](std::string_view cell) { return !is_number(cell); };
            const auto is_value = [&](std::string_view cell) {
                return !is_text(cell) && !plain_number(cell, '.').value_or("?").empty();
            };
            const bool is_sought = header_line_ > 0 || !dialect_.columns.empty();
            if (has_header || (!is_sought && std::ranges::none_of(cells, is_text))) {
                if (spoilt && filled(cells) <= filled(header_))
                    refuse(spoilt->first, Quoted{spoilt->second},
                           " is not a number; if that is the header, give its line");
                if (!has_header && header_.empty() && counts_columns(cells))
                    refuse(line(), "it may number the columns or be a row; give the header's line, or 0 for none");
                lay_out(cells);
                return true;
            }
            if (!is_sought && std::ranges::any_of(cells, is_value)) {
                refuse(line(), Quoted{*std::ranges::find_if(cells, is_text)},
                       " is not a number, though others in its line are; ",
                       "if that is the header or a title, give the header's line, and if the column is of text, name "
                       "the others");
            }
            if (!is_sought && filled(cells) <= filled(header_) && std::ranges::all_of(cells, resembles_value)) {
                if (!spoilt) spoilt = {line(), std::string(*std::ranges::find_if(cells, is_text))};
                continue;
            }
            spoilt.reset();
            if (!is_sought && line() == named_at_ + 1 && gives_units(cells)) continue;
            header_.clear();
            std::ranges::transform(cells, std::back_inserter(header_), name_in);
            if (records_.delimiter == ' ' && header_[0] == "#") header_.erase(header_.begin());
            has_header =
                header_line_ > 0 || (is_sought && std::ranges::any_of(dialect_.columns, [&](const std::string& name) {
                                         return std::ranges::count(header_, name) > 0;
                                     }));
            named_at_ = line();
        }
        if (header_.empty() && header_line_ > 0) refuse(header_line_, "the file ends before its header");
        if (header_.empty() || (!has_header && dialect_.columns.empty() && named_at_ > 1))
            refuse(std::max<int64_t>(named_at_, 1), "the file has no row of numbers");
        return false;
    }

    void lay_out(const std::vector<std::string_view>& first) {
        // A single cell above several columns is a title.
        const bool is_found = header_line_ < 0 && dialect_.columns.empty();
        if (is_found && filled(header_) == 1 && filled(first) > 1 &&
            (header_.size() > 1 || records_.delimiter != ',' || filled(first) > 2))
            header_.clear();
        width_ = header_.empty() ? first.size() : header_.size();
        least_cells_ = std::min(width_, std::max(filled(header_), filled(first)));
        wanted_.resize(dialect_.columns.empty() ? width_ : 0);
        std::iota(wanted_.begin(), wanted_.end(), 0);
        for (const std::string& name : dialect_.columns) {
            if (const auto count = std::ranges::count(header_, name); count != 1)
                refuse(named_at_, count == 0 ? "no column is named " : "several columns are named ", Quoted{name});
            wanted_.push_back(std::ranges::find(header_, name) - header_.begin());
        }
    }

    // Looks ahead for a cell that is a number with only one of the marks.
    void find_mark() {
        std::optional<std::pair<int64_t, std::string_view>> doubtful;
        std::optional<char> beside;  // That of a column which is not read.
        Records ahead = records_;
        do {
            for (size_t column = 0; column < ahead.cells.size(); ++column) {
                const std::string_view cell = ahead.cells[column];
                const bool is_wanted = dialect_.columns.empty() || std::ranges::count(wanted_, column) > 0;
                if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) continue;
                const bool with_point = plain_number(cell, '.').has_value();
                if (with_point != plain_number(cell, ',').has_value()) {
                    (is_wanted ? dialect_.mark : beside) = with_point ? '.' : ',';
                    if (is_wanted) return;
                } else if (with_point && is_wanted && !doubtful) {
                    doubtful = {ahead.line, cell};
                }
            }
        } while (ahead.next());
        if (!doubtful) return;
        dialect_.mark = beside;
        if (beside) return;
        const auto [line, cell] = *doubtful;
        dialect_.mark = records_.delimiter == ';' ? ',' : '.';
        if (cell.find(*dialect_.mark) == std::string_view::npos)
            refuse(line, Quoted{cell},
                   " may be thousands or a fraction; say in the options whether the file has decimal commas");
    }

    Dialect dialect_;
    int64_t header_line_;
    TextReader file_;
    Records records_{};
    std::string joined_;  // A record that spans two batches, and the second.
    bool is_new_batch_ = true;
    size_t cells_unheeded_ = 0;  // Since the last look whether to stop.
    bool has_row_;
    std::vector<std::string> header_;
    int64_t named_at_ = 0;
    size_t width_ = 0;
    size_t least_cells_ = 0;
    std::vector<size_t> wanted_;
};

// Reads cells as T, which holds every value of the type that is wanted.
template <class T>
class CellReader {
public:
    explicit CellReader(Type type) : type_(type), room_(Interval::of(type)) {}

    /// It has none for a missing value.
    std::optional<T> operator()(std::string_view cell, char mark) const {
        T value{};
        if (parse(cell, mark, value) && is_ordinary(value)) return value;
        const std::optional<std::string> plain = plain_number(cell, mark);
        if (!plain) {
            refuse_line(Quoted{cell}, " is not a number",
                        plain_number(cell, mark == '.' ? ',' : '.')
                            ? text(" in a file with decimal ", mark == '.' ? "points" : "commas")
                            : "");
        }
        if (plain->empty()) return std::nullopt;
        const bool is_whole = plain->find_first_of(".ei") == std::string::npos;
        bool fits = parse(*plain, '.', value);
        if constexpr (is_integer_v<T>) {
            double real = 0;
            if (!fits)
                fits = parse(*plain, '.', real) && std::fabs(real) < 0x1p53 &&
                       static_cast<double>(value = convert<T>(real)) == real;
        } else if (plain->ends_with("inf")) {
            return value;
        } else if (WideNumber exact = 0; is_whole && type_ == Type::float64 && plain->size() <= 20) {
            // It may be an identifier, whose every digit counts.
            for (const char c : std::string_view(*plain).substr(value < 0 ? 1 : 0)) exact = exact * 10 + (c - '0');
            if (value != 0 && exact != std::fabs(value))
                refuse_line(Quoted{cell}, " would be rounded; read the column as int64");
        }
        if (!fits || !room_.holds({value, value})) refuse_line(Quoted{cell}, " does not fit ", type_);
        return value;
    }

private:
    template <class Number>
    static bool parse(std::string_view cell, char mark, Number& value) {
        const char* start = std::to_address(cell.begin());
        const char* end = start + cell.size();
        if constexpr (is_integer_v<Number>) {
            const auto parsed = std::from_chars(start, end, value);
            return parsed.ec == std::errc{} && parsed.ptr == end;
        } else {
            const auto parsed = fast_float::from_chars_advanced(
                start, end, value, fast_float::parse_options(fast_float::chars_format::general, mark));
            return parsed.ec != std::errc::invalid_argument && parsed.ptr == end;
        }
    }

    [[nodiscard]] bool is_ordinary(T value) const {
        const auto real = static_cast<double>(value);
        return real >= low_ && real <= high_;
    }

    Type type_;
    Interval room_;
    double low_ = std::max(room_.low.nearest(), 1 - 0x1p53);
    double high_ = std::min(room_.high.nearest(), 0x1p53 - 1);
};

template <class T>
Table read_table(Stream& stream, Sheet& sheet, Type type) {
    const std::vector<size_t>& wanted = sheet.wanted();
    const CellReader<T> read(type);
    const Budget budget = stream.context().budget();
    HostVector<T> values;
    std::vector<uint8_t> is_used(wanted.size());
    std::vector<int64_t> first_gaps(wanted.size());
    sheet.for_each_row([&](const std::vector<std::string_view>& cells) {
        budget.require(static_cast<double>((values.size() + wanted.size()) * sizeof(T)), "the table's first ",
                       sheet.line(), " lines");
        for (size_t i = 0; i < wanted.size(); ++i) {
            try {
                const std::optional<T> value = read(cells[wanted[i]], sheet.mark());
                values.push_back(value.value_or(std::numeric_limits<T>::quiet_NaN()));
                is_used[i] |= cells[wanted[i]].empty() ? 0 : 1;
                if (!value && first_gaps[i] == 0) first_gaps[i] = sheet.line();
            } catch (const LineFault& fault) {
                sheet.refuse(sheet.line(), "in ", sheet.label(wanted[i]), ", ", fault.message);
            }
        }
    });

    // A column with no name and no value is only the table's margin.
    Table table;
    std::vector<size_t> kept;
    for (size_t i = 0; i < wanted.size(); ++i) {
        if (is_used[i] == 0 && sheet.name(wanted[i]).empty()) continue;
        if (first_gaps[i] > 0 && !is_floating(type))
            sheet.refuse(first_gaps[i], "in ", sheet.label(wanted[i]), ", a value is missing, and ", type,
                         " has no NaN");
        kept.push_back(i);
        table.names.push_back(sheet.name(wanted[i]));
    }
    if (std::ranges::all_of(table.names, &std::string::empty)) table.names.clear();
    const size_t rows = wanted.empty() ? 0 : values.size() / wanted.size();
    for (size_t i = 0; i < rows * kept.size() && kept.size() < wanted.size(); ++i)
        values[i] = values[i / kept.size() * wanted.size() + kept[i % kept.size()]];
    values.resize(rows * kept.size());
    Operation op(stream);
    const Block all = to_device(op, std::as_const(values));
    table.values = all.as(all.reshape({static_cast<int64_t>(rows), std::ssize(kept)}));
    if (type != all.type) table.values = converted(op, table.values, type);
    return table;
}

}  // namespace

Table read_csv(Stream& stream, const std::string& path, culvert_type type, const Options& options) {
    options.allow(
        {CULVERT_OPTION_DELIMITER, CULVERT_OPTION_DECIMAL_COMMA, CULVERT_OPTION_COLUMNS, CULVERT_OPTION_HEADER_LINE});
    stream.require_live("an upload");
    const Type wanted = type != CULVERT_ANY_TYPE ? to_type(type, "type") : Type::float64;
    require(!is_complex(wanted), "type is ", wanted, ", but a CSV file holds real numbers");
    Sheet sheet(path, options);
    return dispatch_among<float, double, int64_t, uint64_t>(
        is_half(wanted) ? Type::float64 : total_type(wanted),
        [&]<class T>() { return read_table<T>(stream, sheet, wanted); });
}

}  // namespace culvert::io
