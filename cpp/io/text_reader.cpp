#include "io/text_reader.hpp"

#include <algorithm>
#include <cstring>

#include "threads/budget.hpp"
#include "threads/stop.hpp"

namespace culvert::io {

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
        stop::heed();
        // The first batch is small, because most files are.
        const size_t batch =
            bytes_read_ == 0 ? file_.enough_of(1 << 18) : std::clamp<size_t>(2 * thread_budget(), 4, 32) << 20;
        const size_t room = TextDecoder::most_from(batch) + 1;
        if (buffer_.size() < unfinished_line_.size() + room)
            buffer_ = HostVector<char>(bytes_read_ == 0 ? room : longest_line + 1 + room);
        size_t size = unfinished_line_.copy(buffer_.data(), unfinished_line_.size());
        char* space = buffer_.data() + size;
        const size_t count = file_.read({space, batch});
        bytes_read_ += static_cast<int64_t>(count);
        ended_ = count < batch;
        const std::string_view piece = decoder_.next({space, count}, ended_);
        if (piece.data() != space) std::memmove(space, piece.data(), piece.size());
        size += piece.size();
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
