#include "backends/cpu/backend.hpp"
#include "backends/cpu/queue.hpp"
#include "core/steps.hpp"
#include "sparse/backend.hpp"

namespace culvert::cpu {
namespace {

using sparse::Index;

template <class T>
struct Rows {
    explicit Rows(const sparse::Csr& a)
        : count(a.rows()),
          offsets(a.offsets.data<Index>()),
          indices(a.indices.data<Index>()),
          values(a.values.data<T>()) {}

    // Calls visit(i) for each row, on several threads if the rows hold enough work.
    template <class F>
    void for_each(int64_t work, F visit) const {
        parallel_ranges(count, std::max<int64_t>(count / (work / 131072 + 1), 1), [&](int64_t begin, int64_t end) {
            for (int64_t i = begin; i < end; ++i) visit(i);
        });
    }

    int64_t count;
    const Index* offsets;
    const Index* indices;
    const T* values;
};

template <class T>
void multiply_by(T alpha, const Rows<T>& a, const T* x, T beta, T* y) {
    a.for_each(a.offsets[a.count], [&](int64_t i) {
        T sum{};
        for (Index e = a.offsets[i]; e < a.offsets[i + 1]; ++e) sum += a.values[e] * x[a.indices[e]];
        y[i] = alpha * sum + steps::weigh(beta, y[i]);
    });
}

template <class T>
void multiply_by_transpose(T alpha, const Rows<T>& a, const T* x, T beta, std::span<T> y) {
    for (T& value : y) value = steps::weigh(beta, value);
    for (int64_t i = 0; i < a.count; ++i) {
        const T weight = alpha * x[i];
        for (Index e = a.offsets[i]; e < a.offsets[i + 1]; ++e) y[a.indices[e]] += a.values[e] * weight;
    }
}

class CpuSparse final : public sparse::Routines {
public:
    explicit CpuSparse(CpuQueue& queue) : queue_(queue) {}

    void multiply(const Coefficient& alpha, const sparse::Csr& a, bool transposed, const View& x,
                  const Coefficient& beta, const View& y) override {
        queue_.run(a.type(), [=]<class T>() {
            const T scale = alpha.element.as<T>();
            const T keep = beta.element.as<T>();
            if (!transposed) return multiply_by(scale, Rows<T>(a), x.data<T>(), keep, y.data<T>());
            multiply_by_transpose(scale, Rows<T>(a), x.data<T>(), keep, std::span(y.data<T>(), y.size()));
        });
    }

    void to_dense(const sparse::Csr& a, const View& dense) override {
        queue_.run(a.type(), [=]<class T>() {
            const Rows<T> rows(a);
            rows.for_each(dense.size(), [&](int64_t i) {
                T* row = dense.data<T>() + i * a.columns();
                std::fill_n(row, a.columns(), T{});
                for (Index e = rows.offsets[i]; e < rows.offsets[i + 1]; ++e) row[rows.indices[e]] = rows.values[e];
            });
        });
    }

private:
    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_sparse(Queue& queue) {
    return std::make_unique<CpuSparse>(static_cast<CpuQueue&>(queue));
}

}  // namespace culvert::cpu
