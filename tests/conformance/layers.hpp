// A fixture that draws each layer with a seeded random shape, layout and parameters.
#pragma once

#include <memory>

#include "algebra.hpp"
#include "layer_references.hpp"

using Arrays = std::vector<culvert_array>;
using Tensors = std::vector<Tensor>;

struct Layer {
    Tensors inputs;
    std::function<Tensor(const Tensors&)> reference;

    // Each writes into the arrays that it is given, or makes them if they are null.
    std::function<culvert_status(const Arrays& inputs, culvert_array& y)> forward;
    std::function<culvert_status(const Arrays& inputs, culvert_array y, culvert_array dy, Arrays& gradients)> backward;

    bool float32_vectors = false;
};

class Layers : public Algebra {
protected:
    static constexpr int kinds = 8;

    /// Convolution, pooling, linear, activation, softmax, response normalisation, and batch normalisation in training
    /// and in inference.
    Layer any_layer(int kind);

    /// Distinct values that are not zero, so that no finite difference straddles a kink.
    Tensor tensor(const Extents& shape);

    /// Channels first or last, or at times any other layout.
    culvert_array put(culvert_type type, const Tensor& tensor);
    Arrays put_inputs(culvert_type type, const Layer& layer);

    /// Through float64, so that it takes 16-bit arrays.
    Numbers values_of(culvert_array array) { return read(get(culvert_array_convert, stream, array, CULVERT_FLOAT64)); }

    [[nodiscard]] bool on_cpu() const { return GetParam() == "cpu"; }

private:
    Extents any_shape(int least_spatial);
    Geometry any_geometry(Extents& shape, bool pooling, const Options& options);
    Layer any_convolution();
    Layer any_batch_norm(bool training);
};
