// A product of matrices, in tiles for Culvert's own workers. OpenBLAS's threads would spin while they wait for each
// other, which ruins them when other callers or programs want the same cores, and nothing could stop them.
#pragma once

#include "backends/cpu/strips.hpp"
#include "blas/backend.hpp"
#include "threads/parallel.hpp"
#include "threads/stop.hpp"

namespace culvert::cpu {

struct Tiling {
    /// It depends only on the sizes and the threads, and so do the last bits of the product.
    static Tiling of(Type type, int64_t rows, int64_t columns, int64_t inner, int threads) {
        const double work = work_of(type, rows, columns, inner);
        const bool by_team = is_for_team(work, threads);
        const int64_t sharers = by_team ? 1 : sharers_of(work, threads);
        const int64_t largest = by_team ? int64_t{1} << 25 : int64_t{3} << 20;
        const int64_t count = sharers * divide_up(rows * columns, sharers * largest);

        // Each tile packs its own rows and columns, so the squarest is the cheapest.
        Tiling best{rows, columns, inner, by_team};
        for (int64_t down = 1; down <= count; ++down) {
            if (count % down != 0) continue;
            const int64_t height = std::min(rows, 16 * divide_up(rows, 16 * down));
            const int64_t width = std::min(columns, 8 * divide_up(columns, 8 * (count / down)));
            if (height * width + 32 * (height + width) < best.rows * best.columns + 32 * (best.rows + best.columns))
                best = {height, width, inner, by_team};
        }
        // A piece is deep enough for OpenBLAS's own panels.
        const double most_work = (by_team ? most_blas_callers : 1) * longest_piece;
        const auto deepest = static_cast<int64_t>(most_work / work_of(type, best.rows, best.columns, 1));
        if (deepest < inner) best.inner = std::min(inner, std::max<int64_t>(deepest / 384, 1) * 384);
        return best;
    }

    int64_t rows;
    int64_t columns;
    int64_t inner;
    bool by_team;
};

/// `c` is column-major.
template <class T>
void multiply_matrices(T alpha, const View& a, const View& b, T beta, const View& c, int threads) {
    const blas::Matrix left(a);
    const blas::Matrix right(b);
    const auto leading = blas::Matrix(c).leading;
    const auto at = [](const View& x, int64_t i, int64_t j) {
        return x.data<T>() + i * x.strides[0] + j * x.strides[1];
    };
    const auto run = [&](const Tiling& size, int64_t i, int64_t j, int64_t k) {
        fortran<T, "gemm">(left.transpose, right.transpose, std::min(size.rows, c.rows() - i),
                           std::min(size.columns, c.columns() - j), std::min(size.inner, a.columns() - k), alpha,
                           at(a, i, k), left.leading, at(b, k, j), right.leading, k == 0 ? beta : convert<T>(1),
                           at(c, i, j), leading);
    };
    // OpenBLAS keeps one this small on the calling thread.
    if (work_of(c.type, c.rows(), c.columns(), a.columns()) <= (is_complex_v<T> ? 0x1p17 : 0x1p18))
        return run({c.rows(), c.columns(), a.columns(), false}, 0, 0, 0);

    const Tiling size = Tiling::of(c.type, c.rows(), c.columns(), a.columns(), threads);
    const int64_t down = divide_up(c.rows(), size.rows);
    const int64_t tiles = down * divide_up(c.columns(), size.columns);
    parallel_ranges(tiles, size.by_team || threads == 1 ? tiles : 1, [&](int64_t first, int64_t end) {
        for (int64_t tile = first; tile < end; ++tile) {
            for (int64_t k = 0; k < a.columns(); k += size.inner) {
                if (k > 0 || tile > first) stop::heed();
                const Threading threading(size.by_team ? VendorTurn::Kind::team : VendorTurn::Kind::piece);
                run(size, tile % down * size.rows, tile / down * size.columns, k);
            }
        }
    });
}

}  // namespace culvert::cpu
