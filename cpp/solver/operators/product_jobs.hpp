// Products of a sparse matrix with vectors that lie in the columns of a packed row-major matrix.
#pragma once

#include "solver/operators/row_pass.hpp"

namespace culvert::solver {

/// The terms of A x. The matrix may be stored in a lower precision.
template <class T, class Stored = T>
struct ProductTerms {
    static constexpr const char* header = "solver/operators/product_jobs.hpp";
    using Sum = T;
    sparse::Rows<Stored> a;
    const T* x;
    int64_t sides;

    [[nodiscard]] T term(int64_t /*row*/, int64_t e, int64_t side) const {
        return convert<T>(a.values[e]) * x[a.indices[e] * sides + side];
    }
};

/// A vector that may be null, and its weight.
template <class T>
struct Addend {
    const T* data = nullptr;
    Real<T> weight = 1;

    [[nodiscard]] T operator[](int64_t i) const { return data != nullptr ? data[i] * weight : T{}; }
};

/// y = weight A x + first + second, and then each row times its factor, if there are any. An addend may be y itself.
template <class T, class Stored = T>
struct Blend : ProductTerms<T, Stored> {
    T* y;
    Real<T> weight = 1;
    Addend<T> first{};
    Addend<T> second{};
    const Real<T>* factors = nullptr;

    void finish(T sum, int64_t row, int64_t side) const {
        const int64_t i = row * this->sides + side;
        const T value = sum * weight + first[i] + second[i];
        y[i] = factors != nullptr ? value * factors[row] : value;
    }
};

}  // namespace culvert::solver
