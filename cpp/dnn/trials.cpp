#include "dnn/trials.hpp"

#include "blas/gemm.hpp"
#include "runtime/capture.hpp"

namespace culvert::dnn {
namespace {

// A rival must gain more than the noise of a timing.
constexpr double least_gain = 1.03;

// Returns false if the plan turns out not to suit the call.
template <class F>
bool serves(F run) {
    try {
        run();
        return true;
    } catch (const Error& error) {
        if (error.status != CULVERT_OVER_BUDGET && error.status != CULVERT_OUT_OF_MEMORY &&
            error.status != CULVERT_UNSUPPORTED)
            throw;
        return false;
    }
}

// The least of a few timings, each of several runs if one is short. One that is far behind gets no second.
template <class F>
double seconds_of(Queue& queue, double to_beat, F run) {
    if (!serves(run)) return INFINITY;
    double least = INFINITY;
    for (int trial = 0, runs = 1; trial < 3 && (trial == 0 || least < 2 * to_beat); ++trial) {
        const std::shared_ptr<Marker> start = queue.mark(Timing::timed);
        for (int i = 0; i < runs; ++i) run();
        const std::shared_ptr<Marker> end = queue.mark(Timing::timed);
        end->synchronize();
        least = std::min(least, end->seconds_since(*start) / runs);
        runs = least < 2e-4 ? 4 : 1;
    }
    return least;
}

class TriedPlan final : public Plan {
public:
    TriedPlan(std::unique_ptr<Plan> usual, Rivals rivals) : usual_(std::move(usual)), rivals_(std::move(rivals)) {}

    const Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias, const View& y) override {
        if (rivals_ && !op.queue().is_recording() && !capture::is_open(op.queue())) choose(op, x, weights, y);
        const Algorithm* used = nullptr;
        if (winner_ && serves([&] { used = &winner_->run(op, x, weights, bias, y); })) return *used;
        return usual_->run(op, x, weights, bias, y);
    }

private:
    void choose(Operation& op, const View& x, const View& weights, const View& y) {
        const auto time = [&](Plan& plan, double to_beat) {
            return seconds_of(op.queue(), to_beat, [&] { plan.run(op, x, weights, nullptr, y); });
        };
        double best = time(*usual_, INFINITY);
        for (std::unique_ptr<Plan>& rival : rivals_(op)) {
            const double seconds = time(*rival, best);
            if (seconds * least_gain >= best) continue;
            best = seconds;
            winner_ = std::move(rival);
        }
        rivals_ = nullptr;
    }

    std::unique_ptr<Plan> usual_;
    Rivals rivals_;
    std::unique_ptr<Plan> winner_;
};

class PlanThrough final : public Plan {
public:
    PlanThrough(std::unique_ptr<Plan> other, const Convolution& c)
        : other_(std::move(other)), pass_(c.pass), format_(c.format) {}

    const Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias, const View& y) override {
        op.budget().require(static_cast<double>(x.bytes() + y.bytes()), "copies of a convolution's tensors");
        StandIns arrays(op);
        const auto moved = [&](const View& view, culvert_pass writer) {
            return pass_ == writer ? arrays.output(view, format_) : arrays.input(view, format_);
        };
        const Algorithm& used =
            other_->run(op, moved(x, CULVERT_PASS_BACKWARD_INPUT), moved(weights, CULVERT_PASS_BACKWARD_WEIGHTS), bias,
                        moved(y, CULVERT_PASS_FORWARD));
        arrays.finish();
        return used;
    }

private:
    std::unique_ptr<Plan> other_;
    culvert_pass pass_;
    Format format_;
};

class PointwisePlan final : public Plan {
public:
    explicit PointwisePlan(const Convolution& c) : pass_(c.pass), format_(c.format) {}

    const Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias, const View& y) override {
        const auto matrix = [&](const View& tensor) { return format_.in_order(tensor).reshape({-1, tensor.shape[1]}); };
        if (pass_ == CULVERT_PASS_FORWARD) blas::gemm(op, matrix(x), matrix(weights).transpose(), matrix(y));
        if (pass_ == CULVERT_PASS_BACKWARD_INPUT) blas::gemm(op, matrix(y), matrix(weights), matrix(x));
        if (pass_ == CULVERT_PASS_BACKWARD_WEIGHTS) blas::gemm(op, matrix(y).transpose(), matrix(x), matrix(weights));
        if (bias != nullptr) evaluate(op, Expression(y) + along_channels(*bias, y.rank()), y);
        return algorithm_;
    }

private:
    culvert_pass pass_;
    Format format_;
    Algorithm algorithm_{CULVERT_ALGORITHM_GEMM, "POINTWISE"};
};

}  // namespace

std::unique_ptr<Plan> plan_through(std::unique_ptr<Plan> other, const Convolution& its_own) {
    return std::make_unique<PlanThrough>(std::move(other), its_own);
}

std::unique_ptr<Plan> plan_pointwise(const Convolution& c) {
    const bool suits = c.format.channels_last && is_field(c.format.type) && c.groups == 1 &&
                       c.windows.extent.product() == 1 && c.windows.stride.product() == 1 &&
                       std::ranges::max(c.windows.padding) == 0;
    return suits ? std::make_unique<PointwisePlan>(c) : nullptr;
}

std::unique_ptr<Plan> plan_by_trials(std::unique_ptr<Plan> usual, Rivals rivals) {
    return std::make_unique<TriedPlan>(std::move(usual), std::move(rivals));
}

}  // namespace culvert::dnn
