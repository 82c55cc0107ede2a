// The fixture of the iterative methods' tests.
#pragma once

#include <functional>

#include "algebra.hpp"

inline constexpr int no_preconditioner = -1;
inline constexpr std::array iterative_methods{CULVERT_ITERATION_CG, CULVERT_ITERATION_BICGSTAB, CULVERT_ITERATION_GMRES,
                                              CULVERT_ITERATION_MINRES};

inline bool needs_symmetry(culvert_iteration method) {
    return method == CULVERT_ITERATION_CG || method == CULVERT_ITERATION_MINRES;
}

using Report = std::function<bool(int64_t, double)>;

class Iterating : public Algebra {
protected:
    struct Outcome {
        culvert_status status;
        int64_t steps;
        double residual;
    };

    Outcome iterate(culvert_iteration method, culvert_handle a, culvert_array b, culvert_array x,
                    culvert_handle preconditioner = nullptr, culvert_options options = nullptr,
                    Report report = nullptr) {
        const auto call = [](void* user, int64_t steps, double residual) -> culvert_bool {
            return (*static_cast<Report*>(user))(steps, residual) ? 1 : 0;
        };
        Outcome outcome{};
        outcome.status = culvert_solver_iterate(stream, method, a, b, preconditioner, options, report ? +call : nullptr,
                                                &report, nullptr, x, &outcome.steps, &outcome.residual);
        return outcome.status == CULVERT_OK
                   ? outcome
                   : Outcome{outcome.status, culvert_error_position(), culvert_error_residual()};
    }

    culvert_preconditioner precondition(culvert_sparse a, int kind, culvert_options options = nullptr) {
        return kind == no_preconditioner ? nullptr : get(culvert_solver_preconditioner, stream, a, kind, options);
    }

    double true_residual(const Triplets& a, const Numbers& b, culvert_array x) {
        const Dense gap = Dense(a.rows, 1, b) + Number(-1) * Dense(a.rows, 1, a.times(read(x)));
        return static_cast<double>(length(gap.values) / length(b));
    }

    /// The worst of the columns'.
    double true_residual(const Triplets& a, const Dense& b, culvert_array x) {
        const Dense gap = b + Number(-1) * Dense(a.rows, b.columns, a.times(read(x), b.columns));
        long double worst = 0;
        for (int64_t j = 0; j < b.columns; ++j) {
            if (length(column(gap, j)) != 0) worst = std::max(worst, length(column(gap, j)) / length(column(b, j)));
        }
        return static_cast<double>(worst);
    }

    static Numbers column(const Dense& a, int64_t j) {
        return Dense::of(a.rows, 1, [&](int64_t i, int64_t /*only*/) { return a(i, j); }).values;
    }

    using Apply = std::function<bool(culvert_array x, culvert_array y, bool adjoint)>;

    culvert_operator function(culvert_type type, int64_t rows, int64_t columns, Apply apply, bool has_adjoint = true) {
        const auto call = [](void* user, culvert_array x, culvert_array y, culvert_bool adjoint) -> culvert_bool {
            return (*static_cast<Apply*>(user))(x, y, adjoint != 0) ? 1 : 0;
        };
        const auto release = [](void* user) { delete static_cast<Apply*>(user); };
        return get(culvert_solver_operator, stream, type, rows, columns, has_adjoint ? 1 : 0, +call,
                   static_cast<void*>(new Apply(std::move(apply))), +release);
    }

    /// A sparse matrix, a dense one, or a function that multiplies on a stream of its own and does not wait.
    culvert_handle in_form(int form, culvert_type type, const Triplets& a) {
        if (form == 1) return put(type, Dense(a));
        culvert_sparse stored = sparse(type, a);
        if (form == 0) return stored;
        return function(type, a.rows, a.columns,
                        [stored, own = get(culvert_stream_create, context, nullptr)](culvert_array x, culvert_array y,
                                                                                     bool adjoint) {
                            return culvert_sparse_multiply_into(own, culvert_real(1), stored,
                                                                adjoint ? CULVERT_FORM_ADJOINT : CULVERT_FORM_PLAIN, x,
                                                                culvert_real(0), y) == CULVERT_OK;
                        });
    }

    Triplets entries_of(culvert_sparse a) {
        std::array<culvert_array, 3> parts{};
        ok(culvert_sparse_to_coo(stream, a, &parts[0], &parts[1], &parts[2]));
        Triplets found{get(culvert_sparse_integer, a, CULVERT_SPARSE_ROWS),
                       get(culvert_sparse_integer, a, CULVERT_SPARSE_COLUMNS)};
        const Numbers rows = read(parts[0]);
        const Numbers columns = read(parts[1]);
        for (size_t e = 0; const Number& value : read(parts[2])) {
            found.add(static_cast<int64_t>(rows[e].real()), static_cast<int64_t>(columns[e].real()), value);
            ++e;
        }
        return found;
    }

    // Diagonally dominant, with rows of very different sizes only on the diagonal.
    Triplets system(culvert_type type, int64_t n, int64_t per_row, bool hermitian) {
        Triplets a = scattered(type, n, n, n * per_row);
        const Triplets mirrored = a.adjoint();
        for (size_t e = 0; hermitian && e < mirrored.values.size(); ++e)
            a.add(mirrored.row_indices[e], mirrored.column_indices[e], mirrored.values[e]);
        std::vector<long double> sums(n, 1);
        for (size_t e = 0; e < a.values.size(); ++e) sums[a.row_indices[e]] += std::ceil(std::abs(a.values[e]));
        for (int64_t i = 0; i < n; ++i) a.add(i, i, sums[i] + i % 7);
        return a;
    }

    Numbers nonzero(culvert_type type, int64_t n) {
        const Numbers drawn = random(type, n);
        return length(drawn) > 0 ? drawn : Numbers(n, 1);
    }

    culvert_sparse of(const std::vector<std::vector<long double>>& rows) {
        return sparse(CULVERT_FLOAT64, Triplets::from_rows(rows));
    }
};
