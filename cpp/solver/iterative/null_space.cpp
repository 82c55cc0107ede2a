// The null space of a singular system.
#include "blas/gemm.hpp"
#include "compute/elementwise.hpp"
#include "solver/iterative/system.hpp"
#include "solver/operators/columns.hpp"
#include "solver/preconditioners/forms.hpp"

namespace culvert::solver {

Block null_basis(Operation& op, const Operator& a, const View& given) {
    const View columns = as_columns(given);
    require(columns.rank() == 2 && columns.rows() == a.rows() && columns.columns() > 0, "the null space has shape ",
            given.shape, "; it must be a vector of ", a.rows(), " elements, or have such columns");
    require_same_type(a.type, "a", given.type, "the null space");
    const Block basis = converted(op, columns, double_of(a.type));
    for (int64_t j = 0; j < basis.columns(); ++j) {
        const View column = basis.slice(1, j, j + 1);
        const double largest = reduce_to_host(op, Reducer::maximum, abs(column), Type::float64);
        require(std::isfinite(largest), "the null space has NaN or infinity");
        evaluate(op, Expression(column) / std::max(largest, DBL_MIN), column);
        const double whole = column_lengths(op, column)[0];
        for (int turn = 0; turn < 2 && j > 0; ++turn) project_out(op, basis.slice(1, 0, j), column);
        const double length = column_lengths(op, column)[0];
        require(length > 1024 * epsilon(a.type) * whole, "column ", j,
                " of the null space is zero, or is a combination of the earlier ones");
        evaluate(op, Expression(column) / length, column);
    }

    // Each is measured against what the matrix makes of noise.
    const auto image_lengths = [&](const View& x) {
        const Block image = op.allocate(a.type, x.shape);
        a.apply(op, x, image);
        return column_lengths(op, image);
    };
    const Block made = converted(op, basis, a.type);
    const double usual =
        image_lengths(noise_like(op, a.type, {a.rows(), 1}, 0))[0] / std::sqrt(static_cast<double>(a.rows()));
    const HostVector<double> lengths = image_lengths(made);
    for (size_t j = 0; j < lengths.size(); ++j) {
        require(lengths[j] <= std::sqrt(epsilon(a.type)) * usual || made.columns() == a.rows(),
                "a does not take column ", j, " of the null space to zero, but to ", lengths[j] / usual,
                " of what it makes of a random vector");
    }
    return made;
}

void require_consistent(Operation& op, const View& basis, const View& b, std::span<const double> largest,
                        double tolerance) {
    const Block scaled = op.allocate(double_of(b.type), b.shape);
    const Block parts = op.allocate(scaled.type, {basis.columns(), b.columns()});
    evaluate(op, Expression(b) / maximum(to_device(op, largest), DBL_MIN), scaled);
    blas::gemm(op, converted(op, basis, scaled.type).adjoint(), scaled, parts);
    const HostVector<double> whole = column_lengths(op, scaled);
    const HostVector<double> outside = column_lengths(op, parts);
    for (size_t j = 0; j < whole.size(); ++j) {
        require(outside[j] <= tolerance * whole[j],
                "the system has no solution: the part of b along the null space is ", outside[j] / whole[j],
                " of its length, above the tolerance of ", tolerance, "; subtract that part, or use LSMR");
    }
}

}  // namespace culvert::solver
