#pragma once

#include <array>
#include <cstring>

#include "view/view.hpp"

namespace culvert {

/// One element of any type, on the host.
class Element {
public:
    template <class T>
    static Element of(T value) {
        Element element;
        std::memcpy(element.bytes_.data(), &value, sizeof value);
        return element;
    }

    static Element of(Type type, double value) {
        return dispatch_all(type, [&]<class T>() { return of(convert<T>(value)); });
    }

    template <class T>
    [[nodiscard]] T as() const {
        return same_bits<T>(bytes_);
    }

    [[nodiscard]] const std::byte* data() const { return bytes_.data(); }
    [[nodiscard]] std::byte* data() { return bytes_.data(); }

private:
    alignas(16) std::array<std::byte, 16> bytes_{};
};

/// A number as the caller gave it. `array` is set if it is to be read on the device.
struct Scalar {
    culvert_scalar value;
    const Block* array = nullptr;
};

/// A number of an operation's element type: on the host, or in a one-element view if `on_device` is set.
struct Coefficient {
    Element element;
    const View* on_device = nullptr;

    static Coefficient of(Type type, double value) { return {Element::of(type, value)}; }

    /// Its conjugate. It is on the host.
    [[nodiscard]] Coefficient conjugate(Type type) const {
        return {dispatch(type, [&]<class T>() { return Element::of(culvert::conjugate(element.as<T>())); })};
    }

    /// Whether it is known here to be a number.
    [[nodiscard]] bool is(Type type, double number) const {
        return on_device == nullptr && dispatch(type, [&]<class T>() { return element.as<T>() == convert<T>(number); });
    }
};

inline bool is_number(const culvert_scalar& value) {
    return value.kind == CULVERT_SCALAR_REAL || value.kind == CULVERT_SCALAR_COMPLEX ||
           value.kind == CULVERT_SCALAR_INTEGER || value.kind == CULVERT_SCALAR_UNSIGNED ||
           value.kind == CULVERT_SCALAR_BOOL;
}

/// Converts a number on the host. Rounding to a floating-point type is allowed; any other loss is refused.
Element to_element(const culvert_scalar& value, Type type, const char* name);

culvert_scalar to_scalar(const Element& element, Type type);

}  // namespace culvert
