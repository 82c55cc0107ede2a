// Eigen's supernodal LU. This file is slow to compile, so it holds nothing else.
#include "solver/direct/sparse_lu.hpp"

#include <charconv>
#include <complex>

#include "array/transfer.hpp"
#include "solver/eigen_library.hpp"
#include "solver/ordering/ordering.hpp"

namespace culvert::solver {
namespace {

constexpr FrontTuning eigen_speed{0, 0, 1e9, 0};

// A diagonal pivot is kept if it is at least this share of its column's largest entry.
constexpr double diagonal_preference = 0.01;

// Where nearly every entry has a mirror image and the diagonal can serve as pivots, the factors fill as those of
// A + Aᵀ do. Otherwise any pivots stay within the fill of AᵀA.
template <class T>
bool suits_diagonal_pivots(const sparse::HostCsr<T>& a) {
    int64_t mirrored = 0;
    int64_t good_pivots = 0;
    for (Index i = 0; i < a.rows; ++i) {
        for (const Index j : a.row(i)) mirrored += a.find(j, i) >= 0 ? 1 : 0;
        const Index diagonal = a.find(i, i);
        good_pivots += diagonal >= 0 && magnitude(a.values[diagonal]) >= 2 * diagonal_preference ? 1 : 0;
    }
    return mirrored >= a.entries() * int64_t{7} / 10 && good_pivots >= a.rows * int64_t{9} / 10;
}

// The matrix arrives ordered. Eigen's NaturalOrdering gives an empty permutation, to which it cannot add its postorder.
struct AsGiven {
    template <class Matrix, class Permutation>
    void operator()(const Matrix& matrix, Permutation& permutation) const {
        permutation.setIdentity(matrix.cols());
    }
};

template <class T>
class SparseLu final : public Factors {
public:
    SparseLu(const sparse::HostCsr<T>& a, Indices order, bool diagonal_pivots) : order_(std::move(order)) {
        lu_.isSymmetric(diagonal_pivots);
        lu_.setPivotThreshold(static_cast<Real<T>>(diagonal_pivots ? diagonal_preference : 1));
        lu_.compute(permuted(a));
        if (!lu_.lastErrorMessage().empty()) report_failure();
        entries = lu_.nnzL() + lu_.nnzU();
        on_host = true;
    }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        HostVector<T> values = to_host<T>(op, b.transpose());
        const auto for_each_element = [&](auto visit) {
            for (int64_t side = 0; side < b.columns(); ++side) {
                for (int64_t i = 0; i < b.rows(); ++i) visit(i, side, values[order_[i] + side * b.rows()]);
            }
        };
        Dense sides(b.rows(), b.columns());
        for_each_element([&](int64_t i, int64_t side, T value) { sides(i, side) = to_eigen(value); });
        const Dense solutions = adjoint ? Dense(lu_.adjoint().solve(sides)) : Dense(lu_.solve(sides));
        for_each_element([&](int64_t i, int64_t side, T& value) { value = same_bits<T>(solutions(i, side)); });
        upload(op, {values.data(), x.bytes()}, x.transpose());
    }

private:
    using Number = std::conditional_t<is_complex_v<T>, std::complex<Real<T>>, T>;
    using Sparse = Eigen::SparseMatrix<Number, Eigen::ColMajor, Index>;
    using Dense = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic>;

    static Number to_eigen(T value) { return std::bit_cast<Number>(value); }

    [[nodiscard]] Sparse permuted(const sparse::HostCsr<T>& a) const {
        const Indices positions = sparse::invert(order_);
        Sparse result(a.rows, a.rows);
        result.resizeNonZeros(a.entries());
        Indices next(a.offsets.size(), 0);
        for (const Index j : a.indices) ++next[positions[j] + 1];
        sparse::accumulate_offsets(next);
        std::ranges::copy(next, result.outerIndexPtr());
        for (Index i = 0; i < a.rows; ++i) {
            for (Index e = a.offsets[order_[i]]; e < a.offsets[order_[i] + 1]; ++e) {
                const Index place = next[positions[a.indices[e]]]++;
                result.innerIndexPtr()[place] = i;
                result.valuePtr()[place] = to_eigen(a.values[e]);
            }
        }
        return result;
    }

    // Eigen gives the failing column, counted from 1, only as the last word of its message.
    [[noreturn]] void report_failure() const {
        const std::string message = lu_.lastErrorMessage();
        if (message.find("SINGULAR") == std::string::npos)
            fail(CULVERT_OUT_OF_MEMORY, "the host has no memory for the LU factors");
        Index column = 0;
        std::from_chars(message.data() + message.rfind(' ') + 1, message.data() + message.size(), column);
        const std::span positions(lu_.colsPermutation().indices().data(), order_.size());
        const auto found = std::ranges::find(positions, column - 1);
        if (found == positions.end()) fail(CULVERT_SINGULAR, "the matrix is singular: a pivot is zero");
        fail_pivot(CULVERT_METHOD_LU, order_[found - positions.begin()]);
    }

    Indices order_;
    // adjoint() changes nothing, but is not declared const.
    mutable Eigen::SparseLU<Sparse, AsGiven> lu_;
};

Analysis::ForLu order_for_lu(const Pattern& matrix, bool diagonal_pivots, Type type, int32_t ordering,
                             const Budget& budget) {
    const Pattern graph = diagonal_pivots ? symmetric_graph(matrix) : column_graph(matrix, budget);
    const auto bytes_per_pair = static_cast<double>(2 * (size_of(type) + sizeof(Index)));
    Ordered ordered = choose_order(graph, ordering, {eigen_speed, static_cast<double>(budget.bytes) / bytes_per_pair},
                                   [&](const Indices& order) { return EliminationTree(graph, order); });
    const auto predicted = static_cast<int64_t>(ordered.tree.entries);
    budget.require(ordered.tree.entries * bytes_per_pair, "the LU factors, with about ", 2 * predicted,
                   " entries in this ordering,");
    narrow(predicted, "the predicted number of entries in each LU factor");
    return {std::move(ordered.tree.order), ordered.ordering, diagonal_pivots};
}

}  // namespace

template <class T>
std::unique_ptr<Factors> factor_sparse_lu(const sparse::HostCsr<T>& matrix, Analysis& analysis, const Budget& budget) {
    // An order that counts on diagonal pivots bounds the fill only while the diagonal can serve.
    const bool diagonal_pivots = (!analysis.lu || analysis.lu->diagonal_pivots) && suits_diagonal_pivots(matrix);
    if (!analysis.lu || analysis.lu->diagonal_pivots != diagonal_pivots) {
        analysis.lu = order_for_lu(matrix, diagonal_pivots, type_of<T>(), analysis.wanted_ordering, budget);
        ++analysis.count;
    }
    auto factors = std::make_unique<SparseLu<T>>(matrix, analysis.lu->order, diagonal_pivots);
    factors->ordering = analysis.lu->ordering;
    return factors;
}

template std::unique_ptr<Factors> factor_sparse_lu(const sparse::HostCsr<float>&, Analysis&, const Budget&);
template std::unique_ptr<Factors> factor_sparse_lu(const sparse::HostCsr<double>&, Analysis&, const Budget&);
template std::unique_ptr<Factors> factor_sparse_lu(const sparse::HostCsr<Complex<float>>&, Analysis&, const Budget&);
template std::unique_ptr<Factors> factor_sparse_lu(const sparse::HostCsr<Complex<double>>&, Analysis&, const Budget&);

}  // namespace culvert::solver
