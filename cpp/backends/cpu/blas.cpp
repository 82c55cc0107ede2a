#include "backends/cpu/backend.hpp"
#include "backends/cpu/matrix_product.hpp"
#include "backends/cpu/openblas.hpp"
#include "backends/cpu/queue.hpp"
#include "blas/backend.hpp"
#include "compute/job.hpp"
#include "os/host_vector.hpp"

namespace culvert::cpu {
namespace {

using blas::Matrix;
using blas::step;

// Short enough that no 32-bit index within a run overflows.
int64_t longest_run(int64_t largest_step) { return std::max<int64_t>((int64_t{1} << 29) / largest_step, 1); }

// Calls visit(first, count) on all cores, for runs so short that OpenBLAS keeps each on one thread.
template <class F>
void in_runs(int64_t size, int64_t largest_step, F visit) {
    const int64_t run = std::min<int64_t>(longest_run(largest_step), 8192);
    parallel_ranges(size, int64_t{1} << 17, [&](int64_t begin, int64_t end) {
        for (int64_t first = begin; first < end; first += run) visit(first, std::min(run, end - first));
    });
}

// Combines part(first, count) over runs of a length, as a balanced tree.
template <class Total, class Part, class Combine>
Total in_pairs(int64_t first, int64_t count, int64_t run, const Part& part, const Combine& combine) {
    if (count <= run) return part(first, static_cast<int32_t>(count));
    const int64_t half = divide_up(count, 2 * run) * run;
    return combine(in_pairs<Total>(first, half, run, part, combine),
                   in_pairs<Total>(first + half, count - half, run, part, combine));
}

// The same in double precision and on all cores, with OpenBLAS entered. That sums a run in its own type: in order if
// the elements have gaps, and otherwise in 8 lanes or more.
template <class Total, class Part, class Combine>
Total reduce_runs(int64_t size, int64_t largest_step, Part part, Combine combine) {
    constexpr int64_t share = int64_t{1} << 16;
    const int64_t run = std::min<int64_t>(longest_run(largest_step), largest_step == 1 ? 2048 : 256);
    const auto total_of = [&](int64_t first, int64_t end) {
        const Admission admission;
        return in_pairs<Total>(first, end - first, run, part, combine);
    };
    if (size <= share) return total_of(0, size);
    std::vector<Total> totals(divide_up(size, share));
    parallel_ranges(size, share, [&](int64_t first, int64_t end) { totals[first / share] = total_of(first, end); });
    return in_pairs<Total>(0, std::ssize(totals), 1, [&](int64_t i, int32_t /*one*/) { return totals[i]; }, combine);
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
    return routine(count, x.data, x.step);
}

// Some OpenBLAS kernels multiply a vector by a zero beta, and so keep a NaN.
template <class T>
void forget_if_unused(T beta, const View& y) {
    const Strided<T> elements = strided<T>(y);
    for (int64_t i = beta == T{} ? y.size() : 0; i-- > 0;) elements.data[i * elements.step] = T{};
}

template <class T>
void multiply_vector(T alpha, const View& a, const View& x, T beta, const View& y) {
    forget_if_unused(beta, y);
    // OpenBLAS keeps a piece of this size on one thread. Its own threads would spin on after it, and take the cores
    // from the element-wise work that usually comes next.
    const int64_t piece = std::max<int64_t>((1 << 16) / a.columns() / 16, 1) * 16;
    parallel_ranges(a.rows(), piece, [&](int64_t begin, int64_t end) {
        const Matrix m(a.slice(0, begin, end));
        fortran<T, "gemv">(m.transpose, m.rows, m.columns, alpha, m.data, m.leading, x.data(), step(x), beta,
                           y.data<T>() + begin * step(y), step(y));
    });
}

template <class T>
void multiply(T alpha, const View& a, const View& b, T beta, const View& c, int threads) {
    if (c.columns() == 1 && !b.conjugated) return multiply_vector(alpha, a, b.index(1, 0), beta, c.index(1, 0));
    if (c.rows() == 1 && !a.conjugated && !b.conjugated)
        return multiply_vector(alpha, b.transpose(), a.index(0, 0), beta, c.index(0, 0));
    multiply_matrices(alpha, a, b, beta, c, threads);
}

// A tile of a 16-bit matrix in float32, laid out as the matrix is.
Matrix widened(const View& tile, HostVector<float>& memory) {
    Matrix matrix(tile);
    memory.resize(tile.size());
    dispatch_among<Float16, BFloat16>(tile.type, [&]<class Half>() {
        for (int64_t j = 0; j < matrix.columns; ++j) {
            const Half* column = tile.data<Half>() + j * matrix.leading;
            std::transform(column, column + matrix.rows, memory.data() + j * matrix.rows,
                           [](Half x) { return widen(x); });
        }
    });
    matrix.data = reinterpret_cast<std::byte*>(memory.data());
    matrix.leading = matrix.rows;
    return matrix;
}

// OpenBLAS has no 16-bit product on most processors. Widening a tile at a time keeps the memory small.
void multiply_halves(float alpha, const View& a, const View& b, float beta, const View& c) {
    constexpr int64_t side = 512;
    const auto tile = [](const View& whole, int64_t row, int64_t column) {
        return whole.slice(0, row, std::min(row + side, whole.rows()))
            .slice(1, column, std::min(column + side, whole.columns()));
    };
    const int64_t down = divide_up(c.rows(), side);
    parallel_for(down * divide_up(c.columns(), side), [&](int64_t item) {
        const int64_t row = item % down * side;
        const int64_t column = item / down * side;
        const View target = tile(c, row, column);
        std::array<HostVector<float>, 2> memory;
        for (int64_t inner = 0; inner < a.columns(); inner += side) {
            const Matrix left = widened(tile(a, row, inner), memory[0]);
            const Matrix right = widened(tile(b, inner, column), memory[1]);
            stop::heed();
            const Threading threading(VendorTurn::Kind::piece);
            fortran<float, "gemm">(left.transpose, right.transpose, target.rows(), target.columns(),
                                   std::min(side, a.columns() - inner), alpha, left.data, left.leading, right.data,
                                   right.leading, inner == 0 ? beta : 1.0F, target.data(), Matrix(target).leading);
        }
    });
}

// Of a square matrix with a vector or a matrix. Reading an element takes about as long as eight multiplications.
double work_with(const View& square, const View& other) {
    return work_of(square.type, square.rows(), std::max(other.size(), 8 * square.rows()), 1);
}

// The routines for matrices add in panels of a few hundred terms, and those for vectors nearly in order. A large
// triangle is halved sooner than that needs, since its corners are products that all threads can share.
constexpr blas::Routines::Reaches reaches{.symm = {1024, 32768}, .trmm = {1024, 1024}, .trsm = {1024, 1024}};

class CpuBlas final : public blas::Routines {
public:
    explicit CpuBlas(CpuQueue& queue) : Routines(queue, reaches), queue_(queue) {}

    void scal(const Coefficient& alpha, const View& x) override {
        dispatch(x.type, [&]<class T>() {
            queue_.run([=, factor = number<T>(alpha)] {
                in_runs(x.size(), step(x), [&](int64_t first, int64_t count) {
                    const Run<T> run(x, first, count);
                    fortran<T, "scal">(count, *factor, run.data, run.step);
                });
            });
        });
    }

    void axpy(const Coefficient& alpha, const View& x, const View& y) override {
        dispatch(x.type, [&]<class T>() {
            queue_.run([=, factor = number<T>(alpha)] {
                in_runs(x.size(), std::max(step(x), step(y)), [&](int64_t first, int64_t count) {
                    const Run<T> from(x, first, count);
                    const Run<T> to(y, first, count);
                    fortran<T, "axpy">(count, *factor, from.data, from.step, to.data, to.step);
                });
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

    // gemv adds a column at a time, or along a row in 8 lanes or more. gemm adds in order if it has under a million
    // multiplications to do, and otherwise in panels.
    [[nodiscard]] blas::Blocks blocks(const View& a, const View& c, blas::Precision /*precision*/) const override {
        const int64_t columns = c.rank() == 1 ? 1 : c.columns();
        const int64_t inner = narrow(a.columns(), "a size for the CPU's BLAS");
        const auto cut = [&](int64_t longest, int64_t length) {
            return blas::Blocks{inner <= longest ? inner : length, 1};
        };
        if (columns == 1 && !is_half(a.type) && a.rows() > 1 && a.strides[1] == 1) return cut(4096, 1024);
        const int64_t outputs = a.rows() * columns;
        const bool is_gemm = columns > 1 && (a.rows() > 1 || is_half(a.type));
        const bool panels = is_gemm && outputs > 256 && outputs > (int64_t{1} << 20) / inner;
        return panels ? cut(32768, 16384) : cut(1024, 256);
    }

    void vendor_gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta,
                     const View& y) override {
        queue_.run(a.type, [=]<class T>() { multiply_vector(alpha.element.as<T>(), a, x, beta.element.as<T>(), y); });
    }

    void vendor_gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c,
                     blas::Precision /*precision*/) override {
        queue_.run(c.type, [=]<class T>() {
            // The threads share out a batch, unless it has only a few large products.
            const int64_t count = blas::batch_size(c);
            const double work = static_cast<double>(c.rows() * c.columns()) * static_cast<double>(a.columns());
            const int threads = work <= 0x1p20 || count >= 4 * int64_t{blas_threads()} ? 1 : blas_threads();
            parallel_ranges(count, threads == 1 ? 1 + static_cast<int64_t>(0x1p20 / (work + 512)) : count,
                            [&](int64_t begin, int64_t end) {
                                for (int64_t i = begin; i < end; ++i) {
                                    const auto item = [&](const View& x) { return blas::item_of(x, i); };
                                    if (is_half(a.type)) {
                                        multiply_halves(alpha.element.as<float>(), item(a), item(b),
                                                        beta.element.as<float>(), item(c));
                                    } else {
                                        multiply(alpha.element.as<T>(), item(a), item(b), beta.element.as<T>(), item(c),
                                                 threads);
                                    }
                                }
                            });
        });
    }

    void vendor_symm(blas::Symmetry symmetry, blas::Side side, blas::Triangle triangle, const Coefficient& alpha,
                     const View& a, const View& b, const Coefficient& beta, const View& c) override {
        const bool hermitian = symmetry == blas::Symmetry::hermitian;
        queue_.run(a.type, [=]<class T>() {
            const T scale = alpha.element.as<T>();
            const T keep = beta.element.as<T>();
            const Threading threading(work_with(a, c));
            if (c.rank() == 1) {
                forget_if_unused(keep, c);
                const auto run = [&](auto... all) {
                    hermitian ? fortran<T, "symv", "hemv">(all...) : fortran<T, "symv">(all...);
                };
                return run(triangle, a.rows(), scale, a.data(), Matrix(a).leading, b.data(), step(b), keep, c.data(),
                           step(c));
            }
            const auto run = [&](auto... all) {
                hermitian ? fortran<T, "symm", "hemm">(all...) : fortran<T, "symm">(all...);
            };
            run(side, triangle, c.rows(), c.columns(), scale, a.data(), Matrix(a).leading, b.data(), Matrix(b).leading,
                keep, c.data(), Matrix(c).leading);
        });
    }

    // herk reads only the real parts of its coefficients, which come first.
    void vendor_syrk(blas::Symmetry symmetry, blas::Triangle triangle, const Coefficient& alpha, const View& a,
                     const Coefficient& beta, const View& c) override {
        const bool hermitian = symmetry == blas::Symmetry::hermitian;
        const Matrix m(a);
        queue_.run(a.type, [=]<class T>() {
            const Threading threading(work_of(a.type, a.rows(), a.rows(), a.columns()) / 2);
            const auto run = [&](auto... all) {
                hermitian ? fortran<T, "syrk", "herk">(all...) : fortran<T, "syrk">(all...);
            };
            run(triangle, m.transpose, a.rows(), a.columns(), alpha.element.as<T>(), m.data, m.leading,
                beta.element.as<T>(), c.data(), Matrix(c).leading);
        });
    }

    void vendor_trmm(const blas::Triangular& form, const View& a, const View& b) override {
        triangular<"trmv", "trmm">(form, a, b);
    }
    void vendor_trsm(const blas::Triangular& form, const View& a, const View& b) override {
        triangular<"trsv", "trsm">(form, a, b);
    }

private:
    template <Literal ForVector, Literal ForMatrix>
    void triangular(const blas::Triangular& form, const View& a, const View& b) {
        queue_.run(a.type, [=]<class T>() {
            if (b.rank() == 1) {
                // OpenBLAS has no threads for trsv.
                std::optional<Threading> threading;
                if (std::string_view(ForVector.c_str()) != "trsv") threading.emplace(work_with(a, b) / 2);
                return fortran<T, ForVector>(form.triangle, form.transpose, form.diagonal, a.rows(), a.data(),
                                             Matrix(a).leading, b.data(), step(b));
            }
            const int axis = form.side == blas::Side::left ? 1 : 0;
            in_strips(b.shape[axis], work_of(a.type, a.rows(), a.rows(), 1) / 2, [&](int64_t first, int64_t count) {
                const View strip = b.slice(axis, first, first + count);
                fortran<T, ForMatrix>(form.side, form.triangle, form.transpose, form.diagonal, strip.rows(),
                                      strip.columns(), convert<T>(1), a.data(), Matrix(a).leading, strip.data(),
                                      Matrix(b).leading);
            });
        });
    }

    CpuQueue& queue_;
};

}  // namespace

std::unique_ptr<Extension> make_blas(Queue& queue) { return std::make_unique<CpuBlas>(static_cast<CpuQueue&>(queue)); }

}  // namespace culvert::cpu
