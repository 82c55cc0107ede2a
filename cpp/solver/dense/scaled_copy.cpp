#include "solver/dense/scaled_copy.hpp"

#include <culvert/dense.h>

#include "solver/dense_checks.hpp"

namespace culvert::solver {
namespace {

double largest_magnitude(Operation& op, const View& a) { return std::ranges::max(finite_row_maxima(op, a)); }

int ordinary_exponent(Type type) { return real_type(type) == Type::float32 ? 40 : 400; }

ScaledCopy copy_of_size(Operation& op, const View& a, double largest) {
    ScaledCopy made{op.allocate(a.type, a.shape, Layout::column_major)};
    // Scaling costs the smallest entries their precision, so a matrix of ordinary size is left alone.
    const int exponent = balancing_exponent(largest, a.type);
    if (std::abs(exponent) > ordinary_exponent(a.type)) made.exponent = exponent;
    made.exponent != 0 ? evaluate(op, Expression(a) * std::ldexp(1.0, made.exponent), made) : copy(op, a, made);
    return made;
}

}  // namespace

void declare_dense(Operation& op, const Block& a) {
    require_matrix(a, "a");
    std::ignore = Stack(op, a);
}

void require_room(const Operation& op, Type type, std::initializer_list<Shape> shapes) {
    double bytes = 0;
    for (const Shape& shape : shapes)
        bytes += static_cast<double>(shape[0]) * static_cast<double>(shape[1] * size_of(type));
    op.budget().require(bytes, "the factors of a dense ", *shapes.begin(), " matrix");
}

void require_workspace(const Operation& op, int64_t n, int64_t largest, const char* what) {
    if (op.device().is_host() && n > largest) {
        fail(CULVERT_UNSUPPORTED, "the matrix's smaller size is ", n, ", past the limit of ", largest, " for ", what,
             " on the CPU");
    }
}

Lines taming(Lines sizes, Type type) {
    const double ordinary = ordinary_exponent(type);
    Lines exponents = balancing(std::move(sizes));
    for (double& exponent : exponents) exponent -= std::clamp(exponent, -ordinary, ordinary);
    return exponents;
}

void ScaledCopy::unscale(Operation& op, const Expression& values, const View& target) const {
    evaluate(op, values * std::ldexp(1.0, -exponent), target);
}

ScaledCopy scaled_copy(Operation& op, const View& a) { return copy_of_size(op, a, largest_magnitude(op, a)); }

std::optional<blas::Triangle> triangle_option(const Options& options) {
    options.allow({CULVERT_OPTION_TRIANGLE});
    static constexpr std::array<int32_t, 2> stored{CULVERT_TRIANGLE_LOWER, CULVERT_TRIANGLE_UPPER};
    const int32_t value = options.choice(CULVERT_OPTION_TRIANGLE, "triangle", {stored}, -1);
    return value < 0 ? std::nullopt : std::optional(blas::to_triangle(static_cast<culvert_triangle>(value)));
}

ScaledCopy hermitian_copy(Operation& op, const View& a, std::optional<blas::Triangle> triangle) {
    if (triangle) {
        const Block whole = op.allocate(a.type, a.shape, Layout::column_major);
        blas::mirror_triangle(op, *triangle, a, whole);
        return scaled_copy(op, whole);
    }
    const double largest = largest_magnitude(op, a);
    if (const auto at = find_asymmetry(op, a, symmetry_tolerance(a.type) * largest))
        fail_unmirrored(a.type, *at, CULVERT_INVALID_ARGUMENT);
    ScaledCopy made = copy_of_size(op, a, largest);
    blas::make_diagonal_real(op, made);
    return made;
}

void fail_unmirrored(Type type, Position at, culvert_status status) {
    fail_at(at.row, status, describe_asymmetry(type, at), "; to use one triangle alone, name it in the options");
}

Block identity(Operation& op, Type type, const Shape& shape) {
    Block made = op.allocate(type, shape, Layout::column_major);
    clear(op, made);
    fill(op, Coefficient::of(type, 1), made.diagonal());
    return made;
}

}  // namespace culvert::solver
