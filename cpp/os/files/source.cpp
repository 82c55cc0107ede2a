#include "os/files/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace culvert {

FileSource::FileSource(std::string path) : path_(std::move(path)) {
    file_.reset(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat facts{};
    if (file_.get() < 0 || fstat(file_.get(), &facts) != 0) fail_system("open", path_);
    if (S_ISREG(facts.st_mode) && facts.st_size > 0) size_ = facts.st_size;
}

size_t FileSource::read_at(std::span<char> buffer, int64_t offset) const {
    size_t done = 0;
    while (done < buffer.size()) {
        const std::span<char> rest = buffer.subspan(done);
        const ssize_t count = size_ >= 0
                                  ? pread(file_.get(), rest.data(), rest.size(), offset + static_cast<int64_t>(done))
                                  : ::read(file_.get(), rest.data(), rest.size());
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_system("read", path_);
        if (count > 0) done += count;
    }
    return done;
}

}  // namespace culvert
