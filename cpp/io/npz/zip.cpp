#include "io/npz/zip.hpp"

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz.h>

#include "base/error.hpp"
#include "os/files/destination.hpp"
#include "os/files/source.hpp"

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): the name is needed both as a type and as text.
#define MINIZ(name) (miniz().function<decltype(::name)>(#name))

namespace culvert::io {
namespace {

// An exception may not pass through miniz, so a callback keeps it until miniz has returned.
struct Zip {
    explicit Zip(std::string path) : path(std::move(path)) {}
    Zip(const Zip&) = delete;
    Zip& operator=(const Zip&) = delete;
    ~Zip() { end(&archive); }

    template <class F>
    size_t calling_back(F work) {
        size_t count = 0;
        if (!failure) failure = failure_of([&] { count = work(); });
        return count;
    }

    void check(bool succeeded, culvert_status status, const char* what) const {
        if (failure) std::rethrow_exception(failure);
        if (succeeded) return;
        if (archive.m_last_error == MZ_ZIP_ALLOC_FAILED) throw std::bad_alloc();
        fail(status, path, what,
             archive.m_last_error == MZ_ZIP_NO_ERROR ? "its data does not match its checksum"
                                                     : MINIZ(mz_zip_get_error_string)(archive.m_last_error));
    }

    std::string path;
    decltype(::mz_zip_end)* end = MINIZ(mz_zip_end);
    mz_zip_archive archive{};
    std::exception_ptr failure;
};

class Member final : public ByteSource {
public:
    Member(Zip& zip, size_t place, const std::string& name)
        : zip_(zip),
          path_(text(zip.path, ", ", Quoted{name})),
          state_(nullptr, MINIZ(mz_zip_reader_extract_iter_free)) {
        state_.reset(MINIZ(mz_zip_reader_extract_iter_new)(&zip.archive, static_cast<mz_uint>(place), 0));
        zip_.check(state_ != nullptr, CULVERT_BAD_FILE, " has a member that cannot be read: ");
    }

    size_t read(std::span<char> buffer) override {
        if (!state_ || buffer.empty()) return 0;
        const size_t count = MINIZ(mz_zip_reader_extract_iter_read)(state_.get(), buffer.data(), buffer.size());
        zip_.check(count == buffer.size() || state_.get_deleter()(state_.release()) != 0, CULVERT_BAD_FILE,
                   " is damaged: ");
        return count;
    }

    [[nodiscard]] const std::string& path() const override { return path_; }

private:
    Zip& zip_;
    std::string path_;
    std::unique_ptr<mz_zip_reader_extract_iter_state, decltype(::mz_zip_reader_extract_iter_free)*> state_;
};

class Reader final : public ZipArchive {
public:
    explicit Reader(const std::string& path) : file_(path), zip_(path) {
        if (file_.size() < 0) fail(CULVERT_BAD_FILE, path, " is empty, or is a pipe; a zip archive must be a file");
        zip_.archive.m_pIO_opaque = this;
        zip_.archive.m_pRead = [](void* opaque, mz_uint64 offset, void* buffer, size_t bytes) {
            auto& self = *static_cast<Reader*>(opaque);
            if (offset > static_cast<mz_uint64>(self.file_.size())) return size_t{0};
            return self.zip_.calling_back(
                [&] { return self.file_.read_at({static_cast<char*>(buffer), bytes}, static_cast<int64_t>(offset)); });
        };
        zip_.check(
            MINIZ(mz_zip_reader_init)(&zip_.archive, file_.size(), MZ_ZIP_FLAG_DO_NOT_SORT_CENTRAL_DIRECTORY) != 0,
            CULVERT_BAD_FILE, " is no zip archive, or is cut off: ");
        auto* const get_name = MINIZ(mz_zip_reader_get_filename);
        for (mz_uint i = 0; i < zip_.archive.m_total_files; ++i) {
            std::string name(get_name(&zip_.archive, i, nullptr, 0), '\0');
            get_name(&zip_.archive, i, name.data(), static_cast<mz_uint>(name.size()));
            names.emplace_back(name.substr(0, name.find('\0')));
        }
    }

    std::unique_ptr<ByteSource> open(size_t place) override {
        return std::make_unique<Member>(zip_, place, names[place]);
    }

private:
    FileSource file_;
    Zip zip_;
};

struct Writer {
    void add(ZipMember given, bool compressed) {
        member = std::move(given);
        // miniz compresses what it is given at once, and so wants whole buffers.
        const auto fill = [](void* opaque, mz_uint64 /*offset*/, void* buffer, size_t bytes) {
            auto& self = *static_cast<Writer*>(opaque);
            return self.zip.calling_back([&] {
                size_t count = 0;
                while (count < bytes && (!self.piece.empty() || !(self.piece = self.member.next()).empty())) {
                    const size_t taken = self.piece.copy(static_cast<char*>(buffer) + count, bytes - count);
                    self.piece.remove_prefix(taken);
                    count += taken;
                }
                return count;
            });
        };
        check(MINIZ(mz_zip_writer_add_read_buf_callback)(
            &zip.archive, member.name.c_str(), fill, this, member.size, nullptr, nullptr, 0,
            compressed ? MZ_DEFAULT_LEVEL : MZ_NO_COMPRESSION, nullptr, 0, nullptr, 0));
        member = {};
    }

    void check(mz_bool succeeded) const { zip.check(succeeded != 0, CULVERT_IO_ERROR, " could not be written: "); }

    Zip zip;
    FileDestination destination;
    ZipMember member;
    std::string_view piece;
};

}  // namespace

std::unique_ptr<ZipArchive> open_zip(const std::string& path) { return std::make_unique<Reader>(path); }

void write_zip(const std::string& path, bool compressed, size_t count, const std::function<ZipMember(size_t)>& member) {
    Writer writer{Zip(path), FileDestination(path)};
    writer.zip.archive.m_pIO_opaque = &writer;
    // With each member's sizes after its data, miniz writes in order.
    writer.zip.archive.m_pWrite = [](void* opaque, mz_uint64 /*offset*/, const void* bytes, size_t size) {
        auto& self = *static_cast<Writer*>(opaque);
        return self.zip.calling_back(
            [&] { return self.destination.write({static_cast<const char*>(bytes), size}), size; });
    };
    writer.check(MINIZ(mz_zip_writer_init_v2)(&writer.zip.archive, 0, 0));
    for (size_t i = 0; i < count; ++i) writer.add(member(i), compressed);
    writer.check(MINIZ(mz_zip_writer_finalize_archive)(&writer.zip.archive));
    writer.destination.commit();
}

}  // namespace culvert::io
