#include "dnn/trials.hpp"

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

}  // namespace

std::unique_ptr<Plan> plan_by_trials(std::unique_ptr<Plan> usual, Rivals rivals) {
    return std::make_unique<TriedPlan>(std::move(usual), std::move(rivals));
}

}  // namespace culvert::dnn
