#include "solver/multigrid/level.hpp"

#include "compute/elementwise.hpp"
#include "solver/multigrid/level_jobs.hpp"
#include "solver/operators/passes.hpp"
#include "sparse/derive.hpp"

namespace culvert::solver::multigrid {

ScaledLevel::ScaledLevel(Operation& op, const Equations& given, double least_blur)
    : Equations(given),
      left(op.allocate(a.type(), {a.rows()})),
      right(op.allocate(Type::float64, {a.rows()})),
      stored(op.allocate(single_of(a.type()), a.values.shape)),
      is_coarsened(op.allocate(Type::uint8, {a.rows()})),
      takes_part(op.allocate(Type::uint8, {a.rows() / modes.block})) {
    a.values = op.allocate(a.type(), a.values.shape);
    modes.vectors = op.allocate(a.type(), modes.vectors.shape);
    const Block diagonal = op.allocate(a.type(), {a.rows()});
    const Block scratch = op.allocate(Type::float64, {a.rows()});
    dispatch_wide(a.type(), [&]<class T>() {
        const sparse::Rows<T> rows = given.a.as_rows<T>();
        const T* vectors = given.modes.vectors.data<T>();
        run_job(op, a.rows(),
                FindUnits<T>{rows, modes.is_scalar ? vectors : nullptr, blur.data<double>(), diagonal.data<T>(),
                             scratch.data<double>()});
        run_pass(
            op, a,
            FindFactors<T>{rows, diagonal.data<T>(), scratch.data<double>(), left.data<T>(), right.data<double>()});
        run_job(op, takes_part.size(),
                ScaleModes<T>{diagonal.data<T>(), right.data<double>(), vectors, modes.block, modes.vectors.columns(),
                              least_blur, modes.vectors.data<T>(), blur.data<double>(), is_coarsened.data<uint8_t>(),
                              takes_part.data<uint8_t>()});
        double* sizes = is_hermitian ? nullptr : scratch.data<double>();
        run_pass(op, a,
                 ScaleLevel<T>{rows, left.data<T>(), right.data<double>(), a.values.data<T>(), stored.data<Single<T>>(),
                               sizes, is_coarsened.data<uint8_t>()});
        const auto survey = total_of(op, a.rows(), SurveyLevel<T>{sizes, left.data<T>()});
        size = larger(survey.size, 1.0);
        is_positive = survey.turned == 0;
    });
}

int64_t ScaledLevel::hollow_row(Operation& op, const sparse::Csr& given) const {
    const First first = dispatch_wide(a.type(), [&]<class T>() {
        return total_of(op, a.rows(), FindHollowRow<T>{given.as_rows<T>(), right.data<double>()});
    });
    return first.found() ? first.index : -1;
}

Aggregates ScaledLevel::aggregate(const Multiplier& multiply, bool is_first) const {
    Operation& op = multiply.op;
    sparse::Csr graph = a.with_values(op.allocate(Type::float64, a.values.shape));
    dispatch_wide(a.type(), [&]<class T>() {
        auto* weights = graph.values.data<double>();
        modes.is_scalar
            ? run_pass(op, a, WeighLinks<T>{{}, a.as_rows<T>(), modes.vectors.data<T>(), is_hermitian, weights})
            : run_pass(op, a, SquareLinks<T>{{}, a.as_rows<T>(), static_cast<Index>(modes.block), weights});
    });
    if (modes.block > 1) {
        const sparse::Csr nodes = membership(op, a.rows(), modes.block);
        graph = multiply(sparse::in_form(op, nodes, {.transposed = true}), multiply(graph, nodes));
    }
    // Bilinear elements that are stretched have false links of a quarter of the true ones. Coarse links vary more, with
    // the shapes of the aggregates. Those between blocks are squares.
    const double share = modes.is_scalar ? (is_first ? 0.3 : 0.18) : 0.05;
    return multigrid::aggregate(op, graph, takes_part, share);
}

sparse::Csr membership(Operation& op, int64_t rows, int64_t block) {
    const sparse::Csr made{{rows, rows / block},
                           op.allocate(Type::int32, {rows + 1}),
                           op.allocate(Type::int32, {rows}),
                           op.allocate(Type::float64, {rows}),
                           1};
    run_job(op, rows + 1,
            ListNodes{rows, block, made.offsets.data<Index>(), made.indices.data<Index>(), made.values.data<double>()});
    return made;
}

sparse::Csr with_rows_scaled(Operation& op, const sparse::Csr& a, const View& factors) {
    const sparse::Csr made = a.with_values(op.allocate(a.type(), a.values.shape));
    dispatch_wide(a.type(), [&]<class T>() {
        run_pass(op, a, ScaleLevel<T>{a.as_rows<T>(), factors.data<T>(), nullptr, made.values.data<T>()});
    });
    return made;
}

sparse::Csr stored_form(Operation& op, const sparse::Csr& a, const Block* left, const Block* right) {
    const sparse::Csr made = a.with_values(op.allocate(single_of(a.type()), a.values.shape));
    dispatch_wide(a.type(), [&]<class T>() {
        run_pass(op, a,
                 ScaleLevel<T>{a.as_rows<T>(), left != nullptr ? left->data<T>() : nullptr,
                               right != nullptr ? right->data<double>() : nullptr, nullptr,
                               made.values.data<Single<T>>(), nullptr});
    });
    return made;
}

}  // namespace culvert::solver::multigrid
