#include <culvert/vendor.h>

#include "backends/cuda/device/foreign.hpp"
#include "host_memory.hpp"
#include "loader/vendor_library.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

VendorLibrary& library_named(const std::string& name) {
    start();
    for (VendorLibrary* library : vendor_libraries()) {
        if (name == library->name()) return *library;
    }
    fail(CULVERT_UNAVAILABLE, "this build of Culvert knows no vendor library named '", name, "'");
}

}  // namespace

culvert_status culvert_vendor_symbol(const char* library, const char* name, void** address) {
    return give(library::runtime, __func__, address, [&] {
        const std::string symbol = use(name, "name");
        VendorLibrary& found = library_named(use(library, "library"));
        cuda::foreign::admit(found);
        return found.symbol(symbol.c_str());
    });
}

culvert_status culvert_vendor_capturing(void* native, culvert_bool* capturing) {
    return give(library::runtime, __func__, capturing, [&] { return cuda::foreign::is_capturing(native); });
}

culvert_status culvert_vendor_wait(void* native) {
    return guard(library::runtime, __func__, [&] { cuda::foreign::wait(native); });
}

culvert_status culvert_vendor_upload(void* native, const void* host, size_t bytes, void* address,
                                     culvert_bool* copied) {
    return give(library::runtime, __func__, copied,
                [&] { return cuda::foreign::upload(native, fixed(host, bytes), address); });
}

culvert_status culvert_vendor_download(void* native, const void* address, void* host, size_t bytes,
                                       culvert_bool* copied) {
    return give(library::runtime, __func__, copied,
                [&] { return cuda::foreign::download(native, address, fixed(host, bytes)); });
}
