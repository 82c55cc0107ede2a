#include "solver/dense_checks.hpp"

namespace culvert::solver {

Lines to_lines(Operation& op, const Expression& expression, const Shape& shape) {
    const Block lines = op.allocate(Type::float64, shape);
    reduce(op, Reducer::maximum, expression, lines);
    return to_host<double>(op, lines);
}

Lines finite_row_maxima(Operation& op, const View& a) {
    Lines maxima = to_lines(op, abs(a), {a.rows(), 1});
    const auto bad = [](double size) { return !std::isfinite(size); };
    const int64_t row = std::ranges::find_if(maxima, bad) - maxima.begin();
    if (row == a.rows()) return maxima;
    const Lines sizes = to_lines(op, abs(a.index(0, row)), {a.columns()});
    fail_not_finite({row, std::ranges::find_if(sizes, bad) - sizes.begin()});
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
