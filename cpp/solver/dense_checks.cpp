#include "solver/dense_checks.hpp"

namespace culvert::solver {
namespace {

int64_t first_not_finite(const Lines& sizes) {
    return std::ranges::find_if(sizes, [](double size) { return !std::isfinite(size); }) - sizes.begin();
}

// Unlike a magnitude, it cannot overflow.
Expression part_size(const View& a) {
    return is_complex(a.type) ? maximum(abs(a.part(false)), abs(a.part(true))) : abs(a);
}

Lines finite_maxima(Operation& op, const View& a, const Shape& shape) {
    Lines maxima = to_lines(op, abs(a), shape);
    if (first_not_finite(maxima) == std::ssize(maxima)) return maxima;
    if (const auto at = find_not_finite(op, a)) fail_not_finite(*at);
    return to_lines(op, part_size(a), shape);
}

}  // namespace

Lines to_lines(Operation& op, const Expression& expression, const Shape& shape) {
    const Block lines = op.allocate(Type::float64, shape);
    reduce(op, Reducer::maximum, expression, lines);
    return to_host<double>(op, lines);
}

Lines finite_row_maxima(Operation& op, const View& a) { return finite_maxima(op, a, {a.rows(), 1}); }

Lines finite_column_maxima(Operation& op, const View& a) { return finite_maxima(op, a, {a.columns()}); }

Lines column_maxima(Operation& op, const View& a, const Lines& row_factors) {
    const Block factors = to_device(op, row_factors);
    return to_lines(op, abs(a) * factors.expand(1), {a.columns()});
}

std::optional<Position> find_not_finite(Operation& op, const View& a) {
    const int64_t row = first_not_finite(to_lines(op, part_size(a), {a.rows(), 1}));
    if (row == a.rows()) return std::nullopt;
    return Position{row, first_not_finite(to_lines(op, part_size(a.index(0, row)), {a.columns()}))};
}

void require_no_overflow(Operation& op, const View& result, const char* name) {
    require(std::isfinite(reduce_to_host(op, Reducer::maximum, part_size(result), Type::float64)), name, " overflows ",
            result.type, "; scale the data, or use a wider type");
}

Levels levels_of(Operation& op, const View& a) {
    Levels levels(a.columns());
    const int64_t band = divide_up(1 << 20, a.columns());
    for (int64_t first = 0; first < a.rows(); first += band) {
        const View rows = a.slice(0, first, std::min(first + band, a.rows()));
        const Lines sizes = to_lines(op, abs(rows), rows.shape);
        for (int64_t i = 0; i < rows.rows(); ++i) {
            for (int32_t j = 0; j < a.columns(); ++j) levels.add(j, sizes[i * a.columns() + j]);
            levels.end_row();
        }
    }
    return levels;
}

std::optional<Position> find_asymmetry(Operation& op, const View& a, double tolerance) {
    const auto beyond = [&](double difference) { return !(difference <= tolerance); };
    const Lines rows = to_lines(op, abs(Expression(a) - a.adjoint()), {a.rows(), 1});
    const int64_t row = std::ranges::find_if(rows, beyond) - rows.begin();
    if (row == a.rows()) return std::nullopt;
    const Lines entries = to_lines(op, abs(Expression(a.index(0, row)) - a.adjoint().index(0, row)), {a.columns()});
    return Position{row, std::ranges::find_if(entries, beyond) - entries.begin()};
}

}  // namespace culvert::solver
