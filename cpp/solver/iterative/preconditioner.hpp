#pragma once

#include <culvert/iterative.h>

#include "handles/options.hpp"
#include "runtime/result.hpp"
#include "sparse/backend.hpp"

namespace culvert::solver {

/// A matrix times two to a power. One of ordinary size is left as it is, and shares its values.
struct Balanced : sparse::Csr {
    int exponent = 0;

    /// Whether its rows differ so much in size that a residual's plain length tells nothing of the light ones.
    bool is_uneven = false;
};

/// Refuses NaN and infinity.
Balanced balance(Operation& op, const sparse::Csr& a);

/// An approximate inverse of a balanced matrix. Nothing in it changes once it is made.
struct Approximation {
    void declare(Operation& op) const;

    /// For packed vectors that lie apart.
    void apply(Operation& op, const View& b, const View& x) const;

    int exponent = 0;

    // It has either the first or the other two.
    Block inverse_diagonal;
    std::shared_ptr<const sparse::Substitution> lower;
    std::shared_ptr<const sparse::Substitution> upper;

    /// With those two, it may serve the matrix with each row multiplied by a weight.
    Block row_weights;
};

/// The preconditioner that users hold. A solve takes the approximation of the moment, so it may run beside a refresh.
class Preconditioner final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_PRECONDITIONER;

    Preconditioner(Stream& stream, const sparse::Csr& a, culvert_preconditioner_kind kind, const Options& options);

    void refresh(Stream& stream, const sparse::Csr& a);
    void apply(Stream& stream, const Block& b, Result x) const;

    /// Refuses a system of another device, type or size.
    void require_suits(const Operation& op, Type type, int64_t rows, const char* name) const;

    [[nodiscard]] std::string describe() const override { return text("preconditioner ", pattern_.shape, " ", type_); }
    [[nodiscard]] int64_t integer(culvert_preconditioner_key key) const;
    [[nodiscard]] Device& device() const { return pattern_.offsets.buffer->device(); }
    [[nodiscard]] std::shared_ptr<const Approximation> current() const { return current_.load(); }

private:
    void schedule_rows(Operation& op);
    void compute(Operation& op, const sparse::Csr& a);
    void factor(Operation& op, const sparse::Csr& a, const View& diagonal, Approximation& made) const;
    [[noreturn]] void fail_in_row(int64_t row, const char* cause) const;

    culvert_preconditioner_kind kind_;
    Type type_;
    sparse::Csr pattern_;

    // The rows in levels, each of which depends only on those before it.
    Block schedule_;
    sparse::Indices level_starts_;

    std::atomic<std::shared_ptr<const Approximation>> current_;
};

}  // namespace culvert::solver
