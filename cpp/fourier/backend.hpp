#pragma once

#include "runtime/operation.hpp"

namespace culvert::fourier {

/// A real transform goes forwards from real numbers to half a spectrum, or backwards from that.
enum class Kind : uint8_t { forward, inverse, from_real, to_real };

/// Transforms over one to three neighbouring axes of a packed array, with no scaling.
struct Transform {
    Kind kind;
    Type type;      // The complex one.
    Shape lengths;  // For a real transform, the last is that of the real side.
    int64_t outer;  // The elements of the axes before, and of those after. A real transform has none after.
    int64_t inner;

    [[nodiscard]] bool is_real() const { return kind == Kind::from_real || kind == Kind::to_real; }

    /// The extents of the complex side.
    [[nodiscard]] Shape spectrum() const {
        Shape shape = lengths;
        if (is_real()) shape[shape.rank() - 1] = shape[shape.rank() - 1] / 2 + 1;
        return shape;
    }
};

/// What a back end fills.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_FFT;

    /// The arrays are aligned for a complex element, and are not empty. A complex transform may be in place. One to
    /// real numbers has an input that is Hermitian, and destroys it.
    virtual void transform(const Transform& what, const View& x, const View& y) = 0;
};

}  // namespace culvert::fourier
