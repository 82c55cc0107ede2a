#include "backends/cpu/backend.hpp"
#include "backends/cpu/onednn.hpp"

namespace culvert::cpu {
namespace {

class CpuDnn final : public dnn::Routines {
public:
    std::unique_ptr<dnn::Plan> plan(Operation& /*op*/, const dnn::Convolution& convolution) override {
        return plan_convolution(convolution);
    }

    // oneDNN adds in order. The filters of a common network have up to 4,608 weights.
    [[nodiscard]] int64_t reach(const dnn::Convolution& /*convolution*/) const override { return 8192; }
};

}  // namespace

std::unique_ptr<Extension> make_dnn(Queue& /*queue*/) { return std::make_unique<CpuDnn>(); }

}  // namespace culvert::cpu
