#include "dnn/windows.hpp"

#include <culvert/dnn.h>

#include "dnn/tensor.hpp"

namespace culvert::dnn {
namespace {

// Small enough that no sum of a few sizes passes the libraries' 32 bits.
constexpr int64_t largest_parameter = 1 << 28;

Shape for_each_axis(Shape values, int axes, const char* name, int64_t least) {
    require(values.rank() == 1 || values.rank() == axes, "the ", name, " has ", values.rank(), " values but x has ",
            axes, axes == 1 ? " spatial axis" : " spatial axes");
    for (const int64_t value : values) {
        require(value >= least && value <= largest_parameter, "the ", name, " is ", values, "; it must be from ", least,
                " to ", largest_parameter);
    }
    while (values.rank() < axes) values.insert(0, values[0]);
    return values;
}

}  // namespace

void require_spatial(const Shape& shape, const char* name) {
    require(shape.rank() >= 3 && shape.rank() <= 5, name, " has shape ", shape,
            "; it must have two axes and then one to three spatial ones");
    require_within_limits(shape, name);
    require(std::find(shape.begin() + 1, shape.end(), 0) == shape.end(), name, " has shape ", shape,
            "; only a batch may be empty");
}

Windows::Windows(const Shape& input, const Shape& extents, const char* what, const Options& options,
                 bool tiles_by_default) {
    const int axes = input.rank() - 2;
    extent = for_each_axis(extents, axes, what, 1);
    stride = for_each_axis(options.integers(CULVERT_OPTION_STRIDE, "stride", tiles_by_default ? extent : Shape{1}),
                           axes, "stride", 1);
    padding = for_each_axis(options.integers(CULVERT_OPTION_PADDING, "padding", {0}), axes, "padding", 0);
    dilation = for_each_axis(options.integers(CULVERT_OPTION_DILATION, "dilation", {1}), axes, "dilation", 1);
    for (int axis = 0; axis < axes; ++axis) {
        const int64_t reach = (extent[axis] - 1) * dilation[axis] + 1;
        const int64_t padded = input[axis + 2] + 2 * padding[axis];
        narrow(padded, "a padded extent");
        require(reach <= padded, "the ", what, " spans ", reach, " along spatial axis ", axis,
                ", which is larger than the padded input's ", padded);
    }
}

Shape Windows::output(const Shape& input, int64_t channels) const {
    Shape shape = input;
    shape[1] = channels;
    for (int axis = 0; axis < extent.rank(); ++axis) {
        shape[axis + 2] =
            (input[axis + 2] + 2 * padding[axis] - (extent[axis] - 1) * dilation[axis] - 1) / stride[axis] + 1;
    }
    require_within_limits(shape, "the output");
    return shape;
}

}  // namespace culvert::dnn
