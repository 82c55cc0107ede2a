#include "guard.hpp"
#include "loader/vendor_library.hpp"

using namespace culvert;
using namespace culvert::capi;

const char* culvert_version() { return CULVERT_VERSION_TEXT; }

culvert_status culvert_vendor_count(int64_t* count) {
    return give(library::runtime, __func__, count, [] {
        start();
        return std::ssize(vendor_libraries());
    });
}

culvert_status culvert_vendor_text(int64_t index, culvert_vendor_key key, const char** text) {
    return give(library::runtime, __func__, text, [&] {
        start();
        require(index >= 0 && index < std::ssize(vendor_libraries()), "index is ", index, " but there are ",
                vendor_libraries().size(), " vendor libraries");
        VendorLibrary& library = *vendor_libraries()[index];
        switch (key) {
            case CULVERT_VENDOR_NAME: return library.name();
            case CULVERT_VENDOR_VERSION: return lend(library.version());
            case CULVERT_VENDOR_PATH: return lend(library.path());
            case CULVERT_VENDOR_PROBLEM: return lend(library.problem());
            case CULVERT_VENDOR_BUILD_VERSION: return lend(library.built_with());
            default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a vendor library");
        }
    });
}
