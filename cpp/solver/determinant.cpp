#include "solver/determinant.hpp"

#include <numbers>

#include "array/transfer.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver {
namespace {

int exponent_of(Complex<double> x) { return x == Complex<double>{} ? 0 : std::ilogb(size_of_parts(x)); }

culvert_scalar to_number(Complex<double> x, Type type) {
    return is_complex(type) ? culvert_complex(x.re, x.im) : culvert_real(x.re);
}

template <class F>
void for_each_element(Operation& op, const View& vector, F visit) {
    dispatch(vector.type, [&]<class T>() {
        for (const T element : to_host<T>(op, vector)) visit(convert<Complex<double>>(element));
    });
}

}  // namespace

culvert_scalar Determinant::value() const {
    return to_number(shifted(fraction, static_cast<int>(std::clamp<int64_t>(exponent, -4000, 4000))), type);
}

culvert_scalar Determinant::sign() const {
    return to_number(fraction == Complex<double>{} ? fraction : fraction / magnitude(fraction), type);
}

double Determinant::logarithm() const {
    return std::log(magnitude(fraction)) + static_cast<double>(exponent) * std::numbers::ln2;
}

void Determinant::multiply(Complex<double> factor) {
    const Complex<double> next = fraction * shifted(factor, -exponent_of(factor));
    // Adding zero turns a negative zero into a plain one.
    fraction = shifted(next, -exponent_of(next)) + Complex<double>{};
    exponent += exponent_of(factor) + exponent_of(next);
}

void Determinant::multiply(Operation& op, const View& factors) {
    for_each_element(op, factors, [&](Complex<double> factor) { multiply(factor); });
}

// I - tau v vᴴ is unitary, which leaves only this for its determinant.
void Determinant::multiply_by_reflectors(Operation& op, const View& taus) {
    for_each_element(op, taus, [&](Complex<double> tau) {
        if (tau != Complex<double>{}) multiply(-tau / conjugate(tau));
    });
}

bool is_odd(std::span<const int32_t> permutation) {
    std::vector<bool> seen(permutation.size());
    bool odd = false;
    for (size_t start = 0; start < permutation.size(); ++start) {
        if (seen[start]) continue;
        for (size_t i = permutation[start]; i != start; i = permutation[i]) {
            seen[i] = true;
            odd = !odd;
        }
    }
    return odd;
}

}  // namespace culvert::solver
