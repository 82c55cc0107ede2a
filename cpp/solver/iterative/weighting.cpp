#include "solver/iterative/weighting.hpp"

#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "solver/iterative/weighting_jobs.hpp"
#include "solver/preconditioners/forms.hpp"

namespace culvert::solver {

WeightedSystem weigh_rows(Operation& op, culvert_iteration method, const System& given, const Sides& sides) {
    const Type type = given.a.type;
    WeightedSystem system{given.a, given.preconditioner};
    for (const double largest : sides.largest) system.b_exponents.push_back(balancing_exponent(largest, type));
    if (!given.is_uneven) return system;

    const sparse::Csr& a = *given.a.as_sparse();
    const View b = sides.b.index(1, 0);
    const int plain_exponent = system.b_exponents[0];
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

    system.weights = weights;
    system.b_exponents[0] += scaled_exponent;
    if (!system.preconditioner) system.preconditioner = by_diagonal(inverse_diagonal);
    if (needs_symmetry(method)) return system;

    const Block values = op.allocate(type, a.values.shape);
    dispatch(type, [&]<class T>() {
        run_job(op, a.rows(), WeighRows<T>{a.as_rows<T>(), weights.data<Real<T>>(), values.data<T>()});
    });
    system.a = Operator(a.with_values(values));
    if (const Block* diagonal = system.preconditioner->diagonal()) {
        evaluate(op, Expression(*diagonal) / weights, inverse_diagonal);
        system.preconditioner = by_diagonal(inverse_diagonal);
    } else {
        system.preconditioner = adapted(system.preconditioner, type, 0, weights);
    }
    return system;
}

}  // namespace culvert::solver
