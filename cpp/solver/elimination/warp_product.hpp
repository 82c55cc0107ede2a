// A tile's product on a GPU, by four warps that each have a quarter of it.
#pragma once

#include "compute/unroll.hpp"
#include "solver/elimination/steps.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
namespace culvert::solver {

inline constexpr int warp_tile = 64;

template <class T>
struct ProductMemory {
    static constexpr int depth = sizeof(T) == 16 ? 8 : 16;

    // The padding spreads four values of k over the banks.
    T a[depth][warp_tile + 4];
    T b[depth][warp_tile + 4];
    T weights[pivot_run];
};

#ifdef __CUDACC_RTC__
/// A lane's share of its warp's 32×32 sums, laid out as the matrix units have them.
template <class T>
struct LaneSums {
    explicit LaneSums(int member) : first{member / 32 % 2 * 32 + member % 32 / 4, member / 64 * 32 + member % 4 * 2} {}

    [[nodiscard]] int row(int r) const { return first.row + 8 * r; }
    [[nodiscard]] int column(int c) const { return first.column + c / 2 * 8 + c % 2; }

    // For four values of k.
    void add(const T (*a)[warp_tile + 4], const T (*b)[warp_tile + 4]) {
        if constexpr (__CUDA_ARCH__ >= 900 && is_same<Real<T>, double>) {
            const int k = first.column % 8 / 2;
            const int j = first.column / 32 * 32 + first.row % 8;
            const T left[4]{a[k][row(0)], a[k][row(1)], a[k][row(2)], a[k][row(3)]};
            CULVERT_UNROLL
            for (int c = 0; c < 8; c += 2) {
                const T right = b[k][j + 4 * c];
                add_by_unit(sums[0][c], sums[0][c + 1], sums[1][c], sums[1][c + 1], left[0], left[1], right);
                add_by_unit(sums[2][c], sums[2][c + 1], sums[3][c], sums[3][c + 1], left[2], left[3], right);
            }
        } else {
            CULVERT_UNROLL
            for (int k = 0; k < 4; ++k) {
                CULVERT_UNROLL
                for (int e = 0; e < 32; ++e) add_product(sums[e % 4][e / 4], a[k][row(e % 4)], b[k][column(e / 4)]);
            }
        }
    }

    static void add_product(T& sum, T a, T b) {
        if constexpr (is_complex_v<T>) {
            sum = {fma(a.re, b.re, fma(-a.im, b.im, sum.re)), fma(a.re, b.im, fma(a.im, b.re, sum.im))};
        } else {
            sum += a * b;
        }
    }

    template <class U>
    static void add_by_unit(U& c0, U& c1, U& c2, U& c3, U a0, U a1, U b) {
        if constexpr (is_complex_v<U>) {
            add_by_unit(c0.re, c1.re, c2.re, c3.re, a0.re, a1.re, b.re);
            add_by_unit(c0.im, c1.im, c2.im, c3.im, a0.re, a1.re, b.im);
            add_by_unit(c0.re, c1.re, c2.re, c3.re, a0.im, a1.im, -b.im);
            add_by_unit(c0.im, c1.im, c2.im, c3.im, a0.im, a1.im, b.re);
        } else {
            asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                         : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
                         : "d"(a0), "d"(a1), "d"(b));
        }
    }

    Cell first;
    T sums[4][8]{};
};

// Several columns are read before any is written, so that their loads overlap.
template <class T>
void store_sums(const Tile<T>& tile, const LaneSums<T>& own) {
    constexpr int batch = sizeof(T) == 16 ? 2 : 4;
    const auto is_inside = [&](int r, int c) {
        return own.row(r) < tile.rows && own.column(c) < tile.columns && own.row(r) >= tile.top(own.column(c));
    };
    CULVERT_UNROLL
    for (int first = 0; first < 8; first += batch) {
        T* columns[batch];
        T old[4][batch];
        CULVERT_UNROLL
        for (int c = 0; c < batch; ++c) {
            columns[c] = tile.c(own.column(first + c));
            CULVERT_UNROLL
            for (int r = 0; r < 4; ++r)
                old[r][c] = is_inside(r, first + c) && !tile.is_panel() ? columns[c][own.row(r)] : T{};
        }
        CULVERT_UNROLL
        for (int e = 0; e < 4 * batch; ++e) {
            const T sum = own.sums[e % 4][first + e / 4];
            if (is_inside(e % 4, first + e / 4))
                columns[e / 4][own.row(e % 4)] = tile.is_panel() ? sum : old[e % 4][e / 4] - sum;
        }
    }
}

template <class T, class Team>
void multiply_tile(const Team& team, const Tile<T>& tile) {
    constexpr int depth = ProductMemory<T>::depth;
    ProductMemory<T>& s = *team.template shared<ProductMemory<T>>();
    const int end = tile.step.end;

    // The next values wait in registers while the last are multiplied. A run of them lies in one block of pivots.
    const int line = team.member % warp_tile;
    const int odd = team.member / warp_tile;
    T a[depth / 2];
    T b[depth / 2];
    const auto fetch = [&](int k) {
        const int stride = 2 * (tile.front.size - k / pivot_block * pivot_block);
        const T* left = tile.a(k + odd) + line;
        const T* right = tile.b(k + odd) + line;
        CULVERT_UNROLL
        for (int n = 0; n < depth / 2; ++n) {
            const bool exists = k + odd + 2 * n < end;
            a[n] = exists && line < tile.rows ? left[n * stride] : T{};
            b[n] = exists && line < tile.columns ? right[n * stride] : T{};
        }
    };
    fetch(tile.step.first);
    for (int k = team.member; k < pieces_of(end - tile.step.first, depth) * depth; k += team.members)
        s.weights[k] = tile.step.first + k < end ? tile.weight(tile.step.first + k) : T{};

    LaneSums<T> own(team.member);
    const Cell corner{own.first.row / 32 * 32, own.first.column / 32 * 32};
    const bool works =
        corner.row < tile.rows && corner.column < tile.columns && corner.row + 32 > tile.top(corner.column);
    for (int k = tile.step.first; k < end; k += depth) {
        team.sync();
        CULVERT_UNROLL
        for (int n = 0; n < depth / 2; ++n) {
            s.a[odd + 2 * n][line] = a[n];
            s.b[odd + 2 * n][line] = tile.weighted(b[n], s.weights[k - tile.step.first + odd + 2 * n]);
        }
        team.sync();
        if (k + depth < end) fetch(k + depth);
        CULVERT_UNROLL
        for (int n = 0; n < depth; n += 4) {
            if (works) own.add(s.a + n, s.b + n);
        }
    }
    if (works) store_sums(tile, own);
}
#endif

}  // namespace culvert::solver
// NOLINTEND(modernize-avoid-c-arrays)
