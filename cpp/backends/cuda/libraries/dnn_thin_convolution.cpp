// Culvert's own convolution, for the shapes where it beats cuDNN.
#include "backends/cuda/kernels/thin_convolution.hpp"
#include "backends/cuda/libraries/cudnn.hpp"

namespace culvert::cuda {
namespace {

// With more channels cuDNN is as fast, and with fewer pixels it spreads the work over more of the device.
constexpr int64_t most_channels = 4;
constexpr int64_t fewest_pixels = 32768;

// The kernel keeps a sum in a register for each channel of a tile and each of a thread's pixels.
constexpr int64_t widest_tile = 24;

class ThinPlan final : public dnn::Plan {
public:
    ThinPlan(CudaQueue& queue, const dnn::Convolution& c) : queue_(queue) {
        const int64_t filters = c.y[1];
        const int64_t pixels = c.y.product() / filters;
        arguments_.channels = static_cast<int>(c.x[1]);
        arguments_.filters = static_cast<int>(filters);
        arguments_.pixels = static_cast<int>(pixels);
        for (const int axis : {0, 1}) {
            arguments_.input[axis] = static_cast<int>(c.x[2 + axis]);
            arguments_.output[axis] = Divisor::of(c.y[2 + axis]);
            arguments_.filter[axis] = static_cast<int>(c.windows.extent[axis]);
            arguments_.stride[axis] = static_cast<int>(c.windows.stride[axis]);
            arguments_.padding[axis] = static_cast<int>(c.windows.padding[axis]);
            arguments_.dilation[axis] = static_cast<int>(c.windows.dilation[axis]);
        }

        // Tiles of one width, which is a multiple of the four weights that one load brings.
        const int64_t tile = divide_up(filters, divide_up(filters, widest_tile) * 4) * 4;
        grid_ = {divide_up(pixels, int64_t{ThinConvolution::threads} * ThinConvolution::pixels_per_thread),
                 divide_up(filters, tile), ThinConvolution::threads};
        kernel_ = queue.cuda_device().compiler.kernel(text("thin convolution ", tile), [&] {
            return text("#include \"backends/cuda/kernels/thin_convolution.cuh\"\n", "using namespace culvert::cuda;\n",
                        "extern \"C\" __global__ void __launch_bounds__(ThinConvolution::threads)\n",
                        "entry(const __grid_constant__ ThinConvolution c) { thin_convolution<", tile, ">(c); }\n");
        });
    }

    const dnn::Algorithm& run(Operation& /*op*/, const View& x, const View& weights, const View* bias,
                              const View& y) override {
        arguments_.x = x.data<float>();
        arguments_.weights = weights.data<float>();
        arguments_.bias = bias != nullptr ? bias->data<float>() : nullptr;
        arguments_.y = y.data<float>();
        queue_.launch(kernel_, grid_, arguments_);
        return algorithm_;
    }

private:
    CudaQueue& queue_;
    ThinConvolution arguments_{};
    Grid grid_{};
    CUfunction kernel_ = nullptr;
    dnn::Algorithm algorithm_{CULVERT_ALGORITHM_DIRECT, "THIN"};
};

}  // namespace

std::unique_ptr<dnn::Plan> plan_thin_convolution(Operation& op, const dnn::Convolution& c) {
    const bool possible = c.pass == CULVERT_PASS_FORWARD && c.format.type == Type::float32 && !c.format.channels_last &&
                          c.x.rank() == 4 && c.groups == 1 &&
                          c.weights.product() / c.y[1] <= ThinConvolution::most_taps;
    const bool pays = !c.tf32 && c.x[1] <= most_channels && c.y.product() / c.y[1] >= fewest_pixels;
    if (c.algorithm != CULVERT_ALGORITHM_AUTO || !possible || !pays) return nullptr;
    return std::make_unique<ThinPlan>(static_cast<CudaQueue&>(op.queue()), c);
}

}  // namespace culvert::cuda
