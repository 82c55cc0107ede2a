// Approximate minimum degree, by Eigen.
#include "solver/ordering/eigen_library.hpp"
#include "solver/ordering/ordering.hpp"

namespace culvert::solver {

Indices order_by_amd(const Pattern& graph) {
    const Index n = graph.rows;
    // Eigen counts its elbow room in the index type.
    narrow((int64_t{graph.entries()} + n) / 5 * 6 + 8 * (int64_t{n} + 1), "the workspace of the AMD ordering");

    // The lower triangle. Eigen takes a vertex with no diagonal entry for a dense one, so each gets one.
    Eigen::SparseMatrix<int8_t, Eigen::ColMajor, Index> lower(n, n);
    lower.resizeNonZeros(graph.entries() / 2 + n);
    Index* next = lower.innerIndexPtr();
    for (Index j = 0; j < n; ++j) {
        stop::heed_at(j);
        *next++ = j;
        next = std::copy(std::ranges::upper_bound(graph.row(j), j), graph.row(j).end(), next);
        lower.outerIndexPtr()[j + 1] = static_cast<Index>(next - lower.innerIndexPtr());
    }
    std::fill_n(lower.valuePtr(), lower.nonZeros(), 1);

    Eigen::AMDOrdering<Index>::PermutationType permutation;
    Eigen::AMDOrdering<Index>()(lower.selfadjointView<Eigen::Lower>(), permutation);
    return {permutation.indices().data(), permutation.indices().data() + n};
}

}  // namespace culvert::solver
