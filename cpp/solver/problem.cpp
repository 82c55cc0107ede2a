#include "solver/problem.hpp"

#include "blas/norm.hpp"
#include "sparse/algebra.hpp"

namespace culvert::solver {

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
