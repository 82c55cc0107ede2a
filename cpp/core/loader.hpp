#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "core/once.hpp"

namespace culvert {

/// A shared library that is opened on first use, by versioned name, and never closed.
class VendorLibrary {
public:
    struct Description {
        const char* name;
        std::vector<const char*> files;  // The first one found is used.
        std::string (*version)();        // Called once the library is open.
        const char* remedy;
        bool in_toolkit = false;                 // Comes from one CUDA install, together with its siblings.
        std::vector<VendorLibrary*> needs = {};  // Opened first, so that the system's loader cannot pick others.
        std::string built_with = {};             // The version of its headers.
        std::vector<const char*> parts = {};     // Files that it opens by itself, and aborts without.

        /// Does what must surround its loading. `load` gives the handle from dlopen, or null. It is run again if it
        /// throws.
        void (*receive)(const std::function<void*()>& load) = nullptr;
    };

    explicit VendorLibrary(Description description) : description_(std::move(description)) {}

    [[nodiscard]] const char* name() const { return description_.name; }

    [[nodiscard]] const std::string& built_with() const { return description_.built_with; }

    bool available();

    /// Each of these is empty where it does not apply.
    std::string version();
    std::string path();
    std::string problem();

    /// Fails with CULVERT_UNAVAILABLE if the library or the symbol is missing.
    void* symbol(const char* name);

    template <class Function>
    Function* function(const char* name) {
        return reinterpret_cast<Function*>(symbol(name));
    }

private:
    void open();
    void find();
    bool open_file(const std::string& file, std::string& failures);

    bool open_parts(std::string& failures);

    Description description_;
    Once opened_;
    void* handle_ = nullptr;
    std::string path_;
    std::string problem_;
};

/// The libraries that users can ask about. The C API fills it from the back ends.
std::vector<VendorLibrary*>& vendor_libraries();

}  // namespace culvert
