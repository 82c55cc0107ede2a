// Work on a matrix whose columns, or rows, do not depend on each other, in strips for Culvert's own workers.
#pragma once

#include "backends/cpu/openblas.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu {

/// Whether some work is better left to OpenBLAS's own threads, because it has no room for so many callers.
inline bool is_for_team(double work, int threads = blas_threads()) {
    return threads > most_blas_callers && work > 0x1p32;
}

/// The real multiplications of some tens of milliseconds on one core. Work can be stopped after each such piece.
inline constexpr double longest_piece = 0x1p29;

/// How many threads some work can keep busy.
inline int64_t sharers_of(double work, int threads) {
    return static_cast<int64_t>(std::clamp<double>(work / 0x1p20, 1, std::min(threads, most_blas_callers)));
}

/// It gives each thread one strip, or more if that would take long. Each strip packs what they all share, so none is
/// very narrow.
inline int64_t strip_width(int64_t lines, double work_each) {
    const double work = static_cast<double>(lines) * work_each;
    const int64_t sharers = sharers_of(work, blas_threads());
    const auto rounds = static_cast<int64_t>(work / (static_cast<double>(sharers) * longest_piece)) + 1;
    return 16 * std::max<int64_t>(divide_up(lines, 16 * sharers * rounds), 1);
}

/// Calls visit(first, count) for each strip, in which OpenBLAS stays on the calling thread.
template <class F>
void in_strips(int64_t lines, double work_each, F visit) {
    if (is_for_team(static_cast<double>(lines) * work_each)) {
        const Threading threading(VendorTurn::Kind::team);
        return visit(int64_t{0}, lines);
    }
    parallel_ranges(lines, strip_width(lines, work_each), [&](int64_t begin, int64_t end) {
        const Threading threading(VendorTurn::Kind::piece);
        visit(begin, end - begin);
    });
}

}  // namespace culvert::cpu
