#pragma once

#include <culvert/dnn.h>

#include <map>

#include "dnn/tensor.hpp"
#include "dnn/windows.hpp"

namespace culvert::dnn {

/// One pass of a convolution with two or three spatial axes, whose tensors are all in one format.
struct Convolution {
    culvert_pass pass;
    Format format;
    Shape x;
    Shape weights;
    Shape y;
    Windows windows;
    int64_t groups;
    bool biased;
    culvert_algorithm algorithm;
    bool deterministic;
    bool tf32;
};

struct Algorithm {
    culvert_algorithm kind = CULVERT_ALGORITHM_AUTO;
    std::string name;
};

/// What a vendor has chosen for a Convolution.
class Plan {
public:
    Plan() = default;
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    virtual ~Plan() = default;

    /// The pass writes `y`, `x` or `weights`, which in a backward pass stand for their gradients. `bias` may be null.
    virtual const Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias,
                                 const View& y) = 0;
};

/// What a back end fills. Arrays are packed, aligned and not empty, and no output overlaps an input.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_DNN;

    /// Null if no algorithm that is allowed fits.
    virtual std::unique_ptr<Plan> plan(Operation& op, const Convolution& convolution) = 0;

    /// The longest sum that the vendor's own plan for a pass may have.
    [[nodiscard]] virtual int64_t reach(const Convolution& convolution) const = 0;

    /// What plan() has answered on this queue.
    std::map<std::vector<int64_t>, std::shared_ptr<Plan>> plans;
};

}  // namespace culvert::dnn
