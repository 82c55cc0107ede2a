#include "algebra.hpp"

namespace {

bool is_within(culvert_triangle which, int64_t i, int64_t j) {
    if (i == j) return which == CULVERT_TRIANGLE_LOWER || which == CULVERT_TRIANGLE_UPPER;
    return (i > j) == (which == CULVERT_TRIANGLE_LOWER || which == CULVERT_TRIANGLE_UNIT_LOWER);
}

}  // namespace

Dense Dense::diagonal(int64_t rows, int64_t columns, const Numbers& values) {
    return of(rows, columns, [&](int64_t i, int64_t j) { return i == j ? values.at(i) : 0; });
}

Dense Dense::transpose() const {
    return of(columns, rows, [&](int64_t i, int64_t j) { return (*this)(j, i); });
}

Dense Dense::conjugate() const {
    return of(rows, columns, [&](int64_t i, int64_t j) { return std::conj((*this)(i, j)); });
}

Dense Dense::in_form(culvert_form form) const {
    return std::array{*this, transpose(), conjugate(), adjoint()}.at(form);
}

Dense Dense::within(culvert_triangle which, const Dense& outside) const {
    return of(rows, columns,
              [&](int64_t i, int64_t j) { return is_within(which, i, j) ? (*this)(i, j) : outside(i, j); });
}

Dense Dense::triangle(culvert_triangle which) const { return within(which, diagonal(rows, columns, Numbers(rows, 1))); }

Dense Dense::only(culvert_triangle which) const { return within(which, {rows, columns, Numbers(values.size(), NAN)}); }

Dense operator*(const Dense& a, const Dense& b) {
    if (a.columns != b.rows) throw std::logic_error("the reference's sizes do not match");
    return Dense::of(a.rows, b.columns, [&](int64_t i, int64_t j) {
        Number sum = 0;
        for (int64_t k = 0; k < a.columns; ++k) sum += a(i, k) * b(k, j);
        return sum;
    });
}

Dense operator*(Number scale, Dense a) {
    for (Number& value : a.values) value = scale == Number(0) ? 0 : scale * value;
    return a;
}

Dense operator+(Dense a, const Dense& b) {
    for (size_t e = 0; e < a.values.size(); ++e) a.values[e] += b.values.at(e);
    return a;
}

// The layouts that a vendor's routine takes as they lie come up most often.
Placement Algebra::any_placement() { return placements[below(2) == 0 ? below(3) : below(placements.size())]; }

Dense Algebra::dominant(culvert_type type, int64_t n) {
    const Dense a = matrix(type, n, n);
    return Dense::of(n, n, [&](int64_t i, int64_t j) { return i == j ? a(i, j) + 2.0L : a(i, j) / 16.0L; });
}

Triplets Algebra::scattered(culvert_type type, int64_t rows, int64_t columns, int64_t entries) {
    Triplets made{rows, columns};
    for (const Number& value : random(type, rows * columns > 0 ? entries : 0)) {
        const auto row = static_cast<int64_t>(generator() % rows);
        made.add(row, static_cast<int64_t>(generator() % columns), value);
    }
    return made;
}

culvert_array Algebra::blank(culvert_type type, const Extents& shape) {
    int64_t count = 1;
    for (const int64_t extent : shape) count *= extent;
    return place(type, shape, Numbers(count, type >= CULVERT_FLOAT32 ? NAN : 5), any_placement());
}

Number Algebra::any_number(culvert_type type) { return below(4) == 0 ? Number(below(2)) : random(type, 1)[0]; }

culvert_scalar Algebra::scalar(culvert_type type, Number value) {
    if (below(5) == 0) return culvert_on_device(place(type, {}, {value}, any_placement()));
    return culvert_complex(static_cast<double>(value.real()), static_cast<double>(value.imag()));
}

Dense Algebra::read_matrix(culvert_array array) {
    const Extents shape = shape_of(array);
    return {shape.at(0), shape.size() > 1 ? shape[1] : 1, read(array)};
}
