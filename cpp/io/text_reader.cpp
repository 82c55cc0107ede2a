#include "io/text_reader.hpp"

#include <algorithm>

#include "core/host.hpp"

namespace culvert::io {

// In place. Returns the characters left.
size_t TextReader::decode(std::span<char> raw) {
    size_t start = 0;
    if (bytes_read_ == 0) {
        const std::string_view head(raw.data(), raw.size());
        if (head.starts_with("\xff\xfe")) encoding_ = Encoding::utf16_little;
        if (head.starts_with("\xfe\xff")) encoding_ = Encoding::utf16_big;
        if (encoding_ != Encoding::bytes) start = 2;
        if (head.starts_with("\xef\xbb\xbf")) std::ranges::fill(raw.first(3), ' ');
    }
    bytes_read_ += std::ssize(raw);
    if (encoding_ == Encoding::bytes) return raw.size();
    const size_t low = encoding_ == Encoding::utf16_little ? 0 : 1;
    size_t count = 0;
    for (size_t at = start; at + 1 < raw.size(); at += 2) raw[count++] = raw[at + 1 - low] == 0 ? raw[at + low] : '?';
    return count;
}

// Hops from one line end to the last within reach, so the limit is the same wherever the batches are cut.
void TextReader::require_short_lines(std::string_view all, int64_t lines_so_far) const {
    for (size_t start = 0; all.size() - start > longest_line;) {
        const size_t end = all.substr(start, longest_line + 1).find_last_of("\r\n");
        if (end == std::string_view::npos) {
            const char* line = all.data() + start;
            for (const char* at = all.data(); at < line; at = next_line(at, line)) ++lines_so_far;
            fail_line(lines_so_far + 1, "the line is longer than ", Bytes{longest_line}, "; this is no text file");
        }
        start += end + 1;
    }
}

std::string_view TextReader::next(int64_t lines_so_far) {
    while (!ended_) {
        // The first batch is small, because most files are.
        const size_t batch =
            bytes_read_ == 0 ? file_.enough_of(1 << 18) : std::clamp<size_t>(2 * host::cores(), 4, 32) << 20;
        if (buffer_.size() < unfinished_line_.size() + batch + 1) {
            buffer_ = HostVector<char>(bytes_read_ == 0 ? batch + 1 : longest_line + batch + 2);
        }
        size_t size = unfinished_line_.copy(buffer_.data(), unfinished_line_.size());
        const std::span<char> space = std::span(buffer_).subspan(size, batch);
        const size_t count = file_.read(space);
        size += decode(space.first(count));
        ended_ = count < batch;
        if (ended_ && size > 0 && !ends_line(buffer_[size - 1])) buffer_[size++] = '\n';

        const std::string_view all(buffer_.data(), size);
        require_short_lines(all, lines_so_far);
        if (ended_) return all;
        // A last CR may be half of a CRLF.
        const size_t whole = all.substr(0, size - (all.ends_with('\r') ? 1 : 0)).find_last_of("\r\n") + 1;
        unfinished_line_ = all.substr(whole);
        if (whole > 0) return all.substr(0, whole);
    }
    return {};
}

}  // namespace culvert::io
