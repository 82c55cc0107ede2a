// Passes over a sparse matrix on its device. None of them waits.
#pragma once

#include "solver/direct/entry_jobs.hpp"
#include "solver/factors.hpp"
#include "solver/scaling.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// Findings on the device.
class Notebook {
public:
    explicit Notebook(Operation& op);

    [[nodiscard]] Findings* findings() const { return memory_.data<Findings>(); }

    /// It waits.
    Findings read(Operation& op) const;

private:
    Block memory_;
};

/// Vectors of float64, which SurveyEntries describes.
struct Surveyed {
    Block maxima;
    Block diagonal;
    Block roots;
};

Surveyed survey_entries(Operation& op, const sparse::Csr& a, const Notebook& notes);

/// The largest entry of each column, once the rows are scaled.
Block largest_in_columns(Operation& op, const sparse::Csr& a, const View& row_exponents);

// These two bring the largest entry of each line to about 1. They start from some exponents of the columns, which may
// be absent.
Exponents balance_lines(Operation& op, const sparse::Csr& a, const Block& start);
Block balance_symmetrically(Operation& op, const sparse::Csr& a, const Block& start);

sparse::Csr scale_entries(Operation& op, const sparse::Csr& a, const Exponents& exponents);

/// Solves for noise with the factors of a square matrix, and notes the sizes of the solutions and the residuals.
void probe_factors(Operation& op, const sparse::Csr& a, const Factors& factors, const Notebook& notes);

}  // namespace culvert::solver
