// Lanczos's method on a Chebyshev polynomial of the matrix or of its shifted inverse, which is small over the values
// that are not wanted. A product costs far less than making a block orthogonal, so the degree rises for as long as the
// steps gain little.
#include "compute/elementwise.hpp"
#include "solver/operators/passes.hpp"
#include "solver/spectrum/filter_jobs.hpp"
#include "solver/spectrum/search.hpp"

namespace culvert::solver::spectrum {
namespace {

constexpr int64_t highest_degree = 1024;

class FilteredLanczos {
public:
    // `inverse` may be empty.
    FilteredLanczos(Operation& op, const Pencil& pencil, Map divide, Map inverse)
        : op_(op), pencil_(pencil), divide_(std::move(divide)), inverse_(std::move(inverse)) {}

    void operator()(Subspace& space, const Block& residuals, const Standing& now) {
        plan(now);
        const Block first = divide_ ? image_of(op_, divide_, residuals) : residuals;
        const auto values = std::span(now.ritz).first(pencil_.block()).last(residuals.columns());
        const int64_t added = space.extend(degree_ > 1 ? filtered(first, values) : first);
        if (added == 0) return;
        const int64_t end = space.size();
        if (degree_ > 1) {
            space.extend(filtered(clone(op_, space.vectors(end - added, end)), {}));
        } else {
            space.extend(divide_ ? image_of(op_, divide_, space.images(end - added, end))
                                 : clone(op_, space.images(end - added, end)));
        }
    }

private:
    // Values that lie past the far end are magnified, and so soon show among the Ritz values and move it.
    void plan(const Standing& now) {
        const auto [least, most] = std::ranges::minmax(now.ritz);
        lowest_ = std::min(lowest_, least);
        highest_ = std::max(highest_, most);
        if (now.steps > 0 && now.shortfall > last_shortfall_ / 100)
            wanted_degree_ = std::min(2 * wanted_degree_, highest_degree);
        // The last step needs no higher a degree than the rate so far calls for.
        const double gain = std::log(std::exchange(last_shortfall_, now.shortfall) / now.shortfall);
        const double enough =
            gain > 1 ? std::max(0.25, 1.1 * std::log(2 * now.shortfall) / gain) * static_cast<double>(degree_)
                     : INFINITY;
        // Rounding is not worth magnifying, and a rival lies within the interval, where only plain steps improve it.
        const bool is_plain = now.steps == 0 || now.is_near_rounding;
        degree_ = is_plain ? 1 : static_cast<int64_t>(std::min(static_cast<double>(wanted_degree_), enough + 2));
        while (degree_ > 1 && !fits(now)) degree_ = degree_ * 3 / 4;
    }

    // Sets the interval for a degree. The last wanted value lies far enough outside it to be magnified, and the first
    // must not drown the others.
    bool fits(const Standing& now) {
        const auto key = [&](double ritz) { return inverse_ ? std::fabs(ritz) : pencil_.key(ritz); };
        const bool has_top = key(1) > key(0);
        const bool has_bottom = key(-1) > key(0);
        const double last = key(now.ritz[pencil_.count - 1]);
        const double far = has_top && has_bottom ? 0 : std::min(key(lowest_), key(highest_));
        const double edge = key(now.ritz[pencil_.block() - 1]);
        const double gap = (last - far) * std::pow(0.9 / static_cast<double>(degree_), 2);
        // A value that is repeated all through the block tells nothing of where the next lies, so that is guessed.
        const bool is_repeated = last - edge < 1e-3 * gap && degree_ < highest_degree;
        const double cut = std::min(edge, last - (is_repeated ? std::min(36 * gap, (last - far) / 2) : gap));
        const double margin = 0.05 * (cut - far);
        const double low = has_bottom ? std::max(-cut, has_top ? lowest_ - margin : -cut) : lowest_ - margin;
        const double high = has_top ? std::min(cut, has_bottom ? highest_ + margin : cut) : highest_ + margin;
        centre_ = (low + high) / 2;
        reach_ = (high - low) / 2;
        const double top = std::max({centre_ - lowest_, highest_ - centre_, reach_}) / reach_;
        return reach_ > 0 && static_cast<double>(degree_) * std::acosh(top) <= -0.5 * std::log(pencil_.epsilon);
    }

    // Gives p(A) x. With Ritz values, x is their vectors' residuals, and it gives p(A) v - p(θ) v for each vector v,
    // which has no cancellation.
    [[nodiscard]] Block filtered(const Block& x, std::span<const double> values) const {
        const int64_t count = std::ssize(values);
        HostVector<double> table(degree_ * count);
        for (int64_t j = 0; j < count; ++j) {
            const double place = (values[j] - centre_) / reach_;
            double before = place;
            double now = 1;
            for (int64_t step = 0; step < degree_; ++step) {
                table[step * count + j] = (step == 0 ? 1 : 2) * now / reach_;
                before = std::exchange(now, 2 * place * now - before);
            }
        }
        const Block multiples = to_device(op_, std::move(table));
        Block now = count > 0 ? op_.allocate(x.type, x.shape) : x;
        Block other = op_.allocate(x.type, x.shape);
        if (count > 0) clear(op_, now);
        clear(op_, other);
        for (int64_t step = 0; step < degree_; ++step) {
            advance(now, (step == 0 ? 1 : 2) / reach_, count > 0 ? &x : nullptr,
                    multiples.slice(0, step * count, (step + 1) * count), other);
            std::swap(now, other);
        }
        return now;
    }

    void advance(const View& x, double weight, const View* source, const View& multiples, const View& other) const {
        if (pencil_.matrix && !divide_ && !inverse_) {
            return dispatch_among<double, Complex<double>>(x.type, [&]<class T>() {
                run_pass(op_, *pencil_.matrix,
                         ChebyshevStep<T>{{pencil_.matrix->as_rows<T>(), x.data<T>(), x.columns()},
                                          weight,
                                          centre_,
                                          source != nullptr ? source->data<T>() : nullptr,
                                          multiples.data<double>(),
                                          other.data<T>()},
                         x.columns());
            });
        }
        Block image = image_of(op_, inverse_ ? inverse_ : pencil_.a, x);
        if (divide_) image = image_of(op_, divide_, image);
        const Expression next = (Expression(image) - Expression(x) * centre_) * weight - other;
        evaluate(op_, source != nullptr ? next + Expression(*source) * multiples : next, other);
    }

    Operation& op_;
    const Pencil& pencil_;
    Map divide_;
    Map inverse_;
    double lowest_ = INFINITY;  // Of all the Ritz values so far.
    double highest_ = -INFINITY;
    double last_shortfall_ = INFINITY;
    int64_t wanted_degree_ = 3;
    int64_t degree_ = 1;
    double centre_ = 0;
    double reach_ = 0;
};

}  // namespace

Method lanczos(Operation& op, const Pencil& pencil, const Map& divide) {
    return {FilteredLanczos(op, pencil, divide, {}), 2};
}

Method inverse_lanczos(Operation& op, const Pencil& pencil, const Map& inverse, double shift) {
    return {FilteredLanczos(op, pencil, {}, inverse), 2, inverse, shift};
}

}  // namespace culvert::solver::spectrum
