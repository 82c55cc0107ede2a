// The passes that find out how an unsymmetric matrix's rows have been scaled.
#pragma once

#include "solver/operators/row_pass.hpp"

namespace culvert::solver::multigrid {

inline constexpr const char* row_weight_jobs = "solver/multigrid/row_weight_jobs.hpp";

/// Writes the sum of each row's other magnitudes over that of its diagonal entry, with the columns weighed if there are
/// weights. It is 0 for a row with no diagonal.
template <class T>
struct CompareToDiagonal {
    static constexpr const char* header = row_weight_jobs;

    struct Sum {
        double own;
        double others;

        friend Sum operator+(Sum a, Sum b) { return {a.own + b.own, a.others + b.others}; }
    };

    sparse::Rows<T> a;
    const double* weights;
    double* ratios;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const double size = magnitude(a.values[e]) * (weights != nullptr ? weights[a.indices[e]] : 1);
        return a.indices[e] == i ? Sum{size, 0} : Sum{0, size};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const { ratios[i] = sum.own > 0 ? sum.others / sum.own : 0; }
};

/// Writes the normal equations for the logarithms of the weights that best make each entry as large as its mirror
/// image. Their matrix is a graph's Laplacian, whose links no scaling changes.
template <class T>
struct FitMirrors {
    static constexpr const char* header = row_weight_jobs;

    struct Sum {
        double links;
        double pull;

        friend Sum operator+(Sum a, Sum b) { return {a.links + b.links, a.pull + b.pull}; }
    };

    sparse::Rows<T> a;
    const double* diagonal;  // Its magnitudes.
    double* values;
    double* sides;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const sparse::Index j = a.indices[e];
        const double own = magnitude(a.values[e]);
        const double mirrored = magnitude(a.at(j, i));
        const double link = sqrt(own / diagonal[i]) * sqrt(mirrored / diagonal[j]);
        const bool counts = j != i && link > 0 && is_finite(link);
        if (j != i) values[e] = counts ? -link : 0;
        return counts ? Sum{link, link * (log(mirrored) - log(own))} : Sum{};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        const sparse::Index own = a.find(i, i);
        if (own >= 0) values[own] = sum.links * (1 + 1e-10);
        sides[i] = sum.pull;
    }
};

}  // namespace culvert::solver::multigrid
