#include "sparse/long_sums.hpp"

#include <numeric>

#include "compute/job.hpp"

namespace culvert::sparse {
namespace {

// Calls work(x, y) with as many columns at a time as keep a temporary of some height near the size of y.
template <class F>
void in_columns(const View& x, const View& y, int64_t height, F work) {
    if (y.rank() == 1) return work(x, y);
    const int64_t width = std::max<int64_t>(std::max(2 * y.size(), int64_t{1} << 24) / height, 1);
    for (int64_t first = 0; first < y.columns(); first += width) {
        const int64_t end = std::min(first + width, y.columns());
        work(x.slice(1, first, end), y.slice(1, first, end));
    }
}

// The rows of a lower triangular matrix, as they are made.
template <class T>
class LowerRows {
public:
    using Terms = std::vector<std::pair<Index, T>>;

    // Adds the equation Σ terms + diagonal x = b, and returns the number of its unknown.
    Index add(std::span<const std::pair<Index, T>> terms, T diagonal) {
        const Index row = narrow(std::ssize(offsets_) - 1, "the number of rows");
        for (const auto& [column, value] : terms) {
            indices_.push_back(column);
            values_.push_back(value);
        }
        indices_.push_back(row);
        values_.push_back(diagonal);
        offsets_.push_back(narrow(std::ssize(indices_), "the number of entries"));
        return row;
    }

    // Gives each piece an unknown that is minus its sum, and returns the terms that stand for the given ones.
    Terms shorten(const Terms& terms, size_t longest) {
        Terms pieces;
        for (size_t first = 0; first < terms.size(); first += longest) {
            const auto piece = std::span(terms).subspan(first, std::min(longest, terms.size() - first));
            pieces.emplace_back(add(piece, convert<T>(1)), convert<T>(-1));
        }
        return pieces;
    }

    Csr to_device(Operation& op) && {
        const auto size = static_cast<Index>(offsets_.size() - 1);
        return sparse::to_device(
            op, HostCsr<T>{{size, size, std::move(offsets_), std::move(indices_)}, std::move(values_)});
    }

private:
    Indices offsets_ = Indices(1, 0);
    Indices indices_;
    HostVector<T> values_;
};

template <class T>
ShortRows shortened(Operation& op, const HostCsr<T>& a, blas::Part part, size_t longest) {
    const bool lower = part.triangle == blas::Triangle::lower;
    const Index n = a.rows;
    HostCsr<T> selection{{n, 0, Indices(static_cast<size_t>(n) + 1), Indices(n)}, HostVector<T>(n, convert<T>(1))};
    std::iota(selection.offsets.begin(), selection.offsets.end(), int64_t{0});
    LowerRows<T> rows;
    typename LowerRows<T>::Terms terms;
    // An upper triangle is a lower one when it is read from its end.
    for (Index step = 0; step < n; ++step) {
        const Index i = lower ? step : n - 1 - step;
        T diagonal = convert<T>(1);
        terms.clear();
        for (Index e = a.offsets[i]; e < a.offsets[i + 1]; ++e) {
            const Index j = a.indices[e];
            if (lower ? j < i : j > i) terms.emplace_back(selection.indices[j], a.values[e]);
            if (j == i && part.diagonal == blas::Diagonal::stored) diagonal = a.values[e];
        }
        if (!lower) std::ranges::reverse(terms);
        while (terms.size() > longest) terms = rows.shorten(terms, longest);
        selection.indices[i] = rows.add(terms, diagonal);
        selection.columns = selection.indices[i] + 1;
    }
    return {std::move(rows).to_device(op), to_device(op, std::move(selection))};
}

}  // namespace

void multiply_by_rows(Operation& op, const Coefficient& alpha, const Csr& a, const View& x, const Coefficient& beta,
                      const View& y) {
    Routines& routines = op.backend<Routines>();
    const Index reach = y.rank() == 1 ? routines.reach().vector : routines.reach().matrix;
    if (a.longest_row <= reach) return routines.multiply(alpha, a, x, beta, y);

    const Pieces pieces{a.offsets.data<Index>(), static_cast<Index>(a.rows()),
                        static_cast<int>(std::bit_width(static_cast<uint32_t>(reach))) - 1};
    const int64_t count = narrow(a.rows() + (a.entries() >> pieces.power), "the number of rows, with long ones cut");
    const Csr cut{{count, a.columns()}, op.allocate(Type::int32, {count + 1}), a.indices, a.values, reach};
    run_job(op, count + 1, CutRows{pieces, cut.offsets.data<Index>()});
    in_columns(x, y, count, [&](const View& factor, const View& target) {
        Shape shape = target.shape;
        shape[0] = count;
        const bool by_columns = target.rank() == 2 && blas::Matrix::is_column_major(factor);
        const Block products = op.allocate(a.type(), shape, by_columns ? Layout::column_major : Layout::row_major);
        routines.multiply(Coefficient::of(a.type(), 1), cut, factor, {}, products);
        dispatch(a.type(), [&]<class T>() {
            run_job(op, target.size(),
                    JoinPieces<T>{pieces, dense<T>(products), alpha.element.as<T>(), beta.element.as<T>(),
                                  dense<T>(target)});
        });
    });
}

void multiply_by_columns(Operation& op, const Coefficient& alpha, const Csr& a, bool conjugated, const View& x,
                         const Coefficient& beta, const View& y) {
    dispatch(a.type(), [&]<class T>() {
        const Block sums = op.allocate(Type::uint8, {y.size() * int64_t{sizeof(blas::Sum<T>)}});
        clear(op, sums);
        op.backend<Routines>().add_transposed(a, conjugated, x, sums);
        run_job(op, y.size(),
                StoreSums<T>{sums.data<blas::Sum<T>>(), alpha.element.as<T>(), beta.element.as<T>(), dense<T>(y)});
    });
}

ShortRows with_short_rows(Operation& op, const Csr& a, blas::Part part, Index longest) {
    return dispatch(a.type(), [&]<class T>() { return shortened(op, to_host<T>(op, a), part, longest); });
}

}  // namespace culvert::sparse
