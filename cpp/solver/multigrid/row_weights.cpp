#include "solver/multigrid/row_weights.hpp"

#include "compute/elementwise.hpp"
#include "solver/multigrid/hierarchy.hpp"
#include "solver/multigrid/row_weight_jobs.hpp"
#include "solver/operators/passes.hpp"
#include "solver/operators/plain_cg.hpp"
#include "sparse/derive.hpp"

namespace culvert::solver::multigrid {
namespace {

Block against_diagonal(Operation& op, const sparse::Csr& a, const Block& weights) {
    const Block ratios = op.allocate(Type::float64, {a.rows()});
    dispatch_wide(a.type(), [&]<class T>() {
        run_pass(op, a,
                 CompareToDiagonal<T>{a.as_rows<T>(), weights.owner ? weights.data<double>() : nullptr,
                                      ratios.data<double>()});
    });
    return ratios;
}

// A steady wind passes for a scaling too, by weights that grow without bound along it. It then gives none.
Block symmetrising_weights(Operation& op, const sparse::Csr& a, const View& diagonal) {
    const sparse::Csr links = a.with_values(op.allocate(Type::float64, a.values.shape));
    const Block sides = op.allocate(Type::float64, {a.rows(), 1});
    dispatch_wide(a.type(), [&]<class T>() {
        run_pass(
            op, a,
            FitMirrors<T>{a.as_rows<T>(), diagonal.data<double>(), links.values.data<double>(), sides.data<double>()});
    });
    Structure structure{{{}, 1, true}};
    const Block logarithms = plain_cg(op, links, Hierarchy(op, links, structure), sides, 1e-6, 30).x;
    if (!(reduce_to_host(op, Reducer::maximum, abs(logarithms), Type::float64) < 25)) return {};
    evaluate(op, Expression(logarithms).then(Opcode::exp), logarithms);
    return logarithms.as(logarithms.index(1, 0));
}

}  // namespace

Block row_weights(Operation& op, const sparse::Csr& a) {
    const sparse::Csr columns = sparse::in_form(op, a, {.transposed = true});
    const Block of_rows = against_diagonal(op, a, {});
    // How far the columns outweigh their diagonals, beyond what the rows do. A row that only sets a value does not
    // count.
    const auto excess_with = [&](const Block& weights) {
        const Block of_columns = against_diagonal(op, columns, weights);
        const Expression excess =
            maximum(Expression(of_columns) / maximum(of_rows, 1.0) - 1.0, 0.0).then(Opcode::minimum, 1.0);
        return reduce_to_host(op, Reducer::sum, where(Expression(0.2).then(Opcode::less, of_rows), excess * excess),
                              Type::float64);
    };
    const double harmless = 0.003 * std::sqrt(static_cast<double>(a.rows()));
    const double given = excess_with({});
    if (given <= harmless) return {};

    const Block diagonal = op.allocate(a.type(), {a.rows()});
    const Block sizes = op.allocate(Type::float64, {a.rows()});
    Block best = op.allocate(Type::float64, {a.rows()});
    sparse::diagonal(op, a, diagonal);
    evaluate(op, abs(diagonal), sizes);
    evaluate(op, select(sizes, Expression(1.0) / sizes, 1.0), best);
    double least = excess_with(best);
    if (const Block fitted = least > harmless ? symmetrising_weights(op, a, sizes) : Block(); fitted.owner) {
        if (const double excess = excess_with(fitted); excess < least)
            std::tie(best, least) = std::pair(fitted, excess);
    }
    return least < given / 2 ? best : Block();
}

}  // namespace culvert::solver::multigrid
