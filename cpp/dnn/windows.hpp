// The geometry that convolution and pooling share.
#pragma once

#include "handles/options.hpp"

namespace culvert::dnn {

/// Each list has an entry for each spatial axis.
struct Windows {
    /// `what` names the window in errors. Its extents, like each option, are one for each spatial axis or one for all.
    Windows(const Shape& input, const Shape& extents, const char* what, const Options& options, bool tiles_by_default);

    /// The input's shape with another number of channels, and with a position for each window.
    [[nodiscard]] Shape output(const Shape& input, int64_t channels) const;

    Shape extent;
    Shape stride;
    Shape padding;
    Shape dilation;
};

/// Refuses a shape without one to three spatial axes, or with an empty axis other than the batch.
void require_spatial(const Shape& shape, const char* name);

}  // namespace culvert::dnn
