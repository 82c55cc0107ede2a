#include "solver/iterative/weighting.hpp"

#include "compute/job.hpp"
#include "solver/iterative/weighting_jobs.hpp"

namespace culvert::solver {

WeightedSystem weigh_rows(Operation& op, culvert_iteration method, const Balanced& a, const View& b, double largest,
                          std::shared_ptr<const Approximation> preconditioner) {
    const Type type = a.type();
    const int plain_exponent = balancing_exponent(largest, type);
    if (!a.is_uneven) return {a, std::move(preconditioner), {}, plain_exponent};

    const Block units = op.allocate(real_type(type), b.shape);
    const Block inverse_diagonal = op.allocate(type, b.shape);
    const double poor_pivots = dispatch(type, [&]<class T>() {
        return total_of(op, a.rows(),
                        MeasureRows<T>{a.as_rows<T>(), units.data<Real<T>>(), inverse_diagonal.data<T>()});
    });
    if (poor_pivots > 0) copy(op, units, inverse_diagonal);

    // b is scaled so that its length with the rows scaled is about 1, and x with it.
    const Block sizes = op.allocate(Type::float64, b.shape);
    evaluate(op, abs(b) * std::ldexp(1.0, plain_exponent), sizes);
    const auto balancing_length = [&](const Expression& terms) {
        const double squares = reduce_to_host(op, Reducer::sum, terms * terms, Type::float64);
        return balancing_exponent(std::sqrt(squares), type);
    };
    const int scaled_exponent = balancing_length(Expression(sizes) * units);
    const Block weights = op.allocate(units.type, b.shape);
    evaluate(op, maximum(units, std::ldexp(1.0, balancing_length(sizes) - scaled_exponent)), weights);

    const auto own =
        std::make_shared<Approximation>(preconditioner ? *preconditioner : Approximation{0, inverse_diagonal});
    WeightedSystem system{a, own, weights, plain_exponent + scaled_exponent};
    if (needs_symmetry(method)) return system;

    system.matrix.values = op.allocate(type, a.values.shape);
    dispatch(type, [&]<class T>() {
        run_job(op, a.rows(), WeighRows<T>{a.as_rows<T>(), weights.data<Real<T>>(), system.matrix.values.data<T>()});
    });
    if (own->lower) {
        own->row_weights = weights;
    } else {
        evaluate(op, Expression(own->inverse_diagonal) / weights, inverse_diagonal);
        own->inverse_diagonal = inverse_diagonal;
    }
    return system;
}

}  // namespace culvert::solver
