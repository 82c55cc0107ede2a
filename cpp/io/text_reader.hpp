#pragma once

#include <string_view>

#include "base/text_decoder.hpp"
#include "io/input_file.hpp"
#include "os/host_vector.hpp"

namespace culvert::io {

inline bool ends_line(char c) { return c == '\n' || c == '\r'; }

/// Just past the line end at or after `at`: LF, CRLF or CR. There is one before `end`.
inline const char* next_line(const char* at, const char* end) {
    while (!ends_line(*at)) ++at;
    return at + (*at == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1);
}

/// A text file in batches of whole lines of UTF-8, so that memory stays bounded.
class TextReader {
public:
    static constexpr size_t longest_line = size_t{1} << 20;

    explicit TextReader(std::string path) : file_(std::move(path)) {}

    /// The next lines, each with its line end, or nothing at the end. `lines_so_far` is for an error's position.
    std::string_view next(int64_t lines_so_far);

    [[nodiscard]] const InputFile& file() const { return file_; }
    [[nodiscard]] int64_t bytes_read() const { return bytes_read_; }

    template <class... Parts>
    [[noreturn]] void fail_line(int64_t line, const Parts&... parts) const {
        fail_at(line, CULVERT_BAD_FILE, file_.path(), ", line ", line, ": ", parts...);
    }

private:
    void require_short_lines(std::string_view all, int64_t lines_so_far) const;

    InputFile file_;
    TextDecoder decoder_{file_.path()};
    HostVector<char> buffer_;
    std::string unfinished_line_;
    int64_t bytes_read_ = 0;
    bool ended_ = false;
};

}  // namespace culvert::io
