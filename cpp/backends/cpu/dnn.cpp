#include <cmath>

#include "backends/cpu/backend.hpp"
#include "backends/cpu/onednn.hpp"
#include "core/parallel.hpp"

namespace culvert::cpu {
namespace {

constexpr unsigned scaled_and_shifted = dnnl_use_scale | dnnl_use_shift;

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
        double sum = 0;
        for (int64_t i = first; i < end; i += step) sum += y[i] = std::exp(x[i] - largest);
        const auto total = static_cast<T>(logarithm ? std::log(sum) : sum);
        for (int64_t i = first; i < end; i += step) y[i] = logarithm ? x[i] - largest - total : y[i] / total;
    });
}

template <class T>
void softmax_gradient(bool logarithm, const Shape& folded, const T* y, const T* dy, T* dx) {
    for_each_line(folded, [&](int64_t first, int64_t end, int64_t step) {
        double sum = 0;
        for (int64_t i = first; i < end; i += step) sum += logarithm ? dy[i] : dy[i] * y[i];
        const auto total = static_cast<T>(sum);
        for (int64_t i = first; i < end; i += step)
            dx[i] = logarithm ? dy[i] - std::exp(y[i]) * total : y[i] * (dy[i] - total);
    });
}

View batch_of(const View& x) {
    if (x.type != Type::float32)
        fail(CULVERT_UNSUPPORTED, "the CPU cannot train a batch normalisation in ", x.type, "; use float32");
    return x.shape[2] > 1 ? x : x.index(2, 0);
}

dnnl_status_t describe_batch_norm(dnnl_primitive_desc_t* made, const Arrangement& tensor, double epsilon,
                                  const_dnnl_primitive_attr_t attributes) {
    return DNNL(dnnl_batch_normalization_forward_primitive_desc_create)
        .attempt(made, engine(), dnnl_forward_training, tensor, tensor, static_cast<float>(epsilon), scaled_and_shifted,
                 attributes);
}

class CpuDnn final : public dnn::Routines {
public:
    explicit CpuDnn(CpuQueue& queue) : queue_(queue) {}

    std::unique_ptr<dnn::Plan> plan(Operation& /*op*/, const dnn::Convolution& convolution) override {
        return plan_convolution(convolution);
    }

    // Few processors have 16-bit arithmetic.
    [[nodiscard]] Type working_type(Type type) const override { return sum_type(type); }

    void softmax(bool logarithm, const View& x, const View& y) override {
        queue_.run([=] {
            dispatch_among<float, double>(x.type,
                                          [&]<class T>() { softmax_of(logarithm, x.shape, x.data<T>(), y.data<T>()); });
        });
    }

    void softmax_backward(bool logarithm, const View& y, const View& dy, const View& dx) override {
        queue_.run([=] {
            dispatch_among<float, double>(y.type, [&]<class T>() {
                softmax_gradient(logarithm, y.shape, y.data<T>(), dy.data<T>(), dx.data<T>());
            });
        });
    }

    void batch_norm(Operation& op, const View& x, const dnn::Statistics& found, const View& shift,
                    const View& y) override {
        const Arrangement tensor(batch_of(x));
        const auto describe = [&](dnnl_primitive_desc_t* made, const_dnnl_primitive_attr_t attributes) {
            return describe_batch_norm(made, tensor, found.epsilon, attributes);
        };
        required(Primitive::find(describe), "batch normalisation")
            ->run(op, {{DNNL_ARG_SRC, x.data()},
                       {DNNL_ARG_SCALE, found.scale.data()},
                       {DNNL_ARG_SHIFT, shift.data()},
                       {DNNL_ARG_MEAN, found.mean.data()},
                       {DNNL_ARG_VARIANCE, found.variance.data()},
                       {DNNL_ARG_DST, y.data()}});
    }

    void batch_norm_backward(Operation& op, const View& x, const dnn::Statistics& used, const View& dy, const View& dx,
                             const View& dscale, const View& dshift) override {
        const Arrangement tensor(batch_of(x));
        Primitive::Description hint;
        const auto describe = [&](dnnl_primitive_desc_t* made, const_dnnl_primitive_attr_t attributes) {
            if (const dnnl_status_t status = describe_batch_norm(hint.out(), tensor, used.epsilon, attributes);
                status != dnnl_success)
                return status;
            return DNNL(dnnl_batch_normalization_backward_primitive_desc_create)
                .attempt(made, engine(), dnnl_backward, tensor, tensor, tensor, static_cast<float>(used.epsilon),
                         scaled_and_shifted, hint, attributes);
        };
        required(Primitive::find(describe), "batch normalisation")
            ->run(op, {{DNNL_ARG_SRC, x.data()},
                       {DNNL_ARG_SCALE, used.scale.data()},
                       {DNNL_ARG_MEAN, used.mean.data()},
                       {DNNL_ARG_VARIANCE, used.variance.data()},
                       {DNNL_ARG_DIFF_DST, dy.data()},
                       {DNNL_ARG_DIFF_SRC, dx.data()},
                       {DNNL_ARG_DIFF_SCALE, dscale.data()},
                       {DNNL_ARG_DIFF_SHIFT, dshift.data()}});
    }

private:
    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_dnn(Queue& queue) { return std::make_unique<CpuDnn>(static_cast<CpuQueue&>(queue)); }

}  // namespace culvert::cpu
