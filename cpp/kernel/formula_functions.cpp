#include "kernel/formula_functions.hpp"

namespace culvert::kernel {
namespace {

using Named = std::pair<std::string_view, Step>;

#define CULVERT_NAMED(name) {#name, Step::name},
constexpr auto steps_by_name =
    std::to_array<Named>({{"abs", Step::magnitude},
                          {"conj", Step::conjugate},
                          {"real", Step::real},
                          {"imag", Step::imaginary},
                          {"min", Step::minimum},
                          {"max", Step::maximum},
                          {"round", Step::rint},
                          {"sign", Step::sign},
                          {"remainder", Step::floor_remainder},
                          {"xor", Step::bit_xor},
                          {"bitwise_xor", Step::bit_xor},
                          {"isnan", Step::is_nan},
                          {"isinf", Step::is_infinite},
                          {"isfinite", Step::is_finite},
                          CULVERT_ROUNDING_FUNCTIONS(CULVERT_NAMED) CULVERT_REAL_FUNCTIONS(CULVERT_NAMED)
                              CULVERT_REAL_PAIR_FUNCTIONS(CULVERT_NAMED)});

}  // namespace

std::optional<FormulaFunction> formula_function(std::string_view name) {
    using Operands = std::span<const Expression>;
    if (const auto* found = std::ranges::find(steps_by_name, name, &Named::first); found != steps_by_name.end()) {
        const Step step = found->second;
        return {{arity(step), [step](Operands x) { return x.size() == 1 ? x[0].then(step) : x[0].then(step, x[1]); }}};
    }
    if (name == "where") return {{3, [](Operands x) { return select(x[0], x[1], x[2]); }}};
    if (name == "clip") return {{3, [](Operands x) { return maximum(x[0], x[1]).then(Step::minimum, x[2]); }}};
    for (culvert_type type = 1; is_type(type); ++type) {
        if (name == facts(Type{type}).name) return {{1, [type](Operands x) { return x[0].cast(Type{type}); }}};
    }
    return std::nullopt;
}

}  // namespace culvert::kernel
