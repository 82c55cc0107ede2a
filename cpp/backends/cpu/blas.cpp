#include "backends/cpu/backend.hpp"
#include "backends/cpu/openblas.hpp"
#include "blas/backend.hpp"

namespace culvert::cpu {
namespace {

using blas::Matrix;
using blas::step;

template <class T>
T value_of(const Coefficient& coefficient) {
    return coefficient.on_device != nullptr ? *coefficient.on_device->data<T>() : coefficient.element.as<T>();
}

// Calls visit(first, count) over runs short enough that no 32-bit index within one overflows.
template <class F>
void in_runs(int64_t size, int64_t largest_step, F visit) {
    const int64_t run = std::max<int64_t>((int64_t{1} << 29) / largest_step, 1);
    for (int64_t first = 0; first < size; first += run) visit(first, std::min(run, size - first));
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
    void scal(const Coefficient& alpha, const View& x) override {
        dispatch(x.type, [&]<class T>() {
            in_runs(x.size(), step(x), [&](int64_t first, int64_t count) {
                const Run<T> run(x, first, count);
                fortran<T, "scal">(count, value_of<T>(alpha), run.data, run.step);
            });
        });
    }

    void axpy(const Coefficient& alpha, const View& x, const View& y) override {
        dispatch(x.type, [&]<class T>() {
            in_runs(x.size(), std::max(step(x), step(y)), [&](int64_t first, int64_t count) {
                const Run<T> from(x, first, count);
                const Run<T> to(y, first, count);
                fortran<T, "axpy">(count, value_of<T>(alpha), from.data, from.step, to.data, to.step);
            });
        });
    }

    void dot(const View& x, const View& y, const View& result) override {
        dispatch(x.type, [&]<class T>() {
            Complex<double> sum{};
            in_runs(x.size(), std::max(step(x), step(y)), [&](int64_t first, int64_t count) {
                const auto routine = x.conjugated ? dot_of<T, true> : dot_of<T, false>;
                sum += convert<Complex<double>>(
                    routine(static_cast<int32_t>(count), {x, first, count}, {y, first, count}));
            });
            *result.data<T>() = convert<T>(sum);
        });
    }

    void nrm2(const View& x, const View& result) override {
        dispatch(x.type, [&]<class T>() {
            double length = 0;
            in_runs(x.size(), step(x), [&](int64_t first, int64_t count) {
                length =
                    magnitude(Complex<double>{length, length_of<T>(static_cast<int32_t>(count), {x, first, count})});
            });
            *result.data<Real<T>>() = static_cast<Real<T>>(length);
        });
    }

    void gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta, const View& y) override {
        const Matrix m(a);
        dispatch(a.type, [&]<class T>() {
            // Some OpenBLAS kernels multiply by a zero beta, and so keep a NaN.
            for (int64_t i = 0; beta.element.as<T>() == T{} && i < y.size(); ++i) y.data<T>()[i * step(y)] = T{};
            fortran<T, "gemv">(m.transpose, m.rows, m.columns, value_of<T>(alpha), m.data, m.leading, x.data(), step(x),
                               value_of<T>(beta), y.data(), step(y));
        });
    }

    void gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c) override {
        const Matrix left(a);
        const Matrix right(b);
        dispatch(a.type, [&]<class T>() {
            fortran<T, "gemm">(left.transpose, right.transpose, c.rows(), c.columns(), a.columns(), value_of<T>(alpha),
                               left.data, left.leading, right.data, right.leading, value_of<T>(beta), c.data(),
                               Matrix(c).leading);
        });
    }

    void herk(blas::Triangle triangle, double alpha, const View& a, double beta, const View& c) override {
        dispatch(a.type, [&]<class T>() {
            fortran<T, "syrk", "herk">(triangle, blas::Transpose::none, a.rows(), a.columns(),
                                       static_cast<Real<T>>(alpha), a.data(), Matrix(a).leading,
                                       static_cast<Real<T>>(beta), c.data(), Matrix(c).leading);
        });
    }

    void trsm(blas::Side side, blas::Triangle triangle, blas::Transpose transpose, const View& a,
              const View& b) override {
        dispatch(a.type, [&]<class T>() {
            if (side == blas::Side::left && b.columns() == 1) {
                return fortran<T, "trsv">(triangle, transpose, 'N', a.rows(), a.data(), Matrix(a).leading, b.data(), 1);
            }
            fortran<T, "trsm">(side, triangle, transpose, 'N', b.rows(), b.columns(), convert<T>(1), a.data(),
                               Matrix(a).leading, b.data(), Matrix(b).leading);
        });
    }
};

}  // namespace

std::unique_ptr<Extension> make_blas(Queue& /*queue*/) { return std::make_unique<CpuBlas>(); }

}  // namespace culvert::cpu
