#include "io/input_file.hpp"

#include <array>

#include "io/zlib.hpp"
#include "threads/parallel.hpp"
#include "threads/stop.hpp"

namespace culvert::io {

struct InputFile::Inflater {
    Inflater() {
        if (CULVERT_ZLIB(inflateInit2_)(&stream, gzip_window_bits, ZLIB_VERSION, sizeof stream) != Z_OK)
            throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { end(&stream); }

    decltype(::inflateEnd)* end = CULVERT_ZLIB(inflateEnd);
    z_stream stream{};
    bool between_members = false;
    std::array<char, 1 << 18> input{};
};

InputFile::InputFile(std::string path) : file_(std::move(path)) {
    std::array<char, 2> magic{};
    peeked_ = std::string(magic.data(), read_raw(magic));
    if (peeked_ == "\x1f\x8b") inflater_ = std::make_unique<Inflater>();
}

InputFile::~InputFile() = default;

size_t InputFile::read(std::span<char> buffer) { return inflater_ ? read_inflated(buffer) : read_raw(buffer); }

size_t InputFile::read_raw(std::span<char> buffer) {
    stop::heed();
    const size_t replayed = peeked_.copy(buffer.data(), buffer.size());
    peeked_.erase(0, replayed);
    buffer = buffer.subspan(replayed);
    if (file_.size() < 0) return replayed + file_.read_at(buffer, 0);

    const int64_t wanted = std::min(std::ssize(buffer), file_.size() - position_);
    parallel_ranges(wanted, int64_t{1} << 20, [&](int64_t begin, int64_t end) {
        const std::span<char> piece = buffer.subspan(begin, end - begin);
        if (file_.read_at(piece, position_ + begin) < piece.size())
            fail(CULVERT_IO_ERROR, "'", path(), "' shrank while it was read");
    });
    position_ += wanted;
    return replayed + wanted;
}

size_t InputFile::read_inflated(std::span<char> buffer) {
    z_stream& stream = inflater_->stream;
    auto* const inflate = CULVERT_ZLIB(inflate);
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = static_cast<uInt>(buffer.size());
    while (stream.avail_out > 0) {
        if (stream.avail_in == 0) {
            stream.next_in = reinterpret_cast<Bytef*>(inflater_->input.data());
            stream.avail_in = static_cast<uInt>(read_raw(inflater_->input));
            if (stream.avail_in == 0 && inflater_->between_members) break;
        }
        if (inflater_->between_members && *stream.next_in == 0) {
            // Archivers pad a file with zeros.
            ++stream.next_in;
            --stream.avail_in;
            continue;
        }
        const int status = inflate(&stream, Z_NO_FLUSH);
        inflater_->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END) {
            CULVERT_ZLIB(inflateReset)(&stream);
        } else if (status == Z_MEM_ERROR) {
            throw std::bad_alloc();
        } else if (status == Z_BUF_ERROR) {
            fail(CULVERT_BAD_FILE, path(), ": the gzip data is cut off");
        } else if (status != Z_OK) {
            fail(CULVERT_BAD_FILE, path(),
                 ": the gzip data is damaged: ", stream.msg != nullptr ? stream.msg : "no detail");
        }
    }
    return buffer.size() - stream.avail_out;
}

}  // namespace culvert::io
