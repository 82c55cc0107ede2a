#pragma once

#include <culvert/expression.h>

#include "compute/elementwise.hpp"
#include "runtime/gate.hpp"

namespace culvert::operations {

/// A user's number, array or expression. It keeps its arrays alive.
class Operand {
public:
    explicit Operand(const Block& array);
    Operand(const culvert_scalar& number, Source source);

    /// An expression over some operands, which stands for the values that their arrays have now.
    Operand(Stream& stream, std::span<const Operand> parts, Expression expression);

    /// The same, where any part that would make it too large for one kernel is computed first.
    template <class F>
    static Operand build(Stream& stream, std::vector<Operand> parts, F combine) {
        make_room(stream, parts);
        std::vector<Expression> expressions;
        expressions.reserve(parts.size());
        for (const Operand& part : parts) expressions.push_back(part.expression_);
        return {stream, parts, combine(expressions)};
    }

    [[nodiscard]] const Expression& expression() const { return expression_; }
    [[nodiscard]] Type type() const { return expression_.type(); }
    [[nodiscard]] const Shape& shape() const { return expression_.shape(); }

    /// It is null for a number.
    [[nodiscard]] Device* device() const { return reads_ ? &reads_->arrays.front().buffer->device() : nullptr; }

    /// The array that it is, or null.
    [[nodiscard]] const Block* array() const { return reads_ && steps_ == 0 ? reads_->arrays.data() : nullptr; }

    /// Declares its arrays as read, and refuses an expression whose arrays have changed.
    void declare(Operation& op, const char* name) const;

    void visit_memory(const MemoryVisitor& visit) const {
        if (!reads_) return;
        for (const Block& array : reads_->arrays) visit(*array.buffer, array.range());
    }

    /// Starts the operation's work, and refuses a change that another thread has made meanwhile.
    void start(Operation& op, std::span<const View> written = {}) const;

    /// A new array of its values, in an operation of its own.
    [[nodiscard]] Block evaluated(Stream& stream, const char* name, Type type) const;

    /// The array itself, if it is one.
    [[nodiscard]] Block as_array(Stream& stream, const char* name) const;

private:
    /// An array as an operand has no stamps. They are taken when an expression is built over it.
    struct Reads {
        std::vector<Block> arrays;
        std::vector<gate::Stamp> stamps;
    };

    static void make_room(Stream& stream, std::vector<Operand>& parts);
    [[nodiscard]] int64_t arrays() const { return reads_ ? std::ssize(reads_->arrays) : 0; }
    [[nodiscard]] Operand stored(Stream& stream) const;
    void require_unchanged(const char* name, std::span<const View> except) const;

    Expression expression_;
    std::shared_ptr<const Reads> reads_;  // A number has none.
    int steps_ = 0;                       // An array and a number have none.
};

/// An expression behind a handle.
class Deferred final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_EXPRESSION;

    explicit Deferred(Operand operand) : Object(object_kind), operand(std::move(operand)) {}

    [[nodiscard]] std::string describe() const override {
        return text("expression ", operand.shape(), " ", operand.type());
    }

    void visit_memory(const MemoryVisitor& visit) const override { operand.visit_memory(visit); }

    const Operand operand;
};

inline void require_mask(Type type) {
    require(type == Type::boolean, "mask is ", type, "; it must be bool, as a comparison gives");
}

inline void require_keeps_imaginary(const Expression& formula, Type output) {
    require(!is_complex(formula.type()) || is_complex(output), "the formula is complex but the result is ", output,
            "; take its real(), imag() or abs()");
}

}  // namespace culvert::operations
