#pragma once

#include <functional>

#include "array/transfer.hpp"

namespace culvert::solver::spectrum {

/// y = F x, for packed row-major matrices in double precision.
using Map = std::function<void(const View& x, const View& y)>;

Block image_of(Operation& op, const Map& map, const View& x);

/// Vectors that are orthonormal in the inner product of a mass matrix, with their images under it and under a map.
class Subspace {
public:
    /// `mass` may be empty. The map is Hermitian or, with `is_inverse`, the mass matrix times it is.
    Subspace(Operation& op, Type type, int64_t rows, int64_t room, Map map, Map mass, bool is_inverse = false);

    /// Adds what some columns have beyond the vectors so far, as far as there is room, and returns how many that is. It
    /// overwrites them, and waits.
    int64_t extend(const Block& columns);

    /// Puts the numbers of some values in the order in which they are wanted.
    using Arrange = std::function<void(std::span<const double> values, std::span<int32_t> order)>;

    /// Turns the vectors into Ritz vectors, and keeps the first `count`. From the vector
    /// `moving` on, it keeps the directions that they came by too. Returns all the values in that order.
    std::vector<double> rotate(const Arrange& arrange, int64_t count, int64_t moving);

    /// Computes the images again, without the rounding that they have gathered.
    void refresh();

    [[nodiscard]] int64_t size() const { return size_; }
    [[nodiscard]] View vectors(int64_t first, int64_t end) const { return vectors_.slice(1, first, end); }
    [[nodiscard]] View images(int64_t first, int64_t end) const { return images_.slice(1, first, end); }
    [[nodiscard]] View masses(int64_t first, int64_t end) const {
        return (mass_ ? masses_ : vectors_).slice(1, first, end);
    }

private:
    Block orthonormalise(const Block& columns, bool is_rough) const;
    void store(const View& columns, int64_t first) const;

    Operation& op_;
    Map map_;
    Map mass_;
    bool is_inverse_;
    Block vectors_;
    Block images_;
    Block masses_;
    int64_t size_ = 0;
};

}  // namespace culvert::solver::spectrum
