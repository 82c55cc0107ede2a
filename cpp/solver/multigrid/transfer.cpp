#include "solver/multigrid/transfer.hpp"

#include "solver/multigrid/transfer_jobs.hpp"
#include "solver/operators/passes.hpp"
#include "sparse/derive.hpp"
#include "sparse/new_matrix.hpp"

namespace culvert::solver::multigrid {
namespace {

using sparse::Csr;

Csr adjoint_of(Operation& op, const Csr& a) { return sparse::in_form(op, a, {true, is_complex(a.type())}); }

// Gives the modes in orthonormal pieces, and writes what the coarse level has of them.
template <class T>
Csr cut_modes(Operation& op, const ScaledLevel& level, const Aggregates& aggregates, Equations& coarse) {
    const auto count = static_cast<Index>(level.modes.vectors.columns());
    const int64_t rows = aggregates.count * count;
    const Csr pieces = sparse::build<T>(op, {level.a.rows(), rows},
                                        CutModes<T>{{},
                                                    aggregates.of_node.data<Index>(),
                                                    level.is_coarsened.data<uint8_t>(),
                                                    level.modes.vectors.data<T>(),
                                                    static_cast<Index>(level.modes.block),
                                                    count});
    const Csr as_rows = sparse::in_form(op, pieces, {.transposed = true});
    coarse.modes = {op.allocate(pieces.type(), {rows, count}), count, level.modes.is_scalar};
    coarse.blur = op.allocate(Type::float64, {rows});
    T* factors = coarse.modes.vectors.data<T>();
    run_pass(
        op, as_rows,
        MultiplyPieces<T>{as_rows.as_rows<T>(), level.blur.data<double>(), count, factors, coarse.blur.data<double>()},
        count);
    run_job(op, aggregates.count, FactorPieces<T>{count, factors});
    run_job(op, pieces.rows(), NormalisePieces<T>{pieces.as_rows<T>(), factors, count});
    return pieces;
}

template <class T>
Csr jacobi_step(Operation& op, const Csr& a, const ScaledLevel& level, bool is_first) {
    const int64_t rows = level.modes.is_scalar ? a.rows() : 0;
    const Block numbers = op.allocate(Type::float64, {2, rows});
    const Block diagonal = op.allocate(a.type(), {rows});
    double* sums = numbers.data<double>() + rows;
    const JacobiStep<T> step{a.as_rows<T>(), rows > 0 ? level.modes.vectors.data<T>() : nullptr,
                             numbers.data<double>()};
    if (rows > 0) {
        run_pass(op, a, FindLeastPulls<T>{step, is_first ? 0.3 : 0.18});
        run_pass(op, a, LumpWeak<T>{step, diagonal.data<T>(), sums});
    }
    // The best damping is 4/3 over the largest eigenvalue. The sum of a row's magnitudes overstates that, but for the
    // finest level of a scalar problem.
    const double damping = !level.is_hermitian ? 1.25 : !level.modes.is_scalar ? 1.9 : is_first ? 1.4 : 1.75;
    const Csr made = a.with_values(op.allocate(a.type(), a.values.shape));
    run_pass(op, a, WriteStep<T>{step, {}, diagonal.data<T>(), sums, damping, made.values.data<T>()});
    return made;
}

}  // namespace

// The pieces are smoothed, for the way down by the adjoint, so that convection keeps a stable coarse matrix. Where
// every node is a few links from very many, as in a social network, that would fill the coarse matrix, and they stay as
// they are.
Coarsening coarsen(Multiplier multiply, const ScaledLevel& level, const Aggregates& aggregates, int64_t first_entries,
                   bool is_first) {
    Operation& op = multiply.op;
    const Csr& a = level.a;
    Coarsening made{.coarse = {.is_hermitian = level.is_hermitian}};
    const auto count = static_cast<double>(level.modes.vectors.columns());
    const double growth = std::max(count / static_cast<double>(level.modes.block), 1.0);
    const auto entries = static_cast<double>(std::max({a.entries(), first_entries / 4, int64_t{65536}}));
    multiply.require_room((level.is_hermitian ? 1 : 2) * bytes_of(a) +
                          4 * static_cast<double>(level.modes.vectors.bytes()));
    const Csr pieces =
        dispatch_wide(a.type(), [&]<class T>() { return cut_modes<T>(op, level, aggregates, made.coarse); });
    multiply.bytes_in_use += bytes_of(pieces);
    const auto smoothed = [&](const Csr& by) {
        return multiply(dispatch_wide(a.type(), [&]<class T>() { return jacobi_step<T>(op, by, level, is_first); }),
                        pieces);
    };
    const auto attempt = [&](bool smooths) {
        Multiplier within = multiply;
        const double limit = smooths ? entries : INFINITY;
        made.up = smooths ? smoothed(a) : pieces;
        within.bytes_in_use += 3 * bytes_of(made.up);
        const std::optional<Csr> image = within.within({12 * count * limit, 3 * growth * limit}, a, made.up);
        if (!image) return false;
        within.bytes_in_use += bytes_of(*image);
        if (!level.is_hermitian) within.require_room(1.7 * bytes_of(a) + bytes_of(made.up));
        made.down = adjoint_of(op, smooths && !level.is_hermitian ? smoothed(adjoint_of(op, a)) : made.up);
        const std::optional<Csr> coarse =
            within.within({48 * count * growth * limit, 1.5 * growth * growth * limit}, made.down, *image);
        if (coarse) made.coarse.a = *coarse;
        return coarse.has_value();
    };
    if (!attempt(true)) attempt(false);
    return made;
}

}  // namespace culvert::solver::multigrid
