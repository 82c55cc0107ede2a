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

/// The vectors of a batch normalisation.
struct Statistics {
    View scale;
    View mean;
    View variance;
    double epsilon;
};

/// What a back end fills. Arrays are packed, aligned and not empty, and no output overlaps an input. Beyond
/// convolution, a tensor is folded to three axes, of which the middle one is the layer's own.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_DNN;

    /// Null if no algorithm that is allowed fits.
    virtual std::unique_ptr<Plan> plan(Operation& op, const Convolution& convolution) = 0;

    /// The longest sum that the vendor's own plan for a pass may have.
    [[nodiscard]] virtual int64_t reach(const Convolution& convolution) const = 0;

    /// The type that the functions below take in place of one.
    [[nodiscard]] virtual Type working_type(Type type) const = 0;

    virtual void softmax(Operation& op, bool logarithm, const View& x, const View& y) = 0;
    virtual void softmax_backward(Operation& op, bool logarithm, const View& y, const View& dy, const View& dx) = 0;

    /// Writes the mean and the variance. Each channel has at least two values.
    virtual void batch_norm(Operation& op, const View& x, const Statistics& statistics, const View& shift,
                            const View& y) = 0;
    virtual void batch_norm_backward(Operation& op, const View& x, const Statistics& statistics, const View& dy,
                                     const View& dx, const View& dscale, const View& dshift) = 0;

    /// What plan() has answered on this queue.
    std::map<std::vector<int64_t>, std::shared_ptr<Plan>> plans;
};

/// A new vector of 1 / sqrt(variance + epsilon).
Block inverse_deviations(Operation& op, const View& variance, double epsilon);

}  // namespace culvert::dnn
