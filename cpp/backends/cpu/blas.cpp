#include <numeric>

#include "backends/cpu/backend.hpp"
#include "backends/cpu/openblas.hpp"
#include "backends/cpu/queue.hpp"
#include "blas/backend.hpp"
#include "core/parallel.hpp"

namespace culvert::cpu {
namespace {

using blas::Matrix;
using blas::step;

// A coefficient that outlives its call, and is read when the work runs.
class Factor {
public:
    explicit Factor(const Coefficient& given)
        : element_(given.element), address_(given.on_device != nullptr ? given.on_device->data() : nullptr) {}

    template <class T>
    [[nodiscard]] T as() const {
        return address_ != nullptr ? *reinterpret_cast<const T*>(address_) : element_.as<T>();
    }

private:
    Element element_;
    const std::byte* address_;
};

// Short enough that no 32-bit index within a run overflows.
int64_t longest_run(int64_t largest_step) { return std::max<int64_t>((int64_t{1} << 29) / largest_step, 1); }

// Calls visit(first, count) for each run.
template <class F>
void in_runs(int64_t size, int64_t largest_step, F visit) {
    const int64_t run = longest_run(largest_step);
    for (int64_t first = 0; first < size; first += run) visit(first, std::min(run, size - first));
}

// Combines part(first, count) over runs, in double precision. OpenBLAS sums a run on one thread and in its own type.
template <class Total, class Part, class Combine>
Total reduce_runs(int64_t size, int64_t largest_step, Part part, Combine combine) {
    const int64_t run = std::min(longest_run(largest_step), int64_t{1} << 20);
    if (size <= run) return part(0, static_cast<int32_t>(size));
    std::vector<Total> parts((size + run - 1) / run);
    parallel_ranges(size, run, [&](int64_t first, int64_t end) {
        parts[first / run] = part(first, static_cast<int32_t>(end - first));
    });
    return std::accumulate(parts.begin(), parts.end(), Total{}, combine);
}

template <class T>
struct Run {
    Run(const View& x, int64_t first, int64_t count)
        : data(x.data<T>() + first * blas::step(x)), step(count > 1 ? static_cast<int32_t>(blas::step(x)) : 1) {}

    T* data;
    int32_t step;
};

// The C interface, because compilers disagree on how Fortran returns a complex number.
template <class T, bool Conjugated>
T dot_of(int32_t count, Run<T> x, Run<T> y) {
    const Admission admission;
    if constexpr (is_complex_v<T>) {
        static auto* const routine = openblas().function<void(int32_t, T*, int32_t, T*, int32_t, T*)>(
            text("cblas_", type_letter<T>, Conjugated ? "dotc_sub" : "dotu_sub").c_str());
        T result{};
        routine(count, x.data, x.step, y.data, y.step, &result);
        return result;
    } else {
        static auto* const routine =
            openblas().function<T(int32_t, T*, int32_t, T*, int32_t)>(text("cblas_", type_letter<T>, "dot").c_str());
        return routine(count, x.data, x.step, y.data, y.step);
    }
}

template <class T>
Real<T> length_of(int32_t count, Run<T> x) {
    static auto* const routine = openblas().function<Real<T>(int32_t, T*, int32_t)>(
        text("cblas_", type_letter<Real<T>>, is_complex_v<T> ? type_letter<T> : "", "nrm2").c_str());
    const Admission admission;
    return routine(count, x.data, x.step);
}

class CpuBlas final : public blas::Routines {
public:
    explicit CpuBlas(CpuQueue& queue) : queue_(queue) {}

    void scal(const Coefficient& alpha, const View& x) override {
        queue_.run(x.type, [=, factor = Factor(alpha)]<class T>() {
            in_runs(x.size(), step(x), [&](int64_t first, int64_t count) {
                const Run<T> run(x, first, count);
                fortran<T, "scal">(count, factor.as<T>(), run.data, run.step);
            });
        });
    }

    void axpy(const Coefficient& alpha, const View& x, const View& y) override {
        queue_.run(x.type, [=, factor = Factor(alpha)]<class T>() {
            in_runs(x.size(), std::max(step(x), step(y)), [&](int64_t first, int64_t count) {
                const Run<T> from(x, first, count);
                const Run<T> to(y, first, count);
                fortran<T, "axpy">(count, factor.as<T>(), from.data, from.step, to.data, to.step);
            });
        });
    }

    void dot(const View& x, const View& y, const View& result) override {
        queue_.run(x.type, [=]<class T>() {
            const auto routine = x.conjugated ? dot_of<T, true> : dot_of<T, false>;
            const auto part = [&](int64_t first, int32_t count) {
                return convert<Complex<double>>(routine(count, {x, first, count}, {y, first, count}));
            };
            *result.data<T>() =
                convert<T>(reduce_runs<Complex<double>>(x.size(), std::max(step(x), step(y)), part, std::plus{}));
        });
    }

    void nrm2(const View& x, const View& result) override {
        queue_.run(x.type, [=]<class T>() {
            const auto part = [&](int64_t first, int32_t count) { return length_of<T>(count, {x, first, count}); };
            const auto combine = [](double a, double b) { return magnitude(Complex<double>{a, b}); };
            *result.data<Real<T>>() = static_cast<Real<T>>(reduce_runs<double>(x.size(), step(x), part, combine));
        });
    }

    void gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta, const View& y) override {
        const Matrix m(a);
        queue_.run(a.type, [=]<class T>() {
            // Some OpenBLAS kernels multiply by a zero beta, and so keep a NaN.
            for (int64_t i = 0; beta.element.as<T>() == T{} && i < y.size(); ++i) y.data<T>()[i * step(y)] = T{};
            fortran<T, "gemv">(m.transpose, m.rows, m.columns, alpha.element.as<T>(), m.data, m.leading, x.data(),
                               step(x), beta.element.as<T>(), y.data(), step(y));
        });
    }

    void gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c) override {
        const Matrix left(a);
        const Matrix right(b);
        queue_.run(a.type, [=]<class T>() {
            fortran<T, "gemm">(left.transpose, right.transpose, c.rows(), c.columns(), a.columns(),
                               alpha.element.as<T>(), left.data, left.leading, right.data, right.leading,
                               beta.element.as<T>(), c.data(), Matrix(c).leading);
        });
    }

    void herk(blas::Triangle triangle, double alpha, const View& a, double beta, const View& c) override {
        queue_.run(a.type, [=]<class T>() {
            fortran<T, "syrk", "herk">(triangle, blas::Transpose::none, a.rows(), a.columns(),
                                       static_cast<Real<T>>(alpha), a.data(), Matrix(a).leading,
                                       static_cast<Real<T>>(beta), c.data(), Matrix(c).leading);
        });
    }

    void trsm(blas::Side side, blas::Triangle triangle, blas::Transpose transpose, const View& a,
              const View& b) override {
        queue_.run(a.type, [=]<class T>() {
            if (side == blas::Side::left && b.columns() == 1) {
                return fortran<T, "trsv">(triangle, transpose, 'N', a.rows(), a.data(), Matrix(a).leading, b.data(), 1);
            }
            fortran<T, "trsm">(side, triangle, transpose, 'N', b.rows(), b.columns(), convert<T>(1), a.data(),
                               Matrix(a).leading, b.data(), Matrix(b).leading);
        });
    }

private:
    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_blas(Queue& queue) { return std::make_unique<CpuBlas>(static_cast<CpuQueue&>(queue)); }

}  // namespace culvert::cpu
