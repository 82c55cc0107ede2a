// Products of tiles on the CPU, each on one thread. A vendor's routine would start threads of its own, which compete
// with those that work on the other fronts.
#pragma once

#include <array>

#include "compute/team.hpp"
#include "solver/elimination/steps.hpp"

namespace culvert::solver {

template <class T>
inline constexpr int host_tile = is_complex_v<T> ? 96 : 192;

/// The sums that the processor's registers hold: three vectors in each of four columns.
template <class R>
using Patch = std::array<std::array<R, 96 / sizeof(R)>, 4>;

/// For each k, `a` has a column of the patch's height and `b` a row of its width.
template <class R>
void multiply_packed(int depth, const R* a, const R* b, Patch<R>& sums);

/// A complex product is a real one of twice the height and depth, in which A has each column and then i times it.
template <class T>
class HostProduct {
public:
    static constexpr int parts = is_complex_v<T> ? 2 : 1;
    static constexpr int height = 96 / sizeof(T);
    static constexpr int width = 4;

    /// The elements of memory that it needs.
    static constexpr int64_t room(int side, int depth) {
        return int64_t{depth} * (parts * (side + height) + side + width);
    }

    HostProduct(T* memory, int rows, int columns, int depth)
        : a_(memory),
          b_(a_ + pieces_of(rows, height) * height * parts * depth),
          rows_(rows),
          columns_(columns),
          depth_(depth) {}

    void set_a(int k, const T* column) const {
        T* packed = a_ + k * parts * height;
        for (int i = 0; i < rows_; i += height, packed += parts * height * depth_) {
            if (i + height <= rows_) {
                std::copy_n(column + i, height, packed);
            } else {
                for (int n = 0; n < height; ++n) packed[n] = i + n < rows_ ? column[i + n] : T{};
            }
            if constexpr (is_complex_v<T>) {
                for (int n = 0; n < height; ++n) packed[height + n] = {-packed[n].im, packed[n].re};
            }
        }
    }

    /// element(j) is B(j, k).
    template <class F>
    void set_b(int k, F element) const {
        R* packed = reinterpret_cast<R*>(b_) + k * parts * width;
        const auto set = [&](int n, T value) {
            packed[n] = real_part(value);
            if constexpr (is_complex_v<T>) packed[width + n] = value.im;
        };
        int j = 0;
        for (; j + width <= columns_; j += width, packed += parts * width * depth_) {
            for (int n = 0; n < width; ++n) set(n, element(j + n));
        }
        for (int n = 0; n < width && j < columns_; ++n) set(n, j + n < columns_ ? element(j + n) : T{});
    }

    /// column(j) is that of C, which has no rows before top + j. It becomes the product, or else loses it.
    template <class F>
    void run(F column, int top, bool replaces) const {
        for (int j = 0; j < columns_; j += width) {
            std::array<T*, width> targets{};
            const int count = least(width, columns_ - j);
            for (int n = 0; n < count; ++n) targets[n] = column(j + n);
            for (int i = most(top + j, 0) / height * height; i < rows_; i += height) {
                for (int n = 0; n < count && depth_ > pivot_block; ++n) {
                    __builtin_prefetch(targets[n] + i, 1);
                    __builtin_prefetch(targets[n] + i + height - 1, 1);
                }
                Patch<R> patch;  // NOLINT(*-member-init)
                multiply_packed(parts * depth_, reinterpret_cast<const R*>(a_ + i * parts * depth_),
                                reinterpret_cast<const R*>(b_ + j * depth_), patch);
                for (int n = 0; n < count; ++n) {
                    const auto sums = same_bits<std::array<T, height>>(patch[n]);
                    T* target = targets[n] + i;
                    const auto store = [&](int first, int end) {
                        for (int r = first; r < end; ++r) target[r] = replaces ? sums[r] : target[r] - sums[r];
                    };
                    // Bounds that the compiler knows make vectors.
                    const int first = top + j + n - i;
                    first <= 0 && i + height <= rows_ ? store(0, height)
                                                      : store(most(first, 0), least(height, rows_ - i));
                }
            }
        }
    }

private:
    using R = Real<T>;

    T* a_;
    T* b_;
    int rows_;
    int columns_;
    int depth_;
};

template <class T>
void multiply_tile(const Solo& team, const Tile<T>& tile) {
    const int depth = tile.step.end - tile.step.first;
    const HostProduct<T> product(team.shared<T>(), tile.rows, tile.columns, depth);
    for (int k = 0; k < depth; ++k) {
        const int pivot = tile.step.first + k;
        product.set_a(k, tile.a(pivot));
        product.set_b(
            k, [&, b = tile.b(pivot), weight = tile.weight(pivot)](int j) { return tile.weighted(b[j], weight); });
    }
    product.run([&](int j) { return tile.c(j); }, tile.top(0), tile.is_panel());
}

}  // namespace culvert::solver
