#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <filesystem>

#include "io/zlib.hpp"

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

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    if (lower_case(path_).ends_with(".gz")) deflater_ = std::make_unique<Deflater>();
    struct stat facts{};
    const bool exists = stat(path_.c_str(), &facts) == 0;
    if (exists && (!S_ISREG(facts.st_mode) || path_.starts_with("/dev/std") || path_.starts_with("/dev/fd/"))) {
        file_.reset(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
        if (file_.get() < 0) fail_system("write", path_);
        return;
    }
    if (exists && access(path_.c_str(), W_OK) != 0) fail_system("write", path_);

    // A symbolic link stays a link.
    std::error_code unresolved;
    const std::string resolved = std::filesystem::canonical(path_, unresolved);
    target_ = unresolved ? path_ : resolved;
    static std::atomic<int> serial = 0;
    std::string name;
    do {
        name = text(target_.substr(0, target_.rfind('/') + 1), ".culvert-", getpid(), "-", serial++);
        file_.reset(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
    } while (file_.get() < 0 && errno == EEXIST);
    if (file_.get() < 0) fail_system("write", path_);
    temporary_ = std::move(name);
    if (exists) fchmod(file_.get(), facts.st_mode & 0777);
}

OutputFile::~OutputFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) { deflater_ ? write_deflated(bytes, false) : write_raw(bytes); }

void OutputFile::commit() {
    if (deflater_) write_deflated({}, true);
    if (temporary_.empty()) return;
    if (fsync(file_.get()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_system("write", path_);
    temporary_.clear();
}

void OutputFile::write_raw(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) fail_system("write", path_);
        if (count > 0) bytes.remove_prefix(count);
    }
}

void OutputFile::write_deflated(std::string_view bytes, bool last) {
    z_stream& stream = deflater_->stream;
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<uInt>(bytes.size());
    do {
        stream.next_out = reinterpret_cast<Bytef*>(deflater_->output.data());
        stream.avail_out = static_cast<uInt>(deflater_->output.size());
        CULVERT_ZLIB(deflate)(&stream, last ? Z_FINISH : Z_NO_FLUSH);
        write_raw({deflater_->output.data(), deflater_->output.size() - stream.avail_out});
    } while (stream.avail_out == 0);
}

}  // namespace culvert::io
