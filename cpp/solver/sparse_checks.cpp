#include "solver/sparse_checks.hpp"

#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "sparse/jobs.hpp"

namespace culvert::solver {

std::optional<Position> find_asymmetry(Operation& op, const sparse::Csr& a, Type rounded) {
    const int bits =
        op.device().is_host() ? 0 : std::min<int>(std::bit_width<uint64_t>(a.entries() / (a.rows() + 1) / 4), 5);
    const First first = dispatch(a.type(), [&]<class T>() {
        return total_of(op, a.rows() << bits,
                        sparse::FindAsymmetry<T>{a.as_rows<T>(), symmetry_tolerance(rounded), bits});
    });
    return first.found() ? std::optional(Position{first.index >> 32, first.index & INT32_MAX}) : std::nullopt;
}

void require_hermitian(Operation& op, const sparse::Csr& a, culvert_status status, const char* remedy) {
    if (const std::optional<Position> at = find_asymmetry(op, a, a.type()))
        fail_at(at->row, status, describe_asymmetry(a.type(), *at), "; ", remedy);
}

void require_same_pattern(Operation& op, const sparse::Csr& kept, const sparse::Csr& a, const char* owner) {
    const auto same = [&](const View& x, const View& y) {
        return x == y ||
               (x.shape == y.shape && reduce_to_host(op, Reducer::maximum, abs(Expression(x) - y), Type::float64) == 0);
    };
    require(kept.shape == a.shape, "a is ", a.shape, " but the ", owner, " is of a ", kept.shape, " matrix");
    require(same(kept.offsets, a.offsets) && same(kept.indices, a.indices),
            "a has another pattern than the matrix that the ", owner, " was made from; make a new one");
}

}  // namespace culvert::solver
