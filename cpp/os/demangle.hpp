#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace culvert {

/// A mangled name or type as C++ spells it, or as it is if it is neither.
inline std::string demangle(const std::string& mangled) {
    int status = 0;
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, &status),
                                                      std::free);
    if (status == -1) throw std::bad_alloc();
    return name ? name.get() : mangled;
}

}  // namespace culvert
