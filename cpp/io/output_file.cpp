#include "io/output_file.hpp"

#include <array>

#include "base/system.hpp"
#include "io/zlib.hpp"
#include "os/files/paths.hpp"

namespace culvert::io {

struct OutputFile::Deflater {
    Deflater() {
        constexpr int memory_level = 8;
        const int status = CULVERT_ZLIB(deflateInit2_)(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window_bits,
                                                       memory_level, Z_DEFAULT_STRATEGY, ZLIB_VERSION, sizeof stream);
        if (status != Z_OK) throw std::bad_alloc();
    }
    Deflater(const Deflater&) = delete;
    Deflater& operator=(const Deflater&) = delete;
    ~Deflater() { end(&stream); }

    decltype(::deflateEnd)* end = CULVERT_ZLIB(deflateEnd);
    z_stream stream{};
    std::array<char, 1 << 18> output{};
};

// Windows drops the dots and spaces at the end of a name as it makes a path absolute.
OutputFile::OutputFile(const std::string& path)
    : deflater_(lower_case(on_windows ? absolute_path(path) : path).ends_with(".gz") ? std::make_unique<Deflater>()
                                                                                     : nullptr),
      destination_(path) {}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) { deflater_ ? write_deflated(bytes, false) : destination_.write(bytes); }

void OutputFile::commit() {
    if (deflater_) write_deflated({}, true);
    destination_.commit();
}

void OutputFile::write_deflated(std::string_view bytes, bool last) {
    z_stream& stream = deflater_->stream;
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<uInt>(bytes.size());
    do {
        stream.next_out = reinterpret_cast<Bytef*>(deflater_->output.data());
        stream.avail_out = static_cast<uInt>(deflater_->output.size());
        CULVERT_ZLIB(deflate)(&stream, last ? Z_FINISH : Z_NO_FLUSH);
        destination_.write({deflater_->output.data(), deflater_->output.size() - stream.avail_out});
    } while (stream.avail_out == 0);
}

}  // namespace culvert::io
