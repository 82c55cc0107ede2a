#pragma once

#include <culvert/iterative.h>

#include "solver/factoring/factorization.hpp"
#include "solver/multigrid/hierarchy.hpp"
#include "solver/operators/balance.hpp"
#include "solver/preconditioners/incomplete.hpp"

namespace culvert::solver {

/// The preconditioner of one call: what a Preconditioner holds at the moment, or an operator. It may be none.
struct GivenInverse {
    GivenInverse() = default;
    GivenInverse(SharedApproximation approximation, Shape shape, Device* device)
        : approximation(std::move(approximation)), shape(shape), device(device) {}
    explicit GivenInverse(const Operator& inverse) : GivenInverse(by_operator(inverse), inverse.shape, nullptr) {}

    /// Refuses a system of another device, type or size, and declares it.
    void declare(Operation& op, Type type, int64_t rows, const char* name) const;

    /// For a system of a type, whose matrix is the caller's times two to a power. It is null if there is none.
    [[nodiscard]] SharedApproximation serving(Type type, int exponent) const;

    SharedApproximation approximation;
    Shape shape;
    Device* device = nullptr;  // Null if it may be any.
};

/// The preconditioner that users hold. A solve takes the approximation of the moment, so it may run beside a refresh.
class Preconditioner final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_PRECONDITIONER;

    Preconditioner(Stream& stream, const sparse::Csr& a, culvert_preconditioner_kind kind, const Options& options);
    Preconditioner(Stream& stream, const Factorization& factorization);

    void refresh(Stream& stream, const sparse::Csr& a);
    void apply(Stream& stream, const Block& b, Result x) const;

    [[nodiscard]] std::string describe() const override { return text("preconditioner ", shape_, " ", type_); }
    void visit_memory(const MemoryVisitor& visit) const override;
    [[nodiscard]] int64_t integer(culvert_preconditioner_key key) const;

    /// The rows and the entries.
    [[nodiscard]] std::pair<int64_t, int64_t> level(int64_t number) const;
    [[nodiscard]] double complexity() const;

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] GivenInverse current() const { return {current_.load(), shape_, &device_}; }

private:
    // What a refresh reuses.
    struct Plan {
        RowSchedule schedule;
        multigrid::Structure structure;
        Analysis analysis;
    };

    void compute(Operation& op, const sparse::Csr& a);
    Made approximate(Operation& op, const sparse::Csr& a, Plan& plan) const;

    culvert_preconditioner_kind kind_;
    Device& device_;
    Type type_;
    Shape shape_;
    int64_t entries_;
    std::optional<sparse::Csr> pattern_;  // Absent if it was made from a factorization.

    int64_t block_ = 0;
    culvert_triangular_solves solves_ = CULVERT_TRIANGULAR_SOLVES_AUTO;
    bool is_single_ = false;

    std::mutex refreshing_;  // Guards the plan. It is taken before an operation's work starts.
    Plan plan_;
    std::atomic<SharedApproximation> current_;
};

}  // namespace culvert::solver
