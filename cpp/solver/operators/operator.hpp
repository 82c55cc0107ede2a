#pragma once

#include <functional>
#include <variant>

#include "sparse/matrix.hpp"

namespace culvert::solver {

/// The operator that users hold, which one of their functions applies.
class Callback final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_OPERATOR;

    /// It returns whether to go on.
    using Function = std::function<bool(Handle x, Handle y, bool adjoint)>;

    Callback(Type type, int64_t rows, int64_t columns, bool has_adjoint, Function function);

    [[nodiscard]] std::string describe() const override { return text("operator ", shape, " ", type); }

    /// The operation steps aside for each column.
    void apply(Operation& op, const View& x, const View& y, bool adjoint) const;

    const Type type;
    const Shape shape;
    const bool has_adjoint;

private:
    Function function_;
};

/// What an iterative method multiplies by: a sparse matrix, a dense one, or a callback.
class Operator {
public:
    explicit Operator(const sparse::Csr& a) : type(a.type()), shape(a.shape), form_(a) {}
    explicit Operator(const std::shared_ptr<const Callback>& a) : type(a->type), shape(a->shape), form_(a) {}
    Operator(const Block& a, const char* name);

    void declare(Operation& op, const char* name) const;

    /// y = A x, for packed row-major matrices that lie apart. They may have a higher precision, unless it is sparse.
    void apply(Operation& op, const View& x, const View& y) const;

    /// Refuses a callback that has none. It waits.
    [[nodiscard]] Operator adjoint(Operation& op, const char* name) const;

    // Each is null unless it has that form.
    [[nodiscard]] const sparse::Csr* as_sparse() const { return std::get_if<sparse::Csr>(&form_); }
    [[nodiscard]] const Block* as_dense() const { return std::get_if<Block>(&form_); }
    [[nodiscard]] bool calls_back() const { return std::holds_alternative<std::shared_ptr<const Callback>>(form_); }

    [[nodiscard]] int64_t rows() const { return shape[0]; }
    [[nodiscard]] int64_t columns() const { return shape[1]; }

    Type type;
    Shape shape;

private:
    std::variant<sparse::Csr, Block, std::shared_ptr<const Callback>> form_;
    bool is_adjoint_ = false;  // Of a callback.
};

}  // namespace culvert::solver
