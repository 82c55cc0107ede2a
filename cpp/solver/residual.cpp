#include "solver/residual.hpp"

#include "blas/level2.hpp"
#include "compute/elementwise.hpp"
#include "solver/heavy_job.hpp"
#include "solver/residual_jobs.hpp"

namespace culvert::solver {
namespace {

// A vendor's product may add in order, so it gets a limited run of each row at a time.
constexpr int64_t band_columns = 8192;

void sparse_residual(Operation& op, const sparse::Csr& a, const View& b, const View& y, const View& r,
                     const View* sizes) {
    dispatch(a.type(), [&]<class T>() {
        run_over_rows(op, a,
                      SparseResidual<T>{a.as_rows<T>(), a.rows(), a.columns(), b.data<T>(), y.data<T>(), r.data<T>(),
                                        sizes != nullptr ? sizes->data<Real<T>>() : nullptr},
                      r.size() / a.rows());
    });
}

// sizes += |A| |y|.
void add_sizes(Operation& op, const View& a, const View& y, const View& sizes) {
    if (y.columns() <= 4) {
        const Block sums = op.allocate(sizes.type, sizes.shape, Layout::column_major);
        reduce(op, Reducer::sum, abs(a.expand(2)) * abs(y), sums.expand(1));
        return evaluate(op, Expression(sizes) + sums, sizes);
    }
    const Block negated = op.allocate(sizes.type, y.shape, Layout::column_major);
    evaluate(op, abs(y).then(Opcode::negate), negated);
    const int64_t height = band_elements / a.columns();
    for (int64_t first = 0; first < a.rows(); first += height) {
        const int64_t end = std::min(first + height, a.rows());
        const Block band = op.allocate(sizes.type, {end - first, a.columns()}, Layout::column_major);
        evaluate(op, abs(a.slice(0, first, end)), band);
        blas::subtract_product(op, band, negated, sizes.slice(0, first, end));
    }
}

}  // namespace

void residual(Operation& op, const ScaledMatrix& a, const View& b, const View& y, const View& r, const View* sizes) {
    const auto* dense = std::get_if<Block>(&a);
    if (dense == nullptr) return sparse_residual(op, std::get<sparse::Csr>(a), b, y, r, sizes);
    // On a GPU a small product takes less time than a launch, so one pass finds both sums.
    if (sizes != nullptr && !op.device().is_host() && !is_complex(b.type) && dense->size() * b.columns() <= 1 << 26) {
        const Block sums = op.allocate(Type::complex128, b.shape, Layout::column_major);
        const Expression terms = Expression(dense->expand(2)) * y;
        reduce(op, Reducer::sum, pair(terms, abs(terms)), sums.expand(1));
        return evaluate(op, std::array{Expression(b) - sums.part(false), abs(b) + sums.part(true)},
                        std::array{r, *sizes});
    }
    copy(op, b, r);
    if (sizes != nullptr) evaluate(op, abs(b), *sizes);
    for (int64_t first = 0; first < dense->columns(); first += band_columns) {
        const int64_t end = std::min(first + band_columns, dense->columns());
        blas::subtract_product(op, dense->slice(1, first, end), y.slice(0, first, end), r);
        if (sizes != nullptr) add_sizes(op, dense->slice(1, first, end), y.slice(0, first, end), *sizes);
    }
}

void subtract_exactly(Operation& op, const View& a, const View& y, const View& r) {
    dispatch(a.type, [&]<class T>() {
        const Grid<T> grid{a.data<T>(), a.strides[0], a.strides[1], a.conjugated};
        run_heavy_job(op, a.rows(), a.columns(), DenseResidual<T>{grid, a.columns(), y.data<T>(), r.data<T>()});
    });
}

void subtract_exactly(Operation& op, const sparse::Csr& a, const View& y, const View& r) {
    sparse_residual(op, a, r, y, r, nullptr);
}

}  // namespace culvert::solver
