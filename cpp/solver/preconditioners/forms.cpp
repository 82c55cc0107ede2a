#include "solver/preconditioners/forms.hpp"

#include "blas/gemm.hpp"
#include "compute/elementwise.hpp"
#include "solver/factoring/factorization.hpp"
#include "solver/operators/passes.hpp"

namespace culvert::solver {
namespace {

class ByDiagonal final : public Approximation {
public:
    explicit ByDiagonal(Block inverse) : Approximation(inverse.type), inverse_(std::move(inverse)) {}

    void declare(Operation& op) const override { op.read(inverse_, "preconditioner"); }
    [[nodiscard]] const Block* diagonal() const override { return &inverse_; }

    void apply(Operation& op, const View& b, const View& x) const override {
        evaluate(op, Expression(inverse_.expand(1)) * b, x);
    }

private:
    Block inverse_;
};

class ByProducts final : public Approximation {
public:
    explicit ByProducts(std::vector<sparse::Csr> factors)
        : Approximation(factors[0].type()), factors_(std::move(factors)) {}

    void declare(Operation& op) const override {
        for (const sparse::Csr& factor : factors_) factor.read(op, "preconditioner");
    }

    void apply(Operation& op, const View& b, const View& x) const override {
        if (factors_.size() == 1) return multiply_rows(op, factors_[0], b, x);
        const Block between = op.allocate(type, b.shape);
        multiply_rows(op, factors_[0], b, between);
        multiply_rows(op, factors_[1], between, x);
    }

private:
    std::vector<sparse::Csr> factors_;
};

class ByFactors final : public Approximation {
public:
    explicit ByFactors(Factored factors) : Approximation(factors.type), factors_(std::move(factors)) {
        factors_.matrix.reset();
        factors_.adjoint.reset();
        traits.is_slow = true;
    }

    void declare(Operation& op) const override { solver::declare(op, factors_); }
    void apply(Operation& op, const View& b, const View& x) const override { solve(op, factors_, b, x); }

private:
    Factored factors_;
};

class ByOperator final : public Approximation {
public:
    explicit ByOperator(Operator inverse) : Approximation(inverse.type), inverse_(std::move(inverse)) {
        traits.is_slow = true;
    }

    void declare(Operation& op) const override { inverse_.declare(op, "preconditioner"); }
    void apply(Operation& op, const View& b, const View& x) const override { inverse_.apply(op, b, x); }

private:
    Operator inverse_;
};

class Adapted final : public Approximation {
public:
    Adapted(SharedApproximation inner, Type type, int exponent, Block weights)
        : Approximation(type),
          inner_(std::move(inner)),
          factor_(std::ldexp(1.0, -exponent)),
          weights_(std::move(weights)) {
        traits = inner_->traits;
        traits.is_linear &= inner_->type == type;
    }

    void declare(Operation& op) const override {
        inner_->declare(op);
        if (weights_.owner) op.read(weights_, "preconditioner");
    }

    // Each column is brought to about 1, which is within the range of either precision.
    void apply(Operation& op, const View& b, const View& x) const override {
        const Expression given = weights_.owner ? Expression(b) / weights_.expand(1) : b;
        const Block largest = op.allocate(real_type(type), {b.columns()});
        const bool narrows = inner_->type != type;
        if (narrows) reduce(op, Reducer::maximum, abs(given), largest);
        const Expression unit = narrows ? maximum(largest, DBL_MIN) : 1.0;
        const Block input = op.allocate(inner_->type, b.shape);
        evaluate(op, given / unit, input);
        if (!narrows && factor_ == 1) return inner_->apply(op, input, x);
        const Block output = op.allocate(inner_->type, b.shape);
        inner_->apply(op, input, output);
        evaluate(op, Expression(output) * unit * factor_, x);
    }

private:
    SharedApproximation inner_;
    double factor_;
    Block weights_;
};

class Projected final : public Approximation {
public:
    Projected(SharedApproximation inner, Block basis, bool both_sides)
        : Approximation(basis.type), inner_(std::move(inner)), basis_(std::move(basis)), both_sides_(both_sides) {
        if (inner_) traits = inner_->traits;
    }

    void declare(Operation& op) const override {
        if (inner_) inner_->declare(op);
        op.read(basis_, "the null space");
    }

    void apply(Operation& op, const View& b, const View& x) const override {
        if (!inner_) {
            copy(op, b, x);
        } else if (both_sides_) {
            const Block input = clone(op, b);
            project_out(op, basis_, input);
            inner_->apply(op, input, x);
        } else {
            inner_->apply(op, b, x);
        }
        project_out(op, basis_, x);
    }

private:
    SharedApproximation inner_;
    Block basis_;
    bool both_sides_;
};

}  // namespace

Made by_diagonal(Block inverse) { return std::make_shared<ByDiagonal>(std::move(inverse)); }
Made by_products(std::vector<sparse::Csr> factors) { return std::make_shared<ByProducts>(std::move(factors)); }
Made by_factors(const Factored& factors) { return std::make_shared<ByFactors>(factors); }
Made by_operator(const Operator& inverse) { return std::make_shared<ByOperator>(inverse); }

SharedApproximation adapted(SharedApproximation inner, Type type, int exponent, Block row_weights) {
    if (inner->type == type && exponent == 0 && !row_weights.owner) return inner;
    return std::make_shared<Adapted>(std::move(inner), type, exponent, std::move(row_weights));
}

SharedApproximation projected(SharedApproximation inner, Block basis, bool both_sides) {
    return std::make_shared<Projected>(std::move(inner), std::move(basis), both_sides);
}

void project_out(Operation& op, const View& basis, const View& x) {
    const Block parts = op.allocate(x.type, {basis.columns(), x.columns()});
    blas::gemm(op, basis.adjoint(), x, parts);
    blas::gemm(op, Coefficient::of(x.type, -1), basis, parts, Coefficient::of(x.type, 1), x);
}

}  // namespace culvert::solver
