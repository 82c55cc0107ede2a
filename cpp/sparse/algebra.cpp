#include "sparse/algebra.hpp"

#include "base/enumeration.hpp"
#include "blas/norm.hpp"
#include "blas/product.hpp"
#include "blas/triangular.hpp"
#include "compute/job.hpp"
#include "sparse/backend.hpp"
#include "sparse/derive.hpp"
#include "sparse/jobs.hpp"
#include "sparse/long_sums.hpp"

namespace culvert::sparse {
namespace {

bool is_usable(const View& x) { return x.rank() == 1 ? x.is_packed() : !x.conjugated && blas::Matrix::fits(x); }

// The shape of a product or a solution.
Shape result_shape(const Csr& a, Form form, const View& x, const char* name) {
    require(x.rank() == 1 || x.rank() == 2, name, " has shape ", x.shape, "; it must be a vector or a matrix");
    require_same_type(a.type(), "a", x.type, name);
    const Shape used = form.transposed ? Shape{a.columns(), a.rows()} : a.shape;
    require(x.shape[0] == used[1], form.transposed ? "the transpose of a is " : "a is ", used, " but ", name, " has ",
            x.shape[0], x.rank() == 1 ? " elements" : " rows", "; it needs one for each column");
    Shape shape = x.shape;
    shape[0] = used[0];
    return shape;
}

// What compressed rows and coordinates share.
void copy_entries(Operation& op, const Csr& a, const Result& row_part, Result& column_indices, Result& values) {
    a.read(op, "a");
    column_indices.declare(op, "column_indices", Type::int32, a.indices.shape, {&row_part});
    values.declare(op, "values", a.type(), a.values.shape, {&row_part, &column_indices});
    copy(op, a.indices, column_indices.in(op));
    copy(op, a.values, values.in(op));
}

void to_dense(Operation& op, const Csr& a, const View& dense) {
    if (a.entries() == 0) return clear(op, dense);
    if (dense.is_packed()) return op.backend<Routines>().to_dense(a, dense);
    const Block packed = op.allocate(dense.type, dense.shape);
    op.backend<Routines>().to_dense(a, packed);
    copy(op, packed, dense);
}

void substitute(Operation& op, const Csr& a, blas::Part part, const View& b, const View& x) {
    const auto substitution = op.backend<Routines>().analyse(op, a, part);
    const Block sides = clone(op, as_columns(b), Layout::column_major);
    const View solutions = as_columns(x);
    with_output(op, solutions, solutions.is_packed(Layout::column_major), Contents::ignored, [&](const View& target) {
        for (int64_t j = 0; j < sides.columns(); ++j)
            op.backend<Routines>().substitute(*substitution, sides.index(1, j), target.index(1, j));
    });
}

}  // namespace

Form to_form(culvert_form value) {
    require(enumerations::form.has(value), "form is ", value, ", which names no form");
    return {value == CULVERT_FORM_TRANSPOSED || value == CULVERT_FORM_ADJOINT,
            value == CULVERT_FORM_CONJUGATED || value == CULVERT_FORM_ADJOINT};
}

void multiply(Stream& stream, const Scalar& alpha, const Csr& a, Form form, const Block& x, const Scalar& beta,
              Result y) {
    Operation op(stream);
    a.read(op, "a");
    y.declare(op, "y", a.type(), result_shape(a, form, op.read(x, "x"), "x"));
    const Coefficient scale = op.read(alpha, a.type(), "alpha");
    const Coefficient keep = op.read(beta, a.type(), "beta");
    multiply(op, scale, a, form, x, keep, y.in(op));
}

void multiply(Operation& op, const Coefficient& alpha, const Csr& a, Form form, const View& x, const Coefficient& beta,
              const View& y) {
    if (y.size() == 0) return;
    if (y.rank() == 2 && y.columns() == 1) return multiply(op, alpha, a, form, x.index(1, 0), beta, y.index(1, 0));
    const bool conjugated = form.conjugated && is_complex(a.type());
    if (conjugated && !form.transposed) return multiply(op, alpha, in_form(op, a, form), {}, x, beta, y);
    const bool is_direct =
        is_usable(y) && !y.overlaps(x) && (form.transposed || op.backend<Routines>().can_write(a, y));
    blas::accumulate(op, alpha, beta, y, is_direct, a.entries() == 0,
                     [&](const auto& scale, const auto& keep, const View& target) {
                         const PackedInput input(op, x, is_usable(x));
                         form.transposed ? multiply_by_columns(op, scale, a, conjugated, *input, keep, target)
                                         : multiply_by_rows(op, scale, a, *input, keep, target);
                     });
}

void multiply(Operation& op, const Csr& a, const View& x, const View& y) {
    multiply(op, Coefficient::of(a.type(), 1), a, {}, x, {}, y);
}

void subtract_product(Operation& op, const Csr& a, const View& b, const View& c) {
    multiply(op, Coefficient::of(a.type(), -1), a, {}, b, Coefficient::of(a.type(), 1), c);
}

void solve_triangular(Stream& stream, blas::Part part, const Csr& a, Form form, const Block& b, Result x) {
    Operation op(stream);
    op.require_live("a sparse triangular solve");
    a.read(op, "a");
    require_square(a.shape, "a");
    x.declare(op, "x", a.type(), result_shape(a, form, op.read(b, "b"), "b"));
    if (part.diagonal == blas::Diagonal::stored) {
        const Block pivots = op.allocate(a.type(), {a.rows()});
        diagonal(op, a, pivots);
        blas::require_no_zero(op, pivots);
    }
    if (a.entries() == 0 || b.size() == 0) return copy(op, b, x.in(op));
    if (form.transposed) part.triangle = opposite(part.triangle);
    const Csr used = in_form(op, a, form);
    if (used.longest_row <= op.backend<Routines>().reach().solve) return substitute(op, used, part, b, x.in(op));
    const ShortRows system = with_short_rows(op, used, part, op.backend<Routines>().reach().solve);
    const Block unknowns = op.allocate(a.type(), {system.lower.rows(), as_columns(b).columns()});
    multiply(op, Coefficient::of(a.type(), 1), system.selection, {.transposed = true}, as_columns(b), {}, unknowns);
    substitute(op, system.lower, {blas::Triangle::lower, blas::Diagonal::stored}, unknowns, unknowns);
    multiply(op, system.selection, unknowns, as_columns(x.in(op)));
}

void diagonal(Stream& stream, const Csr& a, Result diagonal) {
    Operation op(stream);
    a.read(op, "a");
    diagonal.declare(op, "diagonal", a.type(), {std::min(a.rows(), a.columns())});
    sparse::diagonal(op, a, diagonal.in(op));
}

void diagonal(Operation& op, const Csr& a, const View& diagonal) {
    dispatch(a.type(),
             [&]<class T>() { run_job(op, diagonal.size(), TakeDiagonal<T>{a.as_rows<T>(), strided<T>(diagonal)}); });
}

void to_csr(Stream& stream, const Csr& a, Result offsets, Result column_indices, Result values) {
    Operation op(stream);
    offsets.declare(op, "offsets", Type::int32, a.offsets.shape);
    copy_entries(op, a, offsets, column_indices, values);
    copy(op, a.offsets, offsets.in(op));
}

void to_coo(Stream& stream, const Csr& a, Result row_indices, Result column_indices, Result values) {
    Operation op(stream);
    row_indices.declare(op, "row_indices", Type::int32, a.indices.shape);
    copy_entries(op, a, row_indices, column_indices, values);
    run_job(op, a.entries(),
            FindRows{a.offsets.data<Index>(), static_cast<Index>(a.rows()), strided<Index>(row_indices.in(op))});
}

culvert_scalar norm(Stream& stream, const Csr& a, culvert_norm kind, const blas::Destination& result) {
    Operation op(stream);
    blas::require_norm(kind);
    a.read(op, "a");
    return blas::deliver(op, real_type(a.type()), result, [&](const View& target) { norm(op, a, kind, target); });
}

void norm(Operation& op, const Csr& a, culvert_norm kind, const View& result) {
    if (a.entries() == 0 || kind == CULVERT_NORM_FROBENIUS || kind == CULVERT_NORM_MAX) {
        return blas::norm(op, a.values, kind, result);
    }
    // The sums of magnitudes are the product of the magnitudes with ones.
    const Type real = result.type;
    const bool by_column = kind == CULVERT_NORM_ONE;
    const Csr magnitudes = a.with_values(op.allocate(real, a.values.shape));
    const Block ones = op.allocate(real, {by_column ? a.rows() : a.columns()});
    const Block sums = op.allocate(real, {by_column ? a.columns() : a.rows()});
    evaluate(op, abs(a.values), magnitudes.values);
    fill(op, Coefficient::of(real, 1), ones);
    multiply(op, Coefficient::of(real, 1), magnitudes, {.transposed = by_column}, ones, {}, sums);
    reduce(op, Reducer::maximum, sums, result);
}

void require_affordable_dense(const Budget& budget, int64_t rows, int64_t columns, Type type) {
    budget.require(static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(size_of(type)),
                   "a dense ", rows, "×", columns, " matrix");
}

Block to_dense(Stream& stream, const Csr& a) {
    Operation op(stream);
    a.read(op, "a");
    require_affordable_dense(op.budget(), a.rows(), a.columns(), a.type());
    Block dense = op.allocate(a.type(), a.shape);
    to_dense(op, a, dense);
    return dense;
}

void to_dense(Stream& stream, const Csr& a, const Block& dense) {
    Operation op(stream);
    a.read(op, "a");
    require_same_type(a.type(), "a", dense.type, "dense");
    require_shape(dense, "dense", a.shape);
    to_dense(op, a, op.write(dense, "dense"));
}

}  // namespace culvert::sparse
