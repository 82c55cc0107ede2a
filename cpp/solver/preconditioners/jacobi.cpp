#include "solver/preconditioners/jacobi.hpp"

#include "compute/job.hpp"
#include "solver/preconditioners/diagonal_jobs.hpp"
#include "sparse/algebra.hpp"
#include "sparse/assembler.hpp"

namespace culvert::solver {

Made jacobi(Operation& op, const sparse::Csr& a) {
    const Block diagonal = op.allocate(a.type(), {a.rows()});
    sparse::diagonal(op, a, diagonal);
    const First bad =
        dispatch(a.type(), [&]<class T>() { return total_of(op, a.rows(), Invert<T>{diagonal.data<T>()}); });
    if (bad.found()) fail_in_row("Jacobi", CULVERT_SINGULAR, bad.index, "the diagonal is zero");
    return by_diagonal(diagonal);
}

Made block_jacobi(Operation& op, const sparse::Csr& a, int64_t block) {
    const int64_t rest = a.rows() % block;
    const int64_t entries = (a.rows() - rest) * block + rest * rest;
    sparse::require_affordable(op.budget(), a.rows(), a.rows(), entries, a.type());
    const sparse::Csr inverse{a.shape, op.allocate(Type::int32, {a.rows() + 1}), op.allocate(Type::int32, {entries}),
                              op.allocate(a.type(), {entries}), static_cast<sparse::Index>(block)};
    const First bad = dispatch(a.type(), [&]<class T>() {
        return total_of(op, divide_up(a.rows(), block),
                        InvertBlocks<T>{a.as_rows<T>(), a.rows(), block, inverse.offsets.data<sparse::Index>(),
                                        inverse.indices.data<sparse::Index>(), inverse.values.data<T>()});
    });
    if (bad.found())
        fail_in_row("block Jacobi", CULVERT_SINGULAR, bad.index, "the block that starts there is singular");
    return by_products({inverse});
}

}  // namespace culvert::solver
