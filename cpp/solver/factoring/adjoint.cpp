#include "solver/factoring/factoring.hpp"
#include "sparse/derive.hpp"

namespace culvert::solver {
namespace {

class AdjointFactors final : public Factors {
public:
    explicit AdjointFactors(std::shared_ptr<const Factors> of) : of_(std::move(of)) { hold_all(*of_); }

    void solve(Operation& op, const View& b, const View& x, bool adjoint) const override {
        of_->solve(op, b, x, !adjoint);
    }

private:
    std::shared_ptr<const Factors> of_;
};

}  // namespace

std::unique_ptr<Factored> adjoint_of(Operation& op, const Factored& f) {
    auto made = std::make_unique<Factored>(f);
    made->shape = {f.shape[1], f.shape[0]};
    if (!f.factors) return made;
    made->factors = std::make_shared<AdjointFactors>(f.factors);
    std::swap(made->exponents.rows, made->exponents.columns);
    if (!f.matrix) return made;
    if (const auto* dense = std::get_if<Block>(&*f.matrix)) {
        made->matrix = dense->as(dense->adjoint());
    } else {
        made->matrix = sparse::in_form(op, std::get<sparse::Csr>(*f.matrix), {true, true});
        op.synchronize();
    }
    return made;
}

}  // namespace culvert::solver
