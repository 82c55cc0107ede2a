#include "solver/operators/balance.hpp"

#include "compute/elementwise.hpp"
#include "solver/operators/passes.hpp"
#include "solver/operators/size_jobs.hpp"
#include "sparse/assembly_jobs.hpp"

namespace culvert::solver {

Block row_sizes(Operation& op, const sparse::Csr& a) {
    const Block sizes = op.allocate(Type::float64, {a.rows()});
    dispatch(a.type(), [&]<class T>() { run_pass(op, a, SizeRows<T>{a.values.data<T>(), sizes.data<double>()}); });
    return sizes;
}

Balanced balance(Operation& op, const sparse::Csr& a, const char* name) {
    const Block sizes = row_sizes(op, a);
    const auto [lightest, largest] = total_of(op, a.rows(), FindExtremes{sizes.data<double>()});
    if (!std::isfinite(largest)) {
        const int64_t row = total_of(op, a.rows(), sparse::FindNotFinite<double>{sizes.data<double>()}).index;
        fail_at(row, CULVERT_INVALID_ARGUMENT, name, " has NaN or infinity in row ", row);
    }
    const bool is_uneven = largest > 1024 * lightest;
    const int exponent =
        (balancing_exponent(largest, a.type()) + balancing_exponent(is_uneven ? lightest : largest, a.type())) / 2;
    if (std::abs(exponent) <= 16) return {a, 0, is_uneven, lightest};
    const Block values = op.allocate(a.type(), a.values.shape);
    evaluate(op, Expression(a.values) * std::ldexp(1.0, exponent), values);
    return {a.with_values(values), exponent, is_uneven, std::ldexp(lightest, exponent)};
}

sparse::Csr in_type(Operation& op, const sparse::Csr& a, Type type) {
    return a.type() == type ? a : a.with_values(converted(op, a.values, type));
}

}  // namespace culvert::solver
