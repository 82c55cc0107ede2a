#include "solver/problem.hpp"

#include "blas/norm.hpp"
#include "solver/dense_checks.hpp"
#include "sparse/algebra.hpp"

namespace culvert::solver {

Shape solution_shape(Type type, const Shape& matrix, const View& b) {
    require(b.rank() == 1 || b.rank() == 2, "b has shape ", b.shape, "; it must be a vector or a matrix");
    require_same_type(type, "the matrix", b.type, "b");
    require(b.shape[0] == matrix[0], "the matrix is ", matrix, " but b has ", b.shape[0], " rows; it needs ",
            matrix[0]);
    Shape solution = b.shape;
    solution[0] = matrix[1];
    return solution;
}

void require_finite_sides(Operation& op, const View& b) {
    if (const auto at = find_not_finite(op, as_columns(b)))
        fail_at(at->row, CULVERT_INVALID_ARGUMENT, "b has NaN or infinity at row ", at->row, ", column ", at->column);
}

double norm_of(Operation& op, const ScaledMatrix& matrix, culvert_norm kind) {
    const auto* dense = std::get_if<Block>(&matrix);
    const Type real = real_type(dense != nullptr ? dense->type : std::get<sparse::Csr>(matrix).type());
    if (dense != nullptr) {
        blas::norm(op, *dense, kind, op.mailbox(real));
    } else {
        sparse::norm(op, std::get<sparse::Csr>(matrix), kind, op.mailbox(real));
    }
    return to_scalar(op.collect(), real).real;
}

}  // namespace culvert::solver
