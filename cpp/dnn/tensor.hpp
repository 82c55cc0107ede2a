// What the layers share: checking tensors, and bringing them into the form that a routine takes.
#pragma once

#include <vector>

#include "compute/elementwise.hpp"
#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::dnn {

/// Refuses a shape with a negative extent or past the limit.
void require_within_limits(const Shape& shape, const char* name);

/// Declares a layer's main input, which has some number of axes.
void declare_input(Operation& op, const Block& x, const char* name, int least_rank = 0);

/// Declares another input.
void declare_input(Operation& op, const Block& input, const char* name, Type type, const Shape& shape);

/// A vector with an element for each channel, shaped to repeat over a tensor of some rank.
View along_channels(const View& vector, int rank);

/// One of the two packed layouts, and a type.
struct Format {
    /// The one that is nearest to a view.
    static Format of(const View& view);

    /// The axes of a view in the order of this layout, from the slowest.
    [[nodiscard]] View in_order(const View& view) const;

    [[nodiscard]] View packed(const Shape& shape) const;
    [[nodiscard]] Block allocate(Operation& op, const Shape& shape) const;

    /// A view in this format as three axes: those before one axis, that axis, and those after it.
    [[nodiscard]] View fold(const View& view, int axis) const;

    [[nodiscard]] Format with(Type other) const { return {channels_last, other}; }

    bool channels_last;
    Type type;
};

/// A result that, if it is new, lies as an input does.
const View& laid_out_like(Operation& op, const Result& result, const View& input);

/// Stand-ins for the arrays of one layer. Every input is named before any output.
class StandIns {
public:
    explicit StandIns(Operation& op) : op_(op) {}

    View input(const View& view);
    View input(const View& view, Format format);

    /// The view itself unless it overlaps an input.
    View output(const View& view);

    View output(const View& view, Format format);

    /// Copies each stand-in for an output to that output.
    void finish();

private:
    View stand_in(const View& view, Format format);

    Operation& op_;
    std::vector<View> inputs_;
    std::vector<Block> copies_;
    std::vector<std::pair<Block, View>> outputs_;
};

}  // namespace culvert::dnn
