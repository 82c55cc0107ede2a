#include "io/csv/cells.hpp"

#include <algorithm>
#include <array>

#include "io/text_reader.hpp"

namespace culvert::io {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

constexpr int most_lines = 200;  // Those that a guess looks at.

bool has_figure(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }

std::string_view without_blanks(std::string_view cell) {
    // DOS ends a file with 0x1a.
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\x1a'; };
    while (!cell.empty() && (is_blank(cell.front()) || cell.starts_with(no_break_space)))
        cell.remove_prefix(is_blank(cell.front()) ? 1 : 2);
    while (!cell.empty() && (is_blank(cell.back()) || cell.ends_with(no_break_space)))
        cell.remove_suffix(is_blank(cell.back()) ? 1 : 2);
    return cell;
}

// Just past the quote that closes the one at `at`, or null.
const char* past_quotes(const char* at, const char* end) {
    do {
        at = std::find(at + 1, end, '"');
        if (at == end) return nullptr;
    } while (*++at == '"');
    return at;
}

bool take_any(std::string_view& rest, std::initializer_list<std::string_view> marks) {
    const auto* found = std::ranges::find_if(marks, [&](std::string_view mark) { return rest.starts_with(mark); });
    if (found != marks.end()) rest.remove_prefix(found->size());
    return found != marks.end();
}

size_t move_figures(std::string_view& rest, std::string& plain) {
    const auto count = static_cast<size_t>(std::ranges::find_if_not(rest, is_digit) - rest.begin());
    plain += rest.substr(0, count);
    rest.remove_prefix(count);
    return count;
}

}  // namespace

bool Records::next() {
    if (rest.empty()) return false;
    cells.clear();
    has_stray_quote = false;
    const char* const end = rest.data() + rest.size();
    int64_t inside = 0;
    for (const char* at = rest.data();; ++at) {
        while (*at == ' ') ++at;
        const char* const start = at;
        const char* const closed = *at == '"' ? past_quotes(at, end) : at;
        if (closed == nullptr) return false;
        const int64_t lines_before = inside;
        for (; at < closed; ++at) inside += *at == '\n' || (*at == '\r' && at[1] != '\n') ? 1 : 0;
        while (*at != delimiter && !ends_line(*at)) ++at;
        const std::string_view cell = without_blanks({start, at});
        const bool is_quoted = closed > start && cell.data() + cell.size() == closed;
        has_stray_quote |= !is_quoted && inside > lines_before;
        cells.push_back(is_quoted ? without_blanks(cell.substr(1, cell.size() - 2)) : cell);
        if (*at == delimiter) continue;
        is_one_quoted_cell = is_quoted && cells.size() == 1;
        rest = {next_line(at, end), end};
        line = lines + 1;
        lines += inside + 1;
        return true;
    }
}

bool Records::is_blank() const { return std::ranges::all_of(cells, &std::string_view::empty); }

char guess_delimiter(std::string_view text, bool has_decimal_commas) {
    for (const char delimiter : {';', '\t', '|'}) {
        int votes = 0;
        Records records{text, delimiter};
        while (records.lines < most_lines && records.next()) {
            const auto counts = [](std::string_view cell) { return has_figure(cell) && is_number(cell); };
            if (records.cells.size() > 1 && std::ranges::any_of(records.cells, counts)) {
                votes += 4;
            } else if (std::ranges::any_of(records.cells, has_figure)) {
                --votes;
            }
        }
        if (votes > 0) return delimiter;
    }
    int votes = 0;
    bool has_quotes = false;
    for (Records records{text, ' '}; records.lines < most_lines && records.next();) {
        const std::vector<std::string_view>& cells = records.cells;
        const auto is_plain = [&](std::string_view cell) {
            return is_number(cell) && (has_decimal_commas || cell.find(',') == std::string_view::npos);
        };
        if (std::ranges::none_of(cells, has_figure)) continue;
        votes += cells.size() > 1 && !cells[1].empty() && std::ranges::all_of(cells, is_plain) ? 1 : -1;
        has_quotes |= std::ranges::any_of(cells, [](auto cell) { return cell.find('"') != std::string_view::npos; });
    }
    if (votes > 0) return ' ';
    // Commas can be both marks and delimiters only where the numbers are in quotes.
    return has_decimal_commas && !has_quotes ? ';' : ',';
}

bool may_be_one_column(std::string_view text) {
    for (Records records{text, ';'}; records.lines < most_lines && records.next();) {
        const std::string_view line = records.cells[0];
        if (has_figure(line) && !is_number(line) &&
            line.find_first_not_of("0123456789+-., eE") == std::string_view::npos)
            return false;
    }
    return true;
}

bool is_number(std::string_view cell) { return plain_number(cell, '.') || plain_number(cell, ','); }

bool resembles_value(std::string_view cell) {
    const bool is_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
    return is_error || cell == "-" || is_number(cell) ||
           std::ranges::find_if(cell, is_digit) < std::ranges::find_if(cell, is_alphabetic);
}

std::optional<std::string> plain_number(std::string_view cell, char mark) {
    constexpr auto missing = std::to_array<std::string_view>({"", "na", "n/a", "#n/a", "nan", "-nan", "null"});
    const std::string word = lower_case(cell);
    if (std::ranges::count(missing, word) > 0) return "";
    if (word == "true" || word == "false") return word == "true" ? "1" : "0";
    std::string_view rest = word;
    std::string plain = take_any(rest, {"-", "\u2212"}) ? "-" : "";
    if (plain.empty()) take_any(rest, {"+"});
    if (rest == "inf" || rest == "infinity") return plain + "inf";

    const bool may_group = !rest.starts_with('0');
    size_t figures = move_figures(rest, plain);
    const bool starts_group = may_group && figures >= 1 && figures <= 3;
    while (starts_group && take_any(rest, {mark == '.' ? "," : ".", " ", no_break_space, "\u202f", "'", "\u2019"})) {
        if (move_figures(rest, plain) != 3) return std::nullopt;
    }
    if (take_any(rest, {{&mark, 1}})) figures += move_figures(rest, plain += '.');
    if (take_any(rest, {"e"})) {
        plain += take_any(rest, {"-", "\u2212"}) ? "e-" : "e";
        if (plain.back() == 'e') take_any(rest, {"+"});
        if (move_figures(rest, plain) == 0) return std::nullopt;
    }
    return figures > 0 && rest.empty() ? std::optional(plain) : std::nullopt;
}

std::string name_in(std::string_view cell) {
    std::string name;
    for (size_t i = cell.starts_with('\'') ? 1 : 0; i < cell.size(); ++i) {
        name += ends_line(cell[i]) || cell[i] == '\0' ? ' ' : cell[i];
        if (cell.substr(i).starts_with("\"\"") || cell.substr(i).starts_with("\r\n")) ++i;
    }
    return name;
}

// A spreadsheet takes what starts with a sign for a formula, and what has a digit for a number or a date, if it can.
std::string cell_for(std::string_view name) {
    const auto starts_word = [](unsigned char c) {
        return c == '_' || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= 0xc3 && c != 0xef);
    };
    const bool stays = name.empty() || (starts_word(name[0]) && !plain_number(name, '.'));
    std::string cell = stays ? "\"" : "\"'";
    for (const char c : name) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

}  // namespace culvert::io
