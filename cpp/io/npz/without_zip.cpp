// For a build that lacks miniz's header.
#include "base/error.hpp"
#include "io/npz/zip.hpp"

namespace culvert::io {

constexpr const char* no_zip = "this build of Culvert was made without miniz, which .npz files need";

std::unique_ptr<ZipArchive> open_zip(const std::string& /*path*/) { fail(CULVERT_UNSUPPORTED, no_zip); }

void write_zip(const std::string& /*path*/, bool /*compressed*/, size_t /*count*/,
               const std::function<ZipMember(size_t)>& /*member*/) {
    fail(CULVERT_UNSUPPORTED, no_zip);
}

}  // namespace culvert::io
