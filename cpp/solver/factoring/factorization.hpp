#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"
#include "solver/direct/analysis.hpp"
#include "solver/factoring/factoring.hpp"
#include "sparse/algebra.hpp"

namespace culvert::solver {

/// Declares the memory that a solve uses.
void declare(Operation& op, const Factored& f);

/// The factorization that users hold. A solve takes the factors of the moment, so it may run beside a refactoring.
class Factorization final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_FACTORIZATION;

    Factorization(Stream& stream, const Block& a, culvert_method method, const Options& options);
    Factorization(Stream& stream, const sparse::Csr& a, culvert_method method, const Options& options);

    void refactor(Stream& stream, const Block& a);
    void refactor(Stream& stream, const sparse::Csr& a);

    /// If the factors prove unstable, it replaces them.
    void solve(Stream& stream, sparse::Form form, const Block& b, Result x);

    [[nodiscard]] std::string describe() const override { return text("factorization ", shape_, " ", type_); }
    void visit_memory(const MemoryVisitor& visit) const override;
    [[nodiscard]] int64_t integer(culvert_factorization_key key) const;

    /// The first call may have to estimate it, and then waits.
    double reciprocal_condition();

    /// It waits.
    [[nodiscard]] Determinant determinant() const;

    /// The numbers of positive and of negative eigenvalues.
    [[nodiscard]] std::pair<int64_t, int64_t> inertia() const;

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] Device& ran_on() const;
    [[nodiscard]] std::shared_ptr<const Factored> current() const { return current_.load(); }

private:
    Factorization(Stream& stream, Type type, const Shape& shape, culvert_method method, const Options& options);

    void require_suits(Operation& op, Type type, const Shape& shape, bool is_sparse) const;

    /// For work that no stream was given for.
    [[nodiscard]] Stream side_stream() const;

    Device& device_;
    Type type_;
    Shape shape_;
    culvert_method method_;
    int64_t refinement_steps_ = 0;
    std::optional<sparse::Csr> pattern_;
    std::atomic<std::shared_ptr<const Factored>> current_;

    std::mutex refactoring_;  // Guards the analysis. It is taken before an operation's work starts.
    Analysis analysis_;
};

}  // namespace culvert::solver
