#include <cmath>

#include "backends/cpu/backend.hpp"
#include "backends/cpu/dnn_batch_norm.hpp"
#include "backends/cpu/onednn.hpp"
#include "blas/sum_jobs.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu {
namespace {

// Calls visit(first, end, step) with the elements of each line along the middle axis.
template <class F>
void for_each_line(const Shape& folded, F visit) {
    const int64_t step = folded[2];
    parallel_ranges(folded[0] * step, divide_up(8192, folded[1]), [&](int64_t begin, int64_t end) {
        for (int64_t line = begin; line < end; ++line) {
            const int64_t first = line / step * folded[1] * step + line % step;
            visit(first, first + folded[1] * step, step);
        }
    });
}

// oneDNN's softmax leaves the other elements of a line that holds a NaN as numbers.
template <class T>
void softmax_of(bool logarithm, const Shape& folded, const T* x, T* y) {
    for_each_line(folded, [&](int64_t first, int64_t end, int64_t step) {
        T largest = x[first];
        for (int64_t i = first; i < end; i += step) largest = larger(largest, x[i]);
        blas::Sum<T> sum;
        for (int64_t i = first; i < end; i += step) sum.add(y[i] = std::exp(x[i] - largest));
        const auto total = static_cast<T>(logarithm ? std::log(sum.value()) : sum.value());
        for (int64_t i = first; i < end; i += step) y[i] = logarithm ? x[i] - largest - total : y[i] / total;
    });
}

template <class T>
void softmax_gradient(bool logarithm, const Shape& folded, const T* y, const T* dy, T* dx) {
    for_each_line(folded, [&](int64_t first, int64_t end, int64_t step) {
        blas::Sum<T> sum;
        for (int64_t i = first; i < end; i += step) sum.add(logarithm ? dy[i] : dy[i] * y[i]);
        const auto total = static_cast<T>(sum.value());
        for (int64_t i = first; i < end; i += step)
            dx[i] = logarithm ? dy[i] - std::exp(y[i]) * total : y[i] * (dy[i] - total);
    });
}

class CpuDnn final : public dnn::Routines {
public:
    explicit CpuDnn(CpuQueue& queue) : queue_(queue) {}

    std::unique_ptr<dnn::Plan> plan(Operation& /*op*/, const dnn::Convolution& convolution) override {
        return plan_convolution(convolution);
    }

    // oneDNN adds in order. The filters of a common network have up to 4,608 weights.
    [[nodiscard]] int64_t reach(const dnn::Convolution& /*convolution*/) const override { return 8192; }

    // Few processors have 16-bit arithmetic.
    [[nodiscard]] Type working_type(Type type) const override { return sum_type(type); }

    void softmax(Operation& /*op*/, bool logarithm, const View& x, const View& y) override {
        queue_.run([=] {
            dispatch_among<float, double>(x.type,
                                          [&]<class T>() { softmax_of(logarithm, x.shape, x.data<T>(), y.data<T>()); });
        });
    }

    void softmax_backward(Operation& /*op*/, bool logarithm, const View& y, const View& dy, const View& dx) override {
        queue_.run([=] {
            dispatch_among<float, double>(y.type, [&]<class T>() {
                softmax_gradient(logarithm, y.shape, y.data<T>(), dy.data<T>(), dx.data<T>());
            });
        });
    }

    void batch_norm(Operation& /*op*/, const View& x, const dnn::Statistics& found, const View& shift,
                    const View& y) override {
        queue_.run([=] { cpu::batch_norm(x, found, shift, y); });
    }

    void batch_norm_backward(Operation& /*op*/, const View& x, const dnn::Statistics& used, const View& dy,
                             const View& dx, const View& dscale, const View& dshift) override {
        queue_.run([=] { cpu::batch_norm_backward(x, used, dy, dx, dscale, dshift); });
    }

private:
    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_dnn(Queue& queue) { return std::make_unique<CpuDnn>(static_cast<CpuQueue&>(queue)); }

}  // namespace culvert::cpu
