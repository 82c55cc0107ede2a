// Plain matrices in long double, and a fixture that draws the cases of property tests from a seeded generator.
#pragma once

#include "harness.hpp"

struct Dense {
    Dense(int64_t rows, int64_t columns) : rows(rows), columns(columns), values(rows * columns) {}
    Dense(int64_t rows, int64_t columns, Numbers values) : rows(rows), columns(columns), values(std::move(values)) {}
    explicit Dense(const Triplets& matrix) : Dense(matrix.rows, matrix.columns, matrix.dense()) {}

    /// The matrix whose entries are entry(i, j).
    template <class F>
    static Dense of(int64_t rows, int64_t columns, F entry) {
        Dense made(rows, columns);
        for (int64_t e = 0; e < rows * columns; ++e) made.values[e] = entry(e / columns, e % columns);
        return made;
    }

    static Dense diagonal(int64_t rows, int64_t columns, const Numbers& values);
    static Dense identity(int64_t n) { return diagonal(n, n, Numbers(n, 1)); }

    Number& operator()(int64_t i, int64_t j) { return values[i * columns + j]; }
    Number operator()(int64_t i, int64_t j) const { return values[i * columns + j]; }

    [[nodiscard]] Dense transpose() const;
    [[nodiscard]] Dense conjugate() const;
    [[nodiscard]] Dense adjoint() const { return transpose().conjugate(); }
    [[nodiscard]] Dense in_form(culvert_form form) const;

    /// The triangular matrix that a triangle stands for.
    [[nodiscard]] Dense triangle(culvert_triangle which) const;

    /// Its own entries within a triangle, and another's outside.
    [[nodiscard]] Dense within(culvert_triangle which, const Dense& outside) const;

    /// NaN outside a triangle.
    [[nodiscard]] Dense only(culvert_triangle which) const;

    friend Dense operator*(const Dense& a, const Dense& b);
    friend Dense operator*(Number scale, Dense a);
    friend Dense operator+(Dense a, const Dense& b);

    int64_t rows;
    int64_t columns;
    Numbers values;
};

class Algebra : public OnDevice {
protected:
    /// Calls visit(type) many times for each type.
    template <class F>
    void for_many_cases(int cases, F visit) {
        for (const culvert_type type : field_types) {
            for (int i = 0; i < cases; ++i) {
                SCOPED_TRACE(testing::Message() << culvert_type_name(type) << " case " << i);
                visit(type);
                if (HasFailure()) return;
            }
        }
    }

    int32_t below(int32_t count) { return static_cast<int32_t>(generator() % count); }
    int64_t any_size() { return std::array{0, 1, 1, 2, 3, 5, 8, 17, 33, 40}[below(10)]; }
    Placement any_placement();

    Dense matrix(culvert_type type, int64_t rows, int64_t columns) {
        return {rows, columns, random(type, rows * columns)};
    }

    /// A square matrix whose triangles, with either diagonal, are far from singular.
    Dense dominant(culvert_type type, int64_t n);

    /// In no order, and with duplicates.
    Triplets scattered(culvert_type type, int64_t rows, int64_t columns, int64_t entries);

    // Each takes any placement.
    culvert_array put(culvert_type type, const Dense& a) {
        return place(type, {a.rows, a.columns}, a.values, any_placement());
    }
    culvert_array put(culvert_type type, const Numbers& x) { return place(type, {std::ssize(x)}, x, any_placement()); }
    culvert_array blank(culvert_type type, const Extents& shape);

    /// A coefficient, at times 0 or 1.
    Number any_number(culvert_type type);

    /// On the host or on the device.
    culvert_scalar scalar(culvert_type type, Number value);

    Dense read_matrix(culvert_array array);
    Dense read_matrix(culvert_sparse a) { return read_matrix(get(culvert_sparse_to_dense, stream, a)); }

    testing::AssertionResult holds(culvert_array array, const Dense& expected, double tolerance) {
        return close_to(read(array), expected.values, tolerance);
    }
};
