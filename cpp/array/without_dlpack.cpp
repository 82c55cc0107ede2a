// Stands in for dlpack.cpp in a build that lacks its header.
#include "array/interop.hpp"

namespace culvert::interop {
namespace {

[[noreturn]] void refuse_dlpack() {
    fail(CULVERT_UNSUPPORTED, "this build of Culvert was made without DLPack's header");
}

}  // namespace

void* to_dlpack(Stream& /*stream*/, const Block& /*array*/) { refuse_dlpack(); }

Handle from_dlpack(Stream& /*stream*/, void* /*tensor*/) { refuse_dlpack(); }

}  // namespace culvert::interop
