#include "dnn/batch_pieces.hpp"

namespace culvert::dnn {
namespace {

class PiecewisePlan final : public Plan {
public:
    PiecewisePlan(Format format, int64_t items, std::shared_ptr<Plan> whole, std::shared_ptr<Plan> rest)
        : format_(format), items_(items), whole_(std::move(whole)), rest_(std::move(rest)) {}

    const Algorithm& run(Operation& op, const View& x, const View& weights, const View* /*bias*/,
                         const View& y) override {
        const Block total = format_.with(Type::float64).allocate(op, weights.shape);
        clear(op, total);
        for (int64_t first = 0; first < x.shape[0]; first += items_) {
            const int64_t end = std::min(first + items_, x.shape[0]);
            // A piece need not be aligned as the batch is.
            StandIns arrays(op);
            const View input = arrays.input(x.slice(0, first, end), format_);
            const View gradient = arrays.input(y.slice(0, first, end), format_);
            algorithm_ = (end - first == items_ ? whole_ : rest_)->run(op, input, weights, nullptr, gradient);
            evaluate(op, Expression(total) + weights, total);
        }
        copy(op, total, weights);
        return algorithm_;
    }

private:
    Format format_;
    int64_t items_;
    std::shared_ptr<Plan> whole_;
    std::shared_ptr<Plan> rest_;
    Algorithm algorithm_;
};

}  // namespace

std::unique_ptr<Plan> plan_batch_pieces(const Convolution& c, int64_t reach, const Planner& planner) {
    const int64_t batch = c.y[0];
    const int64_t most = reach / (c.y.product() / batch / c.y[1]);
    if (most == 0) return nullptr;
    const int64_t items = divide_up(batch, divide_up(batch, most));
    const auto plan_for = [&](int64_t count) {
        Convolution piece = c;
        piece.x[0] = piece.y[0] = count;
        return planner(piece);
    };
    const std::shared_ptr<Plan> whole = plan_for(items);
    const std::shared_ptr<Plan> rest = batch % items > 0 ? plan_for(batch % items) : whole;
    return whole && rest ? std::make_unique<PiecewisePlan>(c.format, items, whole, rest) : nullptr;
}

}  // namespace culvert::dnn
