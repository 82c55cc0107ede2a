#include "solver/operators/operator.hpp"

#include "array/array.hpp"
#include "blas/gemm.hpp"
#include "compute/elementwise.hpp"
#include "solver/operators/passes.hpp"
#include "sparse/derive.hpp"

namespace culvert::solver {
namespace {

// An array that a callback has for the length of its call.
class Loan {
public:
    Loan(const Stream& stream, const Block& block) : array_(std::make_shared<Array>(block)) {
        static_cast<void>(stream.adopt(array_));
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { array_->close(); }

    [[nodiscard]] Handle handle() const { return array_->handle(); }

private:
    std::shared_ptr<Array> array_;
};

}  // namespace

Callback::Callback(Type type, int64_t rows, int64_t columns, bool has_adjoint, Function function)
    : Object(object_kind), type(type), shape{rows, columns}, has_adjoint(has_adjoint), function_(std::move(function)) {
    require_field(type, "the operator");
    require(rows >= 0 && columns >= 0, "an operator cannot be ", rows, "×", columns);
    narrow(std::max(rows, columns), "a size of the operator");
}

// The callback gets copies, so that it can spoil nothing of the method's.
void Callback::apply(Operation& op, const View& x, const View& y, bool adjoint) const {
    for (int64_t j = 0; j < x.columns(); ++j) {
        const Block input = converted(op, x.index(1, j), type);
        const Block output = op.allocate(type, {y.rows()});
        clear(op, output);
        op.step_aside(
            [&] {
                const Loan from(op.stream(), input);
                const Loan to(op.stream(), output);
                if (!function_(from.handle(), to.handle(), adjoint))
                    fail(CULVERT_CANCELLED, "an operator's callback stopped the work");
            },
            output);
        copy(op, output, y.index(1, j));
    }
}

Operator::Operator(const Block& a, const char* name) : type(a.type), shape(a.shape), form_(a) {
    require_matrix(a, name);
    require_field(a.type, name);
    narrow(std::max(rows(), columns()), "a size of the matrix");
}

void Operator::declare(Operation& op, const char* name) const {
    if (const sparse::Csr* a = as_sparse()) a->read(op, name);
    if (const Block* a = as_dense()) op.read(*a, name);
}

void Operator::apply(Operation& op, const View& x, const View& y) const {
    if (const sparse::Csr* a = as_sparse()) {
        return op.device().is_host() && x.columns() == 1 ? sparse::multiply(op, *a, x, y) : multiply_rows(op, *a, x, y);
    }
    if (calls_back()) return std::get<std::shared_ptr<const Callback>>(form_)->apply(op, x, y, is_adjoint_);
    if (x.type == type) return blas::gemm(op, *as_dense(), x, y);
    const Block product = op.allocate(type, y.shape);
    blas::gemm(op, *as_dense(), converted(op, x, type), product);
    copy(op, product, y);
}

Operator Operator::adjoint(Operation& op, const char* name) const {
    if (const sparse::Csr* a = as_sparse()) return Operator(sparse::in_form(op, *a, {true, true}));
    if (const Block* a = as_dense()) return {a->as(a->adjoint()), name};
    require(std::get<std::shared_ptr<const Callback>>(form_)->has_adjoint, name,
            " is an operator with no adjoint, which this method needs; give it a callback for that too");
    Operator turned = *this;
    turned.shape = {columns(), rows()};
    turned.is_adjoint_ = !is_adjoint_;
    return turned;
}

}  // namespace culvert::solver
