#pragma once

#include <culvert/array.h>

#include <array>
#include <bit>
#include <initializer_list>
#include <memory>
#include <span>

#include "base/type.hpp"
#include "view/buffer.hpp"

namespace culvert {

inline constexpr int max_rank = CULVERT_MAX_RANK;

/// Extents, strides or axis numbers: at most max_rank of them.
class Shape {
public:
    Shape() = default;
    Shape(std::initializer_list<int64_t> values) : Shape(std::span(values.begin(), values.size())) {}
    explicit Shape(std::span<const int64_t> values);

    [[nodiscard]] int rank() const { return rank_; }
    int64_t& operator[](int axis) { return values_[axis]; }
    int64_t operator[](int axis) const { return values_[axis]; }
    [[nodiscard]] const int64_t* begin() const { return values_.data(); }
    [[nodiscard]] const int64_t* end() const { return values_.data() + rank_; }

    void insert(int axis, int64_t value);
    void erase(int axis);

    /// Those from one axis up to another.
    [[nodiscard]] Shape part(int first, int end) const { return Shape(std::span(begin() + first, begin() + end)); }

    [[nodiscard]] Shape followed_by(const Shape& more) const {
        Shape all = *this;
        for (const int64_t value : more) all.insert(all.rank(), value);
        return all;
    }

    [[nodiscard]] int64_t product() const {
        int64_t count = 1;
        for (const int64_t extent : *this) count *= extent;
        return count;
    }

    friend bool operator==(const Shape&, const Shape&) = default;

private:
    std::array<int64_t, max_rank> values_{};
    int rank_ = 0;
};

void append(std::string& out, const Shape& shape);

enum class Layout : uint8_t {
    row_major = CULVERT_LAYOUT_ROW_MAJOR,
    column_major = CULVERT_LAYOUT_COLUMN_MAJOR,
    pitched = CULVERT_LAYOUT_PITCHED,
};

/// A range of a buffer as addresses.
inline ByteRange addresses_of(const Buffer& buffer, ByteRange range) {
    const auto start = std::bit_cast<int64_t>(buffer.address());
    return {start + range.begin, start + range.end};
}

/// Elements within a buffer that something else keeps alive. The functions that make views check their arguments.
struct View {
    Buffer* buffer = nullptr;
    int64_t offset = 0;  // In bytes.
    Type type = Type::uint8;
    bool conjugated = false;
    Shape shape;
    Shape strides;  // In elements.

    /// A view with no gaps but a pitch, and as yet no buffer. Refuses a negative extent and a size that overflows.
    static View packed(Type type, const Shape& shape, Layout layout = Layout::row_major);

    [[nodiscard]] int rank() const { return shape.rank(); }
    [[nodiscard]] int64_t size() const { return shape.product(); }
    [[nodiscard]] int64_t bytes() const { return size() * size_of(type); }
    [[nodiscard]] int64_t rows() const { return shape[0]; }
    [[nodiscard]] int64_t columns() const { return shape[1]; }

    template <class T = std::byte>
    [[nodiscard]] T* data() const {
        // As integers, because a buffer with no address may still have an offset.
        return std::bit_cast<T*>(reinterpret_cast<uintptr_t>(buffer->address()) + offset);
    }

    /// From the first byte that it touches to just past the last.
    [[nodiscard]] ByteRange range() const {
        ByteRange range{offset, offset + size_of(type)};
        for (int axis = 0; axis < rank(); ++axis) {
            if (shape[axis] == 0) return {0, 0};
            const int64_t reach = (shape[axis] - 1) * strides[axis] * size_of(type);
            (reach < 0 ? range.begin : range.end) += reach;
        }
        return range;
    }

    /// Whether its bytes, as they lie, are its elements in that order.
    [[nodiscard]] bool is_packed(Layout layout = Layout::row_major) const;

    /// Whether they share a byte. It may also be true of views that interleave in a way too tangled to settle quickly.
    [[nodiscard]] bool overlaps(const View& other) const;

    void require_axis(int64_t axis) const;

    /// The number of an axis that may count from the end, as -1 does for the last.
    [[nodiscard]] int axis(int64_t number) const;

    [[nodiscard]] View slice(int axis, int64_t start, int64_t stop, int64_t step = 1) const;
    [[nodiscard]] View index(int axis, int64_t position) const;
    [[nodiscard]] View reshape(const Shape& wanted) const;
    [[nodiscard]] View permute(const Shape& axes) const;
    [[nodiscard]] View move_axis(int from, int to) const;
    [[nodiscard]] View transpose() const;
    [[nodiscard]] View conjugate() const;
    [[nodiscard]] View reinterpret(Type other) const;
    [[nodiscard]] View element(const Shape& position) const;
    [[nodiscard]] View matrix_transpose() const;
    [[nodiscard]] View adjoint() const { return transpose().conjugate(); }

    /// With a new axis of extent 1.
    [[nodiscard]] View expand(int axis) const;

    /// The same for an axis that may count from the end of the result.
    [[nodiscard]] View expand_dims(int64_t number) const { return expand(expand(0).axis(number)); }

    /// A diagonal of the last two axes, so far above the main one.
    [[nodiscard]] View diagonal(int64_t above = 0) const;

    /// With each run of so many neighbours along an axis on a new last axis. It must not be written.
    [[nodiscard]] View windows(int axis, int64_t length) const;

    /// Its elements repeated over a shape that they fit, as in a formula. It must not be written.
    [[nodiscard]] View repeated(const Shape& wider) const;

    /// The real or the imaginary parts of a complex view, as they are stored.
    [[nodiscard]] View part(bool imaginary) const;

    /// A column-major matrix that starts `start` elements into a packed view.
    [[nodiscard]] View matrix_at(int64_t start, int64_t rows, int64_t columns, int64_t leading) const;

    friend bool operator==(const View&, const View&) = default;
};

/// A view that shares the ownership of its buffer.
struct Block : View {
    Block() = default;
    Block(const View& view, std::shared_ptr<Buffer> owner) : View(view), owner(std::move(owner)) {
        buffer = this->owner.get();
    }

    /// Another view of the same buffer.
    [[nodiscard]] Block as(const View& view) const { return {view, owner}; }

    std::shared_ptr<Buffer> owner;
};

/// A vector as a matrix of one column, or a matrix as it is.
inline View as_columns(const View& view) { return view.rank() == 1 ? view.expand(1) : view; }

inline void require_vector(const View& view, const char* name) {
    require(view.rank() == 1, name, " has shape ", view.shape, "; it must be a vector, with one axis");
}

inline void require_matrix(const View& view, const char* name) {
    require(view.rank() == 2, name, " has shape ", view.shape, "; it must be a matrix, with two axes");
}

inline void require_matrices(const View& view, const char* name) {
    require(view.rank() >= 2, name, " has shape ", view.shape, "; it must be a matrix, or a stack of them");
}

inline void require_square(const Shape& shape, const char* name) {
    require(shape.rank() == 2 && shape[0] == shape[1], name, " has shape ", shape, "; it must be a square matrix");
}

/// For two outputs of one call.
inline void require_apart(const View& a, const char* a_name, const View& b, const char* b_name) {
    require(!a.overlaps(b), a_name, " and ", b_name, " overlap, and both are written; they must lie apart");
}

inline void require_shape(const View& view, const char* name, const Shape& shape) {
    require(view.shape == shape, name, " has shape ", view.shape, "; it must have shape ", shape);
}

}  // namespace culvert
