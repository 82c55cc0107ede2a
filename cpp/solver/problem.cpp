#include "solver/problem.hpp"

#include "blas/norm.hpp"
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

Block upload_factors(Operation& op, const Lines& factors, Type type) {
    if (real_type(type) == Type::float64) return to_device(op, factors);
    return to_device(op, std::vector<float>(factors.begin(), factors.end()));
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
