#include "backends/cpu/backend.hpp"
#include "backends/cpu/panels.hpp"
#include "blas/backend.hpp"
#include "compute/team.hpp"
#include "os/host_vector.hpp"
#include "solver/backend.hpp"
#include "solver/sparse_qr/front_solves.hpp"
#include "threads/budget.hpp"
#include "threads/parallel.hpp"
#include "threads/stop.hpp"

namespace culvert::cpu {
namespace {

int64_t leading(const View& a) { return blas::Matrix(a).leading; }

double work_on(const View& a) { return work_of(a.type, a.rows(), a.columns(), std::min(a.rows(), a.columns())); }

// Less work is as quick in one call on one thread.
bool goes_by_panels(double work) { return work > 0x1p20 && !is_for_team(work); }

// call(work, size, info) runs a LAPACK routine: first to ask how much workspace it wants, and then with that much.
// Returns the info that is no complaint about an argument.
template <class T, class F>
int32_t with_workspace(F call) {
    T wanted{};
    int32_t info = 0;
    call(&wanted, int64_t{-1}, &info);
    // In single precision the size may have been rounded down.
    HostVector<T> work(static_cast<size_t>(std::min<double>(real_part(wanted) * 1.001 + 1, INT32_MAX)));
    call(work.data(), int64_t{std::ssize(work)}, &info);
    if (info < 0) fail(CULVERT_INTERNAL_ERROR, "LAPACK refused its argument ", -info);
    return info;
}

class CpuSolver final : public solver::Routines {
public:
    explicit CpuSolver(Queue& queue) : blas_(make_blas(queue)) {}

    void potrf(const View& a, const View& failure) override {
        dispatch(a.type, [&]<class T>() {
            if (goes_by_panels(work_on(a) / 6)) return void(*failure.data<int32_t>() = Panels<T>(a).cholesky());
            const Threading threading(work_on(a) / 6);
            fortran<T, "potrf">('L', a.rows(), a.data(), leading(a), failure.data());
        });
    }

    [[nodiscard]] Type pivot_type() const override { return Type::int32; }

    void getrf(const View& a, const View& pivots, const View& failure) override {
        dispatch(a.type, [&]<class T>() {
            if (goes_by_panels(work_on(a) / 3))
                return void(*failure.data<int32_t>() = Panels<T>(a).lu(pivots.data<int32_t>()));
            const Threading threading(work_on(a) / 3);
            fortran<T, "getrf">(a.rows(), a.columns(), a.data(), leading(a), pivots.data(), failure.data());
        });
    }

    void getrs(const View& a, const View& pivots, bool adjoint, const View& b) override {
        const auto exchange = [&]<class T>() {
            // Moving an element takes about as long as so many multiplications.
            in_strips(b.columns(), work_of(a.type, b.rows(), 64, 1), [&](int64_t first, int64_t count) {
                fortran<T, "laswp">(count, b.data<T>() + first * leading(b), leading(b), 1, b.rows(), pivots.data(),
                                    adjoint ? -1 : 1);
            });
        };
        const auto solve = [&](blas::Triangle triangle) {
            static_cast<blas::Routines&>(*blas_).trsm(
                {blas::Side::left, triangle, adjoint ? blas::Transpose::conjugate : blas::Transpose::none,
                 triangle == blas::Triangle::lower ? blas::Diagonal::unit : blas::Diagonal::stored},
                a, b);
        };
        if (!adjoint) dispatch(a.type, exchange);
        solve(adjoint ? blas::Triangle::upper : blas::Triangle::lower);
        solve(adjoint ? blas::Triangle::lower : blas::Triangle::upper);
        if (adjoint) dispatch(a.type, exchange);
    }

    // OpenBLAS adds along a column nearly in order, and a block of this height also stays in the cache.
    [[nodiscard]] int64_t qr_block_rows() const override { return 1024; }

    void geqrf(const View& a, const View& tau) override {
        stop::heed();
        dispatch(a.type, [&]<class T>() {
            if (goes_by_panels(work_on(a))) return Panels<T>(a).qr(tau.data<T>());
            const Threading threading(work_on(a));
            with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                fortran<T, "geqrf">(a.rows(), a.columns(), a.data(), leading(a), tau.data(), work, size, info);
            });
        });
    }

    void ungqr(const View& a, const View& tau) override {
        dispatch(a.type, [&]<class T>() {
            if (goes_by_panels(work_on(a))) return Panels<T>(a).form_q(tau.data<T>());
            const Threading threading(work_on(a));
            with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                fortran<T, "orgqr", "ungqr">(a.rows(), a.columns(), a.columns(), a.data(), leading(a), tau.data(), work,
                                             size, info);
            });
        });
    }

    void unmqr(const View& a, const View& tau, bool adjoint, const View& c) override {
        stop::heed();
        const double amount = 2 * work_of(a.type, a.rows(), a.columns(), c.columns());
        // For a few columns, forming blocks of reflectors costs more than it saves.
        const bool is_narrow = c.columns() <= 4;
        dispatch(a.type, [&]<class T>() {
            if (!is_narrow && goes_by_panels(amount)) return Panels<T>(a).apply_q(tau.data<T>(), adjoint, Panels<T>(c));
            const Threading threading(amount);
            if (is_narrow) {
                std::array<T, 4> work{};
                int32_t info = 0;
                return fortran<T, "orm2r", "unm2r">('L', transposition<T>(adjoint), c.rows(), c.columns(), a.columns(),
                                                    a.data(), leading(a), tau.data(), c.data(), leading(c), work.data(),
                                                    &info);
            }
            with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                fortran<T, "ormqr", "unmqr">('L', transposition<T>(adjoint), c.rows(), c.columns(), a.columns(),
                                             a.data(), leading(a), tau.data(), c.data(), leading(c), work, size, info);
            });
        });
    }

    void gesvd(const View& a, const View& s, const View* vectors, const View& failure) override {
        const Threading threading(2 * work_on(a));
        const int64_t n = a.rows();
        narrow(vectors != nullptr ? (5 * n + 8) * n : n, "the workspace of an SVD on the CPU");
        std::byte* u = vectors != nullptr ? vectors->data() : a.data();
        std::byte* vh = vectors != nullptr ? vectors->index(2, 1).data() : a.data();
        HostVector<int32_t> integers(8 * n);
        dispatch(a.type, [&]<class T>() {
            HostVector<Real<T>> reals(is_complex_v<T> ? (vectors != nullptr ? 5 * n + 7 : 7) * n : 0);
            *failure.data<int32_t>() = with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                const auto run = [&](auto... more) {
                    fortran<T, "gesdd">(vectors != nullptr ? 'A' : 'N', n, n, a.data(), leading(a), s.data(), u, n, vh,
                                        n, work, size, more..., integers.data(), info);
                };
                is_complex_v<T> ? run(reals.data()) : run();
            });
        });
    }

    void heevd(const View& a, const View& values, bool vectors, const View& failure) override {
        const Threading threading(work_on(a));
        const int64_t n = a.rows();
        const int64_t real_count =
            narrow(vectors ? 1 + 6 * n + 2 * n * n : n, "the workspace for eigenvectors on the CPU");
        HostVector<int32_t> integers(3 + 5 * n);
        dispatch(a.type, [&]<class T>() {
            HostVector<Real<T>> reals(is_complex_v<T> ? real_count : 0);
            *failure.data<int32_t>() = with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                const auto run = [&](auto... more) {
                    fortran<T, "syevd", "heevd">(vectors ? 'V' : 'N', 'L', n, a.data(), leading(a), values.data(), work,
                                                 size, more..., integers.data(), 3 + 5 * n, info);
                };
                is_complex_v<T> ? run(reals.data(), real_count) : run();
            });
        });
    }

    void geev(const View& a, const View& values, const View* vectors, const View& failure) override {
        const Threading threading(2 * work_on(a));
        const int64_t n = a.rows();
        dispatch(a.type, [&]<class T>() {
            HostVector<Real<T>> reals(2 * n);
            *failure.data<int32_t>() = with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                const char job = vectors != nullptr ? 'V' : 'N';
                std::byte* right = (vectors != nullptr ? *vectors : a).data();
                if constexpr (is_complex_v<T>) {
                    fortran<T, "geev">('N', job, n, a.data(), leading(a), values.data(), right, n, right, n, work, size,
                                       reals.data(), info);
                } else {
                    fortran<T, "geev">('N', job, n, a.data(), leading(a), reals.data(), &reals[n], right, n, right, n,
                                       work, size, info);
                }
            });
            for (int64_t i = 0; i < n && !is_complex_v<T>; ++i)
                values.data<Complex<Real<T>>>()[i] = {reals[i], reals[n + i]};
        });
    }

    [[nodiscard]] solver::FrontTuning front_tuning() const override {
        return {.most_small_factor_work = 2e4,
                .most_small_solve_work = 2e4,
                .multiplications_per_second = 5e9 * thread_budget(),
                .seconds_per_dependent_column = 0};
    }

    void run_fronts(const solver::FrontLaunch& launch, const solver::FrontJob& job) override {
        const int64_t sides = std::max<int64_t>(job.sides, 1);
        const int64_t items = launch.count * sides;
        const auto pieces =
            static_cast<int64_t>(std::min(launch.elements * static_cast<double>(sides) / 50000, 256.0)) + 1;
        dispatch(launch.type, [&]<class T>() {
            parallel_ranges(items, divide_up(items, pieces), [&](int64_t begin, int64_t end) {
                for (int64_t item = begin; item < end; ++item) {
                    const auto front = launch.first + static_cast<int32_t>(item / sides);
                    solver::run_front_step<T>(Solo{}, job, launch.step, front, item % sides);
                }
            });
        });
    }

private:
    std::unique_ptr<Extension> blas_;
};

}  // namespace

std::unique_ptr<Extension> make_solver(Queue& queue) { return std::make_unique<CpuSolver>(queue); }

}  // namespace culvert::cpu
