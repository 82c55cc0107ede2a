#include "solver/spectrum/subspace.hpp"

#include <numeric>

#include "blas/gemm.hpp"
#include "primitives/primitives.hpp"
#include "solver/backend.hpp"
#include "solver/dense_checks.hpp"
#include "solver/operators/columns.hpp"

namespace culvert::solver::spectrum {
namespace {

// xᴴ y, which is Hermitian but for rounding, as a column-major matrix that is exactly so.
Block hermitian_product(Operation& op, const View& x, const View& y) {
    const Block product = op.allocate(x.type, {x.columns(), x.columns()});
    const Block made = op.allocate(x.type, product.shape, Layout::column_major);
    blas::gemm(op, x.adjoint(), y, product);
    evaluate(op, (Expression(product) + product.adjoint()) * 0.5, made);
    return made;
}

// Replaces it by its eigenvectors, and returns its values in rising order.
HostVector<double> diagonalise(Operation& op, const View& matrix) {
    const double largest = reduce_to_host(op, Reducer::maximum, abs(matrix), Type::float64);
    require(std::isfinite(largest), "a matrix, an operator or the preconditioner gives NaN or infinity");
    const Block values = op.allocate(Type::float64, {matrix.rows()});
    converge(op, "eigenvalues",
             [&](const View& failure) { op.backend<Routines>().heevd(matrix, values, true, failure); });
    return to_host<double>(op, values);
}

Block product_of(Operation& op, const View& a, const View& b) {
    const Block made = op.allocate(a.type, {a.rows(), b.columns()});
    blas::gemm(op, a, b, made);
    return made;
}

}  // namespace

Block image_of(Operation& op, const Map& map, const View& x) {
    const Block y = op.allocate(x.type, x.shape);
    x.is_packed() ? map(x, y) : map(clone(op, x), y);
    return y;
}

Subspace::Subspace(Operation& op, Type type, int64_t rows, int64_t room, Map map, Map mass, bool is_inverse)
    : op_(op), map_(std::move(map)), mass_(std::move(mass)), is_inverse_(is_inverse) {
    const Shape shape{rows, std::min(room, rows)};
    vectors_ = op.allocate(type, shape);
    images_ = op.allocate(type, shape);
    if (mass_) masses_ = op.allocate(type, shape);
}

// Stathopoulos and Wu's method, which drops the directions that the columns lack. The rough pass brings them near, and
// the other finishes.
Block Subspace::orthonormalise(const Block& columns, bool is_rough) const {
    const Type type = columns.type;
    const int64_t count = columns.columns();
    if (size_ > 0) {
        blas::gemm(op_, Coefficient::of(type, -1), vectors(0, size_),
                   product_of(op_, masses(0, size_).adjoint(), columns), Coefficient::of(type, 1), columns);
    }
    const Block gram = hermitian_product(op_, columns, mass_ ? image_of(op_, mass_, columns) : columns);
    const Block units = op_.allocate(Type::float64, {count});
    const Expression squares = abs(gram.diagonal());
    evaluate(op_, is_rough ? where(squares, Expression(1.0) / squares.then(Opcode::sqrt)) : 1.0, units);
    evaluate(op_, Expression(gram) * units * units.expand(1), gram);
    HostVector<double> values = diagonalise(op_, gram);
    if (mass_ && values.front() < -1e-5 * std::max(values.back(), 1.0))
        fail(CULVERT_NOT_POSITIVE_DEFINITE, "the mass matrix is not positive definite");
    const int64_t first =
        std::max<int64_t>(std::ranges::upper_bound(values, is_rough ? 1e-13 * values.back() : 0.1) - values.begin(),
                          is_rough ? 0 : count - (vectors_.columns() - size_));
    values.erase(values.begin(), values.begin() + first);
    if (values.empty()) return {};
    const View kept = gram.slice(1, first, count);
    evaluate(op_, Expression(kept) * units.expand(1) / Expression(to_device(op_, std::move(values))).then(Opcode::sqrt),
             kept);
    return product_of(op_, columns, kept);
}

void Subspace::store(const View& columns, int64_t first) const {
    const int64_t end = first + columns.columns();
    copy(op_, image_of(op_, map_, columns), images(first, end));
    if (mass_) copy(op_, image_of(op_, mass_, columns), masses(first, end));
}

int64_t Subspace::extend(const Block& columns) {
    if (columns.columns() == 0 || size_ == vectors_.columns()) return 0;
    Block found = orthonormalise(columns, true);
    if (found.owner) found = orthonormalise(found, false);
    if (!found.owner) return 0;
    copy(op_, found, vectors(size_, size_ + found.columns()));
    store(found, size_);
    size_ += found.columns();
    return found.columns();
}

void Subspace::refresh() { store(clone(op_, vectors(0, size_)), 0); }

std::vector<double> Subspace::rotate(const Arrange& arrange, int64_t count, int64_t moving) {
    const Block turn = hermitian_product(op_, is_inverse_ ? masses(0, size_) : vectors(0, size_), images(0, size_));
    const HostVector<double> rising = diagonalise(op_, turn);
    HostVector<int32_t> order(size_);
    std::iota(order.begin(), order.end(), 0);
    arrange(rising, order);
    std::vector<double> values;
    for (const int32_t i : order) values.push_back(rising[i]);
    const Block sorted = op_.allocate(turn.type, turn.shape, Layout::column_major);
    primitives::gather(op_, turn.transpose(), primitives::pointing_at(to_device(op_, std::move(order)), size_, size_),
                       sorted.transpose());

    // What the old vectors have outside the new ones is made orthonormal among the coefficients, where that is cheap.
    const int64_t directions = std::clamp<int64_t>(count - moving, 0, size_ - count);
    if (directions > 0) {
        const View rest = sorted.slice(1, count, size_);
        const Block parts = clone(op_, rest.slice(0, moving, moving + directions).adjoint(), Layout::column_major);
        const Block tau = op_.allocate(turn.type, {directions});
        op_.backend<Routines>().geqrf(parts, tau);
        op_.backend<Routines>().ungqr(parts, tau);
        copy(op_, product_of(op_, rest, parts), rest.slice(1, 0, directions));
    }
    const int64_t kept = count + directions;
    for (const Block* block : {&vectors_, &images_, &masses_}) {
        if (block->owner)
            copy(op_, product_of(op_, block->slice(1, 0, size_), sorted.slice(1, 0, kept)), block->slice(1, 0, kept));
    }
    size_ = kept;
    return values;
}

}  // namespace culvert::solver::spectrum
