// oneDNN's batch normalisation adds each channel in order and in float32, which loses the mean of a large batch.
#include "backends/cpu/dnn_batch_norm.hpp"

#include <numeric>

#include "blas/sum_jobs.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu {
namespace {

using Doubles = std::vector<double>;

// A folded tensor in tiles, each of a few channels at a few thousand of their positions.
class Tiles {
public:
    explicit Tiles(const Shape& folded)
        : channels(folded[1]),
          positions(folded[0] * folded[2]),
          inner_(folded[2]),
          height_(inner_ == 1 ? 512 : 4096),
          width_(inner_ == 1 ? 256 : 8),
          bands_(divide_up(positions, height_)) {}

    // Calls visit(element, channel) for each element.
    template <class F>
    void for_each(F visit) const {
        for_each_tile([&](const Tile& tile) {
            const F own = visit;
            if (inner_ == 1) {
                for (int64_t row = tile.first * channels; row < tile.end * channels; row += channels) {
                    for (int64_t c = tile.first_channel; c < tile.end_channel; ++c) own(row + c, c);
                }
                return;
            }
            for_each_run(tile, [&](int64_t first, int64_t end, int64_t c) {
                for (int64_t i = first; i < end; ++i) own(i, c);
            });
        });
    }

    // For each channel, the mean of term(element, channel).
    template <class F>
    [[nodiscard]] Doubles means(F term) const {
        Doubles parts(bands_ * channels);
        for_each_tile([&](const Tile& tile) {
            const F own = term;
            double* sums = parts.data() + tile.first / height_ * channels;
            if (inner_ == 1) {
                std::array<double, 256> across{};
                for (int64_t row = tile.first * channels; row < tile.end * channels; row += channels) {
                    for (int64_t c = tile.first_channel; c < tile.end_channel; ++c)
                        across[c - tile.first_channel] += own(row + c, c);
                }
                std::copy_n(across.begin(), tile.end_channel - tile.first_channel, sums + tile.first_channel);
                return;
            }
            for_each_run(tile, [&](int64_t i, int64_t end, int64_t c) {
                // Sums side by side, which the processor can add at once.
                std::array<double, 8> lanes{};
                for (; i + std::ssize(lanes) <= end; i += std::ssize(lanes)) {
                    for (int lane = 0; lane < std::ssize(lanes); ++lane) lanes[lane] += own(i + lane, c);
                }
                for (; i < end; ++i) lanes[0] += own(i, c);
                sums[c] += std::accumulate(lanes.begin(), lanes.end(), 0.0);
            });
        });
        Doubles found(channels);
        for (int64_t c = 0; c < channels; ++c) {
            found[c] =
                blas::sum_of<double>(int64_t{0}, bands_, [&](int64_t band) { return parts[band * channels + c]; });
            found[c] /= static_cast<double>(positions);
        }
        return found;
    }

    int64_t channels;
    int64_t positions;

private:
    struct Tile {
        int64_t first;
        int64_t end;
        int64_t first_channel;
        int64_t end_channel;
    };

    template <class F>
    void for_each_tile(F visit) const {
        const int64_t across = divide_up(channels, width_);
        const int64_t elements = std::min(height_, positions) * std::min(width_, channels);
        parallel_ranges(bands_ * across, divide_up(32768, elements), [&](int64_t begin, int64_t end) {
            for (int64_t number = begin; number < end; ++number) {
                const int64_t first = number / across * height_;
                const int64_t channel = number % across * width_;
                visit(Tile{first, std::min(first + height_, positions), channel, std::min(channel + width_, channels)});
            }
        });
    }

    // Calls visit(first, end, channel) for each run of neighbours.
    template <class F>
    void for_each_run(const Tile& tile, F visit) const {
        for (int64_t position = tile.first, count = 0; position < tile.end; position += count) {
            count = std::min(inner_ - position % inner_, tile.end - position);
            const int64_t start = position / inner_ * channels * inner_ + position % inner_;
            for (int64_t c = tile.first_channel; c < tile.end_channel; ++c)
                visit(start + c * inner_, start + c * inner_ + count, c);
        }
    }

    int64_t inner_;
    int64_t height_;
    int64_t width_;
    int64_t bands_;
};

template <class T>
void normalise(const Tiles& tiles, const T* x, const dnn::Statistics& found, const T* shift, T* y) {
    const Doubles means = tiles.means([=](int64_t i, int64_t /*c*/) { return double{x[i]}; });
    const Doubles variances =
        tiles.means([=, mean = means.data()](int64_t i, int64_t c) { return (x[i] - mean[c]) * (x[i] - mean[c]); });
    Doubles gains(tiles.channels);
    for (int64_t c = 0; c < tiles.channels; ++c) {
        found.mean.data<T>()[c] = static_cast<T>(means[c]);
        found.variance.data<T>()[c] = static_cast<T>(variances[c]);
        gains[c] = found.scale.data<T>()[c] / std::sqrt(variances[c] + found.epsilon);
    }
    tiles.for_each([=, mean = means.data(), gain = gains.data()](int64_t i, int64_t c) {
        y[i] = static_cast<T>((x[i] - mean[c]) * gain[c] + shift[c]);
    });
}

template <class T>
void find_gradients(const Tiles& tiles, const T* x, const dnn::Statistics& used, const T* dy, T* dx, T* dscale,
                    T* dshift) {
    const T* mean = used.mean.data<T>();
    const Doubles drifts = tiles.means([=](int64_t i, int64_t /*c*/) { return double{dy[i]}; });
    Doubles slopes = tiles.means([=](int64_t i, int64_t c) { return (double{x[i]} - mean[c]) * dy[i]; });
    Doubles gains(tiles.channels);
    const auto count = static_cast<double>(tiles.positions);
    for (int64_t c = 0; c < tiles.channels; ++c) {
        const double inverse = 1 / std::sqrt(used.variance.data<T>()[c] + used.epsilon);
        dshift[c] = static_cast<T>(count * drifts[c]);
        dscale[c] = static_cast<T>(count * slopes[c] * inverse);
        slopes[c] *= inverse * inverse;
        gains[c] = used.scale.data<T>()[c] * inverse;
    }
    tiles.for_each([=, drift = drifts.data(), slope = slopes.data(), gain = gains.data()](int64_t i, int64_t c) {
        dx[i] = static_cast<T>((dy[i] - drift[c] - (double{x[i]} - mean[c]) * slope[c]) * gain[c]);
    });
}

}  // namespace

void batch_norm(const View& x, const dnn::Statistics& found, const View& shift, const View& y) {
    dispatch_among<float, double>(
        x.type, [&]<class T>() { normalise<T>(Tiles(x.shape), x.data<T>(), found, shift.data<T>(), y.data<T>()); });
}

void batch_norm_backward(const View& x, const dnn::Statistics& used, const View& dy, const View& dx, const View& dscale,
                         const View& dshift) {
    dispatch_among<float, double>(x.type, [&]<class T>() {
        find_gradients<T>(Tiles(x.shape), x.data<T>(), used, dy.data<T>(), dx.data<T>(), dscale.data<T>(),
                          dshift.data<T>());
    });
}

}  // namespace culvert::cpu
