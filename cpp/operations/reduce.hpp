// The reductions that users ask for, over any axes.
#pragma once

#include <culvert/map.h>

#include "handles/options.hpp"
#include "operations/operand.hpp"

namespace culvert::operations {

/// Some of a shape's axes.
class AxisSet {
public:
    /// Each may count from the end. With none given, it has them all.
    AxisSet(const Shape& shape, const Shape& axes);

    [[nodiscard]] bool has(int axis) const { return (bits_ >> axis & 1) != 0; }

    /// The number of elements along them.
    [[nodiscard]] int64_t terms() const;

    /// The shape without them, or with an extent of 1 for each.
    [[nodiscard]] Shape rest(bool keeps_dimensions) const;

private:
    Shape shape_;
    unsigned bits_;
};

/// One reduction, checked. It reads the options for the type, for keeping dimensions and for a variance's correction.
class Reducing {
public:
    Reducing(culvert_reduction reduction, Expression values, const Shape& axes, const Options& options);

    [[nodiscard]] Type type() const { return type_; }
    [[nodiscard]] Shape shape() const { return axes_.rest(keeps_dimensions_); }
    void require_fits(Type type) const;

    /// The result has its shape, and any type.
    void run(Operation& op, View result) const;

private:
    [[nodiscard]] Type natural_type() const;
    [[nodiscard]] Block partial(Operation& op, Reducer reducer, const Expression& terms, Type type) const;
    void run_variance(Operation& op, const View& result) const;
    void run_skipping_nan(Operation& op, const View& result) const;

    culvert_reduction reduction_;
    Expression values_;
    AxisSet axes_;
    bool keeps_dimensions_;
    double correction_;
    Type type_;
};

Type type_option(const Options& options, Type otherwise);

Block reduce(Stream& stream, culvert_reduction reduction, const Operand& x, const Shape& axes, const Options& options);

}  // namespace culvert::operations
