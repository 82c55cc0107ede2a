#include "solver/spectrum/search.hpp"

#include "oversight/watch.hpp"
#include "solver/operators/columns.hpp"

namespace culvert::solver::spectrum {
namespace {

// In roundings of its terms: a residual that counts as zero, and one that does so once it has stopped falling.
constexpr double least_roundings = 8;
constexpr double most_roundings = 512;
constexpr int patience = 8;

class Search {
public:
    Search(Operation& op, const Pencil& pencil, const Method& method)
        : op_(op),
          pencil_(pencil),
          method_(method),
          block_(pencil.block()),
          space_(op, pencil.type, pencil.rows, (2 + method.blocks) * block_, method.inverse ? method.inverse : pencil.a,
                 pencil.mass, static_cast<bool>(method.inverse)) {}

    Found run(const Block& guess, int64_t& steps, int64_t limit) {
        const Watchers watchers(op_);
        start(guess);
        rotate(block_);
        for (double best = INFINITY;; ++steps, ++now_.steps) {
            watchers.heed();
            Block residuals = judge();
            const bool is_due = (now_.steps + 1) % (roundings_ < 1e3 ? 2 : 16) == 0;
            if (!method_.inverse && now_.steps > 0 && (is_due || now_.shortfall <= 1 || idle_steps_ >= patience)) {
                space_.refresh();
                residuals = judge();
            }
            now_.is_near_rounding = roundings_ <= most_roundings;
            idle_steps_ = now_.shortfall < 0.7 * best || !now_.is_near_rounding ? 0 : idle_steps_ + 1;
            if (now_.shortfall < 0.7 * best) best = now_.shortfall;
            if ((now_.shortfall <= 1 || idle_steps_ > patience) && !now_.is_contested)
                return {clone(op_, answer().vectors(0, pencil_.count)), now_, true};
            if (steps == limit || has_stalled(limit) || (method_.gives_way && method_.gives_way(now_)))
                return {clone(op_, space_.vectors(0, block_)), now_, false};
            method_.extend(space_, residuals, now_);
            rotate(moving());
        }
    }

private:
    [[nodiscard]] const Subspace& answer() const { return polished_ ? *polished_ : space_; }

    // Whether neither the residuals nor the last wanted value have gained for long. A higher limit asks for more
    // patience.
    bool has_stalled(int64_t limit) {
        const double last = now_.values[pencil_.count - 1];
        const bool is_nearer = pencil_.key(last) > best_key_ + 1e-3 * std::fabs(last);
        if (is_nearer) best_key_ = pencil_.key(last);
        if (is_nearer || now_.shortfall < 0.9 * marked_shortfall_ || now_.is_contested) {
            marked_step_ = now_.steps;
            marked_shortfall_ = now_.shortfall;
        }
        return now_.steps - marked_step_ > std::max<int64_t>(limit / 25, 40);
    }

    // The first vector that is still improved. Polished ones may be in another order, so none of those is left alone.
    [[nodiscard]] int64_t moving() const { return method_.inverse ? 0 : now_.settled; }

    [[nodiscard]] Block noise_for(int64_t columns, uint64_t seed) const {
        const Block noise = noise_like(op_, pencil_.type, {pencil_.rows, columns}, seed);
        if (pencil_.noise_weights.owner && seed < 4)
            evaluate(op_, Expression(noise) * pencil_.noise_weights.expand(1), noise);
        return noise;
    }

    // Guesses get some noise, in which no eigenvector is missing. Without it, the wrong ones could pass at once.
    void start(const Block& guess) {
        if (guess.owner && block_ > 1) {
            const View given = guess.slice(1, 0, std::min(guess.columns(), block_ - 1));
            const Block blurred = noise_for(given.columns(), 0);
            HostVector<double> shares = column_lengths(op_, given);
            std::ranges::transform(shares, column_lengths(op_, blurred), shares.begin(), std::divides{});
            evaluate(
                op_,
                Expression(blurred) * to_device(op_, std::move(shares)) * std::cbrt(std::max(pencil_.tolerance, 1e-9)) +
                    given,
                blurred);
            space_.extend(blurred);
        }
        for (uint64_t seed = 1; space_.size() < block_; ++seed) {
            if (seed == 12) fail(CULVERT_NOT_POSITIVE_DEFINITE, "the mass matrix is singular to working precision");
            space_.extend(noise_for(block_ - space_.size(), seed));
        }
    }

    [[nodiscard]] double value_of(double ritz) const { return method_.inverse ? method_.shift + 1 / ritz : ritz; }

    [[nodiscard]] double key_of(double ritz) const { return pencil_.key(value_of(ritz)); }

    // Where both ends are wanted, the vector after the wanted ones is the best from the other end than the last of
    // them.
    [[nodiscard]] bool is_rival(double ritz, double last) const {
        return (method_.inverse || pencil_.is_two_sided()) && (ritz < 0) != (last < 0);
    }

    void rotate(int64_t first) {
        const auto arrange = [&](std::span<const double> ritz, std::span<int32_t> order) {
            std::ranges::stable_sort(order, std::greater{}, [&](int32_t i) { return key_of(ritz[i]); });
            const auto rest = order.subspan(pencil_.count);
            const auto rival = std::ranges::find_if(
                rest, [&](int32_t i) { return is_rival(ritz[i], ritz[order[pencil_.count - 1]]); });
            if (rival != rest.end()) std::rotate(rest.begin(), rival, rival + 1);
        };
        now_.ritz = space_.rotate(arrange, block_, first);
        now_.values.resize(now_.ritz.size());
        std::ranges::transform(now_.ritz, now_.values.begin(), [&](double ritz) { return value_of(ritz); });
    }

    [[nodiscard]] Block residuals_of(const Subspace& space, std::span<const double> values, bool has_mass) const {
        const int64_t count = std::ssize(values);
        const Block made = op_.allocate(pencil_.type, {pencil_.rows, count});
        const View moved = has_mass ? space.masses(0, count) : space.vectors(0, count);
        evaluate(op_, Expression(space.images(0, count)) - Expression(moved) * to_device(op_, values), made);
        return made;
    }

    // Returns the residuals of the unsettled vectors, for the map that the search works on.
    Block judge() {
        const Block residuals = residuals_of(space_, std::span(now_.ritz).first(block_), !method_.inverse);
        method_.inverse ? polish() : measure(space_, residuals, now_.ritz);
        now_.is_contested = is_contested(residuals);
        return moving() == 0 ? residuals : clone(op_, residuals.slice(1, moving(), block_));
    }

    // A value that stands alone converges long before the edge of a cluster has come near its own.
    [[nodiscard]] bool is_contested(const View& residuals) const {
        const int64_t next = pencil_.count;
        if (next == block_ || !is_rival(now_.ritz[next], now_.ritz[next - 1])) return false;
        const View moved = method_.inverse ? space_.vectors(next, next + 1) : space_.masses(next, next + 1);
        const double doubt =
            2 * column_lengths(op_, residuals.slice(1, next, next + 1))[0] / column_lengths(op_, moved)[0];
        const double last = now_.ritz[next - 1];
        const bool is_tie =
            doubt <= std::max(pencil_.tolerance, std::sqrt(pencil_.epsilon)) * std::fabs(last) || now_.ritz[next] == 0;
        return !is_tie && key_of(now_.ritz[next] + std::copysign(doubt, now_.ritz[next])) > key_of(last);
    }

    // The images under the inverse are much nearer to eigenvectors of `a` than the vectors are.
    void polish() {
        const int64_t count = pencil_.count;
        const Block images = op_.allocate(pencil_.type, {pencil_.rows, count});
        evaluate(op_, Expression(space_.images(0, count)) / to_device(op_, std::span(now_.ritz).first(count)), images);
        polished_.emplace(op_, pencil_.type, pencil_.rows, count, pencil_.a, pencil_.mass);
        if (polished_->extend(images) < count) {
            now_.settled = 0;
            now_.shortfall = roundings_ = INFINITY;
            return;
        }
        const auto arrange = [&](std::span<const double> found, std::span<int32_t> order) {
            std::ranges::stable_sort(order, std::greater{}, [&](int32_t i) { return pencil_.key(found[i]); });
        };
        const std::vector<double> values = polished_->rotate(arrange, count, count);
        measure(*polished_, residuals_of(*polished_, values, true), values);
        std::ranges::copy(values, now_.values.begin());
    }

    // Whether a value is repeated to the end of the block. Further copies then keep coming in, and rounding mixes them
    // into the vector, so its residual cannot come down to rounding.
    [[nodiscard]] bool has_more_copies(int64_t j) const {
        const auto [least, most] = std::ranges::minmax(now_.ritz);
        return block_ < pencil_.rows &&
               std::fabs(now_.ritz[j] - now_.ritz[block_ - 1]) <= 64 * pencil_.epsilon * std::max(-least, most);
    }

    void measure(const Subspace& space, const View& residuals, std::span<const double> values) {
        const int64_t count = pencil_.count;
        const View vectors = space.vectors(0, count);
        const Block squares = op_.allocate(Type::float64, {3, count});
        square_columns(op_, residuals.slice(1, 0, count), squares.index(0, 0));
        square_columns(op_, space.masses(0, count), squares.index(0, 1));
        square_columns(op_, Expression(vectors) * pencil_.row_sums.expand(1), squares.index(0, 2));
        const HostVector<double> found = to_host<double>(op_, squares);
        double largest = 0;
        for (const double value : values.first(count)) largest = std::max(largest, std::fabs(value));
        now_.settled = count;
        now_.shortfall = roundings_ = 0;
        for (int64_t j = count - 1; j >= 0; --j) {
            const double residual = std::sqrt(found[j]);
            if (residual == 0) continue;
            const double mass = std::sqrt(found[count + j]);
            const double terms = std::sqrt(found[2 * count + j]);
            const double own = std::fabs(values[j]) * mass;
            // The largest value's rounding spreads to the others, which is borne only while they keep most of their
            // digits.
            const double bearable = pencil_.is_absolute ? INFINITY : 1e-7 * std::max(own, terms);
            const double rounding =
                pencil_.epsilon * (terms + own) + std::min(epsilon_v<double> * largest * mass, bearable);
            const double shortfall =
                residual / std::max(pencil_.tolerance * (has_more_copies(j) ? std::max(own, terms / 100) : own),
                                    least_roundings * rounding);
            if (shortfall <= 1) continue;
            now_.settled = j;
            roundings_ = larger(roundings_, residual / rounding);
            if (!(shortfall <= now_.shortfall))
                std::tie(now_.shortfall, now_.residual) = std::pair(shortfall, residual / own);
        }
    }

    Operation& op_;
    const Pencil& pencil_;
    const Method& method_;
    int64_t block_;
    Subspace space_;
    std::optional<Subspace> polished_;
    Standing now_;
    double roundings_ = 0;  // The worst residual that has not converged, in roundings.
    int idle_steps_ = 0;

    // At the last gain.
    int64_t marked_step_ = 0;
    double marked_shortfall_ = INFINITY;
    double best_key_ = -INFINITY;
};

}  // namespace

Found search(Operation& op, const Pencil& pencil, const Method& method, const Block& guess, int64_t& steps,
             int64_t limit) {
    // Beside the subspace and its images, a step holds up to ten blocks.
    const int64_t vectors = ((pencil.mass ? 3 : 2) * (2 + method.blocks) + 10) * pencil.block();
    op.budget().require(static_cast<double>(vectors) * static_cast<double>(pencil.rows * size_of(pencil.type)),
                        "the search's ", vectors, " vectors");
    return Search(op, pencil, method).run(guess, steps, limit);
}

Method lobpcg(Operation& op, const Map& preconditioner) {
    return {[&op, preconditioner](Subspace& space, const Block& residuals, const Standing& /*now*/) {
                space.extend(preconditioner ? image_of(op, preconditioner, residuals) : residuals);
            },
            1};
}

}  // namespace culvert::solver::spectrum
