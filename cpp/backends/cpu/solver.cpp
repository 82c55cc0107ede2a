#include "backends/cpu/backend.hpp"
#include "backends/cpu/openblas.hpp"
#include "blas/backend.hpp"
#include "core/host.hpp"
#include "core/host_vector.hpp"
#include "core/parallel.hpp"
#include "solver/backend.hpp"
#include "solver/front_solves.hpp"

namespace culvert::cpu {
namespace {

int64_t leading(const View& a) { return blas::Matrix(a).leading; }

template <class T>
char transposition(bool adjoint) {
    if (!adjoint) return 'N';
    return is_complex_v<T> ? 'C' : 'T';
}

// call(work, size, info) runs a LAPACK routine: first to ask how much workspace it wants, and then with that much.
template <class T, class F>
void with_workspace(F call) {
    T wanted{};
    int32_t info = 0;
    call(&wanted, int64_t{-1}, &info);
    // In single precision the size may have been rounded down.
    HostVector<T> work(static_cast<size_t>(real_part(wanted) * 1.001) + 1);
    call(work.data(), int64_t{std::ssize(work)}, &info);
    if (info != 0) fail(CULVERT_INTERNAL_ERROR, "LAPACK refused its argument ", -info);
}

// A team of one thread.
struct Solo {
    static constexpr int lane = 0;
    static constexpr int lanes = 1;
    static constexpr int group = 0;
    static constexpr int groups = 1;

    static void sync() {}
    static void sync_lanes() {}

    template <class T>
    static T lane_sum(T value) {
        return value;
    }
};

class CpuSolver final : public solver::Routines {
public:
    void potrf(const View& a, const View& failure) override {
        dispatch(a.type, [&]<class T>() { fortran<T, "potrf">('L', a.rows(), a.data(), leading(a), failure.data()); });
    }

    void getrf(const View& a, const View& pivots, const View& failure) override {
        dispatch(a.type, [&]<class T>() {
            fortran<T, "getrf">(a.rows(), a.columns(), a.data(), leading(a), pivots.data(), failure.data());
        });
    }

    void getrs(const View& a, const View& pivots, bool adjoint, const View& b) override {
        int32_t info = 0;
        dispatch(a.type, [&]<class T>() {
            fortran<T, "getrs">(transposition<T>(adjoint), a.rows(), b.columns(), a.data(), leading(a), pivots.data(),
                                b.data(), leading(b), &info);
        });
    }

    void geqrf(const View& a, const View& tau) override {
        dispatch(a.type, [&]<class T>() {
            with_workspace<T>([&](T* work, int64_t size, int32_t* info) {
                fortran<T, "geqrf">(a.rows(), a.columns(), a.data(), leading(a), tau.data(), work, size, info);
            });
        });
    }

    void unmqr(const View& a, const View& tau, bool adjoint, const View& c) override {
        dispatch(a.type, [&]<class T>() {
            // For a few columns, forming blocks of reflectors costs more than it saves.
            if (c.columns() <= 4) {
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

    [[nodiscard]] solver::FrontTuning front_tuning() const override {
        return {.most_small_factor_work = 2e4,
                .most_small_solve_work = 2e4,
                .multiplications_per_second = 5e9 * host::cores(),
                .seconds_per_dependent_column = 0};
    }

    void run_fronts(const solver::FrontLaunch& launch, const solver::FrontJob& job) override {
        const int64_t sides = std::max<int64_t>(job.sides, 1);
        const int64_t items = launch.count * sides;
        const auto pieces =
            static_cast<int64_t>(std::min(launch.elements * static_cast<double>(sides) / 50000, 256.0)) + 1;
        dispatch(launch.type, [&]<class T>() {
            parallel_ranges(items, (items + pieces - 1) / pieces, [&](int64_t begin, int64_t end) {
                for (int64_t item = begin; item < end; ++item) {
                    const auto front = launch.first + static_cast<int32_t>(item / sides);
                    solver::run_front_step<T>(Solo{}, job, launch.step, front, item % sides);
                }
            });
        });
    }
};

}  // namespace

std::unique_ptr<Extension> make_solver(Queue& /*queue*/) { return std::make_unique<CpuSolver>(); }

}  // namespace culvert::cpu
